import pytest

from engine import BadFile, Effect, Font, Image, Sheet, Sound, TiledMap
from tests.sheet_files import drawn, full_sprite, xml_atlas

LOADERS = {
    "Image": Image.load,
    "Sheet": Sheet.load,
    "Sound": Sound.load,
    "Font": lambda path: Font.load(path, 12),
    "TiledMap": TiledMap.load,
    "Effect": Effect.load,
}


@pytest.mark.parametrize("loader", LOADERS)
@pytest.mark.parametrize(
    ("name", "data", "words"),
    [
        ("hero.png", b"8BPS\0\x01" + bytes(40), "a Photoshop document"),
        ("hero.ase", b"ASEF\0\x01\0\0", "an Adobe colour swatch file"),
        ("a.kra", b"PK\x03\x04" + bytes(26) + b"mimetypeapplication/x-krita", "a Krita document"),
        ("pack.zip", b"PK\x03\x04\xfe" + bytes(40), "a ZIP archive"),
        ("a.xml", '<?xml version="1.0"?>\r\n<!-- x --><svg/>'.encode("utf-16"), "an SVG drawing"),
        ("a.plist", b'<!DOCTYPE plist><plist version="1.0"/>', "a property list"),
        ("a.xml", b'<TextureAtlas>\n<sprite n="a"/></TextureAtlas>', "TexturePacker's generic XML"),
        ("a.atlas", b"\r\nhero.png\r\nsize: 64,64\r\n", "a libGDX or Spine atlas"),
        ("a.json", b'\xef\xbb\xbf{"skeleton": {}}', "a Spine skeleton"),
        ("a.png", b"version https://git-lfs.github.com/spec/v1\n", "a Git LFS pointer"),
        ("a.mid", b"MThd\0\0\0\x06", "a MIDI score"),
        ("a.ttf", b"wOF2\0\x01\0\0", "a WOFF web font"),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_a_file_that_nothing_reads_is_named_by_every_loader(tmp_path, loader, name, data, words):
    (tmp_path / name).write_bytes(data)
    with pytest.raises(BadFile, match=rf"{name}: this is {words}.*which Hesper doesn't read\. \w"):
        LOADERS[loader](tmp_path / name)


@pytest.mark.parametrize(
    ("data", "words", "right", "wrong"),
    [
        (full_sprite(), "an Aseprite file", "Sheet", "Sound Font TiledMap Effect"),
        (xml_atlas({}).encode(), "an XML atlas", "Sheet", "Image Sound Font TiledMap Effect"),
        (b'{"frames": []}', "a sprite sheet's JSON", "Sheet", "Image TiledMap"),
        (b'<?xml version="1.0"?>\n<map/>', "a Tiled map", "TiledMap", "Image Sheet Font"),
        (b"OggS\0\x02" + bytes(30), "an OGG sound", "Sound", "Image Sheet Font TiledMap"),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_a_file_for_another_loader_is_sent_there(tmp_path, data, words, right, wrong):
    (tmp_path / "file").write_bytes(data)
    for loader in wrong.split():
        with pytest.raises(BadFile, match=f"this is {words}, which {loader}.load .*{right}.load"):
            LOADERS[loader](tmp_path / "file")


def test_a_sheets_image_is_told_from_the_sheet(tmp_path):
    drawn("rg").to_pillow().save(tmp_path / "hero.png")
    with pytest.raises(BadFile, match=r"this is a PNG image.*Give the JSON or XML.*grid"):
        Sheet.load(tmp_path / "hero.png")


def test_a_damaged_file_of_the_right_kind_keeps_its_own_cause(tmp_path):
    (tmp_path / "hero.aseprite").write_bytes(full_sprite()[:200])
    with pytest.raises(BadFile, match="cut short"):
        Image.load(tmp_path / "hero.aseprite")
