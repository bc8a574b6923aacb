import json
from pathlib import Path

import pytest

from engine.assets.images.image import Image
from engine.assets.sheets.sheet import Sheet
from engine.core.errors import BadFile

CORPUS = Path(__file__).parents[4] / "shared/corpus"


def drawn(*rows):
    return Image.from_pattern(rows, {"r": "red", "g": "lime", "b": "blue"})


def box(x, y, w, h):
    return {"x": x, "y": y, "w": w, "h": h}


FRAMES = [{"frame": box(x, 0, 1, 1), "duration": 100 * (x + 1)} for x in range(3)]


def tag(**fields):
    return [{"name": "walk", "from": 0, "to": 2} | fields]


@pytest.fixture
def export(tmp_path):
    def export(frames=FRAMES, rows=("rgb",), **meta):
        drawn(*rows).to_pillow().save(tmp_path / "Héro art.png")
        document = {"frames": frames, "meta": {"image": "Héro art.png"} | meta}
        file = tmp_path / "hero.json"
        file.write_text(json.dumps(document, indent=1, ensure_ascii=False), "utf-8")
        return file

    return export


@pytest.mark.parametrize("frames", [FRAMES, dict(zip(["9", "10", "1"], FRAMES, strict=True))])
def test_an_array_or_hash_without_tags_is_one_clip_in_file_order(export, frames):
    sheet = Sheet.load(export(frames))
    assert sheet.frames == (drawn("r"), drawn("g"), drawn("b"))
    assert list(sheet.clips) == ["default"]
    assert sheet.clips["default"].durations == (0.1, 0.2, 0.3)


def test_numbered_frames_keep_their_order_after_a_formatter_sorts_the_names(export):
    frames = {f"hero {9 + number}.aseprite": frame for number, frame in enumerate(FRAMES)}
    sheet = Sheet.load(export(dict(sorted(frames.items()))))
    assert sheet.frames == (drawn("r"), drawn("g"), drawn("b"))


def test_frames_that_share_a_name_are_all_kept(export):
    file = export(dict(zip(["x1", "x2", "x3"], FRAMES, strict=True)))
    file.write_bytes(file.read_bytes().replace(b'"x2"', b'"x1"'))
    assert Sheet.load(file).frames == (drawn("r"), drawn("g"), drawn("b"))


@pytest.mark.parametrize(
    ("fields", "order", "mode"),
    [
        ({"direction": "forward", "from": 1}, "gb", "loop"),
        ({"direction": "reverse"}, "bgr", "loop"),
        ({"direction": "pingpong"}, "rgb", "pingpong"),
        ({"direction": "pingpong_reverse"}, "bgr", "pingpong"),
        ({"repeat": "1"}, "rgb", "once"),
        ({"direction": "reverse", "repeat": "2"}, "bgrbgr", "once"),
        ({"direction": "pingpong", "repeat": 3}, "rgbgrgb", "once"),
    ],
)
def test_a_tag_becomes_a_clip(export, fields, order, mode):
    clip = Sheet.load(export(frameTags=tag(**fields))).clips["walk"]
    assert (clip.frames, clip.mode) == (tuple(map(drawn, order)), mode)
    assert clip.durations == tuple({"r": 0.1, "g": 0.2, "b": 0.3}[char] for char in order)


@pytest.mark.parametrize(
    ("rows", "packed"),
    [
        (["rg"], {"frame": box(0, 0, 2, 1)}),
        (["....", ".rg.", "...."], {"frame": box(0, 0, 4, 3)}),
        (["r", "g"], {"frame": box(0, 0, 2, 1), "rotated": True}),
    ],
)
def test_a_trimmed_frame_regains_its_full_size(export, rows, packed):
    trim = {"trimmed": True, "spriteSourceSize": box(1, 1, 2, 1), "sourceSize": {"w": 4, "h": 2}}
    assert Sheet.load(export([packed | trim], rows)).frames == (drawn("....", ".rg."),)


@pytest.mark.parametrize("image", ["G:\\art\\héro ART.PNG", "old/folder/Héro art.png"])
def test_a_windows_export_from_the_artists_disk_loads(export, image):
    file = export(image=image)
    file.write_bytes(b"\xef\xbb\xbf" + file.read_bytes().replace(b"\n", b"\r\n"))
    assert Sheet.load(file).frames[2] == drawn("b")


def test_a_repainted_image_shows_though_the_json_is_unchanged(export, tmp_path):
    file = export()
    assert Sheet.load(file).frames[0] is Sheet.load(file).frames[0]
    drawn("bgr", "rgb").to_pillow().save(tmp_path / "Héro art.png")
    assert Sheet.load(file).frames[0] == drawn("b")


@pytest.mark.parametrize(
    ("fault", "words"),
    [
        ({"frames": []}, "no frames"),
        ({"frames": 3}, "not a sprite sheet"),
        ({"frames": {"idle": {}}}, "frame 'idle': .*missing required field `frame`"),
        ({"frames": [{"frame": box(2, 0, 2, 1)}]}, "frame 0: .*not within the 3×1"),
        ({"frames": [FRAMES[0] | {"duration": 0}]}, "frame 0: Its duration is 0"),
        ({"frameTags": tag(to=3)}, "tag 'walk': It runs from frame 0 to 3"),
        ({"frameTags": tag(direction="revers")}, "tag 'walk': .*Did you mean 'reverse'"),
        ({"frameTags": tag(repeat=10**9)}, "tag 'walk': .*fewer repeats"),
        ({"image": "gone.png"}, "meta.image: can't find 'gone.png'"),
    ],
)
def test_a_broken_sheet_names_the_file_the_place_and_the_cause(export, fault, words):
    with pytest.raises(BadFile, match=rf"hero\.json.*{words}"):
        Sheet.load(export(**fault))


@pytest.mark.parametrize(
    ("data", "words"),
    [
        (b'{\n"frames": [', "line 2, column 12"),
        (b"\x89PNG", "not a sprite sheet"),
        (b"[" * 10**5, "nested over 32 deep"),
    ],
    ids=["cut short", "binary", "deep"],
)
def test_a_file_that_is_not_json_is_explained(tmp_path, data, words):
    (tmp_path / "hero.json").write_bytes(data)
    with pytest.raises(BadFile, match=rf"hero\.json.*{words}"):
        Sheet.load(tmp_path / "hero.json")


@pytest.mark.skipif(not CORPUS.is_dir(), reason="needs ../shared/corpus")
def test_real_sheets_load_with_all_their_frames_and_tags():
    files = sorted(CORPUS.glob("aseprite-*/**/*.json"))
    assert files
    for file in files:
        sheet, data = Sheet.load(file), json.loads(file.read_bytes())
        names = [entry["name"] for entry in data["meta"].get("frameTags", [])]
        assert len(sheet.frames) == len(data["frames"])
        assert list(sheet.clips) == (names or ["default"])


def test_inner_padding_is_taken_off_frames_that_were_not_trimmed(export):
    frame = {
        "frame": box(0, 0, 4, 3),
        "trimmed": False,
        "spriteSourceSize": box(0, 0, 2, 1),
        "sourceSize": {"w": 2, "h": 1},
    }
    assert Sheet.load(export([frame], rows=("....", ".rg.", "...."))).frames == (drawn("rg"),)
