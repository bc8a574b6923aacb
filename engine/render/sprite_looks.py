"""The look of each sprite in a table, worked out again only when it changes."""

from math import hypot

import numpy as np

from engine.assets.colour import rgba
from engine.core.table import Floats, Slots, Table, with_room
from engine.features.sprite import Sprite
from engine.features.wrap import wrap_edges
from engine.render.atlas import Atlas
from engine.render.frame import ADDITIVE, CLIPPED, FLIP_X, FLIP_Y, LOOK, Looks, pack_look

HIDDEN, IN_WORLD, ON_SCREEN = 0, 1, 2

_set = object.__setattr__
_NO_LOOK = bytes(LOOK.itemsize), (0.0, HIDDEN, 0.0)


def _byte(share: float) -> int:
    return 0 if share <= 0 else 255 if share >= 1 else int(share * 255 + 0.5)


class SpriteLooks:
    """Row n of `looks`, `layers`, `spaces` and `reach` is for the table's slot n."""

    def __init__(self, atlas: Atlas) -> None:
        self.looks = Looks()
        self._atlas = atlas
        self._facts: Floats = np.zeros((0, 3), np.float64)
        self._version = 0
        self._written: set[int] = set()
        self.layers: Floats = self._facts[:, 0]
        self.spaces: Floats = self._facts[:, 1]
        self.reach: Floats = self._facts[:, 2]
        """How far from its position a sprite can extend, however it is turned."""
        self.order_changed = self.reach_changed = True

    def refresh(self, table: Table) -> bool:
        """Take in the changes, and say whether there were any."""
        self.order_changed = self.reach_changed = table.version != self._version
        if not (self.order_changed or self._written):
            return False
        sprites, written, edges = table.column(Sprite), self._written, wrap_edges(table)
        if self.order_changed:
            replaced = table.changed_since(self._version).tolist()
            for slot in replaced:
                if (sprite := sprites[slot]) is not None:
                    _set(sprite, "watcher", written)
                    _set(sprite, "watched_as", slot)
            written.update(replaced)
            self._version = table.version
            self._facts = with_room(self._facts, len(table))
            self.layers, self.spaces, self.reach = self._facts[: len(table)].T
        slots = np.fromiter(written, np.int64, len(written))
        slots = slots[slots < len(table)]
        written.clear()
        if len(slots):
            self._rewrite(slots, [sprites[slot] for slot in slots.tolist()], edges)
        return True

    def _rewrite(self, slots: Slots, sprites: list[Sprite], edges: Floats) -> None:
        # Sprites that change together mostly look alike, so each distinct look is made once.
        keys = [
            s and (id(s.image), s.layer, s.anchor, s.flip_x, s.flip_y, s.scale, s.tint,
                   s.alpha, s.flash, s.additive, s.screen, s.visible)
            for s in sprites
        ]  # fmt: skip
        firsts: dict[object, int] = {}
        first = list(map(firsts.setdefault, keys, range(len(keys))))
        packed, facts = zip(*[self._look(sprites[i]) for i in firsts.values()], strict=True)
        which = np.searchsorted(list(firsts.values()), first)
        rows = np.frombuffer(b"".join(packed), "V48")[which].view(LOOK)
        wrapping = ~np.isnan(edges[0, slots])
        if wrapping.any():
            rows["clip"] = edges.take(slots, axis=1).T
            self.looks.clipped = True
            rows["flags"] |= wrapping * np.uint8(CLIPPED)
        self.looks.write(slots, rows.tobytes())
        fresh = np.array(facts)[which]
        layer, space, reach = (self._facts[slots] != fresh).any(axis=0).tolist()
        self.order_changed |= layer or space
        self.reach_changed |= reach
        self._facts[slots] = fresh

    def _look(self, sprite: Sprite | None) -> tuple[bytes, tuple[float, float, float]]:
        if sprite is None or not sprite.visible:
            return _NO_LOOK
        region = self._atlas.region(sprite.image)
        (scale_x, scale_y), (anchor_x, anchor_y) = sprite.scale_xy, sprite.anchor
        w, h = region.w * scale_x, region.h * scale_y
        flags = ADDITIVE if sprite.additive else 0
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
