"""Turns worlds into a frame."""

from collections.abc import Iterable, Sequence
from contextlib import nullcontext
from operator import itemgetter
from typing import TYPE_CHECKING, Any, NamedTuple

import numpy as np

from engine.assets.colour import rgba
from engine.assets.shading import EFFECTS, LIGHTING
from engine.core.rect import Point, Rect
from engine.core.world import World
from engine.features.animation.parent import Parent
from engine.features.drawing.camera import Camera
from engine.features.drawing.seen_by import SeenBy, own_cameras, own_view
from engine.render.atlas import Atlas
from engine.render.batcher import Batcher
from engine.render.batchers import batchers_of
from engine.render.frame import Batch, Figures, Frame, Kind, Lens, Pane, Rgba, Triangles
from engine.render.glyphs import glyphs_in
from engine.render.lenses import Display, camera_view, screen_lens
from engine.render.letterbox import Size, margins
from engine.render.smooth_atlas import SmoothAtlas
from engine.render.steadiness import steady
from engine.render.tracker import Tracker

if TYPE_CHECKING:
    from engine.assets.images.effect import Effect

_AS_IT_IS = nullcontext()


_ORDER = itemgetter(0, 1, 2)


class _Stretch(NamedTuple):
    layer: float
    kind: int
    start: int
    stop: int
    batcher: Batcher


class Painter:
    """Builds frames whose images all lie in one atlas."""

    def __init__(self) -> None:
        self.is_live = False
        """Whether a player sees its frames in turn. Any other depends on the state alone."""
        self._display = Display()
        self.atlas = Atlas()
        self._glyphs = glyphs_in(self.atlas)

    def fit(self, window: Point, game: Size, smooth: bool | str, expand: bool) -> None:
        """Draw the next frames for a window of that size, with those options of `Game`."""
        density = min(window[0] / game[0], window[1] / game[1]) if smooth else 1
        extra = margins((round(window[0]) or 1, round(window[1]) or 1), game) if expand else (0, 0)
        self._display = Display(smooth, density, extra)

    def frame(
        self,
        worlds: Iterable[tuple[World, float]],
        size: tuple[int, int],
        background: Rgba,
        darkness: float = 0,
        effects: Sequence["Effect"] = (),
    ) -> Frame:
        """Draw worlds over one another, each `alpha` of the way through its last tick.

        The worlds' own effects run over the picture first, and then `effects`.
        """
        chain: list[Any] = []
        display = self._display
        if self.atlas.smooth != (display.smooth is True):
            self._change_atlas()
        plain = screen_lens(size, display)
        frame = Frame(plain.size, background, density=display.density)
        self._glyphs.start_frame(display.density if display.smooth else 0)
        # Positions that aren't finite just don't show.
        with np.errstate(invalid="ignore", over="ignore"):
            for world, alpha in worlds:
                backdrop = None if frame.panes else background
                with own_view(world) if SeenBy in world._kinds else _AS_IT_IS:
                    views, over = self._panes(world, alpha, size, display, backdrop)
                if display.smooth == "text" and not frame.panes:
                    frame.coarse = len(views)
                frame.panes += views + over
                for kind in EFFECTS:
                    if kind in world._members:
                        rows: Sequence[tuple[int, Any]] = world.query(kind)
                        chain += [effect for _, effect in rows if effect.on]
        if chain or effects:
            from engine.render.uniforms import shader_of

            frame.effects = [shader_of(effect, self.atlas) for effect in (*chain, *effects)]
        if darkness:
            frame.panes.append(Pane(Rect(0, 0, *frame.size), (0, 0, 0, round(darkness * 255)), []))
        return frame

    def _change_atlas(self) -> None:
        old, self.atlas = self.atlas, Atlas() if self.atlas.smooth else SmoothAtlas()
        self.atlas.largest_side, self._glyphs = old.largest_side, glyphs_in(self.atlas)

    def _panes(
        self,
        world: World,
        alpha: float,
        size: tuple[int, int],
        display: Display,
        backdrop: Rgba | None,
    ) -> tuple[list[Pane], list[Pane]]:
        """The panes that show the world, and those that go over them."""
        tracker = world.cache(Tracker)
        tracker.update(world, alpha)
        if display.smooth is not True and (tracker.cameras or Parent in world._members):
            steady(world, tracker, self.is_live)
        in_world: list[_Stretch] = []
        on_screen: list[_Stretch] = []
        for batcher in batchers_of(world, self.atlas):
            for screen, layer, start, stop in batcher.prepare(world, alpha):
                item = _Stretch(layer, batcher.kind, start, stop, batcher)
                (on_screen if screen else in_world).append(item)
        for items in (in_world, on_screen):
            items.sort(key=_ORDER)

        words: list[_Stretch] = []
        if display.smooth == "text":
            words = [item for item in in_world if item.kind == Kind.TEXT]
            in_world = [item for item in in_world if item.kind != Kind.TEXT]

        lit = None
        if LIGHTING and not (
            world._kinds.isdisjoint(LIGHTING) and world._resources.keys().isdisjoint(LIGHTING)
        ):
            from engine.render.lit_panes import LitPanes

            lit = LitPanes(world, alpha, self.atlas, backdrop, _batches)
        plain = screen_lens(size, display)
        whole, panes, over = Rect(0, 0, *plain.size), [], []
        for entity, camera in own_cameras(world):
            area, lens = camera_view(camera, tracker.cameras[entity], size, display)
            shown = _seen(in_world, camera, lens)
            if words:
                over.append(Pane(area, None, _batches(_seen(words, camera, lens))))
            colour = None if camera.background is None else rgba(camera.background)
            if lit:
                panes.append(lit.pane(area, colour, lens, shown, camera.layers))
            else:
                panes.append(Pane(area, colour, _batches(shown)))
        if not panes:
            on_screen = words + on_screen
            if lit:
                panes.append(lit.pane(whole, None, plain, [(item, plain) for item in in_world]))
            elif display.smooth == "text":
                panes.append(Pane(whole, None, _batches([(item, plain) for item in in_world])))
            else:
                on_screen = in_world + on_screen
        return panes, [*over, Pane(whole, None, _batches([(item, plain) for item in on_screen]))]


def _seen(items: list[_Stretch], camera: Camera, lens: Lens) -> list[tuple[_Stretch, Lens]]:
    """Those in the camera's layers, each with the lens of its layer."""
    low, high = camera.layers or (-np.inf, np.inf)
    return [
        (item, lens.scrolled(camera.parallax.get(item.layer, 1)))
        for item in items
        if low <= item.layer <= high
    ]


def _batches(items: Sequence[tuple[_Stretch, Lens]]) -> list[Batch | Triangles | Figures]:
    """Draw the items, asking for each unbroken stretch of one batcher at once."""
    batches: list[Batch | Triangles | Figures] = []
    start = None
    for index, (item, lens) in enumerate(items):
        start = item.start if start is None else start
        if index + 1 < len(items):
            following, next_lens = items[index + 1]
            if (following.batcher, following.start, next_lens) == (item.batcher, item.stop, lens):
                continue
        batches += item.batcher.batches(start, item.stop, lens)
        start = None
    return batches
