import pytest

from engine.assets.effect import Effect
from engine.core.errors import BadFile, BadValue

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
