"""Archives as dictionaries. The same content always gives the same bytes."""

import tarfile
from collections.abc import Iterable, Mapping
from fnmatch import fnmatchcase
from io import BytesIO
from pathlib import Path
from zipfile import ZIP_DEFLATED, ZipFile, ZipInfo

from engine.core.zstd import zstd

_ZSTD_LEVEL = 17

Files = dict[str, bytes]
"""Contents by their paths, with forward slashes. A path that ends in one is a folder."""


def zipped(files: Mapping[str, bytes], comment: str = "") -> bytes:
    """A compressed zip of the files."""
    stream = BytesIO()
    with ZipFile(stream, "w") as archive:
        archive.comment = comment.encode()
        for name in sorted(files):
            entry = ZipInfo(name)
            entry.create_system = 3
            entry.external_attr = (0o40755 if name.endswith("/") else 0o100644) << 16
            archive.writestr(entry, files[name], ZIP_DEFLATED)
    return stream.getvalue()


def tarred(files: Mapping[str, bytes]) -> bytes:
    """A .tar.zst of the files. It takes longer to make than a zip, and is a third smaller."""
    stream = BytesIO()
    with tarfile.open(fileobj=stream, mode="w") as archive:
        for name in sorted(files):
            entry = tarfile.TarInfo(name)
            entry.size = len(files[name])
            archive.addfile(entry, BytesIO(files[name]))
    return zstd.compress(stream.getvalue(), _ZSTD_LEVEL)


def unzipped(file: Path, unneeded: Iterable[str] = ()) -> Files:
    """The files in a zip, but for those that match a pattern."""
    with ZipFile(file) as archive:
        names = [name for name in archive.namelist() if not name.endswith("/")]
        return {name: archive.read(name) for name in names if not matches(name, unneeded)}


def matches(name: str, patterns: Iterable[str]) -> bool:
    """Whether the path matches any of the patterns, in which * also crosses folders."""
    return any(fnmatchcase(name, pattern) for pattern in patterns)
