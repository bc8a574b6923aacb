"""Dot's belongings, as a grid of icons with tooltips. A click on one uses it."""

from dataclasses import dataclass

from engine import Button, Clicked, Layout, Panel, Position, Rect, Text, Theme, World
from games.dungeon import art
from games.dungeon.combat import Health, Player
from games.dungeon.items import BOMB_DAMAGE, BOMB_REACH, POTION_HEALS, USES, Used
from games.dungeon.quest import GOOD, HINT, PLAIN, Quest

AREA = Rect(10, 148, 156, 98)
_COLUMNS, _GAP = 3, 3
_THEME = Theme(
    text=PLAIN, accent=GOOD, faint="#857fa6", panel="#171426", border="#4a4370",
    highlight="#262140", scale=1,
)  # fmt: skip
_THINGS = {
    "potion": (art.POTION, f"Potion\nHeals {POTION_HEALS // 2} hearts."),
    "bomb": (
        art.BOMB,
        f"Bomb\n{BOMB_DAMAGE} damage to all in sight within {BOMB_REACH} steps.",
    ),
    "map": (art.SCROLL, "Map\nShows the whole of this floor."),
    "key": (art.KEY, "Golden key\nOpens a locked door when you walk into it."),
    "power": (art.SWORD, "Sword\nThe damage of each of your blows."),
    "gold": (art.COINS.frames[0], "Gold\nEach coin is a point."),
}


@dataclass(frozen=True, slots=True)
class Holds:
    """Marks the button that shows one kind of thing."""

    item: str


def build_inventory(world: World) -> None:
    """Spawn the grid. The arrows walk, so it takes no focus; keys use the items directly."""
    place = Layout(anchor="top_left", width=AREA.w, focusable=False, theme=_THEME, layer=3)
    grid = Panel("grid", columns=_COLUMNS, gap=_GAP, bare=True)
    panel = world.spawn(Position(AREA.x, AREA.y), grid, place)
    for index, (item, (icon, hint)) in enumerate(_THINGS.items()):
        if item in USES:
            hint += f"\nClick, or press {index + 1}."
            digit = Text(str(index + 1), HINT, "left", "top", layer=4, screen=True)
            world.spawn(
                Position(AREA.x + 4 + index * (AREA.w + _GAP) // _COLUMNS, AREA.y + 2), digit
            )
        button = Button(icon=icon, icon_size=2 * icon.height, id=item, hint=hint)
        world.spawn(button, Holds(item), Layout(panel, height=(AREA.h - _GAP) // 2))


def update_inventory(world: World) -> None:
    """Show how many she has of each, and fade what she lacks."""
    quest = world.resource(Quest)
    for _, button, holds in world.query(Button, Holds):
        count = quest.power if holds.item == "power" else quest.bag[holds.item]
        button.enabled = count > 0 or holds.item == "gold"
        button.note = str(count) if button.enabled else ""


def use_clicked(world: World, event: Clicked) -> None:
    """Use the item, if it is of a kind that can be used."""
    item, (_, _, health) = world.get(event.entity, Holds).item, world.single(Player, Health)
    if item in USES and health.now:
        world.emit(Used(item))
