import struct
import zlib
from pathlib import Path

import numpy as np
import PIL.Image
import pytest

from engine import BadFile, BadType, Image, NotFound, Rect, Sheet
from engine.assets.decoders.blend_modes import MODES
from tests import sheet_files as ase
from tests.sheet_files import aseprite, cel, drawn, layer

CORPUS = Path(__file__).parents[4] / "shared/corpus"
needs_corpus = pytest.mark.skipif(not CORPUS.is_dir(), reason="needs ../shared/corpus")


def pixel(image):
    return tuple(image.pixels[0, 0].tolist())


@needs_corpus
def test_every_reference_picture_is_matched_within_two_levels():
    references = sorted(CORPUS.glob("asefile/**/*.png"))
    assert len(references) >= 20
    for reference in references:
        name, number = reference.stem, 1
        if name[-2:].isdigit() and name[-3] == "_":
            name, number = name[:-3], int(name[-2:])
        file = reference.with_name(f"{name}.aseprite")
        frames = Sheet.load(file).frames
        expected = np.array(PIL.Image.open(reference).convert("RGBA"), int)
        expected[expected[:, :, 3] == 0] = 0
        assert np.abs(frames[number - 1].pixels - expected).max() <= 2, reference.name
        assert Image.load(file) == frames[0]


@needs_corpus
def test_every_real_file_loads_and_one_equals_its_own_export():
    files = sorted(CORPUS.rglob("*.ase*"))
    assert len(files) >= 20
    assert all(Sheet.load(file).frames[0] == Image.load(file) for file in files)
    own, export = (
        Sheet.load(CORPUS / f"aseprite-ggez/examples/boonga.{end}") for end in ("ase", "json")
    )
    for ours, theirs in zip(own.frames, export.frames, strict=True):
        assert np.array_equal(ours.pixels, theirs.pixels * (theirs.pixels[:, :, 3:] > 0))
    slices = Sheet.load(next(CORPUS.rglob("slice_advanced.aseprite")))
    assert slices.slice("Slice 1", 2).rect == (24, 11, 8, 10)
    assert slices.slice("Slice 2", 3).center == (3, 3, 2, 2)
    user_data = Sheet.load(next(CORPUS.rglob("user_data.aseprite")))
    assert user_data.slice("Slice 1").text == "test_user_data_slice"


def test_cels_are_placed_and_clipped_and_links_repeat_them(saved):
    first = [layer(), cel(drawn("rg", "bw"), at=(-1, 1))]
    data = aseprite((2, 2), first, [cel(drawn("b"), raw=True)], [ase.link(0, at=(-1, 1))], [])
    sheet = Sheet.load(saved(data, ".ASE"))
    assert sheet.frames == tuple(
        drawn(*rows.split()) for rows in (".. g.", "b. ..", ".. g.", ".. ..")
    )
    assert sheet.clips["default"].durations == (0.1, 0.2, 0.3, 0.4)


def test_grey_has_a_value_and_an_alpha(saved):
    data = aseprite((1, 1), [layer(), cel([[[90, 200]]])], depth=16)
    assert pixel(Image.load(saved(data))) == (90, 90, 90, 200)


def test_the_clear_index_shows_only_on_the_background_and_palettes_change_by_frame(saved):
    colours = ase.palette((255, 0, 0, 255), (0, 255, 0, 255), (255, 255, 255, 255))
    first = [colours, layer(flags=9), layer(), cel([[1, 0]]), cel([[2, 1]], 1, at=(1, 0))]
    second = [ase.palette((0, 0, 255, 255), first=1), ase.link(0)]
    sheet = Sheet.load(saved(aseprite((3, 1), first, second, depth=8, clear=1)))
    assert sheet.frames == (drawn("gw."), drawn("br."))


@pytest.mark.parametrize(("kind", "full"), [(0x0004, 255), (0x0011, 63)])
def test_old_palettes_are_read(saved, kind, full):
    old = ase.chunk(kind, struct.pack("<H", 1) + bytes([1, 2, full, 0, 0, 0, 0, full]))
    assert Image.load(saved(aseprite((3, 1), [old, layer(), cel([[0, 1, 2]])], depth=8))) == drawn(
        ".rb"
    )


