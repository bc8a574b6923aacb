"""Makes the pictures of docs/smooth.md.

Run it from the repository's root: python -m docs.pictures.make_smooth
"""

from pathlib import Path

import PIL.Image

from engine import Font, Game, Position, Rotation, Sprite, Text, World, draw_circle, draw_polygon
from engine.runtime import platforms
from examples import orbits

FOLDER = Path(__file__).parent
FONT = Font.load(FOLDER.parents[1] / "examples/assets/tower_defence/round.ttf", 10)
GAP = 8


def draw_shapes(world: World) -> None:
    draw_circle(world, (40, 30), 25, "#57d0e6", outline=1)
    draw_polygon(world, [(74, 14), (58, 17), (63, 11), (60, 4)], "white")


def sample(caption: str, smooth: object) -> PIL.Image.Image:
    def scene(world: World) -> None:
        world.spawn(Position(40, 30), Rotation(10), Sprite(orbits.KINDS[0][0], scale=0.11))
        world.spawn(Position(40, 66), Text(caption, font=FONT))
        world.on_draw(draw_shapes)

    game = Game("Sample", scene, (80, 76), background="#141633", smooth=smooth)
    return game.simulate().screenshot(scale=4)


def wide_window(expand: bool, window: tuple[int, int] = (484, 180)) -> PIL.Image.Image:
    size, background = orbits.game.size, orbits.game.background
    sim = Game(
        "Wide", orbits.space, size, background=background, smooth=True, expand=expand
    ).simulate(1)
    sim.step(50)
    renderer = platforms.current().offscreen()
    frame = sim.frame(renderer.painter, 1, window)
    renderer.draw(frame)
    picture, whole = renderer.screenshot(frame), PIL.Image.new("RGB", window)
    whole.paste(picture, ((window[0] - picture.width) // 2, 0))
    return whole


def save_row(name: str, pictures: list[PIL.Image.Image]) -> None:
    w, h = pictures[0].size
    row = PIL.Image.new("RGB", ((w + GAP) * len(pictures) - GAP, h), "white")
    for index, picture in enumerate(pictures):
        row.paste(picture, (index * (w + GAP), 0))
    row.save(FOLDER / name, optimize=True)


if __name__ == "__main__":
    save_row("smooth.png", [sample("False", False), sample("text", "text"), sample("True", True)])
    save_row("expand.png", [wide_window(False), wide_window(True)])
