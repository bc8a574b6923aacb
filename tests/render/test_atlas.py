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
    assert max(max(area.right, area.bottom) for area in areas) <= atlas.side <= 1024
    assert atlas.pages == 1


def test_pages_are_added_once_one_is_full():
    atlas, images = Atlas(), [blank(2100, 2100) for _ in range(2)]
    assert [atlas.region(image).page for image in images] == [0, 1]


def test_damage_uploads_only_what_changed():
    atlas, mask = Atlas(), Mask.solid(400, 300)
    image = blank(400, 300).cut(mask)
    region = atlas.region(image)
    atlas.take_uploads()
    image = image.cut(mask.erase(Mask.solid(5, 4), (100, 50)))
    assert atlas.region(image) == region
    _, [upload] = atlas.take_uploads()
    assert (upload.x - region.x, upload.y - region.y, upload.pixels.shape) == (100, 50, (4, 5, 4))
