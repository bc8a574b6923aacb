"""A folder of pictures, one for each frame."""

import struct
from collections.abc import Iterator
from itertools import islice
from pathlib import Path

from engine.assets.decoders.limits import MAX_FRAMES, check_frames, naming
from engine.assets.images.image import Image
from engine.assets.paths import list_folder
from engine.assets.sheets.contents import PICTURE_SUFFIXES, Contents, natural_order
from engine.core.errors import BadValue

MAX_FOLDER_DEPTH = 8


def read_folder(folder: Path) -> Contents:
    """The pictures in it and below it, named by their paths from it. Raises `BadFile`."""
    with naming(folder):
        try:
            files = list(islice(_pictures(folder, set(), 0), MAX_FRAMES + 1))
            check_frames(len(files))
            check_frames(len(files), sum(map(_stated_pixels, files)))
        except OSError as error:
            raise BadValue(f"Can't read it ({error}). Check its permissions.") from None
        if not files:
            raise BadValue("The folder has no PNG, JPEG, GIF, BMP or WebP files. Put frames in it.")
        named = {file.relative_to(folder).as_posix(): file for file in files}
        names, frames, area = sorted(named, key=natural_order), [], 0
        for name in names:
            frames.append(Image.load(named[name]))
            check_frames(len(frames), area := area + frames[-1].width * frames[-1].height)
    return Contents(frames, names=names)


def _pictures(folder: Path, seen: set[Path], depth: int) -> Iterator[Path]:
    if depth > MAX_FOLDER_DEPTH:
        raise BadValue(f"Its folders are nested over {MAX_FOLDER_DEPTH} deep. Give an inner one.")
    seen.add(folder.resolve())
    for entry in list_folder(folder):
        if entry.name.startswith((".", "__MACOSX")):
            continue
        if entry.is_dir():
            if entry.resolve() not in seen:
                yield from _pictures(entry, seen, depth + 1)
        elif entry.suffix.lower() in PICTURE_SUFFIXES and entry.is_file():
            yield entry


def _stated_pixels(file: Path) -> int:
    """The area of a PNG. The other formats are counted one by one, as they are decoded."""
    with file.open("rb") as stream:
        head = stream.read(24)
    w, h = struct.unpack(">II", head[16:]) if head[12:16] == b"IHDR" and head[23:] else (0, 0)
    return int(w * h)
