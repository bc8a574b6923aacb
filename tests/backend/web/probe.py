"""A game that notes all that reaches it, for the tests of the page."""

from dataclasses import dataclass, field

from engine import (
    Effect,
    Entered,
    Game,
    Image,
    Position,
    Quitting,
    Saved,
    SaveFailed,
    Sound,
    Sprite,
    Text,
    TextField,
    TouchControls,
    draw_circle,
    run_text_fields,
)  # fmt: skip

BEEP = Sound.synth("sine", 440, 2, volume=0.8)
# Every line has something that only desktop GLSL takes.
SWAP = Effect("""
#define HALF(x) ((x) / 2)
uniform float gain = 1;
vec3 scaled(vec3 colour, float by) { return by > 0 ? colour * by : vec3(0); }
vec4 effect(vec2 uv) {
    vec4 sample = pixel(clamp(uv, 0, 1));
    float sum = 0;
    for (int i = 0; i < 2; i++) sum += HALF(gain * i + 0.5);
    return vec4(scaled(sample.bgr, 1) * sum, 1);
}
""")


@dataclass
class Kept:
    visits: int = 0
    filler: str = ""


@dataclass
class Notes:
    controls: list[str] = field(default_factory=list)
    text: str = ""
    wheel: float = 0
    names: list[str] = field(default_factory=list)
    saves: list[str] = field(default_factory=list)


def count_visit(world, event):
    world.store(Kept(world.stored(Kept).visits + 1))


def note(world):
    given, notes = world.input, world.resource(Notes)
    notes.controls += given.controls
    notes.text += given.text
    notes.wheel += given.wheel
    draw_circle(world, (120, 60), 14, "orange")
    if given.pressed("crash"):
        raise ValueError("<b>Boom</b> & bust")
    if given.pressed("name") and not world.count(TextField):
        world.spawn(TextField("Name", limit=5))
    if given.pressed("store"):
        world.store(Kept(7, world.random.randbytes(2000).hex()))
    if given.pressed("quit"):
        world.quit()


def probe(world):
    notes = world.add_resource(Notes())
    world.spawn(Position(30, 30), Sprite(Image.solid(20, 20, (200, 100, 0))))
    world.spawn(Position(80, 15), Text("Probe"))
    world.on(Quitting, count_visit)
    world.on(Entered, lambda world, event: world.resource(Notes).names.append(event.text))
    world.on(Saved, lambda world, event: world.resource(Notes).saves.append("saved"))
    world.on(SaveFailed, lambda world, event: notes.saves.append(event.reason))
    world.add_systems(note, run_text_fields)
    world.play(BEEP, loop=True)


def status(world):
    given = world.input
    seen = {"down": given.down, "mouse": given.mouse, "right": given.strength("right")}
    return vars(world.resource(Notes)) | seen | {"visits": world.stored(Kept).visits}


game = Game(
    "<i>Probe</i> & co",
    probe,
    (160, 90),
    actions={"crash": "f1", "name": "f2", "store": "f3", "quit": "f4"},
    status=status,
    effect=SWAP,
    touch=TouchControls(buttons={"name": "<u>Name</u>"}, colour="red"),
)
game.run(seed=5)
