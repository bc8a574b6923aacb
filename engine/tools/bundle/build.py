"""`hesper build`: a folder, or on macOS an .app, and a zip that run without Python."""

import os
import platform
import stat
import subprocess
import sys
import tempfile
from importlib.util import find_spec
from pathlib import Path
from zipfile import ZIP_DEFLATED, ZipFile, ZipInfo

from engine.core.errors import HesperError, NoDisplay
from engine.runtime import platforms
from engine.runtime.game import Game
from engine.tools.bundle.files import MARK, unused_libraries
from engine.tools.bundle.freezing import bundle_name, failure, freeze
from engine.tools.bundle.source import find_source
from engine.tools.bundle.steps import CHECK_TICKS, check_free, deliver, say, survey

_CHECK_SECONDS = 180
_SYSTEMS = {"win32": "windows", "darwin": "macos"}


def build(target: str | None, out: Path) -> None:
    """Build a game into `out`. An earlier build is replaced once the new one has passed its check.

    Raises `HesperError`, with `out` as it was, for a missing asset or a folder that isn't ours.
    """
    if not find_spec("PyInstaller"):
        raise HesperError(
            "hesper build needs PyInstaller, which is Hesper's optional extra 'build'. "
            "Install it in this environment: pip install pyinstaller"
        )
    source = find_source(target)
    game = source.game
    system = f"{_SYSTEMS.get(sys.platform, sys.platform)}-{platform.machine().lower()}"
    folder, archive = out / bundle_name(game), out / f"{game.name}-{system}.zip"
    check_free(folder, archive)

    say(f"[1/4] Finding what {game.title} needs")
    modules, files = survey(source)
    unused = unused_libraries(modules, list(files.values()))
    say(f"      data files: {len(files)}; unused libraries: {', '.join(unused) or 'none'}")

    with tempfile.TemporaryDirectory(prefix="hesper-build-") as scratch:
        say("[2/4] Bundling with PyInstaller, which may take a minute")
        bundle = freeze(source, modules, files, unused, Path(scratch))
        say("[3/4] Checking the result")
        _check_runs(bundle, game, Path(scratch))
        say("[4/4] Zipping")
        packed = _zip(bundle, Path(scratch, archive.name))
        deliver(out, bundle, packed)
    size = sum(path.lstat().st_size for path in folder.rglob("*"))
    program = folder if sys.platform == "darwin" else _executable(folder)
    say(f"Play {program} ({size / 1e6:.0f} MB with its folder).")
    say(f"Share {archive} ({archive.stat().st_size / 1e6:.0f} MB).")


def _executable(bundle: Path) -> Path:
    if sys.platform == "darwin":
        return bundle / "Contents" / "MacOS" / bundle.stem
    return bundle / (bundle.name + ".exe" * (sys.platform == "win32"))


def _check_runs(bundle: Path, game: Game, scratch: Path) -> None:
    """Run the executable from an empty folder, and have it draw if this machine can."""
    empty = scratch / "empty"
    empty.mkdir()
    env = os.environ | {"HESPER_DATA": str(scratch / "data")}

    def play(*options: str) -> subprocess.CompletedProcess[str]:
        command = [str(_executable(bundle)), "--headless", *options]
        try:
            return subprocess.run(
                command,
                cwd=empty,
                env=env,
                capture_output=True,
                errors="replace",
                timeout=_CHECK_SECONDS,
            )
        except (OSError, subprocess.TimeoutExpired) as error:
            raise failure("The built game failed its check", str(error)) from None

    played = play(f"--ticks={CHECK_TICKS}", *["--bot"] * (game.bot is not None))
    if played.returncode:
        raise failure("The built game failed its check", played.stderr)
    picture = "this machine has no OpenGL to draw with"
    if _can_draw():
        drawn, picture = play("--ticks=1", "--screenshot=check.png"), "drew a frame"
        if drawn.returncode:
            raise failure("The built game can't draw", drawn.stderr)
    say(f"      ran {CHECK_TICKS} ticks; {picture}")


def _can_draw() -> bool:
    try:
        platforms.current().offscreen()
    except NoDisplay:
        return False
    return True


def _zip(bundle: Path, file: Path) -> Path:
    """Unlike shutil.make_archive, this keeps the links that a macOS build relies on."""
    with ZipFile(file, "w", ZIP_DEFLATED, strict_timestamps=False) as archive:
        archive.comment = MARK.encode()
        for path in sorted(bundle.rglob("*")):
            name = path.relative_to(bundle.parent).as_posix()
            if path.is_symlink():
                link = ZipInfo(name)
                link.external_attr = (stat.S_IFLNK | 0o777) << 16
                archive.writestr(link, os.readlink(path))
            else:
                archive.write(path, name)
    return file
