"""Draws the pictures of the pages on lights and materials.

Run it from the repository's root: python -m docs.pictures.make_shading
"""

from collections.abc import Sequence
from pathlib import Path

import PIL.Image

from engine import (
    Ambient,
    Box,
    Circle,
    Effect,
    Game,
    Image,
    Light,
    Material,
    NormalMaps,
    Occluder,
    Position,
    Sprite,
    Text,
    World,
)
from examples.lights import ART, GHOST

Things = Sequence[Sequence[object]]


def panel(label: str, size: tuple[int, int], background: str, things: Things) -> PIL.Image.Image:
    def scene(world: World) -> None:
        for parts in things:
            if isinstance(parts[0], Ambient | NormalMaps):
                world.add_resource(parts[0])
            else:
                world.spawn(*parts)
        world.spawn(Position(size[0] / 2, size[1] - 8), Text(label, shadow="black", screen=True))

    return Game(label, scene, size, background=background).simulate().screenshot(scale=2)


def save_row(name: str, size: tuple[int, int], background: str, panels: dict[str, Things]) -> None:
    row = PIL.Image.new("RGB", (2 * size[0] * len(panels), 2 * size[1]))
    for index, (label, things) in enumerate(panels.items()):
        row.paste(panel(label, size, background, things), (2 * size[0] * index, 0))
    row.save(Path(__file__).with_name(f"{name}.png"), optimize=True)


def draw_lights() -> None:
    dark, bricks = [Ambient("#303050")], ART["wall"]
    crate = [Position(90, 54), Sprite(Image.solid(16, 16, "peru")), Box(16, 16), Occluder()]
    posts = [
        [Position(x, y), Sprite(Image.circle(5, "teal")), Circle(5), Occluder()]
        for x, y in ((70, 48), (96, 70))
    ]
    wall = [[Position(n % 8 * 24 + 12, n // 8 * 24 + 12), Sprite(bricks[0])] for n in range(40)]
    lamps = [[Position(x, 60), Light(110, c)] for x, c in ((30, "orange"), (150, "deepskyblue"))]
    panels: dict[str, Things] = {
        "Occluder": [dark, [Position(50, 60), Light(130, "#ffd090")], crate],
        "spread": [dark, [Position(14, 60), Light(220, spread=50, intensity=1.2)], *posts],
        "NormalMaps": [dark, [NormalMaps([bricks])], *wall, *lamps],
    }
    save_row("lights", (180, 120), "silver", panels)


def draw_materials() -> None:
    def ghost(*parts: object, multiply: bool = False) -> list[object]:
        return [Position(36, 32), Sprite(GHOST, scale=3, multiply=multiply), *parts]

    stripe = [Position(36, 36), Sprite(Image.solid(72, 20, "orange"))]
    panels: dict[str, Things] = {
        "plain": [ghost()],
        "outline": [ghost(Material.outline("crimson"))],
        "dissolve": [ghost(Material.dissolve(0.45, grain=3))],
        "palette": [ghost(Material.palette({"#d8e8ff": "#ffd860", "#8ea4e0": "#e08030"}))],
        "multiply": [stripe, ghost(multiply=True)],
        "bloom": [ghost(Effect.bloom(1.2))],
    }
    save_row("materials", (72, 72), "#283050", panels)


if __name__ == "__main__":
    draw_lights()
    draw_materials()
