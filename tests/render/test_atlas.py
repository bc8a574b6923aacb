import random

import numpy as np
import pytest

from engine import Image, Mask, Rect
from engine.render.atlas import Atlas


def blank(w, h):
    return Image.from_array(np.zeros((h, w, 4), np.uint8))


@pytest.mark.parametrize("seed", range(5))
def test_live_regions_never_overlap_and_dropped_space_is_reused(seed):
    chance, atlas, live = random.Random(seed), Atlas(), []
    for step in range(3000):
        live.append(blank(chance.randint(1, 90), chance.randint(1, 90)))
        atlas.region(live[-1])
        if len(live) > 60:
            del live[chance.randrange(len(live))]
        if step % 7 == 0:
            atlas.take_uploads()
    areas = [Rect(*atlas.region(image)[:4]) for image in live]
    assert not any(a.overlaps(b) for i, a in enumerate(areas) for b in areas[:i])
    assert max(area.right for area in areas) <= atlas.width <= 1024
    assert max(area.bottom for area in areas) <= atlas.height <= 1024
    assert atlas.pages == 1


def test_pages_are_added_once_one_is_full():
    atlas, images = Atlas(), [blank(2100, 2100) for _ in range(2)]
    assert [atlas.region(image).page for image in images] == [0, 1]


@pytest.mark.parametrize("size", [(4200, 100), (100, 4200), (8192, 8), (2100, 2100)])
def test_a_long_image_takes_memory_in_proportion(size):
    atlas, images = Atlas(), [blank(*size), *(blank(16, 16) for _ in range(100))]
    for image in images:
        atlas.region(image)
    assert atlas.nbytes <= max(16 << 20, 2 * images[0].pixels.nbytes)


@pytest.mark.parametrize("seed", range(5))
def test_regions_stay_apart_and_on_their_pages_as_the_atlas_grows_and_shrinks(seed, monkeypatch):
    monkeypatch.setattr("engine.render.atlas._FRAMES_BEFORE_SHRINKING", 1)
    monkeypatch.setattr("engine.render.atlas._KEPT_BYTES", 0)
    chance, atlas, live = random.Random(seed), Atlas(), []
    atlas.largest_side = 2048
    for _ in range(150):
        long, short = chance.randint(1, 2048), chance.randint(1, 60)
        live.append(blank(*chance.sample([long, short], 2)))
        atlas.region(live[-1])
        if chance.random() < 0.1:
            live = chance.sample(live, len(live) // 4)
        atlas.take_uploads()
        placed = [(r.page, Rect(*r[:4])) for r in map(atlas.region, live)]
        for index, (page, area) in enumerate(placed):
            assert page < atlas.pages
            assert area.right <= atlas.width <= 2048 and area.bottom <= atlas.height <= 2048
            assert not any(page == p and area.overlaps(other) for p, other in placed[:index])


def test_memory_comes_back_some_seconds_after_large_images_are_dropped():
    atlas, small, large = Atlas(), blank(8, 8), blank(4000, 4000)
    region = atlas.region(small)
    atlas.region(large)
    atlas.take_uploads()
    del large
    remade = [uploads for resized, uploads in (atlas.take_uploads() for _ in range(600)) if resized]
    assert [[upload[:2] for upload in uploads] for uploads in remade] == [[region[:2]]]
    assert atlas.nbytes == 1 << 20


def test_damage_uploads_only_what_changed():
    atlas, mask = Atlas(), Mask.solid(400, 300)
    image = blank(400, 300).cut(mask)
    region = atlas.region(image)
    atlas.take_uploads()
    image = image.cut(mask.erase(Mask.solid(5, 4), (100, 50)))
    assert atlas.region(image) == region
    _, [upload] = atlas.take_uploads()
    assert (upload.x - region.x, upload.y - region.y, upload.pixels.shape) == (100, 50, (4, 5, 4))
