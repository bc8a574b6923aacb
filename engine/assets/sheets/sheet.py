"""Sheets: the frames, clips and slices of one file."""

from __future__ import annotations

import os
from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field
from pathlib import Path

from engine.assets.decoders.limits import naming
from engine.assets.images.clip import Clip
from engine.assets.images.image import Image, layer_names
from engine.assets.origins import Origin, recipe
from engine.assets.paths import find_folder, load_once
from engine.assets.sheets.clips import clips_of
from engine.assets.sheets.contents import Contents, plain_name
from engine.assets.sheets.folder import read_folder
from engine.assets.sheets.readers import read_sheet
from engine.assets.sheets.slices import Slice, slices_of
from engine.core.errors import BadFile, BadType, BadValue, NotFound, choices


@dataclass(frozen=True, slots=True)
class Sheet:
    """A sprite or an atlas: its `frames`, all upright and at full size, and its `clips`.

    Each tag is a clip. A sheet without tags has the clip "default" of all its frames, and an atlas
    or folder also has one for each run of numbered names. `names` gives the numbers of the frames
    that have names, and `slices` each slice in every frame.
    """

    frames: tuple[Image, ...]
    clips: dict[str, Clip]
    names: dict[str, int] = field(default_factory=dict)
    slices: dict[str, tuple[Slice | None, ...]] = field(default_factory=dict)

    @staticmethod
    def load(path: str | os.PathLike[str], layers: str | Iterable[str] | None = None) -> Sheet:
        """An Aseprite file, a JSON or XML atlas, an animated GIF, PNG or WebP, or a folder.

        It is found beside the game's code, and read only once. `layers` names the only layers or
        groups of an Aseprite file to show.
        """
        if folder := find_folder(path):
            if layers is not None:
                raise BadValue(f"{folder} is a folder, which has no layers. Leave `layers` out.")
            return _assembled(folder, read_folder(folder))
        sheet = _load(path, None if layers is None else layer_names(layers))
        # A game may add clips of its own without changing what the next caller gets.
        return Sheet(sheet.frames, dict(sheet.clips), dict(sheet.names), dict(sheet.slices))

    def frame(self, name: str) -> Image:
        """The frame of that name. Its extension, letter case and kind of slash needn't match."""
        if not isinstance(name, str):
            raise BadType(f"{name!r} is not a frame's name. For a number, use sheet.frames[n].")
        return self.frames[self.names[_known("frame", plain_name(name), self.names)]]

    def slice(self, name: str, frame: int = 0) -> Slice | None:
        """The slice of that name as it is in that frame, or None if it is hidden there."""
        track = self.slices[_known("slice", name, self.slices)]
        if not -len(track) <= frame < len(track):
            raise BadValue(f"The sheet has no frame {frame}. Give 0 to {len(track) - 1}.")
        return track[frame]


def _known(what: str, name: str, known: Mapping[str, object]) -> str:
    if name in known:
        return name
    folded = str(name).casefold()
    for other in known:
        if other.casefold() == folded:
            return other
    raise NotFound(f"The sheet has no {what} {name!r}. {choices(name, known):.400}")


@load_once
def _load(file: Path, layers: tuple[str, ...] | None) -> Sheet:
    contents = read_sheet(file, layers)
    sheet = _assembled(file, contents)
    # Not by rectangle, since a new export may pack the frames differently.
    names = {} if contents.seconds else {number: name for name, number in sheet.names.items()}
    for number, picture in enumerate(sheet.frames):
        place = file, names.get(number, number)
        picture._origin = Origin("Sheet.frame", place if layers is None else (*place, layers))
    return sheet


@recipe("Sheet.frame")
def _frame(file: Path, which: int | str, layers: tuple[str, ...] | None = None) -> Image:
    sheet = _load(file, layers)
    number = sheet.names.get(which, -1) if isinstance(which, str) else which
    if not 0 <= number < len(sheet.frames):
        raise BadFile(f"{file.name} no longer has the frame {which!r}.")
    return sheet.frames[number]


def _assembled(file: Path, contents: Contents) -> Sheet:
    names: dict[str, int] = {}
    for number, name in enumerate(contents.names):
        if name:
            names.setdefault(plain_name(name), number)
    with naming(file):
        slices = slices_of(contents.slices, contents.frames)
    return Sheet(tuple(contents.frames), clips_of(file, contents, names), names, slices)
