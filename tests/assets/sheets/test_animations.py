import struct
import zlib

import numpy as np
import pytest

from engine import BadFile, Image, Sheet
from engine.assets import sources
from engine.assets.decoders.decoded import DecodedSource
from engine.tools.bundle.web.decoding import RecordingSource
from tests.sheet_files import drawn, write_animation

FRAMES = drawn("rg.", "..."), drawn(".g.", "b.."), drawn("..w", "b..")
every_kind = pytest.mark.parametrize("suffix", [".gif", ".png", ".webp"])


@every_kind
def test_an_animation_is_one_clip_with_its_own_times(tmp_path, suffix):
    file = write_animation(tmp_path / f"fire{suffix}", FRAMES)
    clip = Sheet.load(file).clips["default"]
    assert (clip.frames, clip.durations, clip.mode) == (FRAMES, (0.1, 0.2, 0.3), "loop")


@pytest.mark.parametrize(
    ("suffix", "loop", "plays"),
    [(".gif", None, 1), (".gif", 1, 2), (".png", 2, 2), (".webp", 1, 1)],
)
def test_a_count_of_plays_is_kept_and_no_time_is_a_tenth_of_a_second(tmp_path, suffix, loop, plays):
    file = write_animation(tmp_path / f"fire{suffix}", FRAMES, loop=loop, duration=0)
    clip = Sheet.load(file).clips["default"]
    assert (clip.frames, set(clip.durations), clip.mode) == (FRAMES * plays, {0.1}, "once")


def apng(*frames):
    """A PNG of 2×1 pixels with a cover picture. Each frame is x, pixels, disposal and blending."""

    def chunk(name, body):
        return struct.pack(">I", len(body)) + name + body + zlib.crc32(name + body).to_bytes(4)

    data = b"\x89PNG\r\n\x1a\n" + chunk(b"IHDR", struct.pack(">IIBB3x", 2, 1, 8, 6))
    data += chunk(b"acTL", struct.pack(">II", len(frames), 0))
    data += chunk(b"IDAT", zlib.compress(b"\0" + b"\xff" * 8))
    for number, (x, pixels, disposal, over) in enumerate(frames):
        control = 2 * number, len(pixels), 1, x, 0, 1, 10, disposal, over
        data += chunk(b"fcTL", struct.pack(">5I2H2B", *control))
        row = b"\0" + b"".join(map(bytes, pixels))
        data += chunk(b"fdAT", (2 * number + 1).to_bytes(4) + zlib.compress(row))
    return data + chunk(b"IEND", b"")


def test_a_pngs_frames_are_blended_and_disposed_of_as_its_specification_says(saved):
    red, haze, none = [255, 0, 0, 255], [0, 0, 255, 128], [0, 0, 0, 0]
    data = apng(
        (0, [red, none], 0, 1), (0, [haze, haze], 2, 1), (1, [red], 1, 0), (0, [haze], 0, 0)
    )
    frames = [frame.pixels[0].tolist() for frame in Sheet.load(saved(data, ".png")).frames]
    assert frames == [[red, none], [[127, 0, 128, 255], haze], [red, red], [haze, none]]


@pytest.mark.parametrize("suffix", [".gif", ".webp"])
def test_an_animation_of_one_frame_loads(tmp_path, suffix):
    file = write_animation(tmp_path / f"fire{suffix}", [drawn("rg")], duration=50)
    assert Sheet.load(file).frames == (drawn("rg"),)
    assert Sheet.load(file).frames[0] is not Image.load(file)


@every_kind
def test_a_page_gets_the_frames_that_the_build_decoded(tmp_path, monkeypatch, suffix):
    file = write_animation(tmp_path / f"fire{suffix}", FRAMES, loop=2)
    expected = Sheet.load(file)
    for name, entry in RecordingSource().entries([file], False).items():
        (tmp_path / name).write_bytes(entry)
    monkeypatch.setattr(sources, "_chosen", [DecodedSource(tmp_path)])
    assert Sheet.load(file.rename(tmp_path / "in the page")) == expected


@pytest.mark.parametrize(
    ("side", "count", "words"), [(4096, 5, "frames hold over"), (1, 70_000, "over 65,536 frames")]
)
def test_a_huge_gif_is_refused_before_it_is_unpacked(saved, side, count, words):
    frame = b"," + struct.pack("<4HB", 0, 0, 1, 1, 0) + b"\x02\x01\xff\0"
    data = b"GIF89a" + struct.pack("<HH3x", side, side) + frame * count + b";"
    with pytest.raises(BadFile, match=rf"art0\.gif: .*{words}"):
        Sheet.load(saved(data, ".gif"))


def test_a_folder_gives_its_pictures_in_the_order_of_their_numbers(tmp_path):
    names = "Run/run (9).png", "Run/Run (10).PNG", "idle.png"
    for name, picture in zip((*names, "__MACOSX/x.png", "._1.png"), FRAMES * 2, strict=False):
        (tmp_path / "hero" / name).parent.mkdir(parents=True, exist_ok=True)
        picture.to_pillow().save(tmp_path / "hero" / name)
    (tmp_path / "hero/Thumbs.db").write_text("junk")
    (tmp_path / "hero/Run/again").symlink_to(tmp_path / "hero")
    sheet = Sheet.load(tmp_path / "HERO")
    assert sheet.frames == (FRAMES[2], *FRAMES[:2])
    assert sheet.frame("idle") == FRAMES[2]
    assert sheet.clips["Run/run"].frames == FRAMES[:2]


def test_a_frame_that_is_added_to_a_folder_shows(tmp_path):
    with pytest.raises(BadFile, match="has no PNG"):
        Sheet.load(tmp_path)
    for count, picture in enumerate(FRAMES, 1):
        picture.to_pillow().save(tmp_path / f"{count + 8}.png")
        assert Sheet.load(tmp_path).clips["default"].frames == FRAMES[:count]
    with pytest.raises(BadFile, match=r"is a folder. .*Sheet.load"):
        Image.load(tmp_path)


def test_a_folder_of_huge_pictures_is_refused_before_any_is_unpacked(tmp_path):
    header = b"\x89PNG\r\n\x1a\n\0\0\0\rIHDR" + np.array([8192, 8192], ">u4").tobytes()
    for name in "1.png", "2.png":
        (tmp_path / name).write_bytes(header)
    with pytest.raises(BadFile, match="frames hold over"):
        Sheet.load(tmp_path)
