import gc
import pickle
import random
import weakref

import numpy as np
import pytest

from engine.assets.images.image import Image
from engine.assets.images.mask import Mask
from engine.core.errors import BadType, BadValue

SHOT = Mask.from_rows(["###", ".#.", ".#."])


def cells(mask, dx=0, dy=0):
    rows = enumerate(mask.rows())
    return {(x + dx, y + dy) for y, row in rows for x, char in enumerate(row) if char == "#"}


def random_mask(chance):
    # The sizes lie on both sides of the limits for comparing masks as single integers.
    w, h = chance.choice([0, 1, 3, 8, 9, 63, 64, 65, 127, 140]), chance.choice([0, 1, 2, 5, 9])
    if chance.random() < 0.2:
        w, h = h, 2 * h + w
    density = chance.choice([0.02, 0.3, 1])
    return Mask.from_array(np.random.default_rng(chance.getrandbits(32)).random((h, w)) < density)


@pytest.mark.parametrize("seed", range(5))
def test_operations_on_two_masks_agree_with_sets_of_cells(seed):
    chance = random.Random(seed)
    for _ in range(400):
        a, b = random_mask(chance), random_mask(chance)
        at = chance.randint(-b.width, a.width), chance.randint(-b.height, a.height)
        mine, theirs = cells(a), cells(b, *at)
        shared = mine & theirs
        assert a.overlaps(b, at) is bool(shared)
        assert a.overlap_area(b, at) == len(shared)
        assert a.overlap_point(b, at) == min(shared, key=lambda cell: cell[::-1], default=None)
        assert cells(a.overlap(b, at)) == shared
        assert cells(a.erase(b, at)) == mine - theirs
        assert cells(a.union(b, at)) == mine | (theirs & cells(Mask.solid(*a.size)))
        changed = None
        if shared:
            xs, ys = zip(*shared, strict=True)
            changed = min(xs), min(ys), max(xs) - min(xs) + 1, max(ys) - min(ys) + 1
        assert a.changed_rect(a.erase(b, at)) == changed


def test_conversions_agree_with_arrays():
    chance = random.Random(1)
    for _ in range(200):
        mask = random_mask(chance)
        array = mask.to_array()
        assert {(x, y) for y, x in np.argwhere(array)} == cells(mask)
        assert mask.count() == array.sum()
        assert Mask.from_bytes(mask.to_bytes()).bits == mask.bits
        assert np.array_equal(mask.flipped(x=True).to_array(), array[:, ::-1])
        assert np.array_equal(mask.flipped(y=True).to_array(), array[::-1])
        x, y = chance.randint(0, mask.width), chance.randint(0, mask.height)
        w, h = chance.randint(0, mask.width - x), chance.randint(0, mask.height - y)
        assert np.array_equal(mask.to_array((x, y, w, h)), array[y : y + h, x : x + w])
        assert mask.get(x - 1, y - 1) == ((x - 1, y - 1) in cells(mask))


def test_a_rows_end_never_meets_the_next_rows_start():
    left, right = Mask.from_rows(["#" + "." * 63] * 2), Mask.from_rows(["." * 63 + "#"] * 2)
    assert [dx for dx in range(-70, 70) if left.overlaps(right, (dx, 0))] == [-63]


def test_erasing_shares_the_untouched_rows_and_no_change_gives_the_same_mask():
    terrain = Mask.from_array(np.ones((64, 2048)))
    holed = terrain.erase(SHOT, (1000, 10))
    assert [y for y in range(64) if holed.bits[y] is not terrain.bits[y]] == [10, 11, 12]
    assert holed.erase(SHOT, (1000, 10)) is holed
    assert terrain.union(SHOT, (-1, -1)) is terrain


def test_an_eraser_may_hang_over_the_edge():
    assert Mask.solid(1, 1).erase(Mask.solid(2, 1), (-1, 0)).rows() == ["."]


def test_offsets_are_whole_numbers_of_any_type():
    wall = Mask.solid(200, 4)
    assert wall.overlaps(SHOT, (np.int64(150), 1.0))
    assert wall.erase(SHOT, (np.int32(150), 1.0)).count() == 795
    for offset in (0.5, 0), (0, float("nan")), (float("inf"), 0):
        with pytest.raises(BadValue, match="whole number"):
            wall.overlaps(SHOT, offset)


def test_scaling_samples_the_centres_of_pixels():
    assert Mask.from_rows(["#."]).scaled(4, 2).rows() == ["##..", "##.."]
    assert Mask.from_rows([".#.#.."]).scaled(2, 1).rows() == ["#."]
    assert Mask.from_rows([]).scaled(2, 1).rows() == [".."]


def test_a_circle_holds_the_pixels_whose_centres_it_covers():
    assert Mask.circle(2).rows() == [".##.", "####", "####", ".##."]
    assert Mask.circle(0).size == (0, 0)


def test_a_mask_prints_as_its_picture():
    assert str(SHOT) == "###\n.#.\n.#."
    assert eval(repr(SHOT)) == pickle.loads(pickle.dumps(SHOT)) == SHOT
    assert repr(Mask.solid(200, 2)) == "<Mask 200x2, 400 set>"


def test_a_mask_follows_alpha_and_does_not_keep_the_image_alive():
    image = Image.from_array([[(9, 9, 9, alpha) for alpha in (0, 1, 127, 128)]])
    mask = Mask.from_image(image)
    assert (mask.rows(), Mask.from_image(image, 1).rows()) == (["...#"], [".###"])
    assert Mask.from_image(image) is mask
    watcher = weakref.ref(image)
    del image
    gc.collect()
    assert watcher() is None


def test_mistakes_are_explained():
    with pytest.raises(BadValue, match=r"Row 2, '#', has 1 characters but row 1 has 2"):
        Mask.from_rows(["##", "#"])
    with pytest.raises(BadValue, match="8192"):
        Mask.solid(9000, 1)
    with pytest.raises(BadValue, match="radius"):
        Mask.circle(float("nan"))
    with pytest.raises(BadValue, match="sizes"):
        SHOT.changed_rect(Mask.solid(1, 1))
    with pytest.raises(BadType, match="not an Image"):
        Mask.from_image("hero.png")


@pytest.mark.parametrize("data", [b"", b"\1\0\1\0", b"\1\0\1\0\2", b"\1\0\1\0\1\0", b"\xff" * 4])
def test_damaged_bytes_are_refused(data):
    with pytest.raises(BadValue):
        Mask.from_bytes(data)
