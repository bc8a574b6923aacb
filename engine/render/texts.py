"""All of a world's text, laid out at once as glyph instances."""

from collections.abc import Iterable, Sequence
from dataclasses import replace
from functools import partial
from operator import attrgetter
from typing import Any, NamedTuple

import numpy as np

from engine.assets.colour import rgba
from engine.assets.fonts.font import Font
from engine.assets.fonts.markup import StyledText
from engine.core.store.table import floats
from engine.core.world import World
from engine.features.drawing.inherited import Inherited
from engine.features.drawing.text import ALIGN, VALIGN, Text
from engine.features.language import shown_part, translated
from engine.features.motion.position import Position, Rotation, placed
from engine.render.atlas import Atlas
from engine.render.batcher import Batcher, Run, runs_of
from engine.render.frame import FINE, Batch, Column, Kind, Lens
from engine.render.glyphs import glyphs_in
from engine.render.shaped_texts import OWN_COLOUR, Block, ShapedTexts
from engine.render.short_labels import label_glyphs
from engine.render.tracker import Tracker

_FEWEST_LABELS = 8
"""Fewer labels than this in one font are as quickly shaped one by one."""

_style_of = attrgetter(*(name for name in Text.__slots__ if name != "text"))


class Texts(Batcher):
    """Text is read on every frame, and laid out again when any of it has changed."""

    kind = Kind.TEXT

    def __init__(self, atlas: Atlas) -> None:
        super().__init__(atlas)
        self._glyphs = glyphs_in(atlas)
        self._shaped = ShapedTexts(self._glyphs, atlas)
        self._laid_out: tuple[list[Any], list[Any]] = [], []
        self._generation = self._glyphs.generation
        self._runs: list[Run] = []
        self._zoom = 1.0
        self._degrees: Column | None = None
        self._styles: Column = np.zeros((0, 16))
        self._fonts: list[Font] = []
        self._paints: tuple[Column, Column] | None = None

    def prepare(self, world: World, alpha: float) -> Iterable[Run]:
        rows = world.query(Position, Text) if world.count(Text) else ()
        texts = [row[2] for row in rows]
        if Inherited in world._members:
            pairs = zip(texts, [world.find(row[0], Inherited) for row in rows], strict=True)
            texts = [passed.text(own) if passed else own for own, passed in pairs]
        if self._glyphs.density:
            # Text in the world is as fine as the nearest camera needs.
            zoom = max([pose.zoom for pose in world.cache(Tracker).cameras.values()], default=1)
            if zoom != self._zoom:
                self._zoom, self._generation = zoom, -1
        if world._host.translations is not None:
            texts = [_in_language(world, text) for text in texts]
        strings, styles = [str(text.text) for text in texts], list(map(_style_of, texts))
        if styles != self._laid_out[1]:
            self._read_styles(texts)
        if (strings, styles) != self._laid_out or self._generation != self._glyphs.generation:
            self._runs = self._lay_out(texts, strings)
            self._laid_out, self._generation = (strings, styles), self._glyphs.generation
        if self._runs:
            tracker, slot_of = world.cache(Tracker), placed(world).slot_of
            try:
                self._anchors = tracker.xy[:, [slot_of[row[0]] for row in rows]]
            except KeyError:
                self._anchors = np.array([tracker.point(world, row[0]) for row in rows]).T
            self._degrees = _angles(world, rows) if Rotation in world._members else None
        return self._runs

    def batches(self, start: int, stop: int, lens: Lens) -> Iterable[Batch]:
        part = slice(start, stop)
        looks, scales, tints = self._looks[part], self._scales[part], self._tints[part]
        table, owners = self._glyphs.looks, self._owners[part]
        xy = lens.project(self._anchors).take(owners, axis=1)
        offsets = self._offsets[:, part] * lens.zoom
        if density := self._glyphs.density:
            # A font's pictures lie a whole number of real pixels from where their text starts.
            pen = xy + self._styles[owners, 14:].T * lens.zoom
            onto_pixels = np.floor(pen * density + 0.5) / density - pen
            is_fine = table.rows["flags"][looks] & FINE != 0
            hard = offsets if lens.density else np.floor(offsets)
            upright = np.where(is_fine, offsets + onto_pixels * (lens.turn[:2] == (1, 0)), hard)
        else:
            upright = np.floor(offsets)
        degrees = None if self._degrees is None else self._degrees[owners]
        if degrees is not None:
            (dx, dy), c, s = offsets, np.cos(np.radians(degrees)), np.sin(np.radians(degrees))
            upright = np.where(degrees != 0, (dx * c - dy * s, dx * s + dy * c), upright)
        xy += upright
        return [
            Batch(table, lens, xy[0], xy[1], looks, degrees, scales, tint=tints, projected=True)
        ]

    def _read_styles(self, texts: list[Text]) -> None:
        fonts: dict[Font | None, int] = {}
        values: list[float] = []
        for text in texts:
            text.check_style()
            alpha = min(max(text.alpha, 0), 1)
            values += (
                text.screen, text.layer, text.scale, ALIGN[text.align], VALIGN[text.valign],
                fonts.setdefault(text.font, len(fonts)),
            )  # fmt: skip
            for r, g, b, a in (rgba(text.colour), rgba(text.shadow or "white")):
                values += r, g, b, a * alpha + 0.5
            values += text.offset
        self._paints = None
        self._shown = np.array([np.inf if t.shown is None else int(t.shown) for t in texts])
        self._shadowed = np.array([text.shadow is not None for text in texts], bool)
        self._styles = floats(values).reshape(-1, 16)
        self._fonts = [font or Font.default() for font in fonts]
        self._order = np.lexsort((self._styles[:, 1], self._styles[:, 0])).tolist()
        self._ranks = np.argsort(self._order)

    def _lay_out(self, texts: list[Text], strings: list[str]) -> list[Run]:
        if not texts:
            return []
        lines, facts, labels, shaped = _split(texts, strings, self._order)
        parts = [self._plain_glyphs(lines, facts)] if any(lines) else []
        for owners in self._by_look(labels):
            left = owners
            if len(owners) >= _FEWEST_LABELS:
                found, left = self._label_glyphs(texts, strings, owners)
                parts += [found] if len(found.owners) else []
            shaped = sorted(shaped + left, key=self._ranks.item) if left else shaped
        if shaped:
            parts.append(self._shaped_glyphs(texts, strings, shaped))
        if not parts:
            return []
        columns = parts[0]
        if len(parts) > 1:
            ranks = self._ranks[np.concatenate([part.owners for part in parts])]
            order = np.argsort(ranks, kind="stable")
            columns = _Columns(*(np.concatenate(pair)[order] for pair in zip(*parts, strict=True)))
        self._owners, self._looks, self._scales, self._tints, offsets = columns
        self._offsets = offsets.T
        if self._styles[:, 14:].any():
            self._offsets += self._styles[self._owners, 14:].T
        return list(runs_of(self._styles[:, 0][self._owners] > 0, self._styles[:, 1][self._owners]))

    def _shaped_glyphs(
        self, texts: list[Text], strings: list[str], owners: list[int]
    ) -> "_Columns":
        glyphs = self._shaped.lay_out([self._block(texts[n], strings[n]) for n in owners])
        if self._paints is None:
            self._paints = _paints_of(texts)
        owner, (alphas, palettes) = np.array(owners)[glyphs.block], self._paints
        tints = palettes[owner, glyphs.role]
        tints = np.where((glyphs.role == OWN_COLOUR)[:, None], glyphs.colour, tints)
        tints[:, 3] = tints[:, 3] * alphas[owner] + 0.5
        scale, drawn = self._styles[:, 2][owner], glyphs.character < self._shown[owner]
        scales, offsets = (scale / glyphs.density).astype(np.float32), (glyphs.xy * scale).T
        columns = owner, glyphs.look, scales, tints.astype(np.uint8), offsets
        return _Columns(*(column[drawn] for column in columns))

    def _by_look(self, owners: list[int]) -> Iterable[list[int]]:
        """The texts, in lots that have one font and one fineness."""
        if len(self._fonts) == 1 and not self._glyphs.density:
            return [owners] if owners else []
        looks = self._styles[owners][:, (5, 0, 2) if self._glyphs.density else (5,)].tolist()
        lots: dict[tuple[float, ...], list[int]] = {}
        for owner, look in zip(owners, looks, strict=True):
            lots.setdefault(tuple(look), []).append(owner)
        return lots.values()

    def _label_glyphs(
        self, texts: list[Text], strings: list[str], owners: list[int]
    ) -> "tuple[_Columns, list[int]]":
        """The glyphs of labels in one outline font, and the labels that must be shaped instead."""
        block, mine = self._block(texts[owners[0]], ""), np.array(owners)
        font, density, labels = block.font, block.density, [strings[n] for n in owners]
        look_of = partial(self._glyphs.shaped_row, self.atlas, font, font._faces[0])
        align, valign = self._styles[mine, 3:5].T
        label, character, looks, xy, left = label_glyphs(
            font, labels, align, valign, density, look_of
        )
        owner, shown, shadowed = mine[label], self._shown, self._shadowed
        drawn = np.flatnonzero((looks > 0) & (character < shown[owner]))
        owner, looks, xy = owner[drawn], looks[drawn], xy.take(drawn, axis=1)
        paint = owner * 2
        if shadowed.any():
            under = np.flatnonzero(shadowed[owner])
            order = np.concatenate((label[drawn][under], label[drawn])).argsort(kind="stable")
            again = np.concatenate((under, np.arange(len(owner))))[order]
            is_shadow = order < len(under)
            owner, looks, xy = owner[again], looks[again], xy[:, again] + is_shadow
            paint = owner * 2 + is_shadow
        tints = self._styles[:, 6:14].astype(np.uint8).reshape(-1, 4).take(paint, axis=0)
        scale = self._styles[:, 2][owner]
        scales = (scale / (density if font._faces[0].scalable else 1)).astype(np.float32)
        return _Columns(owner, looks, scales, tints, (xy * scale).T), mine[left].tolist()

    def _block(self, text: Text, string: str) -> Block:
        outline = 0 if text.outline is None else int(text.outline_width)
        place = ALIGN[text.align], VALIGN[text.valign]
        font, shadow = text.font or Font.default(), text.shadow is not None
        density = self._glyphs.density_for(font, text.scale * (1 if text.screen else self._zoom))
        return Block(string, font, text._room(), *place, shadow, outline, density)

    def _plain_glyphs(self, lines: list[str], facts: list[int]) -> "_Columns":
        codes = np.frombuffer("".join(lines).encode("utf-32-le", "replace"), np.uint32)
        owner, number, count, shown, shadow = np.array(facts).reshape(-1, 5).T
        style = self._styles[owner]
        scale, align, valign, font = style[:, 2:6].T
        lengths = np.fromiter(map(len, lines), np.int64, len(lines))
        line, ends = np.repeat(np.arange(len(lines)), lengths), np.cumsum(lengths)
        starts = ends - lengths

        looks = np.empty(len(codes), np.uint32)
        for index, face in enumerate(self._fonts):
            mine = font[line] == index if len(self._fonts) > 1 else slice(None)
            looks[mine] = self._glyphs.rows(face, codes[mine], self.atlas)
        pen = np.concatenate(([0], np.cumsum(self._glyphs.advances[looks])))
        height = np.array([face.line_height for face in self._fonts])[font.astype(np.int64)]
        left = shadow - pen[starts] - np.floor((pen[ends] - pen[starts]) * align)
        top = shadow + number * height - np.floor(count * height * valign)
        tints = np.where(shadow[:, None], style[:, 10:14], style[:, 6:10]).astype(np.uint8)

        drawn = self._glyphs.inked[looks] & (np.arange(len(codes)) < (starts + shown)[line])
        line = line[drawn]
        scales = scale.astype(np.float32)[line]
        offsets = np.array((pen[:-1][drawn] + left[line], top[line])) * scales
        return _Columns(owner[line], looks[drawn], scales, tints.take(line, axis=0), offsets.T)


