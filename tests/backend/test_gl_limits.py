"""What the GL specification allows a driver to do, which Mesa's software one never does."""

import numpy as np
import pytest

from engine import Game, HesperError, Image, Position, Sprite

pytestmark = pytest.mark.gl


@pytest.fixture
def renderers():
    """Makes renderers in the current offscreen context."""
    Game("Probe", lambda world: None).simulate().draw()
    from engine.backend.gl.renderer import Renderer

    return Renderer


@pytest.fixture
def gl(renderers):
    from engine.backend.gl.objects import gl

    return gl


def picture(renderer, image, count=1, **look):
    def scene(world):
        for _ in range(count):
            world.spawn(Position(0, 0), Sprite(image, anchor=(0, 0), **look))

    world = Game("Limits", scene).simulate().world
    frame = renderer.painter.frame([(world, 1)], (8, 8), (0, 0, 0, 255))
    renderer.draw(frame)
    return np.array(renderer.screenshot(frame))


def limit(gl, monkeypatch, name, most):
    real = gl.glGetIntegerv

    def get(asked, result):
        real(asked, result)
        if asked == name:
            result._obj.value = most

    monkeypatch.setattr(gl, "glGetIntegerv", get)


@pytest.mark.parametrize("size", [(4200, 100), (100, 4200)])
def test_a_long_image_is_drawn_from_a_small_atlas(renderers, size):
    renderer = renderers()
    assert (picture(renderer, Image.solid(*size, (255, 0, 0))) == (255, 0, 0)).all()
    assert renderer.painter.atlas.nbytes < 10 << 20


def test_an_image_past_the_gpus_limit_is_named_and_others_still_draw(renderers, gl, monkeypatch):
    limit(gl, monkeypatch, gl.GL_MAX_TEXTURE_SIZE, 2048)
    renderer = renderers()
    with pytest.raises(HesperError, match=r"2049×8 image is too large .* within 2048"):
        picture(renderer, Image.solid(2049, 8, "white"))
    assert picture(renderer, Image.solid(2048, 8, (255, 0, 0)))[..., 0].all()


def test_more_sprites_than_the_gpu_can_index_is_an_error(renderers, gl, monkeypatch):
    limit(gl, monkeypatch, gl.GL_MAX_TEXTURE_SIZE, 8)
    with pytest.raises(HesperError, match="too many sprites for this GPU"):
        picture(renderers(), Image.solid(2, 2, "white"), count=8 * 512 + 1)


@pytest.mark.parametrize("count", [511, 512, 513, 1100])
def test_each_sprite_keeps_its_look_in_a_table_of_several_rows(count):
    def scene(world):
        dot = Image.solid(1, 1, "white")
        for n in range(count):
            world.spawn(Position(n % 40, n // 40), Sprite(dot, anchor=(0, 0), tint=tints[n]))

    tints = [(n % 256, n // 256, 255) for n in range(count)]
    pixels = np.array(Game("Rows", scene, size=(40, 30)).simulate().screenshot())
    assert (pixels.reshape(-1, 3)[:count] == tints).all()


@pytest.mark.parametrize(
    ("call", "purpose"),
    [("glTexImage3D", "images"), ("glTexImage2D", "picture"), ("glBufferData", "sprites")],
)
def test_running_out_of_memory_is_one_error_and_drawing_recovers(
    renderers, gl, monkeypatch, call, purpose
):
    renderer, image, flags = renderers(), Image.solid(8, 8, (255, 0, 0)), []
    with monkeypatch.context() as patch:
        patch.setattr(gl, call, lambda *_: flags.extend([gl.GL_OUT_OF_MEMORY, gl.GL_INVALID_VALUE]))
        patch.setattr(gl, "glGetError", lambda: flags.pop() if flags else gl.GL_NO_ERROR)
        with pytest.raises(HesperError, match=f"no memory left for the {purpose}"):
            picture(renderer, image)
    assert (picture(renderer, image) == (255, 0, 0)).all()


def test_constants_are_set_again_after_another_renderer_drew_with_arrays(renderers, gl):
    game, overlay, image = renderers(), renderers(), Image.solid(8, 8, (255, 0, 0))
    picture(game, image)
    picture(overlay, image)
    for location in range(3, 9):
        gl.glVertexAttrib4f(location, 0, 0, 0, 0)
    assert (picture(game, image) == (255, 0, 0)).all()


def test_old_effects_are_deleted(renderers, gl):
    renderer = renderers()
    sources = [f"vec4 effect(vec2 uv) {{ return vec4({n}.0); }}" for n in range(33)]
    programs = [renderer.effect(source)._id for source in sources]
    assert [bool(gl.glIsProgram(program)) for program in programs] == [False] + [True] * 32
