"""A cutscene: a Script that moves actors, waits on a Dialogue, branches on a choice and fades.

Space turns the page, and Up and Down choose.
"""

from dataclasses import dataclass

from engine import (
    Answered, Dialogue, DialogueEnded, Emit, Game, GoTo, Image, Label, Position, Script,
    ScriptEnded, Sprite, Text, Tween, Typewriter, Wait, WaitFor, World, draw_polygon, main,
    standard_systems,
)  # fmt: skip

INK = {"w": "#dde", "r": "#c44", "k": "#556", "y": "#fe9", "b": "#853", "g": "#445"}
TOWER = Image.from_pattern(
    ["...r...", "..rrr..", "..kyk..", ".kkkkk.", *["..www..", "..rrr.."] * 3, ".wwwww.", "ggggggg"],
    INK,
)
BOAT = Image.from_pattern(
    ["....k....", "...wkw...", "..wwkww..", ".wwwkwww.", "....k....", "bbbbbbbbb", ".bbbbbbb."], INK
)


@dataclass(slots=True)
class Lamp:
    glow: float = 0


@dataclass(slots=True)
class Ending:
    words: str = "The boat waited for the dawn."


def say(speaker: str, *pages: str, choices: tuple[str, ...] = ()) -> list[Emit | WaitFor]:
    return [Emit(Dialogue(pages, choices, speaker=speaker, lines=2)), WaitFor(DialogueEnded)]


def shine(world: World) -> None:
    _, lamp = world.single(Lamp)
    beam = [(262, 54), (0, 50), (0, 125)]
    draw_polygon(world, beam, (255, 238, 150, round(90 * lamp.glow)), layer=1)


def decide(world: World, answer: Answered) -> None:
    if answer.choice == "Light the lamp":
        world.add_resource(Ending("The boat came safely home."))
        world.single(Script)[1].go_to("lit")


def coast(world: World) -> None:
    for _ in range(50):
        place = Position(world.random.uniform(0, 320), world.random.uniform(0, 100))
        world.spawn(place, Sprite(Image.solid(1, 1), alpha=world.random.random()))
    world.spawn(Position(60, 30), Sprite(Image.circle(11, "#eed")))
    world.spawn(Position(160, 145), Sprite(Image.solid(320, 70, "#16305a")))
    for _ in range(40):
        place = Position(world.random.uniform(0, 320), world.random.uniform(112, 180))
        world.spawn(place, Sprite(Image.solid(9, 1, "#2b5088")))
    lamp = world.spawn(Lamp(), Position(264, 78), Sprite(TOWER, layer=2, scale=6))
    boat = world.spawn(Position(-20, 104), Sprite(BOAT, scale=3))
    script = Script(
        Tween(Position, 2, "out", entity=boat, x=90),
        say("Skipper", "Ahoy! We can't see the rocks.", choices=("Light the lamp", "Sleep on")),
        say("Skipper", "Nobody home. Drop the anchor!"),
        GoTo("end"),
        Label("lit"),
        Tween(Lamp, 1, "bounce_out", entity=lamp, glow=1),
        say("Skipper", "There's the channel. Thank you, keeper!"),
        Tween(Position, 2.5, "in", entity=boat, x=340),
        Label("end"),
        Wait(0.5),
    )
    world.spawn(script)
    world.add_resource(Ending())
    world.on(Dialogue, lambda world, dialogue: world.spawn(dialogue))
    world.on(Answered, decide)
    world.on(ScriptEnded, lambda world, _: world.switch(epilogue, world.resource(Ending), fade=1.5))
    world.add_systems(standard_systems, shine)


def epilogue(world: World) -> None:
    world.spawn(Text(world.resource(Ending).words, "#fe9"), Typewriter(20), Position(160, 90))
    world.spawn(Script(Wait(4)))
    world.on(ScriptEnded, lambda world, _: world.switch(coast, fade=1.5))
    world.add_systems(standard_systems)


game = Game("Cutscene", coast, size=(320, 180), background="#0d1330")

if __name__ == "__main__":
    main(game)
