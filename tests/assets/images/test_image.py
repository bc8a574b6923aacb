import numpy as np
import pytest

from engine.assets.images.image import Image
from engine.assets.images.mask import Mask
from engine.core.errors import BadType, BadValue

PALETTE = {"r": "red", "g": "lime", "b": "blue"}


def drawn(*rows):
    return Image.from_pattern(rows, PALETTE)


def test_a_pattern_may_be_an_indented_block():
    block = """
        r.
        gb
    """
    assert Image.from_pattern(block, PALETTE).pixels.tolist() == [
        [[255, 0, 0, 255], [0, 0, 0, 0]],
        [[0, 255, 0, 255], [0, 0, 255, 255]],
    ]


def test_pixels_cannot_be_changed_afterwards():
    array = np.zeros((1, 2, 4), np.uint8)
    image = Image.from_array(array)
    array[:] = 9
    assert not image.pixels.any()
    with pytest.raises(ValueError, match="read-only"):
        image.pixels[0, 0] = 1


def test_grey_and_rgb_arrays_are_opaque():
    assert (
        Image.from_array([[7]]) == Image.from_array([[[7, 7, 7]]]) == Image.solid(1, 1, "#070707")
    )


def test_shapes_are_shared_and_circles_match_their_masks():
    assert Image.solid(2, 3, "red") is Image.solid(2, 3, [255, 0, 0])
    assert Image.circle(4, "red") is Image.circle(4, "red")
    assert Mask.from_image(Image.circle(4.5, "red")) == Mask.circle(4.5)


def test_transformations():
    image = drawn("rg.", "b..")
    assert image.crop(1, 0, 2, 1) == drawn("g.")
    assert image.flipped(x=True) == drawn(".gr", "..b")
    assert image.flipped(y=True) == drawn("b..", "rg.")
    assert image.rotated(1) == image.rotated(-3) == drawn("br", ".g", "..")
    assert drawn("rg").scaled(2) == drawn("rrgg", "rrgg")
    assert image.recoloured({"red": "blue", "blue": "red"}) == drawn("bg.", "r..")
    assert image.pasted(drawn("bb", ".g"), (-1, 0)) == drawn("bg.", "g..")
    assert image.pasted(drawn(".b"), (1, 0)) == drawn("rgb", "b..")
    assert image.pasted(image, (99, -99)) == image


def test_a_grid_skips_the_margin_the_spacing_and_part_cells():
    sheet = drawn("........", ".rr.gg.b", "........", ".bb.rg.b")
    assert sheet.grid(2, 1, margin=1, spacing=1) == tuple(map(drawn, ["rr", "gg", "bb", "rg"]))


def test_a_cut_image_keeps_its_colours_where_the_mask_is_set():
    image, mask = drawn("rg.", "bgr"), Mask.from_rows(["#.#", ".##"])
    cut = image.cut(mask)
    assert (cut.base, cut.mask, image.base, image.mask) == (image, mask, None, None)
    assert np.array_equal(cut.region(1, 0, 2, 2), drawn("..", "gr").pixels)
    assert np.array_equal(cut.pixels, drawn("r..", ".gr").pixels)
    assert Mask.from_image(cut).rows() == ["#..", ".##"]


def test_a_cut_image_regains_its_colours_even_after_a_save():
    image = drawn("rg")
    cut = image.cut(Mask.from_rows(["#."]))
    restored = Image.from_bytes(cut.to_bytes())
    assert restored == cut != image.cut(Mask.from_rows([".#"]))
    assert np.array_equal(restored.cut(Mask.solid(2, 1)).pixels, image.pixels)


def test_the_saved_form_is_the_size_then_the_pixels():
    assert drawn("r.").to_bytes() == b"\2\0\1\0\xff\0\0\xff\0\0\0\0"
    assert Image.from_bytes(drawn("r.").to_bytes()) == drawn("r.") != drawn("r", ".")


@pytest.mark.parametrize(
    ("mistake", "words"),
    [
        (lambda: drawn("rx"), "'x', which isn't in its palette"),
        (lambda: drawn("rr", "r"), "Row 2"),
        (lambda: drawn(), "0×0"),
        (lambda: Image.solid(8193, 1), "8192"),
        (lambda: Image.solid(1.5, 1), "whole number"),
        (lambda: Image.from_array([[0.5]]), "whole numbers"),
        (lambda: Image.from_array([1, 2]), "shape"),
        (lambda: drawn("r").crop(0, 0, 2, 1), "not within"),
        (lambda: drawn("r").grid(2, 2), "not within"),
        (lambda: drawn("r").grid(1, 1, spacing=-1), "0 or more"),
        (lambda: drawn("r").scaled(0), "above 0"),
        (lambda: drawn("r").cut(Mask.solid(2, 2)), "image's size"),
        (lambda: Image.from_bytes(b"\1\0\1\0abc"), "not an image"),
        (lambda: Image.from_bytes(b"\1\0\1\0abcde"), "not a mask"),
        (lambda: Image.from_bytes(b"\xff" * 8), "8192"),
    ],
)
def test_mistakes_are_explained(mistake, words):
    with pytest.raises(BadValue, match=words):
        mistake()


def test_calling_image_with_a_path_points_to_load():
    with pytest.raises(BadType, match=r"Image\.load"):
        Image("hero.png")