class _Columns(NamedTuple):
    """One row for each glyph to draw."""

    owners: Column
    looks: Column
    scales: Column
    tints: Column
    offsets: Column


def _angles(world: World, rows: Sequence[tuple[Any, ...]]) -> Column | None:
    """Each text's angle in this frame, or None if all are upright."""
    if world._members[Rotation].isdisjoint(world._members[Text]):
        return None
    turning, slot_of = world.cache(Tracker).degrees, placed(world).slot_of
    degrees = np.zeros(len(rows), np.float32)
    for index, (entity, *_) in enumerate(rows):
        if turning is not None and entity in slot_of:
            degrees[index] = turning[slot_of[entity]]
        elif rotation := world.find(entity, Rotation):
            degrees[index] = rotation.degrees
    return degrees


def _paints_of(texts: list[Text]) -> tuple[Column, Column]:
    """For each text: its alpha, and the colour of each role."""
    roles = [(text.shadow, text.outline, text.colour, None) for text in texts]
    palettes = np.array([[rgba(colour or "white") for colour in role] for role in roles], float)
    return np.clip([text.alpha for text in texts], 0, 1), palettes


def _in_language(world: World, text: Text) -> Text:
    """A stand-in that holds the words in the player's language."""
    words = translated(world, text.text)
    if words is text.text or words == text.text:
        return text
    shown = None if text.shown is None else shown_part(str(text.text), words, text.shown)
    return replace(text, text=words, shown=shown)


