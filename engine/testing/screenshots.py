"""Reference screenshots: what the `assert_screenshot` fixture gives."""

import os
from pathlib import Path

import numpy as np
import pytest
from numpy.typing import NDArray
from PIL import Image

from engine.assets.decoders.image_file import decode_image
from engine.core.errors import NoDisplay
from engine.runtime.codec.files import save_picture
from engine.runtime.simulation import Simulation

_GAP = 4


class Screenshots:
    """Compares one test's pictures with the references in a folder."""

    def __init__(self, folder: Path, test: str, *, update: bool) -> None:
        self._folder, self._test, self._update = folder, test, update
        self._unnamed = 0

    def __call__(
        self,
        shown: Simulation | Image.Image,
        name: str | None = None,
        *,
        tolerance: int = 2,
        pixels: int = 0,
    ) -> None:
        """Fail if more than `pixels` pixels are off by more than `tolerance` in some channel.

        The reference is named after the test, unless a `name` is given. Skips without OpenGL.
        """
        __tracebackhide__ = True
        if name is None:
            self._unnamed += 1
            name = self._test + (f".{self._unnamed}" if self._unnamed > 1 else "")
        name = name.removesuffix(".png")
        reference, report = (self._folder / f"{name}{end}" for end in (".png", ".diff.png"))
        picture = _picture(shown)
        report.unlink(missing_ok=True)
        if not reference.exists():
            problem = f"There is no reference {reference}. Write it with pytest --hesper-update."
        else:
            expected, actual = decode_image(reference), np.array(picture.convert("RGBA"))
            if expected.shape == actual.shape:
                wrong = np.abs(expected.astype(np.int16) - actual).max(axis=2) > tolerance
                if wrong.sum() <= pixels:
                    return
                y, x = np.argwhere(wrong)[0]
                problem = f"{wrong.sum()} pixels differ, the first at ({x}, {y})"
            else:
                wrong = np.ones(actual.shape[:2], bool)
                problem = f"The size is {picture.size}, not {expected.shape[1::-1]}"
            problem += (
                f". See {report}: expected, actual, difference. "
                "If the change is meant, run pytest --hesper-update."
            )
            if not self._update:
                save_picture(_side_by_side(expected, actual, wrong), report)
        if not self._update:
            raise AssertionError(problem)
        save_picture(picture, reference)


def _picture(shown: Simulation | Image.Image) -> Image.Image:
    __tracebackhide__ = True
    try:
        return shown if isinstance(shown, Image.Image) else shown.screenshot()
    except NoDisplay as error:
        reason = f"A screenshot needs OpenGL: {error}"
    if os.environ.get("HESPER_REQUIRE_GRAPHICS"):
        pytest.fail(reason)
    pytest.skip(reason)


def _side_by_side(
    expected: NDArray[np.uint8], actual: NDArray[np.uint8], wrong: NDArray[np.bool_]
) -> Image.Image:
    marked = actual // 4
    marked[..., 3] = 255
    marked[wrong] = 255, 0, 255, 255
    panels = [Image.fromarray(panel) for panel in (expected, actual, marked)]
    step = max(panel.width for panel in panels) + _GAP
    sheet = Image.new("RGBA", (3 * step - _GAP, max(panel.height for panel in panels)), "grey")
    for place, panel in enumerate(panels):
        sheet.paste(panel, (place * step, 0))
    return sheet
