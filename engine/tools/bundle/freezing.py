"""Runs PyInstaller, and puts the game's files and icon into what it makes."""

import re
import shutil
import site
import subprocess
import sys
import tempfile
from collections.abc import Mapping, Sequence
from pathlib import Path

from engine.assets.images.icon import icon_picture
from engine.core.errors import BadFile, HesperError
from engine.runtime.game import Game
from engine.runtime.net.version import version_of
from engine.tools.bundle.files import INTERNAL, MARK, place_in_bundle
from engine.tools.bundle.hooks import hook_folders
from engine.tools.bundle.source import GameSource, Module

# What each package can import but no built game needs. A game's own imports of these still count.
_UNNEEDED = {
    "engine": [
        "watchfiles",
        "engine.testing",
        "engine.tools.bundle.build",
        "engine.tools.bundle.web",
        "engine.tools.dev.driver",
    ],
    "cffi": ["setuptools", "distutils"],
    "msgspec": ["attr", "attrs", "yaml", "tomli_w"],
    "pyglet": ["gi", "pyogg", "PIL"],
    "pydantic._internal": ["rich"],
    "typer": ["rich"],
    # This takes the place of PyInstaller's hook, which ships the library's manual.
    "uniseg": [],
}
_LEFT_OUT = (
    *("hypothesis", "mypy", "pydantic.mypy", "pytest", "readline"),
    *("PIL.AvifImagePlugin", "PIL.ImageTk", "engine.tools.new.scaffold"),
)
# The player's graphics driver needs the system's own copies, which may be newer.
_SYSTEM_LIBRARIES = ("libstdc++.so*", "libgcc_s.so*", "libX*.so.[0-9]", "libxcb.so*")
_ICONS = {
    "win32": ("icon.ico", (256, 48, 32, 16)),
    "darwin": ("icon.icns", (1024, 512, 256, 128, 64, 32)),
}


def bundle_name(game: Game) -> str:
    """The name of the folder that a build makes."""
    return game.name + ".app" * (sys.platform == "darwin")


def freeze(
    source: GameSource,
    modules: Sequence[Module],
    files: Mapping[Path, Path],
    unused: list[str],
    scratch: Path,
) -> Path:
    """Make the game's folder or .app under `scratch`, and return it."""
    staged = scratch / "files" / INTERNAL
    _lay_out(staged, source, modules, files)
    options = _code_options(source, modules, unused, scratch) + _icon_options(source.game, scratch)
    bundle = scratch / "dist" / bundle_name(source.game)
    if sys.platform == "darwin":
        _run_pyinstaller(options + _app_options(source, files, staged), scratch)
        return bundle
    _run_pyinstaller(options + ["--hide-console=hide-early"] * (sys.platform == "win32"), scratch)
    shutil.copytree(staged.parent, bundle, dirs_exist_ok=True)
    if sys.platform == "linux":
        for path in (bundle / INTERNAL).iterdir():
            # Wheels find their own libraries without the links, which not every unzipper keeps.
            if path.is_symlink() or any(map(path.match, _SYSTEM_LIBRARIES)):
                path.unlink()
    return bundle


def failure(what: str, log: str) -> HesperError:
    """An error that quotes a program's last words, and names a file with all that it said."""
    handle, file = tempfile.mkstemp(prefix="hesper-build-", suffix=".log")
    with open(handle, "w", encoding="utf-8") as stream:
        stream.write(log)
    last = log.strip().rpartition("\n")[2].rstrip(".") or "it said nothing"
    return HesperError(f"{what}: {last}. See {file}.")


def _lay_out(
    internal: Path, source: GameSource, modules: Sequence[Module], files: Mapping[Path, Path]
) -> None:
    """Lay the game's files out as they are in its source."""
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
    (internal / MARK).write_text("The next hesper build replaces the build that this is in.\n")


def _code_options(
    source: GameSource, modules: Sequence[Module], unused: list[str], scratch: Path
) -> list[str]:
    here = place_in_bundle(source.working_folder, source).as_posix()
    script = scratch / "hesper_start.py"
    own = sorted({module.name.partition(".")[0] for module in modules})
    game = source.game
    arguments = game.title, source.module, source.attribute, here, own, *version_of(game)
    script.write_text(f"from engine.tools.frozen import start\nstart{arguments!r}\n", "utf-8")
    hooks = scratch / "hooks"
    hooks.mkdir()
    for package, names in _UNNEEDED.items():
        excluded = names + unused * (package == "engine")
        (hooks / f"hook-{package}.py").write_text(f"excludedimports = {excluded!r}\n")
    roots = {source.root, Path(__file__).parents[3]} - set(map(Path, site.getsitepackages()))
    return [
        *(str(script), "--noupx", f"--name={source.game.name}"),
        *(f"--paths={root}" for root in sorted(roots)),
        *(f"--additional-hooks-dir={folder}" for folder in (hooks, *hook_folders())),
        *(f"--hidden-import={module.name}" for module in modules),
        *(f"--exclude-module={name}" for name in _LEFT_OUT),
        *["--hidden-import=pyglet.image"] * (source.game.icon is not None),
    ]


def _icon_options(game: Game, scratch: Path) -> list[str]:
    """A Linux executable has no place for an icon. Its window still shows it."""
    if game.icon is None or sys.platform not in _ICONS:
        return []
    name, sides = _ICONS[sys.platform]
    largest, *others = (icon_picture(game.icon, side) for side in sides)
    largest.save(scratch / name, append_images=others, sizes=[(side, side) for side in sides])
    return [f"--icon={scratch / name}"]


def _app_options(source: GameSource, files: Mapping[Path, Path], staged: Path) -> list[str]:
    """PyInstaller signs an .app as it is, so the game's files go in through it."""
    for place, file in files.items():
        if ".." in place.parts:
            raise BadFile(f"An .app has no place for {file}. Move it into {source.root}.")
    # It drops empty folders.
    for folder in [path for path in staged.rglob("*") if path.is_dir()]:
        if not any(folder.iterdir()):
            (folder / "empty").touch()
    name = re.sub(r"[^a-z0-9]+", "-", source.game.name.encode("punycode").decode()).strip("-")
    return ["--windowed", f"--add-data={staged}:.", f"--osx-bundle-identifier=games.hesper.{name}"]


def _run_pyinstaller(options: list[str], scratch: Path) -> None:
    done = subprocess.run(
        [sys.executable, "-m", "PyInstaller", *options],
        cwd=scratch,
        stdout=subprocess.PIPE,
        stderr=subprocess.STDOUT,
        errors="replace",
    )
    if done.returncode:
        raise failure("PyInstaller failed", done.stdout)