@pytest.mark.parametrize(
    ("layers", "row"),
    [
        (None, "r.b.."),
        ("arm", ".gb.."),
        (["sky", "hat"], "r..w."),
        ("body", "..b.."),
        ("spare", ".g..."),
        ("spare/arm", ".g..."),
        ([], "....."),
    ],
)
def test_hidden_layers_show_only_when_chosen(saved, layers, row):
    chunks = [
        *(layer("sky"), layer("spare", group=True, flags=0), layer("arm", level=1)),
        *(layer("body", group=True), layer("arm", level=1), layer("hat", level=1, flags=0)),
        layer("sketch", flags=65),
    ]
    places = enumerate(zip((0, 2, 4, 5, 6), "rgbww", strict=True))
    chunks += [cel(drawn(char), index, at=(x, 0)) for x, (index, char) in places]
    file = saved(aseprite((5, 1), chunks))
    assert Image.load(file, layers=layers) == Sheet.load(file, layers).frames[0] == drawn(row)


def test_a_wrong_choice_of_layers_is_named(saved):
    file = saved(ase.full_sprite())
    with pytest.raises(NotFound, match=r"art0.aseprite: .*no layer 'flor'. Did you mean 'floor'"):
        Sheet.load(file, layers="flor")
    with pytest.raises(BadType, match="layer's name"):
        Image.load(file, layers=2)


def test_opacities_multiply_and_a_groups_counts_only_when_the_file_says_so(saved):
    chunks = [layer(group=True, opacity=51), layer(level=1, opacity=128), layer(level=1)]
    chunks += [cel(drawn("r"), 1, opacity=128), cel(drawn("b"), 2, at=(1, 0))]
    for flags, alphas in (0, [128, 255]), (1, [64, 255]), (3, [13, 51]):
        image = Image.load(saved(aseprite((2, 1), chunks, flags=flags)))
        assert image.pixels[0, :, 3].tolist() == alphas


def test_a_z_index_moves_a_cel_among_the_layers(saved):
    frames = [[cel(drawn("r"), z=z), cel(drawn("b"), 1)] for z in (0, 1, -1)]
    data = aseprite((1, 1), [layer(), layer(), *frames[0]], *frames[1:])
    assert Sheet.load(saved(data)).frames == (drawn("b"), drawn("r"), drawn("b"))


def lit(colour, like):
    """The W3C's SetLum and ClipColor."""
    light = np.dot([0.3, 0.59, 0.11], like)
    colour = colour + light - np.dot([0.3, 0.59, 0.11], colour)
    if colour.min() < 0:
        return light + (colour - light) * light / (light - colour.min())
    return light + (colour - light) * min(1, (1 - light) / (colour.max() - light))


def hard_light(b, s):
    return np.where(s <= 0.5, 2 * b * s, 1 - 2 * (1 - b) * (1 - s))


def soft_light(b, s):
    lifted = np.where(b <= 0.25, 16 * b**3 - 12 * b**2 + 4 * b, b**0.5)
    return np.where(s <= 0.5, b - (1 - 2 * s) * b * (1 - b), b + (2 * s - 1) * (lifted - b))


FORMULAS = [
    lambda b, s: s,
    lambda b, s: b * s,
    lambda b, s: b + s - b * s,
    lambda b, s: hard_light(s, b),
    np.minimum,
    np.maximum,
    lambda b, s: b / (1 - s),
    lambda b, s: 1 - (1 - b) / s,
    hard_light,
    soft_light,
    lambda b, s: abs(b - s),
    lambda b, s: b + s - 2 * b * s,
    lambda b, s: lit((s - s.min()) * np.ptp(b) / np.ptp(s), b),
    lambda b, s: lit((b - b.min()) * np.ptp(s) / np.ptp(b), b),
    lambda b, s: lit(s, b),
    lambda b, s: lit(b, s),
    lambda b, s: b + s,
    lambda b, s: b - s,
    lambda b, s: b / s,
]


@pytest.mark.parametrize("mode", range(19), ids=list(MODES))
def test_each_blend_mode_follows_its_formula_and_is_plain_over_nothing(saved, mode):
    random = np.random.default_rng(mode)
    below, above = (
        np.array([[*random.choice(254, 3, replace=False) + 1, 255] for _ in range(40)])
        for _ in range(2)
    )
    chunks = [layer(), layer(mode=mode), cel([below[:-1]]), cel([above], 1)]
    pixels = Image.load(saved(aseprite((40, 1), chunks))).pixels[0]
    pairs = zip(below[:-1, :3] / 255, above[:-1, :3] / 255, strict=True)
    expected = np.clip([FORMULAS[mode](b, s) for b, s in pairs], 0, 1) * 255
    assert np.abs(pixels[:-1, :3] - expected).max() <= 1.5
    assert pixels[-1].tolist() == above[-1].tolist()


