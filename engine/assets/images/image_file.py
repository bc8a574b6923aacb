"""Decoding image files into RGBA arrays."""

import warnings
from pathlib import Path
from typing import BinaryIO

import numpy as np
from numpy.typing import NDArray

from engine.assets.sizes import MAX_SIDE
from engine.core.errors import BadFile

_FORMATS = "PNG", "JPEG", "GIF", "BMP", "WEBP"
_WHITE_OF_SHALLOW_GREY = {"L;2": 3, "L;4": 15}


def decode_image(file: Path | BinaryIO) -> NDArray[np.uint8]:
    """A new RGBA array, rows first, of the file's (first) picture. Raises `BadFile`."""
    from PIL import Image, ImageOps, UnidentifiedImageError

    too_big = f"{file}: the image is over {MAX_SIDE} pixels on a side. Shrink or split it."
    try:
        # Pillow warns of large images, which are refused here, and of metadata, which isn't used.
        with warnings.catch_warnings(action="ignore"), Image.open(file, formats=_FORMATS) as image:
            if max(image.size) > MAX_SIDE:
                raise BadFile(too_big)
            if image.format == "PNG" and image.mode == "L" and "transparency" in image.info:
                # Before 13.1, Pillow scales 2- and 4-bit grey to 8 bits, but not its colour key.
                white = _WHITE_OF_SHALLOW_GREY.get(str(image.tile[0][3]), 255)
                if image.info["transparency"] <= white:
                    image.info["transparency"] *= 255 // white
            ImageOps.exif_transpose(image, in_place=True)
            if image.mode.startswith("I"):
                return _from_deep_grey(np.asarray(image), image.info.get("transparency"))
            return np.array(image.convert("RGBA"))
    except BadFile:
        raise
    except Image.DecompressionBombError:
        raise BadFile(too_big) from None
    except UnidentifiedImageError:
        raise BadFile(
            f"{file}: this is not an image, or its header is damaged. "
            f"Export it as one of {', '.join(_FORMATS)}."
        ) from None
    except Exception as error:  # Pillow's decoders raise many kinds of error on damaged data.
        raise BadFile(f"{file}: can't read the image ({error}). Export it again.") from error


def _from_deep_grey(grey: NDArray[np.uint16], clear: int | None) -> NDArray[np.uint8]:
    """Pillow's own conversion clips 16-bit grey to white, where deep colour keeps its high byte."""
    pixels = np.full((*grey.shape, 4), 255, np.uint8)
    pixels[:, :, :3] = (grey >> 8)[:, :, None]
    if clear is not None:
        pixels[grey == clear, 3] = 0
    return pixels
