"""Decoding image files into RGBA arrays."""

import os
import struct
import warnings
from contextlib import nullcontext
from pathlib import Path
from typing import TYPE_CHECKING, BinaryIO

import numpy as np
from numpy.typing import NDArray

from engine.assets.sizes import MAX_SIDE
from engine.core.errors import BadFile

if TYPE_CHECKING:
    from PIL.Image import Image as Picture

_FORMATS = "PNG", "JPEG", "GIF", "BMP", "WEBP"
_KEYED_MODES = "1", "L", "I;16", "RGB"


def decode_image(file: Path | BinaryIO) -> NDArray[np.uint8]:
    """A new RGBA array, rows first, of the file's (first) picture. Raises `BadFile`."""
    from PIL import Image, ImageOps, UnidentifiedImageError

    too_big = f"{file}: the image is over {MAX_SIDE} pixels on a side. Shrink or split it."
    try:
        # Pillow warns of large images, which are refused here, and of metadata, which isn't used.
        with warnings.catch_warnings(action="ignore"), Image.open(file, formats=_FORMATS) as image:
            if max(image.size) > MAX_SIDE:
                raise BadFile(too_big)
            if (
                image.format == "PNG"
                and image.mode in _KEYED_MODES
                and "transparency" in image.info
            ):
                keyed = Image.fromarray(_keyed_png(file))
                keyed.info["exif"] = image.getexif().tobytes()
                return np.array(ImageOps.exif_transpose(keyed))
            ImageOps.exif_transpose(image, in_place=True)
            return as_rgba(image)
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


def as_rgba(image: "Picture") -> NDArray[np.uint8]:
    """A new RGBA array of the picture, whatever its mode."""
    if not image.mode.startswith("I"):
        return np.array(image.convert("RGBA"))
    # Pillow's own conversion clips 16-bit grey to white, where deep colour keeps its high byte.
    pixels = np.full((image.height, image.width, 4), 255, np.uint8)
    pixels[:, :, :3] = (np.asarray(image) >> 8)[:, :, None]
    return pixels


def _keyed_png(file: Path | BinaryIO) -> NDArray[np.uint8]:
    """A grey or RGB picture, clear where its samples equal its key at the file's own depth.

    Pillow compares after scaling to 8 bits, and each of its versions scales the key differently.
    """
    from PIL import Image

    with file.open("rb") if isinstance(file, Path) else nullcontext(file) as stream:
        depth = _png_chunk(stream, b"IHDR", 13)[8]
        with Image.open(stream) as image:
            key = np.frombuffer(_png_chunk(stream, b"tRNS", 2 * len(image.getbands())), ">u2")
            del image.info["transparency"]
            pixels, samples = as_rgba(image), np.atleast_3d(np.asarray(image))
        white = (1 << depth) - 1
        key = key & white
        if depth < 16:
            clear = pixels[:, :, : len(key)] == key * (255 // white)
        elif len(key) == 1:
            clear = samples == key
        else:
            with Image.open(stream) as low:
                # Pillow keeps each sample's high byte. Read as little-endian, that is the low one.
                low.tile = [tile._replace(args="RGB;16L") for tile in low.tile]
                clear = (samples == key >> 8) & (np.asarray(low) == key & 255)
    pixels[clear.all(axis=2), 3] = 0
    return pixels


def _png_chunk(stream: BinaryIO, name: bytes, length: int) -> bytes:
    """The first bytes of the first chunk of that name."""
    stream.seek(8)
    while (header := struct.unpack(">I4s", stream.read(8)))[1] != name:
        stream.seek(header[0] + 4, os.SEEK_CUR)
    return stream.read(length)
