"""The steps that a desktop build and a web build share."""

import shutil
import tempfile
from pathlib import Path

from engine.core.errors import BadFile
from engine.runtime.live.driver import Driver
from engine.tools.bundle.files import data_files, is_ours
from engine.tools.bundle.source import GameSource, Module
from engine.tools.playing.play import run

CHECK_TICKS = 120
_MOST_LISTED = 20


def say(line: str) -> None:
    """Show progress at once, even through a pipe."""
    print(line, flush=True)


def survey(source: GameSource) -> tuple[list[Module], dict[Path, Path]]:
    """Play a little, and then give the game's modules, and its data files by their places."""
    game = source.game
    if game.translations:
        game.translations.check()
    run(Driver(game.simulate(), bot=game.bot is not None, limit=CHECK_TICKS), headless=True)
    modules = source.modules()
    files = data_files(source, modules)
    for place in list(files)[:_MOST_LISTED]:
        say(f"      {place.as_posix()}")
    return modules, files


def check_free(*paths: Path) -> None:
    """Raise `BadFile` unless each path is free, or holds an earlier build."""
    for path in paths:
        if path.is_symlink() or (path.exists() and not is_ours(path)):
            raise BadFile(f"{path} wasn't made by hesper build. Move it, or give another --out.")
        if file := next(filter(Path.is_file, path.parents), None):
            raise BadFile(f"{file} is a file. Give a folder as --out.")


def deliver(out: Path, *made: Path) -> None:
    """Swap the new files in by renaming, so that a full disk or a running game spoils nothing."""
    check_free(*(out / path.name for path in made))
    try:
        out.mkdir(parents=True, exist_ok=True)
        with tempfile.TemporaryDirectory(dir=out, prefix=".hesper-build-") as staging:
            for path in [Path(shutil.move(path, staging)) for path in made]:
                if (out / path.name).exists():
                    (out / path.name).rename(f"{path}.old")
                path.rename(out / path.name)
    except OSError as error:
        cure = "Close the game if it is running, or give another --out."
        raise BadFile(f"{out} can't be written: {error.strerror or error}. {cure}") from None
