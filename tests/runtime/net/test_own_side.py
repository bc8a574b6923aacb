"""What each machine has of its own: its files, its sounds and its view."""

from dataclasses import dataclass, field

import pytest

from engine import BadValue, Camera, Image, Position, SeenBy, Settings, Sprite, Text
from engine.render.painter import Painter
from engine.runtime.live.soundtrack import Soundtrack
from engine.runtime.net.keeping import OwnFiles
from engine.runtime.net.version import version_of
from engine.runtime.saves.disk import Disk
from engine.runtime.saves.folder import Folder
from engine.tools.loading.discovery import load_game
from tests.fake_network import Best, Coins, Room, race, track


@dataclass
class Diary:
    entries: list[int] = field(default_factory=list)


class CountingFolder(Folder):
    def __init__(self, path):
        super().__init__(path)
        self.written = []

    def write(self, name, data):
        self.written.append(name)
        super().write(name, data)


def files_with(game, folder, *values):
    files = OwnFiles(game, Disk(game, Folder(folder)))
    for value in values:
        files._store((type(value), ""), value)
    files.flush()
    return OwnFiles(game, Disk(game, CountingFolder(folder)))


def kept(game, folder):
    return Disk(game, Folder(folder))


def judged(world):
    """At ticks 60 and 120 it stores, unless the second player holds up."""

    def judge(world):
        if world.tick in (60, 120) and not world.inputs[1].held("up"):
            world.store(Diary([*world.stored(Diary).entries, world.tick]))
            world.save(f"at-{world.tick}")

    world.add_systems(judge)


def test_a_guessed_store_is_never_written_and_a_true_one_is_written_once(tmp_path):
    room, game = Room(lag=10, jitter=0), race(2, judged)
    options = {"bot": False, "limit": 160}
    host = room.host(game, files=files_with(game, tmp_path / "host"), **options)
    guest = room.join(game, files=files_with(game, tmp_path / "guest"), **options)
    room.run_until(lambda: guest.timeline and guest.timeline.tick >= 56)
    guest.controls.control("up", 1)
    room.run_until(lambda: host.timeline.sim.world.stored(Diary).entries == [60])
    room.run(20)
    guest.controls.control("up", 0)
    room.finish()
    for session, name, saves in (host, "host", ["at-120"]), (guest, "guest", []):
        session.end_game()
        disk = kept(game, tmp_path / name)
        assert (disk.stored[Diary], list(disk.saves)) == (Diary([120]), saves)
        assert len(session.files.disk.storage.written) == 1 + len(saves)


def competitive(world):
    def keep_best(world):
        if world.tick == 50:
            world.store(Best(world.stored(Best).coins + 5))
            world.store(Settings(volume=0.1, bindings=world.stored(Settings).bindings))

    track(world)
    world.spawn(Position(world.stored(Best).coins, world.stored(Settings).volume))
    world.add_systems(keep_best)


@pytest.mark.parametrize(("own", "after"), [(900, 900), (10, 15), (2, 2)])
def test_own_files_neither_part_the_states_nor_lose_anything(own, after, tmp_path):
    room, game = Room(), race(2, competitive)
    guests = Settings(volume=0.7, language="de", bindings={"right": ("l",)})
    options = {"bot": False, "limit": 130}
    host = room.host(game, files=files_with(game, tmp_path / "host", Best(10)), **options)
    guest = room.join(
        game, files=files_with(game, tmp_path / "guest", Best(own), guests), **options
    )
    room.run(30)
    guest.controls.control("l", 1)
    guest.files.change_settings(muted=True)
    room.finish()
    assert not room.told
    assert host.timeline.sim.world.inputs[1].down == ("right",)
    for session in host, guest:
        session.end_game()
    hosts, guests = (kept(game, tmp_path / name).stored for name in ("host", "guest"))
    assert (hosts[Best], hosts[Settings].volume, hosts[Settings].muted) == (Best(15), 0.1, False)
    assert (guests[Best], guests[Settings].volume) == (Best(after), 0.7)


def test_each_sound_is_played_once_however_often_its_tick_runs():
    room = Room(lag=5)
    host, _ = room.fill(race(), bot=False, limit=300)
    soundtrack, played = Soundtrack(None), []
    soundtrack.mixer.play = lambda event, locate: played.append(event)
    while not host.is_over:
        for session in room.sessions:
            session.controls.control("space", room.frame % 25 == 0 and room.frame < 270)
            session.controls.control("left", room.frame % 3 == 0)
        room.run(1)
        if host.timeline:
            soundtrack.update(host.timeline.sim.stage, Settings(), room.frame / 60)
    assert host.timeline.rollbacks > 100
    assert len(played) == sum(host.timeline.sim.world.resource(Coins).taken) >= 20


def split(world):
    for player in range(2):
        world.spawn(Camera((160, 180), origin=(160 * player, 0)), SeenBy(player))
        world.spawn(Text("I" * (player + 1), screen=True), Position(9, 9), SeenBy(player))
    world.spawn(Sprite(Image.solid(2, 2)), Position(5, 5))


def test_each_machine_draws_its_own_camera_and_hud():
    room, game = Room(), race(2, split)
    sessions = room.fill(game, limit=70)
    digest = room.finish()
    seen = []
    for sim in [game.simulate(), *(session.timeline.sim for session in sessions)]:
        *views, hud = sim.frame(Painter()).panes
        seen.append(([view.area.x for view in views], sum(len(b.x) for b in hud.batches)))
    assert seen == [([0, 160], 3), ([0], 1), ([160], 2)]
    assert {session.timeline.sim.digest() for session in sessions} == {digest}


def test_a_version_is_the_games_code_whatever_its_line_ends_and_neighbours(tmp_path):
    def version(name, rules, end="\n"):
        folder = tmp_path / name
        folder.mkdir()
        (folder / f"stray_{name}.py").write_text(name)
        (folder / "net_rules.py").write_text(f"SPEED = {rules}\n", newline=end)
        source = "import net_rules\nfrom engine import Game\ngame = Game('V', lambda world: 0)\n"
        (folder / f"net_{name}.py").write_text(source, newline=end)
        return version_of(load_game(str(folder / f"net_{name}.py")))

    assert version("a", 1) == version("b", 1, "\r\n") != version("c", 2)


def screen_each(world):
    for player, colour in enumerate(("red", "blue")):
        world.spawn(Camera(world.size, background=colour), SeenBy(player))
        world.spawn(Text("I" * (player + 1), screen=True), Position(9, 9), SeenBy(player))


def test_views_with_one_pane_are_not_drawn_through_one_another():
    *views, hud = race(2, screen_each).simulate().frame(Painter()).panes
    assert (len(views), sum(len(batch.x) for batch in hud.batches)) == (1, 1)


@pytest.mark.gl
def test_a_screenshot_can_be_of_any_players_view():
    sim = race(2, screen_each).simulate()
    seen = [sim.screenshot(player=player).getpixel((99, 99))[:3] for player in (0, 1, None)]
    assert seen == [(255, 0, 0), (0, 0, 255), (255, 0, 0)]
    with pytest.raises(BadValue, match="no player 2"):
        sim.screenshot(player=2)
