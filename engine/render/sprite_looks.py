"""The look of each sprite in a table, worked out again only when it changes."""

from itertools import count
from math import hypot

import numpy as np

from engine.assets.colour import rgba
from engine.core.store.table import Floats, Slots, Table, with_room
from engine.features.drawing.inherited import Inherited
from engine.features.drawing.sprite import Sprite, new_writes
from engine.features.motion.wrap import ScreenWrap, wrap_edges
from engine.render.atlas import Atlas
from engine.render.frame import ADDITIVE, CLIPPED, FLIP_X, FLIP_Y, LOOK, MULTIPLY, Looks, pack_look

HIDDEN, IN_WORLD, ON_SCREEN = 0, 1, 2

_PART = 4096
_set_watcher, _set_slot = (getattr(Sprite, name).__set__ for name in ("watcher", "watched_as"))
_NO_LOOK = bytes(LOOK.itemsize), (0.0, HIDDEN, 0.0)


def _byte(share: float) -> int:
    return 0 if share <= 0 else 255 if share >= 1 else int(share * 255 + 0.5)


def _taken(written: set[int], length: int) -> Slots:
    slots = np.fromiter(written, np.int64, len(written))
    written.clear()
    return slots[slots < length]


def _as_drawn(table: Table, slots: Slots) -> list[Sprite]:
    sprites = table.pick(Sprite, slots)
    if Inherited in table._members:
        pairs = zip(sprites, table.pick(Inherited, slots), strict=True)
        return [passed.sprite(own) if own and passed else own for own, passed in pairs]
    return sprites


class SpriteLooks:
    """Row n of `looks`, `layers`, `spaces` and `reach` is for the table's slot n."""

    def __init__(self, atlas: Atlas) -> None:
        self.looks = Looks()
        self._atlas = atlas
        self._facts: Floats = np.zeros((3, 0), np.float64)
        self._version, self._watches_inherited = 0, False
        self._writes = new_writes()
        # Slots with one style number look alike but for their images.
        self._styles: Slots = np.zeros(0, np.int64)
        self._style_numbers: dict[object, int] = {}
        self._serial = count()
        self.layers: Floats = self._facts[0]
        self.spaces: Floats = self._facts[1]
        self.reach: Floats = self._facts[2]
        """How far from its position a sprite can extend, however it is turned."""
        self.order_changed = self.reach_changed = True

    def refresh(self, table: Table) -> None:
        """Take in the changes."""
        if not self._watches_inherited and Inherited in table._members:
            # From now on the table notices it. Those that came by it already are dressed anew.
            self._watches_inherited = True
            self._writes.other.update(table.having(Inherited).slots.tolist())
        self.order_changed = self.reach_changed = table.version != self._version
        writes = self._writes
        if not (self.order_changed or writes.image or writes.other):
            return
        restyled = _taken(writes.other, len(table))
        if self.order_changed:
            restyled = np.concatenate((restyled, self._watch_newcomers(table)))
        # In parts, so that a first frame doesn't take more memory than the world itself.
        for start in range(0, len(restyled), _PART):
            self._restyle(table, restyled[start : start + _PART])
        slots = np.concatenate((restyled, _taken(writes.image, len(table))))
        for start in range(0, len(slots), _PART):
            self._rewrite(table, slots[start : start + _PART])

    def _watch_newcomers(self, table: Table) -> Slots:
        slots, writes = table.changed_since(self._version), self._writes
        sprites, entities, slot_of = table.column(Sprite), table.entities, table.slot_of
        for slot in slots.tolist():
            if (sprite := sprites[slot]) is not None:
                if old := getattr(sprite, "watcher", None):
                    old.poses.count += old is not writes
                _set_watcher(sprite, writes)
                # The table's own int, since a new one would take 32 bytes.
                _set_slot(sprite, slot_of[entities[slot]])
        self._version, self._styles = table.version, with_room(self._styles, len(table))
        self._facts = with_room(self._facts, len(table), axis=1)
        self.layers, self.spaces, self.reach = self._facts[:, : len(table)]
        return slots

    def _restyle(self, table: Table, slots: Slots) -> None:
        styles = [
            s and (s.layer, s.anchor, s.scale, s.tint, s.alpha, s.flash,
                   not s.flip_x, not s.flip_y, not s.additive, not s.screen, not s.visible,
                   not s.multiply)
            for s in _as_drawn(table, slots)
        ]  # fmt: skip
        if len(self._style_numbers) > _PART:
            self._style_numbers.clear()
        self._styles[slots] = list(map(self._style_numbers.setdefault, styles, self._serial))

    def _rewrite(self, table: Table, slots: Slots) -> None:
        # Sprites that change together mostly look alike, so each distinct look is made once.
        sprites = _as_drawn(table, slots)
        images = [id(sprite and sprite.image) for sprite in sprites]
        keys = zip(self._styles[slots].tolist(), images, strict=True)
        firsts: dict[object, int] = {}
        first = list(map(firsts.setdefault, keys, range(len(slots))))
        packed, facts = zip(*[self._look(sprites[i]) for i in firsts.values()], strict=True)
        which = np.searchsorted(list(firsts.values()), first)
        rows = np.frombuffer(b"".join(packed), "V48")[which].view(LOOK)
        wrapping = table.holds(ScreenWrap)[slots]
        if wrapping.any():
            rows["clip"] = wrap_edges(table)[:, slots].T
            self.looks.clipped = True
            rows["flags"] |= wrapping * np.uint8(CLIPPED)
        self.looks.write(slots, rows.tobytes())
        fresh = np.array(facts).T.take(which, axis=1)
        layer, space, reach = (self._facts.take(slots, axis=1) != fresh).any(axis=1).tolist()
        self.order_changed |= layer or space
        self.reach_changed |= reach
        self._facts[:, slots] = fresh

    def _look(self, sprite: Sprite | None) -> tuple[bytes, tuple[float, float, float]]:
        if sprite is None or not sprite.visible:
            return _NO_LOOK
        region = self._atlas.region(sprite.image)
        (scale_x, scale_y), (anchor_x, anchor_y) = sprite.scale_xy, sprite.anchor
        w, h = region.w * scale_x, region.h * scale_y
        self.looks.shrunk |= scale_x <= 0.5 or scale_y <= 0.5
        flags = ADDITIVE if sprite.additive else 0
        if sprite.multiply:
            flags, self.looks.multiplies = MULTIPLY, True
        if sprite.flip_x:
            anchor_x, flags = 1 - anchor_x, flags | FLIP_X
        if sprite.flip_y:
            anchor_y, flags = 1 - anchor_y, flags | FLIP_Y
        left, top = -anchor_x * w, -anchor_y * h
        r, g, b, a = rgba(sprite.tint)
        packed = pack_look(
            left, top, w, h, *region[:4], r, g, b, _byte(sprite.alpha * a / 255),
            region.page, flags, _byte(sprite.flash), 0, 0, 0, 0,
        )  # fmt: skip
        reach = hypot(max(-left, left + w), max(-top, top + h)) + 1
        return packed, (sprite.layer, ON_SCREEN if sprite.screen else IN_WORLD, reach)
