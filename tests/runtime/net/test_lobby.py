"""From a game's own menu to a match and back, by the keys that a player presses."""

from engine import Position, Text, TextField, open_lobby
from engine.runtime.net.door import LobbyDoor
from engine.runtime.recorder import Recorder
from tests.fake_network import LINK, Room, Runner, race, track


def title(world):
    world.add_systems(lambda world: world.input.pressed("action") and open_lobby(world))


def until_paused(world):
    track(world)
    world.add_systems(lambda world: world.input.pressed("pause") and world.quit())


class Table:
    """Two windows' drivers on one pretend network, each in its lobby."""

    def __init__(self):
        self.room, game = Room(), race(2, title, online=until_paused)
        self.doors = [LobbyDoor(Recorder(game), lambda: self.room) for _ in range(2)]
        for door in self.doors:
            self.press(door, "space")

    def run(self, frames):
        for _ in range(frames):
            self.room.frame += 1
            for door in self.doors:
                door.advance(1 / 60)

    def press(self, door, *keys):
        for key in keys:
            for strength in 1, 0:
                door.control(key, strength)
                self.run(10)

    def join(self, door, link):
        self.press(door, "down", "enter")
        door.type(link)
        self.run(2)
        self.press(door, "enter")


def words(door):
    return " ".join(text.text for _, text in door.sim.world.query(Text))


def test_two_players_meet_play_and_come_back_to_their_own_games():
    table = Table()
    host, guest = table.doors
    assert host.recorder.sim.ticks < 5 and host.sim.scene.__name__ == "choice"
    table.press(host, "enter")
    table.join(guest, host.sim.world.single(TextField)[1].text)
    table.run(30)
    table.press(guest, "a")
    for door in table.doors:
        assert [at.x for _, _, at in door.sim.world.query(Runner, Position)] == [100, 90]
    table.press(host, "escape")
    for door in table.doors:
        assert "Play online" in words(door)
        table.press(door, "escape")
        assert door.sim is door.recorder.sim and not door.done
        assert not any(door.recorder.tape[tick].text for tick in range(len(door.recorder.tape)))


def test_a_bad_link_is_explained_and_the_player_can_try_again():
    table = Table()
    host, guest = table.doors
    table.press(host, "enter")
    for link, said in ("hello", "That is not a link"), (LINK + "b", "No match has that code"):
        table.join(guest, link)
        assert said in words(guest)
        table.press(guest, "enter")
    table.join(guest, LINK)
    table.run(30)
    assert guest.sim.scene is until_paused
