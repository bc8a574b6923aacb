"""The desktop's storage: a folder of the player's for each game.

Threads, locks and platformdirs are imported where they are used, since a browser has none.
"""

import errno
import os
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from functools import cache
from hashlib import sha256
from pathlib import Path
from typing import TYPE_CHECKING

from engine.core.slots import SECOND
from engine.runtime.codec.files import read_file, replace_file

if TYPE_CHECKING:
    from concurrent.futures import ThreadPoolExecutor

    from engine.runtime.definition import GameDefinition

LOCK_SECONDS = 5
"""How long a write waits for another copy of the game to finish its own."""

_ESCAPE = "%"
"""Starts the name of a file that Windows would otherwise take for a device."""


def data_folder(game: "GameDefinition") -> Path:
    """Where a game keeps its files. HESPER_DATA stands in for the user's own data folder."""
    from platformdirs import user_data_path

    root = os.environ.get("HESPER_DATA") or user_data_path("hesper", appauthor=False)
    return Path(root, distinct_name(game))


def distinct_name(game: "GameDefinition") -> str:
    """The name under which a game keeps its files, apart from those of any other."""
    name, full = game.name, game.full_name.lower()
    if (game.full_name != name and full != name.replace("-", " ")) or _is_device(name):
        # Making the name dropped something that may be all that tells two games apart.
        name += "-" + sha256(full.encode(errors="surrogatepass")).hexdigest()[:10]
    return name


def former_folder(game: "GameDefinition") -> Path | None:
    """The folder that Hesper 0.1 gave the game, if that is another one and exists."""
    folder = data_folder(game)
    former = folder.with_name(game.name)
    return former if former != folder and os.path.isdir(former) else None


def local_time(nanoseconds: int) -> int:
    """A time of the system's as the player's clock shows it. One that can't be shown is 0."""
    try:
        moment = time.localtime(nanoseconds // 10**9)
    except (OSError, OverflowError, ValueError):
        return 0
    return nanoseconds // 1000 + moment.tm_gmtoff * SECOND if 1970 <= moment.tm_year < 9999 else 0


class Folder:
    """A `Storage` whose blobs are files. The folder is made when one is first written."""

    def __init__(self, path: Path) -> None:
        self.path = path

    def times(self) -> dict[str, int]:
        times = {}
        for name in self._listing():
            # Another copy may have deleted it since.
            with suppress(FileNotFoundError):
                changed = (self.path / name).lstat().st_mtime_ns
                times[name.removeprefix(_ESCAPE)] = local_time(changed)
        return times

    def read(self, name: str) -> bytes:
        return read_file(self._file(name))

    def write(self, name: str, data: bytes) -> None:
        replace_file(Path(os.path.realpath(self._file(name))), data)

    def rename(self, name: str, new_name: str) -> None:
        self._file(name).rename(self._file(new_name))

    def delete(self, name: str) -> None:
        self._file(name).unlink(missing_ok=True)

    def place(self, name: str) -> str:
        return str(self._file(name))

    @contextmanager
    def locked(self) -> Iterator[None]:
        from filelock import FileLock, Timeout

        try:
            self.path.mkdir(parents=True, exist_ok=True)
            with FileLock(self.path / ".lock", timeout=LOCK_SECONDS):
                yield
        except FileExistsError:
            raise OSError(errno.ENOTDIR, "a file is in the way of the game's folder") from None
        except Timeout:
            raise OSError(errno.EBUSY, "another copy of the game is using the folder") from None

    def soon(self, work: Callable[[], None]) -> None:
        _thread().submit(work)

    def wait(self) -> None:
        if _thread.cache_info().currsize:
            # Once Python is exiting it takes no more work, and has finished what there was.
            with suppress(RuntimeError):
                _thread().submit(int).result()

    def _listing(self) -> list[str]:
        try:
            return [name for name in os.listdir(self.path) if not name.startswith(".")]
        except (FileNotFoundError, NotADirectoryError):
            return []

    def _file(self, name: str) -> Path:
        # Hesper 0.1 wrote such names as they are, where the system allowed it.
        escaped = _is_device(name) and name not in self._listing()
        return self.path / (_ESCAPE * escaped + name)


@cache
def _thread() -> "ThreadPoolExecutor":
    """One for the process, so that a game that starts again finds all that it wrote before."""
    from concurrent.futures import ThreadPoolExecutor

    # Python finishes an executor's work before it exits, even after a crash.
    return ThreadPoolExecutor(1, "hesper-saves")


def _is_device(name: str) -> bool:
    stem = name.partition(".")[0]
    # Devices have short names, and most games needn't import the library to be told so.
    if len(stem) > len("conout$"):
        return False
    from pathvalidate import is_valid_filename

    return not is_valid_filename(stem, platform="windows")
