"""Reads a sheet's file by what it is, whatever it is called."""

import json
from pathlib import Path

from engine.assets import sources
from engine.assets.decoders.aseprite.document import FrameTag
from engine.assets.decoders.limits import MAX_BINARY_BYTES, MAX_TEXT_BYTES, naming
from engine.assets.file_kinds import ANIMATIONS, ASEPRITE, kind_of
from engine.assets.images.image import Image
from engine.assets.limited_reading import read_limited
from engine.assets.sheets.contents import USUAL_SECONDS, Contents
from engine.core.errors import BadFile

_KINDS = "an Aseprite file, a JSON or XML atlas, an animated GIF, PNG or WebP, or a folder"


def read_sheet(file: Path, layers: tuple[str, ...] | None) -> Contents:
    """What the file holds, in images that are new. Raises `BadFile`."""
    kind = kind_of(file)
    if kind is ASEPRITE or layers is not None or file.suffix.lower() in (".aseprite", ".ase"):
        return _aseprite(file, layers)
    if kind in ANIMATIONS:
        return _animation(file)
    data = read_limited(file, MAX_TEXT_BYTES)
    try:
        # For XML too: an editor that changes the encoding leaves the declaration as it was.
        text = data.decode(json.detect_encoding(data)).lstrip()
    except UnicodeDecodeError:
        raise BadFile(
            f"{file}: this is not a sprite sheet, or not in UTF-8. Give {_KINDS}."
        ) from None
    if text.startswith("<"):
        from engine.assets.sheets.xml_atlas import read_xml_atlas

        return read_xml_atlas(file, text)
    if text.startswith(("{", "[")):
        from engine.assets.sheets.json_sheet import read_json_sheet

        return read_json_sheet(file, text)
    what = "this is not a sprite sheet" if text else "the file is empty"
    raise BadFile(f"{file}: {what}. Give {_KINDS}.")


def _aseprite(file: Path, layers: tuple[str, ...] | None) -> Contents:
    from engine.assets.decoders.aseprite.flatten import flatten
    from engine.assets.decoders.aseprite.reader import read_document

    with naming(file):
        document = read_document(read_limited(file, MAX_BINARY_BYTES))
        frames = list(map(Image, flatten(document, document.frames, layers)))
    last = len(frames) - 1
    # A tag can outlast the frames that it was on, and Aseprite then ends it at the last.
    tags = [t._replace(first=min(t.first, last), last=min(t.last, last)) for t in document.tags]
    seconds = [frame.milliseconds / 1000 for frame in document.frames]
    return Contents(frames, seconds, tags=tags, slices=document.slices)


def _animation(file: Path) -> Contents:
    frames, milliseconds, plays = sources.current().animation(file)
    if not milliseconds:
        return Contents([Image(Image.load(file).pixels)], [USUAL_SECONDS])
    # Some programs write "for ever" as the greatest count.
    tag = FrameTag("default", 0, len(frames) - 1, repeat=plays if plays < 1000 else 0)
    return Contents(list(map(Image, frames)), [ms / 1000 for ms in milliseconds], tags=[tag])
