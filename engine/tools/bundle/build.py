"""`hesper build`: a folder and a zip that run without Python."""

import os
import platform
import re
import shutil
import site
import stat
import subprocess
import sys
import tempfile
from collections.abc import Mapping, Sequence
from importlib.util import find_spec
from pathlib import Path
from zipfile import ZIP_DEFLATED, ZipFile, ZipInfo

from engine.core.errors import BadFile, HesperError
from engine.runtime.game import Game
from engine.runtime.live.driver import Driver
from engine.tools.bundle.files import (
    INTERNAL,
    MARK,
    data_files,
    is_ours,
    place_in_bundle,
    unused_libraries,
)
from engine.tools.bundle.hooks import hook_folders
from engine.tools.bundle.source import GameSource, Module, find_source
from engine.tools.playing.play import run

_CHECK_TICKS = 120
_CHECK_SECONDS = 180
_MOST_LISTED = 20
_SYSTEMS = {"win32": "windows", "darwin": "macos"}
# What each package can import but no built game needs. A game's own imports of these still count.
_UNNEEDED = {
    "engine": [
        "watchfiles",
        "engine.testing",
        "engine.tools.bundle.build",
        "engine.tools.dev.driver",
    ],
    "cffi": ["setuptools", "distutils"],
    "msgspec": ["attr", "attrs", "yaml", "tomli_w"],
    "pyglet": ["gi", "pyogg", "PIL"],
    "pydantic._internal": ["rich"],
    "typer": ["rich"],
}
_LEFT_OUT = (
    *("hypothesis", "mypy", "pydantic.mypy", "pytest", "readline"),
    *("PIL.AvifImagePlugin", "PIL.ImageTk", "engine.tools.new.scaffold"),
)
# The player's graphics driver needs the system's own copies, which may be newer.
_SYSTEM_LIBRARIES = ("libstdc++.so*", "libgcc_s.so*", "libX*.so.[0-9]", "libxcb.so*")
_PROGRESS = {
    "Analyzing ": "following imports",
    "Looking for dynamic libraries": "finding libraries",
    "Building PYZ": "packing code",
    "Building COLLECT": "copying",
}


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
    folder, archive = out / game.name, out / f"{game.name}-{system}.zip"
    _check_free(folder, archive)

    _say(f"[1/4] Finding what {game.title} needs")
    run(Driver(game.simulate(), bot=game.bot is not None, limit=_CHECK_TICKS), headless=True)
    modules = source.modules()
    files = data_files(source, modules)
    for place in list(files)[:_MOST_LISTED]:
        _say(f"      {place.as_posix()}")
    unused = unused_libraries(modules, list(files.values()))
    _say(f"      data files: {len(files)}; unused libraries: {', '.join(unused) or 'none'}")

    with tempfile.TemporaryDirectory(prefix="hesper-build-") as scratch:
        _say("[2/4] Bundling with PyInstaller, which may take a minute")
        bundle = _freeze(source, modules, unused, Path(scratch))
        _furnish(bundle / INTERNAL, source, modules, files)
        _say("[3/4] Checking the result")
        _check_runs(bundle, game, Path(scratch))
        _say("[4/4] Zipping")
        packed = _zip(bundle, Path(scratch, archive.name))
        _deliver(out, bundle, packed)
    size = sum(path.lstat().st_size for path in folder.rglob("*"))
    _say(f"Play {_executable(folder)} ({size / 1e6:.0f} MB with its folder).")
    _say(f"Share {archive} ({archive.stat().st_size / 1e6:.0f} MB).")


def _say(line: str) -> None:
    print(line, flush=True)


def _executable(bundle: Path) -> Path:
    return bundle / (bundle.name + ".exe" * (sys.platform == "win32"))


def _check_free(*paths: Path) -> None:
    for path in paths:
        if path.is_symlink() or (path.exists() and not is_ours(path)):
            raise BadFile(f"{path} wasn't made by hesper build. Move it, or give another --out.")
        if file := next(filter(Path.is_file, path.parents), None):
            raise BadFile(f"{file} is a file. Give a folder as --out.")


def _deliver(out: Path, *made: Path) -> None:
    """Swap the new files in by renaming, so that a full disk or a running game spoils nothing."""
    _check_free(*(out / path.name for path in made))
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


