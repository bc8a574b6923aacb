"""Fetches Pyodide and wheels, once, and keeps them in the user's cache."""

import os
import shutil
import subprocess
import sys
import tarfile
import tempfile
from collections.abc import Iterator
from contextlib import contextmanager
from hashlib import sha256
from pathlib import Path, PurePosixPath
from urllib.request import urlopen

from platformdirs import user_cache_path

from engine.core.errors import BadFile, HesperError
from engine.tools.bundle.web.libraries import PLATFORM, PYODIDE, PYTHON, RUNTIME_FILES

RELEASE = (
    f"https://github.com/pyodide/pyodide/releases/download/{PYODIDE}/pyodide-core-{PYODIDE}.tar.bz2"
)
_MOST_SECONDS = 600
_ONLINE = "The first web build needs a connection"


class NoWheel(HesperError):
    """The package index answered, and has no wheel of a library for the browser."""


def cache_folder() -> Path:
    """Where downloads and bytecode are kept. It is safe to delete."""
    root = os.environ.get("HESPER_CACHE") or user_cache_path("hesper", appauthor=False)
    return Path(root).absolute() / f"pyodide-{PYODIDE}"


@contextmanager
def cache_scratch() -> Iterator[Path]:
    """A folder from which files enter the cache by renaming, so no build sees half of one."""
    try:
        cache_folder().mkdir(parents=True, exist_ok=True)
        with tempfile.TemporaryDirectory(dir=cache_folder(), prefix=".new-") as scratch:
            yield Path(scratch)
    except OSError as error:
        raise BadFile(
            f"{cache_folder()} can't be written: {error.strerror or error}. "
            "Set HESPER_CACHE to another folder."
        ) from None


def runtime() -> Path:
    """The folder that holds Pyodide's files, each checked against its pinned hash."""
    folder = cache_folder()
    if all(_matches(folder / name, pin) for name, pin in RUNTIME_FILES.items()):
        return folder
    print(f"      fetching Pyodide {PYODIDE}", flush=True)
    with cache_scratch() as scratch:
        _unpack_runtime(_runtime_archive(scratch), scratch)
        for name, pin in RUNTIME_FILES.items():
            _check(scratch / name, pin)
        for name in RUNTIME_FILES:
            (scratch / name).replace(folder / name)
    return folder


def wheel(name: str, version: str, pin: str | None = None) -> Path:
    """That version's wheel for the browser, from the index that pip is set up to use."""
    kept = cache_folder() / f"{name}-{version}.whl"
    if _matches(kept, pin):
        return kept
    print(f"      fetching {name} {version}", flush=True)
    with cache_scratch() as scratch:
        said = _run(
            *(sys.executable, "-m", "pip", "download", f"{name}=={version}", "--no-deps"),
            *("--only-binary=:all:", f"--platform={PLATFORM}", f"--python-version={PYTHON}"),
            *("--retries=2", "--no-input", "--disable-pip-version-check", "--dest=."),
            folder=scratch,
        )
        file = next(scratch.glob("*.whl"), None)
        # pip ends with the same error when the index can't be reached, but retries first.
        if not file and not pin and "No matching" in said and "Retrying" not in said:
            raise NoWheel(f"{name} {version} has no wheel for the browser")
        if not file:
            raise HesperError(f"pip can't fetch {name} {version}: {_cause(said)}. {_ONLINE}.")
        _check(file, pin)
        file.replace(kept)
    return kept


def _runtime_archive(scratch: Path) -> Path:
    if npm := shutil.which("npm"):
        said = _run(
            *(npm, "pack", f"pyodide@{PYODIDE}", "--ignore-scripts", "--loglevel=error"),
            *("--fetch-retries=1", "--fetch-retry-mintimeout=1000", "--no-update-notifier"),
            folder=scratch,
        )
        if file := next(scratch.glob("*.tgz"), None):
            return file
        raise HesperError(f"npm can't fetch Pyodide {PYODIDE}: {_cause(said)}. {_ONLINE}.")
    try:
        with urlopen(RELEASE, timeout=60) as response, (scratch / "release").open("wb") as stream:
            shutil.copyfileobj(response, stream)
    except OSError as error:
        raise HesperError(f"Can't fetch {RELEASE}: {error}. {_ONLINE}.") from None
    return scratch / "release"


def _unpack_runtime(archive: Path, folder: Path) -> None:
    try:
        with tarfile.open(archive) as members:
            for member in members:
                name = PurePosixPath(member.name).name
                if name in RUNTIME_FILES and (stream := members.extractfile(member)):
                    (folder / name).write_bytes(stream.read())
    except (tarfile.TarError, EOFError):
        raise BadFile(f"The download of Pyodide {PYODIDE} is damaged. Build again.") from None


def _matches(file: Path, pin: str | None) -> bool:
    return os.path.isfile(file) and pin in (None, sha256(file.read_bytes()).hexdigest())


def _check(file: Path, pin: str | None) -> None:
    if not _matches(file, pin):
        raise BadFile(
            f"The download of {file.name} doesn't have its pinned hash, so it wasn't kept. "
            "Build again, or check the mirror that it came from."
        )


def _run(*command: str, folder: Path) -> str:
    try:
        done = subprocess.run(
            command, cwd=folder, capture_output=True, errors="replace", timeout=_MOST_SECONDS
        )
    except (OSError, subprocess.TimeoutExpired) as error:
        return str(error)
    return done.stderr


def _cause(said: str) -> str:
    if "Retrying" in said:
        return "its index can't be reached"
    lines = [line for line in said.splitlines() if line.strip() and "WARNING" not in line]
    return (lines or ["it said nothing"])[0].strip().rstrip(".")
