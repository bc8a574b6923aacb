import pytest

from engine.assets.images.effect import CRT, Effect
from engine.core.errors import BadFile, BadValue
from engine.runtime.game import Game

PLAIN = "vec4 effect(vec2 uv) {\n    return pixel(uv); // café\n}\n"


@pytest.mark.parametrize(("encoding", "newline"), [("utf-8", "\n"), ("utf-8-sig", "\r\n")])
def test_a_file_loads_however_an_editor_saved_it(tmp_path, encoding, newline):
    file = tmp_path / "old_film.glsl"
    file.write_text(PLAIN, encoding, newline=newline)
    assert Effect.load(file) == Effect(PLAIN, "Old film")


def test_a_path_given_as_source_points_to_load():
    with pytest.raises(BadValue, match=r"Effect\.load"):
        Effect("crt.glsl")


@pytest.mark.parametrize("data", [b"void main() {}", b"\xff\xfe\x00", b" " * (2**20 + 1)], ids=len)
def test_a_bad_file_is_named(tmp_path, data):
    (tmp_path / "bad.glsl").write_bytes(data)
    with pytest.raises(BadFile, match=r"bad\.glsl"):
        Effect.load(tmp_path / "bad.glsl")


@pytest.mark.gl
@pytest.mark.parametrize(("scale", "lines"), [(1, False), (2, True), (3, True)])
def test_the_crt_has_scanlines_where_they_fit_and_darker_corners(scale, lines):
    game = Game("Grey", lambda world: None, (64, 64), background="#909090", effect=CRT)
    picture, middle = game.simulate().screenshot(scale=scale).convert("L"), 32 * scale
    column = [picture.getpixel((middle, middle + row)) for row in range(3)]
    assert (max(column) - min(column) > 15) == lines
    assert picture.getpixel((0, 0)) < column[0] - 15