def _freeze(
    source: GameSource, modules: Sequence[Module], unused: list[str], scratch: Path
) -> Path:
    """Run PyInstaller, and return the folder that it made."""
    here = place_in_bundle(source.working_folder, source).as_posix()
    script = scratch / "hesper_start.py"
    script.write_text(
        "from engine.tools.frozen import start\n"
        f"start({source.module!r}, {source.attribute!r}, {here!r})\n",
        "utf-8",
    )
    hooks = scratch / "hooks"
    hooks.mkdir()
    for package, names in _UNNEEDED.items():
        excluded = names + unused * (package == "engine")
        (hooks / f"hook-{package}.py").write_text(f"excludedimports = {excluded!r}\n")
    roots = {source.root, Path(__file__).parents[3]} - set(map(Path, site.getsitepackages()))
    command = [
        *(sys.executable, "-m", "PyInstaller", str(script), "--noupx"),
        f"--name={source.game.name}",
        *(f"--paths={root}" for root in sorted(roots)),
        *(f"--additional-hooks-dir={folder}" for folder in (hooks, *hook_folders())),
        *(f"--hidden-import={module.name}" for module in modules),
        *(f"--exclude-module={name}" for name in _LEFT_OUT),
        *["--hide-console=hide-early"] * (sys.platform == "win32"),
    ]
    log, stages = [], dict(_PROGRESS)
    with subprocess.Popen(
        command, cwd=scratch, stdout=subprocess.PIPE, stderr=subprocess.STDOUT, errors="replace"
    ) as process:
        for line in process.stdout or ():
            log.append(line)
            for sign in [sign for sign in stages if sign in line]:
                _say(f"      {stages.pop(sign)}")
    if process.returncode:
        raise _failure("PyInstaller failed", "".join(log))
    return scratch / "dist" / source.game.name


def _furnish(
    internal: Path, source: GameSource, modules: Sequence[Module], files: Mapping[Path, Path]
) -> None:
    """Lay the game's files out as they are in its source, and drop what would do harm."""
    for module in modules:
        # Assets and saved scenes are looked for by the folders of packages.
        stand_in = internal / module.file.relative_to(source.root)
        stand_in.parent.mkdir(parents=True, exist_ok=True)
        if stand_in.name == "__init__.py":
            stand_in.touch()
    (internal / place_in_bundle(source.working_folder, source)).mkdir(parents=True, exist_ok=True)
    for place, file in files.items():
        (internal / place).parent.mkdir(parents=True, exist_ok=True)
        shutil.copyfile(file, internal / place)
    (internal / MARK).write_text("The next hesper build replaces the folder above this one.\n")
    if sys.platform == "linux":
        for path in internal.iterdir():
            # Wheels find their own libraries without the links, which not every unzipper keeps.
            if path.is_symlink() or any(map(path.match, _SYSTEM_LIBRARIES)):
                path.unlink()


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
            raise _failure("The built game failed its check", str(error)) from None

    played = play(f"--ticks={_CHECK_TICKS}", *["--bot"] * (game.bot is not None))
    if played.returncode:
        raise _failure("The built game failed its check", played.stderr)
    drawn = play("--ticks=1", "--screenshot=check.png")
    no_graphics = "OpenGL" in drawn.stderr or "no display" in drawn.stderr
    if drawn.returncode and (not no_graphics or "No module named" in drawn.stderr):
        raise _failure("The built game can't draw", drawn.stderr)
    picture = "this machine has no OpenGL to draw with" if drawn.returncode else "drew a frame"
    _say(f"      ran {_CHECK_TICKS} ticks; {picture}")


def _failure(what: str, log: str) -> HesperError:
    handle, file = tempfile.mkstemp(prefix="hesper-build-", suffix=".log")
    with open(handle, "w", encoding="utf-8") as stream:
        stream.write(log)
    # A traceback's last line says the most, and other lines may follow it.
    lines = re.findall(r"^[\w.]+: .*", log, re.MULTILINE) or log.strip().splitlines()
    return HesperError(f"{what}: {(lines or ['it said nothing'])[-1].rstrip('.')}. See {file}.")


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
