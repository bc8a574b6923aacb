"""One entity as a collider: its shape, its pose and its travel."""

from math import ceil, floor, isfinite, sqrt
from typing import cast

from engine.assets.images.mask import Mask
from engine.core.errors import BadValue
from engine.core.rect import Point
from engine.core.ticks import DT
from engine.core.world import World
from engine.features.collision.bodies import Body, Box, Circle, polygon_body, shifted
from engine.features.collision.poses import PLAIN, MaskPose, posed
from engine.features.collision.regions import Span
from engine.features.collision.shape_kinds import SHAPES, TURNERS, Geometry, Pieces
from engine.features.drawing.inherited import Inherited
from engine.features.drawing.sprite import Sprite
from engine.features.motion.position import Position, Rotation, Velocity
from engine.features.motion.wrap import ScreenWrap

FAR = 1e15
"""Nothing collides this far from the origin, where floats no longer tell pixels apart."""
FASTEST = 1e7
"""Travel of more than this in one tick is not swept."""

POLYGONS, BOX, CIRCLE, MASK, OTHER = range(-1, 4)
"""Which pairs can be judged in bulk: two of BOX, CIRCLE or MASK. From MASK up is on pixels."""


class Collider:
    """One entity's shape. `left`, `top`, `right` and `bottom` bound it, from its position."""

    __slots__ = (
        *("area", "bottom", "code", "entity", "left", "mask", "pieces", "pose"),
        *("position", "right", "rotation", "shape", "sprite", "top", "velocity"),
    )

    def __init__(self, world: World, entity: int, position: Position, shape: Geometry) -> None:
        self.entity, self.position = entity, position
        # Unlike `world.find`, this leaves it parked.
        find = world._entities[entity].get
        self.velocity: Velocity | None = find(Velocity)
        wrap = find(ScreenWrap)
        self.area = wrap.area if wrap else None
        self.rotation: Rotation | None = None
        self.sprite: Sprite | None = None
        self.shape: Mask | Circle | None
        if type(shape) is Box and (shape.turns or TURNERS) and _turns(world, entity, shape):
            w, h = shape.w / 2, shape.h / 2
            self._outline((((-w, -h), (w, -h), (w, h), (-w, h)),), world.get(entity, Rotation))
            return
        if type(shape) is Box:
            self.code, self.shape, half_w, half_h = BOX, None, shape.w / 2, shape.h / 2
        elif type(shape) is Circle:
            self.code, self.shape, half_w, half_h = CIRCLE, shape, shape.radius, shape.radius
        elif type(shape) is Mask:
            sprite, inherited = find(Sprite), find(Inherited)
            drawn = inherited.sprite(sprite) if sprite and inherited else sprite
            self._follow(shape, drawn, find(Rotation))
            self.sprite = sprite
            return
        else:
            self._outline(cast(Pieces, shape), find(Rotation))
            return
        self.left, self.top, self.right, self.bottom = -half_w, -half_h, half_w, half_h

    def _outline(self, pieces: Pieces, rotation: Rotation | None) -> None:
        self.code, self.shape, self.pieces, self.rotation = POLYGONS, None, pieces, rotation
        corners = [corner for piece in pieces for corner in piece]
        if rotation:
            reach = sqrt(max(x * x + y * y for x, y in corners)) + 1e-6
            corners = [(-reach, -reach), (reach, reach)]
        self.left, self.top, self.right, self.bottom, _ = polygon_body(corners, 0, 0)

    def _polygons(self, x: float, y: float) -> list[Body]:
        pieces = self.pieces
        if self.rotation and isfinite(self.rotation.degrees):
            c, s = self.rotation.direction
            pieces = tuple([(px * c - py * s, px * s + py * c) for px, py in p] for p in pieces)
        return [polygon_body(piece, x, y) for piece in pieces]

    def _follow(self, mask: Mask, sprite: Sprite | None, rotation: Rotation | None) -> None:
        self.mask, self.sprite, self.rotation, self.pose = mask, sprite, rotation, PLAIN
        if sprite and (
            sprite.flip_x or sprite.flip_y or sprite.scale != 1 or sprite.anchor != PLAIN.anchor
        ):
            self.pose = MaskPose(sprite.anchor, sprite.flip_x, sprite.flip_y, sprite.scale_xy)
        if rotation:
            # The bounds hold at any angle, so that only near misses need the mask turned.
            x, y, w, h = self.pose.frame(mask.size)
            reach = ceil(sqrt(max(-x, x + w) ** 2 + max(-y, y + h) ** 2)) + 3
            self.code, self.shape = OTHER, mask
            self.left, self.top, self.right, self.bottom = -reach, -reach, reach, reach
            return
        if self.pose is PLAIN:
            x, y = -(mask.width // 2), -(mask.height // 2)
        else:
            mask, x, y = posed(mask, self.pose)
        self.code, self.shape = MASK, mask
        self.left, self.top, self.right, self.bottom = x, y, x + mask.width, y + mask.height

    @property
    def is_in_pieces(self) -> bool:
        """Whether it is several polygons."""
        return self.code == POLYGONS and len(self.pieces) > 1

    def turned_pose(self) -> MaskPose:
        """A mask's pose, with its angle to the nearest degree."""
        if self.rotation is None or not isfinite(self.rotation.degrees):
            return self.pose
        return self.pose._replace(degrees=round(self.rotation.degrees) % 360)

    def travel(self) -> Point:
        """How far its Velocity has carried it in one tick; in whole pixels for a mask."""
        if self.velocity is None:
            return 0, 0
        dx, dy = self.velocity.x * DT, self.velocity.y * DT
        if not (abs(dx) < FASTEST and abs(dy) < FASTEST):
            return 0, 0
        if self.code < MASK:
            return dx, dy
        x, y = self.position.x % 1, self.position.y % 1
        # The margin keeps rounding from putting a start on a whole pixel into the one before.
        return -floor(x - dx + 1e-9) if dx else 0, -floor(y - dy + 1e-9) if dy else 0

    def bodies(self, swept: bool = False) -> list[Body]:
        """Where it is, then its copies across a wrap. Empty if it is at no real place."""
        x, y = self.position.x, self.position.y
        if not (-FAR < x < FAR and -FAR < y < FAR):
            return []
        if self.code >= MASK:
            x, y = floor(x), floor(y)
        elif self.code == POLYGONS:
            return [copy for piece in self._polygons(x, y) for copy in self._copies(piece, swept)]
        body: Body
        if self.rotation is None:
            body = x + self.left, y + self.top, x + self.right, y + self.bottom, self.shape
        else:
            mask, left, top = posed(self.mask, self.turned_pose())
            body = x + left, y + top, x + left + mask.width, y + top + mask.height, mask
        return [body] if self.area is None else self._copies(body, swept)

    def _copies(self, body: Body, swept: bool) -> list[Body]:
        if self.area is None:
            return [body]
        left_edge, top_edge, w, h = self.area
        span = swept_span(body, self.travel()) if swept else body
        across = [0, *[w] * (span[0] < left_edge), *[-w] * (span[2] > left_edge + w)]
        down = [0, *[h] * (span[1] < top_edge), *[-h] * (span[3] > top_edge + h)]
        return [shifted(body, dx, dy) for dx in across for dy in down]

    def reach(self) -> Span:
        """Bounds that surely hold it, copies aside: quicker to find than its body."""
        x, y = self.position.x, self.position.y
        return x + self.left - 1, y + self.top - 1, x + self.right, y + self.bottom

    def spans(self, swept: bool) -> list[Span]:
        """The bounds of each of its bodies, over the tick's whole travel if `swept`."""
        bodies = self.bodies(swept)
        travel = self.travel() if swept and bodies else (0, 0)
        return [swept_span(body, travel) for body in bodies]


def _turns(world: World, entity: int, box: Box) -> bool:
    held = world._entities[entity].keys()
    return Rotation in held and (box.turns or not held.isdisjoint(TURNERS))


def swept_span(body: Body, travel: Point) -> Span:
    """The bounds of all that a body covered on its way here."""
    left, top, right, bottom, _ = body
    dx, dy = travel
    if not (dx or dy):
        return left, top, right, bottom
    return left - max(dx, 0), top - max(dy, 0), right - min(dx, 0), bottom - min(dy, 0)


def collider_of(world: World, entity: int) -> Collider:
    """The entity's collider. It is an error if it has no position or no shape."""
    position, shape = world.get(entity, Position), shape_of(world, entity)
    if shape is None:
        raise BadValue(f"Entity {entity} has no shape. Give it a Box, Circle, Polygon or Mask.")
    return Collider(world, entity, position, shape)


def shape_of(world: World, entity: int) -> Geometry | None:
    held = world._entities[entity]
    for kind in SHAPES:
        if kind in held:
            return SHAPES[kind](held[kind])
    return None
