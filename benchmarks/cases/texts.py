"""Labels about 11 pixels high, each with a new text on every frame."""

from itertools import count, islice
from pathlib import Path
from tempfile import TemporaryDirectory
from zlib import crc32

from PIL import ImageFont

from benchmarks import stages
from benchmarks.work import Work, movers


def _places(n):
    return [(int(x), int(y)) for x, y, _, _ in islice(movers(), n)]


def _scores(n):
    """Endless lists of texts, none of which has been shown before."""
    return ([f"Score {start + number}" for number in range(n)] for start in count(10_000, n))


def _digest(texts):
    return [crc32("\n".join(texts).encode())]


def texts_hesper(n, loaded=False):
    from engine import Font, Position, Text, standard_systems

    scores, font = _scores(n), None
    if loaded:
        with TemporaryDirectory() as folder:
            (file := Path(folder, "font.ttf")).write_bytes(ImageFont.load_default(10).font_bytes)
            font = Font.load(file, 11)

    def relabel(world):
        for (_, label), text in zip(world.query(Text), next(scores), strict=True):
            label.text = text

    def scene(world):
        for x, y in _places(n):
            world.spawn(Position(x, y), Text("", align="left", font=font))
        world.add_systems(relabel, standard_systems)

    sim = stages.hesper_sim(scene)
    return stages.hesper_work(sim, lambda: _digest(t.text for _, t in sim.world.query(Text)))


def texts_arcade(n):
    stages.arcade_window()
    import arcade
    from pyglet.graphics import Batch

    arcade.resources.load_liberation_fonts()
    batch, scores = Batch(), _scores(n)
    labels = [
        arcade.Text("0", x, y, font_size=8, font_name="Liberation Sans", batch=batch)
        for x, y in _places(n)
    ]

    def frame():
        for label, text in zip(labels, next(scores), strict=True):
            label.text = text
        stages.arcade_draw(batch)

    return Work(frame, lambda: _digest(label.text for label in labels))


def texts_pygame(n):
    import pygame

    pygame.font.init()
    render, places, scores, shown = pygame.font.Font(None, 16).render, _places(n), _scores(n), []

    def frame():
        shown[:] = next(scores)
        surfaces = [render(text, True, (255, 255, 255)) for text in shown]
        stages.pygame_draw(zip(surfaces, places, strict=True))

    return Work(frame, lambda: _digest(shown))


def texts_pyxel(n):
    pyxel, places, scores, shown = stages.pyxel_screen(), _places(n), _scores(n), []
    # Its own font is 6 pixels high.
    with TemporaryDirectory() as folder:
        (file := Path(folder, "font.ttf")).write_bytes(ImageFont.load_default(10).font_bytes)
        font = pyxel.Font(str(file), 11)

    def frame():
        shown[:] = next(scores)
        pyxel.cls(0)
        for (x, y), text in zip(places, shown, strict=True):
            pyxel.text(x, y, text, 7, font)
        pyxel.flip()

    return Work(frame, lambda: _digest(shown))
