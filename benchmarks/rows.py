"""Every row, with its targets."""

from dataclasses import replace
from typing import Any

from benchmarks.model import Beats, Grows, Memory, Row, Under

FRAME = 1000 / 60
ARCADE, PYGAME, ALE = ("arcade",), ("pygame",), ("ale",)
BOTH = ARCADE + PYGAME
PAINTERS = (*PYGAME, "pyxel")
"""Those that fill their own pixels."""
THREE = ARCADE + PAINTERS
ALL = (*THREE, "pyglet")
PYGAMES = ("pygame", "pygame_strips")
NO_SLOWER = Beats(1)
STANDING = {"moving": False}
STYLES = {
    "loop": "moved by the game's own loop",
    "read": "moving, and all read by the game's own loop",
    "rotating": "moving and rotating",
    "animated": "moving and animated",
    "sorted": "moving, sorted by y",
    "images": "moving, with 200 images",
}


def family(name: str, title: str, case: str, **shared: Any) -> Any:
    """A function that makes the rows of one kind of work, at one size each."""

    def row(label: str, n: int, peers: tuple[str, ...], *targets: Any, **own: Any) -> Row:
        text = title.format(n=n, half=n // 2, tenth=n // 10, side=label)
        return replace(Row(f"{name}-{label}", text, case, n, peers, targets, **shared), **own)

    return row


def styled(style: str) -> list[Row]:
    title, warm = "{n:,} entities " + STYLES[style], 15 if style == "animated" else 4
    row = family(style, title, "sprites.moving", options={"style": style}, warm=warm)
    # pyglet's sprites can't be sorted without a shader of the game's own.
    peers = THREE if style == "sorted" else ALL
    return [row("20k", 20_000, peers, Beats(2)), row("100k", 100_000, THREE, Beats(2), frames=5)]


def sheet(kind: str, title: str) -> list[Row]:
    name, title = f"sheet-{kind}", "loading {n:,} frames from " + title
    row = family(name, title, "sheets.load", options={"kind": kind}, driver=None, warm=1, frames=3)
    return [row("100", 100, ()), row("1k", 1_000, (), Grows(f"{name}-100"))]


def maps(case: str, title: str, peers: tuple[str, ...]) -> list[Row]:
    name, title = f"load-{case}", f"loading {title} of {{n:,}} cells in three layers, with objects"
    row = family(name, title, f"maps.{case}", driver=None, warm=1, frames=3)
    beats = [Beats(2, peer) for peer in peers]
    grows = Grows(f"{name}-10k")
    return [row("10k", 10_000, peers, *beats), row("100k", 100_000, peers, *beats, grows)]


def training(name: str, game: str, **options: bool) -> list[Row]:
    row = family(name, f"{{n:,}} Gymnasium steps of {game}, with {{side}}", "environments.invaders")
    pixels = options | {"pixels": True}
    return [
        row("state", 100, ALE, Beats(1.5, "ale"), Beats(2, "ale"), options=options, driver=None),
        row(
            "pixels",
            100,
            ALE,
            Beats(0.5, "ale"),
            Beats(2, "ale"),
            options=pixels,
            driver="software",
        ),
    ]


def sample(name: str) -> list[Row]:
    def row(kind: str, title: str, n: int, warm: int, frames: int, *targets: Under) -> Row:
        heading = f"{kind}-{name}", title.format(name.title()), f"samples.{kind}"
        return Row(*heading, n, (), targets, {"name": name}, None, warm, frames)

    speed = Under(1000 / 100, "100× real time", "mean")
    cost = Under(FRAME / 10, "rewind adds to a tick", "added"), Under(100e6, "memory", "memory")
    restore = row("restore", "a snapshot, a restore and the next tick of {}", 900, 4, 50)
    size = Under(1e6, "an hour's replay, projected", "file")
    quarter = Under(4, "a quarter frame")
    rollback = row(
        "rollback", "going back 8 ticks in {}, and running them again", 8, 4, 300, quarter
    )
    bot = row("bot", "a second of {} with its bot", 121, 1, 120)
    return [
        replace(bot, peers=("release",), targets=(speed, Beats(2, "release"))),
        row("rewind", "a second of {} without rewind and one with it", 60, 40, 20, *cost),
        row("replay", "recording a minute of {}", 60, 1, 15, size),
        replace(restore, peers=("release",), targets=(Beats(5, "release"), Beats(10, "release"))),
        replace(rollback, case="rollback.wrong"),
        row("save", "a tick in which {} saves", 900, 1, 30, Under(FRAME, "a frame")),
    ]


MOVING, PAIRS = "sprites.moving", "collisions.pairs"
move = family("move", "{n:,} moving, wrapping entities", MOVING)
churn = family(
    "churn", "{n:,} entities, 100 replaced a tick, after 600 ticks", MOVING, options={"churn": 100}
)
hitch = family(
    "hitch", "{n:,} entities, 500 replaced a tick, for 400 frames", MOVING, options={"churn": 500}
)
crowd = family(
    "crowd", "{n:,} enemies chasing and pushed apart", "crowd.crowd", warm=60, tolerance=0.1
)
still = family("still", "{n:,} still sprites and 100 moving", "scenery.still")
lights = family("lights", "200 moving lights among {n:,} moving sprites", "lights.lit")
lit_scenery = family(
    "lights-still", "200 moving lights among {n:,} still sprites", "lights.lit", options=STANDING
)
shadows = family(
    "shadows",
    "200 moving lights and 500 moving occluders among {n:,} still sprites",
    "lights.lit",
    options=STANDING | {"occluders": 500},
)
spawn = family("spawn", "despawn and spawn {tenth:,} of {n:,} drawn entities", "entities.spawn")
drawn = family(
    "drawn", "{n:,} entities of only a position and a picture", "entities.drawn", warm=60
)
marked = family(
    "drawn-still",
    "{n:,} entities of a position, a picture and `Still`",
    "entities.drawn",
    options={"still": True},
)
query = family("query", "a query loop over {n:,}", "entities.query", driver=None)
respawn = family(
    "query-spawn",
    "a query loop over {n:,}, one spawn a tick",
    "entities.query",
    options={"spawns": 1},
    driver=None,
)
swarm = family("swarm", "a Swarm of {n:,}", "swarms.swarm", tolerance=0.01)
particles = family("particles", "{n:,} particles", "swarms.particles", warm=62, tolerance=0.08)
texts = family("texts", "{n:,} texts that change every frame", "texts.texts")
bmfont = family(
    "bmfont", "loading a BMFont of {n:,} glyphs and pairs", "fonts.bmfont", driver=None, frames=10
)
buttons = family("buttons", "{n:,} idle buttons", "buttons.buttons", peers_need_display=True)
relabelled = family(
    "relabelled",
    "{n:,} buttons, 20 changing a frame",
    "buttons.buttons",
    options={"changing": 20},
    peers_need_display=True,
)
boxes = family("boxes", "{n:,} moving boxes against {n:,}", PAIRS, driver=None)
huge = family("huge", "{n:,} moving boxes against {n:,}, 8 of them huge", PAIRS, driver=None)
shot = family("shot", "one moving box against {n:,}", PAIRS, options={"shots": 1}, driver=None)
masks = family(
    "masks", "{n:,} moving masks against {n:,}", PAIRS, options={"masks": True}, driver=None
)
blast = family("blast", "a blast in terrain of {n}×{half}, drawn", "terrain.blast", warm=20)
runners = family("platformers", "{n:,} platformer bodies on a map", "platformers.bodies", warm=130)
rigid = family("rigid", "{n:,} rigid boxes, all awake, drawn", "rigid.boxes", warm=60)
riders = family(
    "platformers-solids",
    "{n:,} platformer bodies among as many Solids, {tenth:,} of them moving",
    "platformers.bodies",
    options={"solids": True},
    warm=130,
)
stopped = family(
    "tile-colliders",
    "stopping {n:,} boxes at tiles",
    "platformers.colliders",
    driver=None,
    frames=60,
)
scroll = family("scroll", "scrolling a map of {side}×{side}", "tiles.map")
build = family(
    "build",
    "building and first drawing a map of {side}×{side}",
    "tiles.map",
    options={"build": True},
    warm=1,
    frames=3,
)
snapshot = family("snapshot", "snapshot and restore of {n:,}", "entities.snapshot", driver=None)
rerun = family(
    "snapshot-closure",
    "snapshot and restore of {n:,}, where a system is a closure",
    "entities.snapshot",
    driver=None,
)
start = family("start", "process start to first frame", "startup.first_frame", warm=1, frames=5)
test = family(
    "import",
    "`import engine` and a test, against `import arcade`",
    "startup.test",
    driver=None,
    warm=1,
    frames=5,
)
LEAN = Beats(10, "arcade"), Memory(0.1)
FIVE, STRIPS = (Beats(5, "arcade"), Beats(5, "pygame")), Beats(5, "pygame_strips")
BY_INDEX = Beats(1.5, "arcade_pop"), Beats(2, "arcade_pop")
SLOW = {"warm": 2, "frames": 3}

ROWS: list[Row] = [
    move("1k", 1_000, ALL, NO_SLOWER),
    move("20k", 20_000, ALL, Beats(15, "arcade"), Beats(2.5, "pygame"), Memory(1.5)),
    move("100k", 100_000, ALL, Beats(4, "arcade"), Beats(2.5, "pygame"), Memory(1.5)),
    move("200k", 200_000, (), Grows("move-20k")),
    family("smooth", "{n:,} entities moving, with smooth=True", "sprites.moving")(
        "20k", 20_000, (), Grows("move-20k", 1.1), options={"style": "smooth"}
    ),
    *(row for style in STYLES for row in styled(style)),
    churn("20k", 20_000, THREE, Beats(4, "arcade"), warm=600),
    hitch("100k", 100_000, (), Under(FRAME, "worst frame less median", "hitch"), frames=400),
    crowd("3k", 3_000, ("arcade", "arcade_pymunk"), Under(FRAME / 4, "a quarter frame"), Beats(5)),
    crowd("30k", 30_000, (), Grows("crowd-3k")),
    still("50k", 50_000, THREE, Beats(1, "arcade")),
    still("500k", 500_000, (), Grows("still-50k")),
    lights("20k", 20_000, ARCADE, Beats(2, "arcade")),
    lit_scenery("20k", 20_000, ARCADE, Beats(2, "arcade")),
    shadows("20k", 20_000, (), Under(2, "2 ms of CPU")),
    spawn("10k", 10_000, ("arcade", "arcade_pop"), Beats(2, "arcade"), *BY_INDEX),
    marked("20k", 20_000, ()),
    drawn("20k", 20_000, ARCADE, Memory(1.5), Grows("drawn-still-20k", 2)),
    drawn("100k", 100_000, ARCADE, Memory(1.5)),
    spawn("100k", 100_000, (), Grows("spawn-10k")),
    query("10k", 10_000, ("esper",), Beats(1, "esper")),
    respawn("10k", 10_000, ("esper",), Beats(5, "esper")),
    respawn("100k", 100_000, ("esper",), Grows("query-spawn-10k")),
    swarm("100k", 100_000, ARCADE, Beats(60, "arcade")),
    swarm("1m", 1_000_000, ARCADE, Beats(60, "arcade"), Grows("swarm-100k"), peer_n=100_000),
    particles("50k", 50_000, ARCADE, Beats(60, "arcade")),
    particles("500k", 500_000, (), Grows("particles-50k")),
    texts("200", 200, THREE, Beats(5, "arcade"), Beats(2, "pygame")),
    texts("2k", 2_000, PAINTERS, Grows("texts-200")),
    texts("ttf-200", 200, (), options={"loaded": True}, title="the same 200 in a TTF font, shaped"),
    bmfont("500", 500, ()),
    bmfont("5k", 5_000, (), Grows("bmfont-500")),
    buttons("200", 200, ARCADE, Beats(10, "arcade")),
    relabelled("200", 200, ARCADE, Beats(10, "arcade")),
    shot("55", 55, BOTH, Beats(0.5, "pygame"), NO_SLOWER),
    boxes("200", 200, ARCADE + PYGAMES, Beats(2)),
    boxes("2k", 2_000, ARCADE + PYGAMES, *FIVE, STRIPS),
    boxes("20k", 20_000, ARCADE + PYGAMES, *FIVE, STRIPS, Grows("boxes-2k"), **SLOW),
    huge("2k", 2_000, PYGAME, Beats(5, "pygame"), options={"huge": 4}),
    masks("200", 200, PYGAMES, Beats(2)),
    masks("2k", 2_000, PYGAMES, Beats(5, "pygame"), Beats(2, "pygame_strips"), STRIPS),
    masks("20k", 20_000, PYGAMES, Beats(5, "pygame"), STRIPS, Grows("masks-2k"), **SLOW),
    blast("648", 648, PAINTERS, NO_SLOWER),
    blast("2048", 2048, PAINTERS, Beats(2, "pygame")),
    blast("6476", 6476, PAINTERS, Beats(2, "pygame"), Grows("blast-2048")),
    runners("500", 500, ARCADE, Beats(10, "arcade")),
    runners("5k", 5_000, (), Grows("platformers-500")),
    rigid("1k", 1_000, ARCADE, Beats(2, "arcade")),
    rigid("10k", 10_000, (), Grows("rigid-1k"), **SLOW),
    riders("500", 500, ()),
    riders("5k", 5_000, (), Grows("platformers-solids-500")),
    stopped("1k", 1_000, (), Under(5.8 / 3, "a third of 0.1.0's time")),
    scroll("64", 64**2, THREE, Beats(1, "arcade")),
    scroll("324", 324**2, THREE, NO_SLOWER),
    scroll("1024", 1024**2, PAINTERS, Grows("scroll-64", 1.2)),
    scroll("3238", 3238**2, (), Grows("scroll-64", 1.2)),
    build("162", 162**2, THREE, NO_SLOWER),
    build("512", 512**2, THREE, *LEAN),
    build("1619", 1619**2, ARCADE, *LEAN, Grows("build-512"), peer_n=256**2),
    snapshot("1k", 1_000, ("pickle",), NO_SLOWER),
    snapshot("10k", 10_000, ("pickle",), Beats(2, "pickle")),
    rerun("10k", 10_000, ("pickle",), Beats(2, "pickle"), options={"closure": True}),
    snapshot("100k", 100_000, ("pickle",), Beats(2, "pickle"), Grows("snapshot-10k"), **SLOW),
    *(row for name in ("snake", "invaders", "dungeon") for row in sample(name)),
    *training("gym", "Invaders"),
    *training("gym-plain", "Invaders without its show", plain=True),
    *sheet("aseprite", "an Aseprite file of three layers"),
    *sheet("json", "a TexturePacker atlas"),
    *sheet("xml", "an XML atlas"),
    *sheet("gif", "a GIF"),
    *sheet("folder", "a folder"),
    *maps("tiled", "a Tiled map", ("pytmx", "arcade")),
    *maps("ldtk", "an LDtk level", ()),
    start("frame", 1, THREE, Beats(1, "arcade")),
    test("test", 1, ARCADE, Beats(2, "arcade"), case="startup.small_test"),
    test("all", 1, ARCADE, Beats(2, "arcade"), title="the same, with every built-in system"),
]

# These rows run on the software rasteriser too, with these targets.
SOFTWARE = {
    "move-1k": (),
    "move-20k": (Beats(0.9, "arcade"),),
    "still-50k": (),
    "swarm-100k": (),
    "texts-200": (),
    "blast-2048": (),
    "scroll-64": (),
}


def all_rows(gpu: bool) -> list[Row]:
    """The rows for Mesa's two drivers, or for the machine's own. Those on a GPU have no targets."""

    def moved(row: Row, driver: str, targets: tuple[Any, ...] = ()) -> Row:
        name, frames = f"{driver}-{row.name}", min(row.frames, 5)
        row = replace(row, name=name, driver=driver, targets=targets)
        return replace(row, frames=frames) if driver == "software" else row

    if gpu:
        return [moved(row, "gpu") if row.driver else row for row in ROWS]
    return ROWS + [moved(r, "software", SOFTWARE[r.name]) for r in ROWS if r.name in SOFTWARE]
