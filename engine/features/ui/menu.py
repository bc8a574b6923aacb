"""The Menu component, its items and its events. Its system is `run_menus`."""

from collections.abc import Sequence
from dataclasses import KW_ONLY, dataclass, field
from typing import Any

from engine.core.errors import BadType, BadValue, NotFound, choices
from engine.features.ui.widget import Widget


@dataclass(slots=True)
class Item:
    """A line of a menu that emits `Chosen`. A plain string in a menu becomes one."""

    label: str
    _: KW_ONLY
    enabled: bool = True
    note: str = ""
    """Shown at the right of the line: a price, say."""
    hint: str = ""
    """Shown under the menu while this item is selected."""
    id: str = ""
    """What events and `menu[...]` know it by, whatever its label says. Empty means the label."""

    @property
    def key(self) -> str:
        """Its id, or without one its label."""
        return self.id or self.label


@dataclass(slots=True)
class Choice(Item):
    """An item that steps through `options` and emits `Changed`. True and False read On and Off."""

    options: Sequence[Any] = (False, True)
    value: Any = None
    """One of the options. It starts as the first."""

    def __post_init__(self) -> None:
        if isinstance(self.options, str) or not self.options:
            raise BadValue(f"The choice {self.label!r} needs options. Give a list of one or more.")
        self.options = tuple(self.options)
        if self.value is None:
            self.value = self.options[0]
        if self.value not in self.options:
            cure = choices(self.value, map(str, self.options))
            raise BadValue(f"{self.value!r} is not an option of {self.label!r}. {cure}")

    def stepped(self, steps: int) -> Any:
        """The option that many places on, going round at the ends."""
        at = self.options.index(self.value) if self.value in self.options else 0
        return self.options[(at + steps) % len(self.options)]


@dataclass(slots=True)
class Slider(Item):
    """An item that holds a number from `low` to `high`, and emits `Changed`."""

    value: float = 0
    low: float = 0
    high: float = 1
    step: float = 0.1

    def __post_init__(self) -> None:
        if not (self.low <= self.value <= self.high and self.low < self.high and self.step > 0):
            raise BadValue(
                f"The slider {self.label!r} has {self.value!r} in {self.low!r} to {self.high!r} "
                f"by {self.step!r}. Give a value within a range, and a step above 0."
            )

    def stepped(self, steps: int) -> float:
        """The value that many steps on, stopping at the ends."""
        return self.nearest(self.value + steps * self.step)

    def nearest(self, value: float) -> float:
        """The nearest value that is on a step or an end."""
        if value >= self.high:
            return self.high
        steps = max(0, round((value - self.low) / self.step))
        return min(round(self.low + steps * self.step, 9), self.high)


@dataclass(slots=True)
class Menu(Widget):
    """A list that keys, mouse and gamepad all work: `world.spawn(Menu(["Play", "Quit"]))`.

    It is centred on the entity's Position, in screen pixels, or without one on the screen.
    """

    items: Sequence[Item | str]
    title: str = ""
    _: KW_ONLY
    selected: int = 0
    """The index of the selected item. If that is disabled, the next enabled one is selected."""
    panel: bool = True
    """Whether it has a panel behind it."""
    rows: int | None = None
    """It scrolls with more items than this. None allows as many as fit the screen."""
    width: int = 0
    """Its least width, in screen pixels."""
    first_row: int = field(default=0, repr=False)
    last_tick: int = field(default=-1, repr=False)
    dragging: str = field(default="", repr=False)

    def __post_init__(self) -> None:
        if isinstance(self.items, str):
            raise BadType(f"A Menu takes a list of items. Write Menu([{self.items!r}]).")
        if self.rows is not None and self.rows < 1:
            raise BadValue(f"A Menu can't show {self.rows!r} rows. Give 1 or more, or None.")
        self.items = self.entries
        self.selected = self.cursor

    @property
    def entries(self) -> list[Item]:
        """The items, with each string as an Item."""
        return [_as_item(item) for item in self.items]

    @property
    def cursor(self) -> int:
        """`selected`, moved to an enabled item if it isn't on one and there is one."""
        items = self.entries
        start = max(0, min(self.selected, len(items) - 1))
        order = (*range(start, len(items)), *range(start))
        return next((index for index in order if items[index].enabled), start)

    @property
    def current(self) -> str | None:
        """The selected item's id or label, or None in an empty menu."""
        return self.entries[self.cursor].key if self.items else None

    def __getitem__(self, key: str) -> Any:
        """The item with that id or label, to read or change: `menu["Speed"].value`."""
        self.items = items = self.entries
        if found := [i for i in items if i.key == key] or [i for i in items if i.label == key]:
            return found[0]
        cure = choices(key, [item.key for item in items])
        raise NotFound(f"The menu has no item {key!r}. {cure}")


def _as_item(item: object) -> Item:
    if isinstance(item, str):
        return Item(item)
    if not isinstance(item, Item):
        raise BadType(f"{item!r} can't be in a menu. Use a string, Item, Choice or Slider.")
    return item


@dataclass(frozen=True, slots=True)
class Chosen:
    """The player chose the plain item with this id or label."""

    item: str
    index: int = field(default=0, compare=False)
    entity: int = field(default=0, compare=False)


@dataclass(frozen=True, slots=True)
class Changed:
    """The player changed the Choice or Slider with this id or label."""

    item: str
    value: Any
    entity: int = field(default=0, compare=False)
