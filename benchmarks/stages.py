"""How each contender opens its screen, takes in a picture and finishes a frame."""

import os
from collections.abc import Callable
from functools import cache
from typing import Any

from benchmarks.work import HEIGHT, SIZE, WIDTH, Work


def hesper_image(picture: Any) -> Any:
    import numpy as np

    from engine import Image

    return Image.from_array(np.asarray(picture))


def hesper_sim(scene: Callable[[Any], object], smooth: bool = False) -> Any:
    from engine import Game

    return Game("Benchmark", scene, SIZE, smooth=smooth).simulate(seed=1)


def hesper_work(sim: Any, check: Callable[[], Any], **options: Any) -> Work:
    """Whole frames: a tick, interpolation, drawing, glFinish and the window's care of garbage."""
    from engine.runtime.garbage import Collector

    # A window makes its one collector before any scene, so that is no part of building one.
    collector = cache(Collector)

    def frame() -> None:
        sim.step()
        sim.draw(0.5)
        # A scene's first frame is followed by a full collection, which the worker makes for all.
        if sim.ticks > 1:
            collector().end_frame(sim)

    return Work(frame, check, **options)


def _set_up_pyglet() -> None:
    import pyglet

    pyglet.options.shadow_window = pyglet.options.debug_gl = False
    pyglet.options.headless = bool(os.environ.get("ARCADE_HEADLESS"))


@cache
def arcade_window() -> Any:
    _set_up_pyglet()
    import arcade

    return arcade.Window(WIDTH, HEIGHT, antialiasing=False, vsync=False)


def arcade_texture(picture: Any) -> Any:
    import arcade

    # The default hit box is traced from the pixels, and costs more to test.
    return arcade.Texture(picture, hit_box_algorithm=arcade.hitbox.algo_bounding_box)


def arcade_draw(*batches: Any) -> None:
    window = arcade_window()
    window.clear()
    for batch in batches:
        batch.draw()
    window.ctx.gc()
    window.ctx.finish()


@cache
def pyglet_window() -> Any:
    _set_up_pyglet()
    import pyglet

    return pyglet.window.Window(WIDTH, HEIGHT, vsync=False)


def pyglet_draw(batch: Any) -> None:
    from pyglet import gl

    pyglet_window().clear()
    batch.draw()
    gl.glFinish()


@cache
def pygame_screen() -> Any:
    import pygame

    pygame.display.init()
    return pygame.display.set_mode(SIZE)


def pygame_surface(picture: Any) -> Any:
    import pygame

    pygame_screen()
    return pygame.image.frombytes(picture.tobytes(), picture.size, "RGBA").convert_alpha()


def pygame_draw(blits: Any, clear: bool = True) -> None:
    import pygame

    screen = pygame_screen()
    if clear:
        screen.fill(0)
    screen.fblits(blits)
    pygame.display.flip()


@cache
def pyxel_screen() -> Any:
    import pyxel

    # At this rate `flip` never waits, and it keeps no frames for a GIF.
    pyxel.init(WIDTH, HEIGHT, fps=1_000_000, capture_sec=0, headless=True)
    return pyxel


def pyxel_cells(surface: Any) -> Any:
    """An image's colours or a tile map's pairs, as an array that writes through."""
    import numpy as np

    return np.ctypeslib.as_array(surface.data_ptr()).reshape(surface.height, surface.width, -1)


def pyxel_image(picture: Any) -> Any:
    """Colour 0 where the picture is clear, and another of the 16 by its green elsewhere."""
    import numpy as np

    image, pixels = pyxel_screen().Image(*picture.size), np.asarray(picture)
    pyxel_cells(image)[..., 0] = (pixels[..., 1] % 15 + 1) * (pixels[..., 3] > 0)
    return image
