"""Images, masks, text and sound, made in memory. n counts pixels, characters or notes."""

from math import isqrt

import numpy as np

from engine import Animated, Clip, Font, Image, Markup, Mask, Rect, Slice, Sound, Text

from ..scenes import DOT, SERIALS, frames_of, game_of
from ..timing import linear


def _noise(n):
    return np.random.default_rng(1).integers(0, 256, (isqrt(n), isqrt(n), 4), np.uint8)


@linear(3000, once=True)
def images(n):
    pixels, side = _noise(n), isqrt(n)

    def run():
        image = Image.from_array(pixels).flipped(x=True).rotated(1).crop(1, 1, side - 1, side - 1)
        image.scaled(2), image.recoloured({"red": "blue"}), image.pasted(DOT), image.grid(8, 8)
        Slice(image, Rect(0, 0, 9, 9), center=Rect(3, 3, 3, 3)).stretched(side, side)
        return image.cut(Mask.from_image(image)), Image.from_pattern(
            ["#" * side] * side, {"#": "red"}
        )

    return run


@linear(3000, once=True)
def masks(n):
    image = Image.from_array(_noise(n))

    def run():
        mask = Mask.from_image(image)
        other = Mask.from_rows(mask.flipped(x=True).rows()).scaled(*mask.size)
        mask.overlaps(other), mask.overlap_point(other), mask.overlap_area(other), mask.count()
        return mask.overlap(other), mask.erase(other, (1, 1)), mask.union(other)

    return run


@linear(30)
def clips(n):
    return lambda: Animated({f"pose {i}": Clip([DOT] * (1 if i else n)) for i in range(n)})


def add_texts(name, font, word):
    @linear(100, once=True, name=name)
    def lay_out(n):
        face, text = font(), f"{next(SERIALS)} " + word * (n // len(word))

        def run():
            face.lines(text, 200), face.measure(text, 200), face.width(text)
            face.carets(text), face.selection(text, 1, len(text) - 1)
            sim = game_of(1).simulate()
            sim.world.add(1, Text(text, font=face, width=200))
            frames_of(sim)()

        return run


add_texts("words", Font.default, "some words ")
add_texts("one_long_word", Font.default, "x")


@linear(10, once=True)
def markup(n):
    template = f"{next(SERIALS)} " + "[gold]{name}[/] {icon} " * n
    return lambda: Text(Markup(template, name="Ada", icon=DOT), width=200).lines()


@linear(3, once=True)
def sounds(n):
    pitch = 200 + next(SERIALS)

    def run():
        tone, tune = Sound.synth("sine", pitch, n / 50), Sound.tune("C4 E4 " * n, pitch + 900)
        beeps = [Sound.synth("square", pitch, 0.02)] * n
        return Sound.mix(tone, tune, *beeps).frames(0, 9), Sound.chain(*beeps).frames(0, 9)

    return run
