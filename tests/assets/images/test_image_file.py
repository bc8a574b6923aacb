import json
import random
import struct
import zlib
from pathlib import Path

import numpy as np
import PIL.Image
import pytest

from engine.assets.images.image import Image
from engine.core.errors import BadFile

SUITE = Path(__file__).parents[4] / "shared/corpus/pngsuite"
needs_suite = pytest.mark.skipif(not SUITE.is_dir(), reason="needs ../shared/corpus/pngsuite")


@pytest.mark.parametrize("name", ["a.png", "é b.PNG", "a.gif", "a.bmp", "a.jpg", "a.webp"])
def test_each_format_loads_once(tmp_path, name):
    PIL.Image.new("RGB", (3, 2), (200, 100, 50)).save(tmp_path / name)
    image = Image.load(tmp_path / name)
    assert image.size == (3, 2)
    assert np.allclose(image.pixels, (200, 100, 50, 255), atol=4)
    assert Image.load(str(tmp_path / name)) is image


def test_a_palette_may_hold_a_clear_black_and_a_solid_one(tmp_path):
    picture = PIL.Image.frombytes("P", (2, 1), b"\0\1")
    picture.putpalette(bytes(6))
    picture.save(tmp_path / "a.png", transparency=1)
    assert Image.load(tmp_path / "a.png").pixels[0, :, 3].tolist() == [255, 0]


def test_a_colour_key_comes_from_the_file_or_the_call(tmp_path):
    picture = PIL.Image.frombytes("RGB", (3, 1), b"\1\2\3\xff\0\xff\xff\0\0")
    picture.save(tmp_path / "a.png", transparency=(1, 2, 3))
    assert Image.load(tmp_path / "a.png", "magenta").pixels[0, :, 3].tolist() == [0, 0, 255]
    assert Image.load(tmp_path / "a.png").pixels[0, :, 3].tolist() == [0, 255, 255]


def test_deep_grey_is_scaled_not_clipped(tmp_path):
    PIL.Image.fromarray(np.array([[0, 0x8080, 0xFFFF]], np.uint16)).save(tmp_path / "a.png")
    assert Image.load(tmp_path / "a.png") == Image.from_array([[0, 128, 255]])


def test_a_cmyk_photograph_is_turned_upright(tmp_path):
    picture, exif = PIL.Image.new("CMYK", (32, 16), (0, 0, 0, 0)), PIL.Image.Exif()
    picture.paste((0, 255, 255, 0), (0, 0, 16, 16))
    exif[0x0112] = 6
    picture.save(tmp_path / "a.jpg", exif=exif)
    image = Image.load(tmp_path / "a.jpg")
    assert image.size == (16, 32)
    assert np.allclose(image.pixels[[0, -1], 0], [(255, 0, 0, 255), (255,) * 4], atol=4)


@pytest.mark.parametrize("side", [8193, 10_000, 60_000])
def test_a_huge_image_is_refused_from_its_header_alone(tmp_path, side):
    file = tmp_path / "a.bmp"
    PIL.Image.new("RGB", (1, 1)).save(file)
    data = file.read_bytes()
    file.write_bytes(data[:18] + side.to_bytes(4, "little") * 2 + data[26:])
    with pytest.raises(BadFile, match="over 8192 pixels"):
        Image.load(file)


@pytest.mark.parametrize("suffix", ["png", "jpg", "gif", "bmp"])
def test_a_damaged_file_loads_or_is_named_in_one_line(tmp_path, suffix):
    whole = tmp_path / f"whole.{suffix}"
    Image.circle(8, "red").to_pillow().convert("RGB").save(whole)
    chance, messages = random.Random(1), {}
    for number in range(40):
        data = bytearray(whole.read_bytes())
        data[chance.randrange(len(data))] ^= 1 << chance.randrange(8)
        file = tmp_path / f"{number}.{suffix}"
        file.write_bytes(data[: chance.randrange(len(data))] if number % 2 else data)
        try:
            Image.load(file)
        except BadFile as error:
            messages[file.name] = str(error)
    assert messages
    assert all(name in text and "\n" not in text for name, text in messages.items())


@needs_suite
def test_pngsuite_gives_its_expected_values():
    files = sorted(SUITE.glob("json/*.json"))
    assert files
    for file in files:
        image = Image.load(SUITE / "png" / f"{file.stem.removesuffix('_to8')}.png")
        # These two references were rounded to 8 bits; the other deep ones were truncated.
        slack = 1 if file.stem in ("basi0g16_to8", "basn0g16_to8") else 0
        difference = np.array(json.loads(file.read_text())) - image.pixels.ravel()
        assert abs(difference).max() <= slack, file.name


@needs_suite
def test_every_valid_file_in_pngsuite_loads():
    files = sorted(SUITE.glob("png/[!x]*.png"))
    assert files
    for file in files:
        with PIL.Image.open(file) as header:
            assert Image.load(file).size == header.size


def keyed_png(file, depth, pixels, key):
    """Write one row of grey or RGB pixels with a tRNS chunk, as the specification lays them out."""
    bits = "".join(f"{sample:0{depth}b}" for pixel in pixels for sample in pixel)
    bits += "0" * (-len(bits) % 8)
    chunks = {
        b"IHDR": struct.pack(">IIBBxxx", len(pixels), 1, depth, 0 if len(key) == 1 else 2),
        b"tRNS": struct.pack(f">{len(key)}H", *key),
        b"IDAT": zlib.compress(int(bits, 2).to_bytes(1 + len(bits) // 8)),
        b"IEND": b"",
    }
    parts = (
        len(data).to_bytes(4) + name + data + zlib.crc32(name + data).to_bytes(4)
        for name, data in chunks.items()
    )
    file.write_bytes(b"\x89PNG\r\n\x1a\n" + b"".join(parts))
    return file


@pytest.mark.parametrize(
    ("depth", "channels"), [(1, 1), (2, 1), (4, 1), (8, 1), (16, 1), (8, 3), (16, 3)]
)
def test_a_pngs_key_clears_just_the_pixels_that_equal_it_at_their_own_depth(
    tmp_path, depth, channels
):
    white = 2**depth - 1
    values = sorted({v & white for v in (0, 1, 2, 0x0100, 0x0101, 0x1234, 0x3412, 0x1235, white)})
    pixels = [(white, 0, value)[-channels:] for value in values]
    for key in pixels:
        # Bits above the depth are to be masked off.
        for stray in {0, 0xFFFF & ~white}:
            file = tmp_path / f"{key[-1]} {stray}.png"
            row = Image.load(keyed_png(file, depth, pixels, [k | stray for k in key])).pixels[0]
            assert row[:, 3].tolist() == [0 if pixel == key else 255 for pixel in pixels]
            assert row[:, 2].tolist() == [
                v >> 8 if depth == 16 else v * 255 // white for v in values
            ]


def test_a_keyed_png_is_turned_upright(tmp_path):
    picture, exif = PIL.Image.frombytes("L", (2, 1), b"\1\2"), PIL.Image.Exif()
    exif[0x0112] = 6
    picture.save(tmp_path / "a.png", transparency=1, exif=exif)
    assert Image.load(tmp_path / "a.png").pixels[:, :, 3].tolist() == [[0], [255]]
