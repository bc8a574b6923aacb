from engine import Mask
from engine.testing.masks import mask_difference


def test_both_masks_are_drawn_beside_their_difference():
    assert mask_difference(Mask.from_rows(["##.", "..."]), Mask.from_rows(["#..", "..#"])) == [
        "the masks differ in 2 of 6 pixels",
        "left   right  L: left only, R: right only",
        "##.    #..    #L.",
        "...    ..#    ..R",
    ]


def test_masks_of_two_sizes_are_drawn_too():
    assert mask_difference(Mask.solid(2, 1), Mask.solid(1, 2)) == [
        "the masks are 2x1 and 1x2",
        "left   right  L: left only, R: right only",
        "##     #      #L",
        "       #      R.",
    ]


def test_a_large_mask_is_cut_to_its_first_difference():
    whole = Mask.solid(400, 300)
    lines = mask_difference(whole, whole.erase(Mask.solid(1, 1), (200, 100)))
    assert lines[1] == "shown from x = 188, y = 98"
    assert lines[5].endswith("############L###########")
    assert len(lines) == 27