def _split(
    texts: list[Text], strings: list[str], order: list[int]
) -> tuple[list[str], list[int], list[int], list[int]]:
    """The plain lines in drawing order, the facts of each, labels, and texts that need shaping.

    A label is one line of ASCII in an outline font, with no outline round it.

    A line's facts are its text, place, text's lines, length and shadow.
    """
    lines: list[str] = []
    facts: list[int] = []
    labels: list[int] = []
    shaped: list[int] = []
    default = Font.default()
    for owner in order:
        text, string = texts[owner], strings[owner]
        if not text.visible:
            continue
        font = text.font or default
        is_ascii = type(string) is not StyledText and string.isascii()
        simple = is_ascii and font._by_character
        if font._by_trigram and is_ascii and text.outline is None and text.width is None:
            if string:
                (labels if string.isprintable() else shaped).append(owner)
        elif text.outline is not None or not (simple or font._is_plain(string)):
            shaped.append(owner)
        elif simple and text.width is None and string.isprintable():
            shown = len(string) if text.shown is None else int(text.shown)
            if text.shadow is not None:
                facts += owner, 0, 1, shown, 1
                lines.append(string)
            facts += owner, 0, 1, shown, 0
            lines.append(string)
        else:
            own = list(font._plain_lines(string, text._room()))
            for shadow in (0,) if text.shadow is None else (1, 0):
                for number, (start, line) in enumerate(own):
                    shown = len(line) if text.shown is None else int(text.shown) - start
                    facts += owner, number, len(own), shown, shadow
                    lines.append(line)
    return lines, facts, labels, shaped
