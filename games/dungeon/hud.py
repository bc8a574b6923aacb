"""The side panels: health, the bag, the minimap's frame and the log."""

from dataclasses import dataclass, field
from typing import Any

from engine import Font, Image, Layout, Position, Rect, Sprite, Text, World, tween
from games.dungeon import art, creature_art, inventory
from games.dungeon.combat import Health, Player
from games.dungeon.floors import FLOORS
from games.dungeon.quest import GOOD, PLAIN, Quest, Said
from games.dungeon.view import CHART, DARKNESS, PANE, PANEL, SIZE

BACKGROUND, EDGE, FAINT = "#171426", "#3b3559", "#857fa6"

_LEFT, _RIGHT, _WIDTH = 10, PANEL + PANE + 10, PANEL - 20
_HEARTS, _HEARTS_A_ROW = 16, 8
_LOG_TOP, _LOG_LINES, _LINE = 226, 18, 12
_HELP = (
    ("Arrows, WASD", "walk, fight"),
    ("Click", "walk there"),
    ("1  2  3", "use an item"),
    ("Wheel, + -", "zoom"),
    ("Escape", "pause"),
)


@dataclass(slots=True)
class Hud:
    """The entities that change, by name, and what they show now."""

    parts: dict[str, int] = field(default_factory=dict)
    shown: tuple[int, ...] = ()
    log: list[Said] = field(default_factory=list)
    """The latest lines, already wrapped."""
    latest: Said | None = None
    latest_lines: int = 0
    repeats: int = 0


def write(world: World, x: float, y: float, text: str, colour: str = PLAIN, **options: Any) -> int:
    """Spawn text on the screen, by its top left corner unless the options say otherwise."""
    options = {"align": "left", "valign": "top", "layer": 2, **options}
    return world.spawn(Position(x, y), Text(text, colour, screen=True, **options))


def fill(world: World, area: tuple[float, float, float, float], colour: str) -> None:
    """Spawn a rectangle on the screen."""
    x, y, w, h = area
    sprite = Sprite(Image.solid(1, 1), anchor=(0, 0), scale=(w, h), tint=colour, screen=True)
    world.spawn(Position(x, y), sprite)


def _frame(world: World, area: Rect) -> None:
    x, y, w, h = area
    for edge in (x, y - 1, w, 1), (x, y + h, w, 1), (x - 1, y, 1, h), (x + w, y, 1, h):
        fill(world, edge, EDGE)


def _icon(world: World, x: float, y: float, image: Image, scale: int = 2) -> int:
    return world.spawn(Position(x, y), Sprite(image, 1, scale=scale, screen=True))


def _heading(world: World, x: int, y: int, text: str) -> None:
    write(world, x, y, text, FAINT)
    start = Font.default().width(text) + 5
    fill(world, (x + start, y + 5, _WIDTH - start, 1), EDGE)


def build_hud(world: World) -> None:
    """Lay out both panels, and announce the floor."""
    quest, parts = world.resource(Quest), world.add_resource(Hud()).parts
    for x in PANEL - 2, PANEL + PANE:
        fill(world, (x, 0, 2, SIZE[1]), EDGE)
    _icon(world, 33, 34, creature_art.DOT["stand"].frames[0], 3)
    write(world, 66, 10, "Dot", "white", scale=2)
    write(world, 66, 34, f"Floor {quest.depth} of {len(FLOORS)}", FAINT)
    parts["score"] = write(world, 66, 46, "", FAINT)
    _heading(world, _LEFT, 70, "HEALTH")
    for index in range(_HEARTS):
        row, column = divmod(index, _HEARTS_A_ROW)
        parts[f"heart {index}"] = _icon(world, 18 + 20 * column, 94 + 19 * row, art.HEARTS[0])
    _build_bag(world)
    _heading(world, _LEFT, 256, "GOAL")
    write(world, _LEFT, 272, quest.floor.goal, width=_WIDTH)
    _heading(world, _LEFT, 356, "CONTROLS")
    for index, (control, effect) in enumerate(_HELP):
        write(world, _LEFT, 372 + 13 * index, control)
        write(world, _LEFT + _WIDTH, 372 + 13 * index, effect, FAINT, align="right")
    write(world, CHART.center[0], 7, quest.floor.name, GOOD, align="center")
    _frame(world, CHART)
    _heading(world, _RIGHT, _LOG_TOP - 20, "LOG")
    for index in range(_LOG_LINES):
        parts[f"log {index}"] = write(world, _RIGHT, _LOG_TOP + _LINE * index, "")
    banner = write(
        world, SIZE[0] / 2, 30, quest.floor.name, GOOD, align="center", scale=3, shadow=DARKNESS
    )
    tween(world, banner, Text, 0.6, delay=1.6, alpha=0, despawn=True)


def _build_bag(world: World) -> None:
    _heading(world, _LEFT, 130, "BAG")
    inventory.build_inventory(world)


def _replace_old_bag(world: World, hud: Hud) -> None:
    """A save from release 0.1.0 has a bag of sprites and text where the grid now goes."""
    area = Rect(0, 128, PANEL - 2, 120)
    for kind in Sprite, Text:
        for entity, position, look in world.query(Position, kind):
            if look.screen and area.contains((position.x, position.y)):  # type: ignore[attr-defined]
                world.despawn(entity)
    for entity, _ in world.query(Layout):
        world.despawn(entity)
    hud.parts, hud.shown = {name: e for name, e in hud.parts.items() if world.alive(e)}, ()
    _build_bag(world)


def update_hud(world: World) -> None:
    """Show any change in Dot's health or belongings."""
    hud, quest = world.resource(Hud), world.resource(Quest)
    _, _, health = world.single(Player, Health)
    if "potion icon" in hud.parts:
        _replace_old_bag(world, hud)
    facts = (health.now, health.most, quest.power, quest.slain, *quest.bag.values())
    if facts == hud.shown:
        return
    hud.shown = facts
    for index in range(_HEARTS):
        heart = world.get(hud.parts[f"heart {index}"], Sprite)
        heart.image = art.HEARTS[min(max(health.now - 2 * index, 0), 2)]
        heart.visible = 2 * index < health.most
    inventory.update_inventory(world)
    world.get(hud.parts["score"], Text).text = f"Score {quest.score}"


def add_to_log(world: World, event: Said) -> None:
    """Add a message to the log, or count it if it repeats the last, and dim the older ones."""
    hud = world.resource(Hud)
    hud.repeats = hud.repeats + 1 if event == hud.latest else 1
    hud.latest, tally = event, f" ×{hud.repeats}" if hud.repeats > 1 else ""
    lines = Font.default().lines(event.text + tally, _WIDTH)
    older = hud.log[: -hud.latest_lines] if tally else hud.log
    hud.log = [*older, *(Said(line, event.colour) for line in lines)][-_LOG_LINES:]
    hud.latest_lines = len(lines)
    for index, line in enumerate(hud.log):
        text, age = world.get(hud.parts[f"log {index}"], Text), len(hud.log) - index - len(lines)
        text.text, text.colour = line.text, line.colour
        text.alpha = 1 if age <= 0 else 0.8 - 0.022 * age