def test_tiles_are_flipped_and_a_missing_one_is_clear(saved):
    flips = [0, ase.X_FLIP, ase.Y_FLIP, ase.DIAGONAL_FLIP, ase.DIAGONAL_FLIP | ase.X_FLIP]
    cells = [[*(1 | flip for flip in flips), 0, 9]]
    chunks = [ase.tileset(drawn("rg", "bw")), layer(tileset=0), ase.tile_cel(cells)]
    expected = drawn("rggrbwrbbr....", "bwwbrggwwg....")
    assert Image.load(saved(aseprite((14, 2), chunks))) == expected


def test_tags_are_clips(saved):
    listed = ase.tags(("walk", 0, 2, 0, 0), ("back", 1, 9, 1, 2), ("sway", 0, 1, 3, 0))
    frames = [[cel(drawn(char))] for char in "rgb"]
    clips = Sheet.load(saved(aseprite((1, 1), [layer(), listed, *frames[0]], *frames[1:]))).clips
    assert {name: (clip.frames, clip.mode) for name, clip in clips.items()} == {
        "walk": (tuple(map(drawn, "rgb")), "loop"),
        "back": (tuple(map(drawn, "bgbg")), "once"),
        "sway": (tuple(map(drawn, "gr")), "pingpong"),
    }


def test_a_slice_holds_from_its_key_to_the_next(saved):
    keys = {1: (1, 0, 2, 2), 3: (0, 0, 0, 0)}
    first = [layer(), ase.slice_chunk("hit", keys, pivot=(1, 2)), cel(drawn("rg"))]
    sheet = Sheet.load(saved(aseprite((2, 1), first, [], [ase.link(0)], [])))
    assert [found and found.rect for found in sheet.slices["hit"]] == [
        *(None, Rect(1, 0, 2, 2), Rect(1, 0, 2, 2), None)
    ]
    hit = sheet.slice("hit", 2)
    assert (hit.pivot, hit.anchor, hit.image) == ((1, 2), (0.5, 1), drawn("g.", ".."))
    with pytest.raises(NotFound, match=r"no slice 'hat'. Did you mean 'hit'"):
        sheet.slice("hat")


def test_a_nine_patch_keeps_its_corners(saved):
    panel = ase.slice_chunk("panel", {0: (1, 0, 3, 3)}, center=(1, 1, 1, 1))
    data = aseprite((4, 3), [layer(), panel, cel(drawn("wrgr", "wb.b", "wrgw"))])
    panel = Sheet.load(saved(data)).slice("panel")
    assert panel.stretched(5, 4) == drawn("rgggr", "b...b", "b...b", "rgggw")
    assert panel.stretched(2, 2) == drawn("rr", "rw")


HUGE_TILES = ase.tileset(Image.solid(64, 64)), layer(tileset=0)


def packed_cel(w, h, data=b""):
    return ase.any_cel(2, struct.pack("<HH", w, h) + zlib.compress(data))


@pytest.mark.parametrize(
    ("data", "words"),
    [
        (aseprite((9000, 1), []), "9000×1"),
        (aseprite((8192, 8192), [], []), "frames hold over 67,108,864 pixels"),
        (aseprite((1, 1), [layer(), packed_cel(65535, 65535)]), "A cel has over"),
        (aseprite((1, 1), [layer()], *[[packed_cel(8192, 8192)]] * 3), "layers hold over"),
        (aseprite((1, 1), [layer(group=True, level=n) for n in range(40)]), "nested over 32"),
        (aseprite((1, 1), [layer()] * 4097), "over 4,096 layers"),
        (aseprite((1, 1), [ase.chunk(0x2022, b"\xff" * 4 + bytes(10))]), "over 524,288"),
        (aseprite((1, 1), [layer(), packed_cel(2, 2, b"short")]), "pixels are damaged"),
        (aseprite((1, 1), [layer(), ase.link(0)]), "linked to nothing"),
        (aseprite((1, 1), [layer(mode=19)]), "unknown blend mode 19"),
        (aseprite((1, 1), [layer(tileset=3), ase.tile_cel([[1]])]), "aren't in the file"),
        (aseprite((1, 1), [*HUGE_TILES, ase.tile_cel([[1] * 99] * 99)]), "A tile map has over"),
        (ase.full_sprite()[:-3], "cut short"),
        (b"", "not an Aseprite file"),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_a_broken_or_huge_file_is_refused_by_name(saved, data, words):
    with pytest.raises(BadFile, match=rf"art0\.aseprite: .*{words}"):
        Sheet.load(saved(data))
