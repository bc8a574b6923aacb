import json

import numpy as np
import pytest

from engine import BadFile, Image, NotFound, Sheet
from tests.sheet_files import drawn, pack, write_atlas, xml_atlas

PICTURES = {
    "hero/walk10.png": drawn("b..", "..."),
    "hero/walk2.png": drawn(".rg", "..."),
    "Épée.png": drawn("rgb", "w.."),
    "hero/walk1.png": drawn("...", "wg."),
}
TURNED = {"hero/walk2.png", "Épée.png"}
WALK = tuple(PICTURES[f"hero/walk{number}.png"] for number in (1, 2, 10))
both = pytest.mark.parametrize("name", ["atlas.json", "atlas.xml"])


@both
@pytest.mark.parametrize("seed", range(5))
def test_trimmed_and_turned_frames_come_back_as_they_were_drawn(tmp_path, name, seed):
    random = np.random.default_rng(seed)
    pictures = {}
    for number in range(12):
        shape = random.integers(1, 7, 2)
        pixels = random.integers(1, 256, (*shape, 4)) * (random.random((*shape, 1)) < 0.3)
        pictures[f"piece{number}"] = Image.from_array(pixels)
    write_atlas(tmp_path, pictures, list(pictures)[::2])
    assert Sheet.load(tmp_path / name).frames == tuple(pictures.values())


@both
def test_frames_are_found_by_name_and_numbered_ones_make_a_clip(tmp_path, name):
    write_atlas(tmp_path, PICTURES, TURNED)
    sheet = Sheet.load(tmp_path / name)
    assert sheet.frame("Épée") is sheet.frame("e\u0301pée.PNG") is sheet.frames[2]
    assert sheet.frame("Hero\\Walk2") == WALK[1]
    assert list(sheet.clips) == ["default", "hero/walk"]
    assert sheet.clips["hero/walk"].frames == sheet.clips["default"].frames[:3] == WALK
    with pytest.raises(NotFound, match=r"no frame 'hero/wlk1'. Did you mean 'hero/walk1'"):
        sheet.frame("hero/wlk1")


@pytest.mark.parametrize("form", [1, 2], ids=["json", "xml"])
@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16", "utf-16-be"])
def test_a_file_that_windows_saved_gives_the_same_sheet(tmp_path, form, encoding):
    (tmp_path / "art").mkdir()
    clean = pack(PICTURES, TURNED, "art/page.png")
    clean[0].save(tmp_path / "art/page.png")
    (tmp_path / "clean.txt").write_text(clean[form], "utf-8")
    renamed = {name.replace("/", "\\").replace("png", "PNG"): p for name, p in PICTURES.items()}
    turned = {name.replace("/", "\\").replace("png", "PNG") for name in TURNED}
    text = "\n" + pack(renamed, turned, "ART\\Page.PNG")[form]
    (tmp_path / "Atlas.dat").write_text(text, encoding, newline="\r\n")
    assert Sheet.load(tmp_path / "ATLAS.DAT") == Sheet.load(tmp_path / "clean.txt")


@pytest.mark.parametrize(
    "pattern", ["run{}", "run_{:02}.png", "run ({}).png", "run/{:04}", "run{:04}", "run-{}"]
)
def test_the_usual_ways_of_numbering_make_one_clip(tmp_path, pattern):
    write_atlas(tmp_path, {pattern.format(n): WALK[i] for i, n in ((2, 10), (0, 0), (1, 9))})
    assert Sheet.load(tmp_path / "atlas.xml").clips["run"].frames == WALK


def test_a_wrong_image_path_an_empty_frame_and_an_overhanging_one_load(tmp_path):
    drawn("rgb").to_pillow().save(tmp_path / "ships.png")
    box = {"x": "0.0", "y": 0, "width": 3, "height": 1}
    frames = {
        "whole": box,
        "empty": box | {"width": 0, "height": 0},
        "over": box | {"frameX": 1, "frameY": -1, "frameWidth": 1, "frameHeight": 2},
    }
    (tmp_path / "ships.xml").write_text(xml_atlas(frames, "sprites.png"))
    assert Sheet.load(tmp_path / "ships.xml").frames == (drawn("rgb"), drawn("."), drawn(".", "g"))


def test_phasers_atlas_of_several_images_and_pixis_animations_load(tmp_path):
    textures = []
    for name, picture in PICTURES.items():
        image, text, _ = pack({name: picture}, TURNED)
        image.save(tmp_path / f"{len(textures)}.png")
        frames = [{"filename": name} | json.loads(text)["frames"][name]]
        textures.append({"image": f"{len(textures)}.png", "frames": frames})
    listed = {"slash": ["Épée.png", "elsewhere.png", "hero/walk1.png"]}
    (tmp_path / "all.json").write_text(json.dumps({"textures": textures, "animations": listed}))
    clips = Sheet.load(tmp_path / "all.json").clips
    assert clips["hero/walk"].frames == WALK
    assert clips["slash"].frames == (PICTURES["Épée.png"], WALK[0])


def test_an_aseprite_export_brings_its_slices(tmp_path):
    write_atlas(tmp_path, PICTURES)
    document = json.loads((tmp_path / "atlas.json").read_text())
    key = {"frame": 0, "bounds": {"x": 1, "y": 0, "w": 2, "h": 1}, "pivot": {"x": 2, "y": 0}}
    document["meta"]["slices"] = [{"name": "tip", "data": "sharp", "keys": [key]}]
    (tmp_path / "sliced.json").write_text(json.dumps(document))
    tip = Sheet.load(tmp_path / "sliced.json").slice("tip", 2)
    assert (tip.image, tip.anchor, tip.text) == (drawn("gb"), (1, 0), "sharp")


BOX = {"x": 0, "y": 0, "width": 1, "height": 1}
HUGE = BOX | {"frameWidth": 8192, "frameHeight": 8192}


@pytest.mark.parametrize(
    ("text", "words"),
    [
        (xml_atlas({"a": BOX | {"x": 99}}), "frame 'a': .*not within the 12×3"),
        (xml_atlas({"a": BOX | {"y": "nan"}}), "line 3: Its y is 'nan'"),
        (xml_atlas({"a": {"x": 0}}), "line 3: The SubTexture has no y"),
        (xml_atlas({"a": HUGE, "b": HUGE}, "absent.png"), "frame 'b': The frames hold over"),
        (xml_atlas({"a": BOX}, "absent.png"), "imagePath: can't find 'absent.png'"),
        (xml_atlas({}), "no frames"),
        (xml_atlas({"a": BOX})[:-4], "line 4, column 1: this is not well-formed XML"),
        ("<TextureAtlas>" + "<a>" * 40, "nested over 32"),
        ('<!DOCTYPE a [<!ENTITY b "c">]><TextureAtlas/>', "declares XML entities"),
        ("<recipes/>", "XML, but of <recipes>"),
        ('{"volume": 3}', 'JSON has no "frames"'),
        ('{"frames": ' + "[" * 40, "nested over 32"),
        ("Dear artist", "this is not a sprite sheet"),
        ("", "the file is empty"),
    ],
    ids=lambda value: value[:30],
)
def test_a_broken_atlas_names_the_file_the_place_and_the_cause(tmp_path, saved, text, words):
    write_atlas(tmp_path, PICTURES)
    with pytest.raises(BadFile, match=rf"art0\.xml.*{words}"):
        Sheet.load(saved(text.encode(), ".xml"))
