"""Sheets: the frames, clips and slices of one file."""

from __future__ import annotations

import os
from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field, replace
from pathlib import Path

from engine.assets.caches import RecentlyUsed
from engine.assets.decoders.limits import naming
from engine.assets.images.clip import Clip
from engine.assets.images.image import Image, layer_names
from engine.assets.origins import Origin, recipe
from engine.assets.paths import find_folder, load_once
from engine.assets.sheets.clips import clips_of
from engine.assets.sheets.contents import Contents, plain_name, split_number
from engine.assets.sheets.folder import read_folder
from engine.assets.sheets.readers import read_sheet
from engine.assets.sheets.slices import Slice, slices_of
from engine.core.errors import BadFile, BadType, BadValue, NotFound, choices

_folders: RecentlyUsed[tuple[Contents, Sheet]] = RecentlyUsed(128 << 20)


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
            sheet = _load_folder(folder)
        else:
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
    return _assembled(file, read_sheet(file, layers), layers)


def _load_folder(folder: Path) -> Sheet:
    contents = read_folder(folder)
    known = _folders.get(folder)
    if not known or known[0] != contents:
        # The frames are images of their own, since a save knows them as this sheet's.
        frames = [Image(picture.pixels) for picture in contents.frames]
        known = contents, _assembled(folder, replace(contents, frames=frames), None)
        _folders.put(folder, known)
    return known[1]


@recipe("Sheet.frame")
def _frame(file: Path, which: int | str, layers: tuple[str, ...] | None = None) -> Image:
    """If an animation has since been shortened, its last frame stands in for those that went."""
    sheet = _load_folder(file) if file.is_dir() else _load(file, layers)
    if not isinstance(which, str):
        return sheet.frames[max(0, min(which, len(sheet.frames) - 1))]
    if which in sheet.names:
        return sheet.frames[sheet.names[which]]
    if (parts := split_number(which)) and (clip := sheet.clips.get(parts[0] or "default")):
        return clip.frames[-1]
    raise BadFile(f"{file.name} no longer has the frame {which!r}.")


def _assembled(file: Path, contents: Contents, layers: tuple[str, ...] | None) -> Sheet:
    names: dict[str, int] = {}
    for number, name in enumerate(contents.names):
        if name:
            names.setdefault(plain_name(name), number)
    # Not by rectangle, since a new export may pack the frames differently.
    named = {} if contents.seconds else {number: name for name, number in names.items()}
    for number, picture in enumerate(contents.frames):
        place = file, named.get(number, number)
        picture._origin = Origin("Sheet.frame", place if layers is None else (*place, layers))
    with naming(file):
        slices = slices_of(contents.slices, contents.frames)
    return Sheet(tuple(contents.frames), clips_of(file, contents, names), names, slices)
