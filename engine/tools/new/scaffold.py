"""`hesper new`: writes a small playable project."""

import json
import keyword
import os
import re
import sys
from importlib.metadata import distributions, packages_distributions
from pathlib import Path
from urllib.parse import urlsplit
from urllib.request import url2pathname

from engine.core.errors import BadFile, BadValue
from engine.tools.loading.discovery import installed_games
from engine.tools.shell import command_line

_STARTER = Path(__file__).with_name("starter")
_FILES = {
    "README.md": "README.md.template",
    "pyproject.toml": "pyproject.toml.template",
    ".gitignore": "gitignore.template",
    ".github/workflows/build.yml": "build.yml.template",
    "@PACKAGE@/__init__.py": "init.py.template",
    "@PACKAGE@/__main__.py": "main.py.template",
    "@PACKAGE@/rules.py": "rules.py.template",
    "@PACKAGE@/assets/ship.png": "ship.png",
    "@PACKAGE@/assets/star.png": "star.png",
    "tests/test_game.py": "test_game.py.template",
}
_NAME = re.compile(r"[a-z]([a-z0-9_]{0,38}[a-z0-9])?")
_DEVICE = re.compile(r"con|prn|aux|nul|(com|lpt)\d")
_OURS = ("engine", "games", "hesper", "hesper_engine", "pytest_hesper")
# The new project's own folders and tools, which may not be installed yet.
_TAKEN = ("build", "dist", "test", "tests", "pip", "py", "pyinstaller", "pytest", "setuptools")
_UNKNOWN_SOURCE = "file:///path/to/hesper"


def new_project(name: str) -> None:
    """Write a project into the folder `name`, which must be new or empty."""
    folder = Path(name)
    if os.path.lexists(folder) and (not folder.is_dir() or any(folder.iterdir())):
        raise BadFile(f"{folder} already exists, and is left as it is. Choose another name.")
    package, source = package_name(Path(os.path.abspath(folder)).name), hesper_source()
    words = {"PACKAGE": package, "TITLE": package.replace("_", " ").title(), "SOURCE": source}

    def fill(text: str) -> str:
        return re.sub(r"@(PACKAGE|TITLE|SOURCE)@", lambda found: words[found[1]], text)

    try:
        for path, template in _FILES.items():
            data, file = (_STARTER / template).read_bytes(), folder / fill(path)
            file.parent.mkdir(parents=True, exist_ok=True)
            file.write_bytes(
                fill(data.decode()).encode() if template.endswith("template") else data
            )
    except OSError as error:
        raise BadFile(
            f"{folder} can't be written: {error.strerror}. Choose another place."
        ) from None
    enter = command_line("cd", name)
    print(f"Made {folder}. Play it now:\n\n    {enter}\n    hesper play {package}\n")
    print(f"The game is in {package}/rules.py. README.md says how to test and ship it.")
    place = urlsplit(source)
    if place.scheme == "file" and not Path(url2pathname(place.path)).exists():
        print(f"Hesper isn't at {source}. Put its path or git URL in pyproject.toml.")


def package_name(name: str) -> str:
    """The package for a project of that name. Raises `BadValue`, with the reason, if none fits."""
    package = name.lower().replace("-", "_")
    if not _NAME.fullmatch(package):
        words = "_".join(re.findall(r"[a-z0-9]+", package))[:30].strip("_") or "game"
        raise BadValue(
            f"{name!r} can't name a package: use up to 40 of a-z, 0-9, _ and -, starting with a "
            f"letter. Try {words if words[0].isalpha() and words != 'game' else 'my_' + words}."
        )
    installed = packages_distributions()
    libraries = {*installed, *(name for names in installed.values() for name in names)}
    for taken, reason in (
        (keyword.iskeyword(package), "it is a Python keyword"),
        (package in sys.stdlib_module_names, "Python has a module of that name"),
        (package in _OURS, "Hesper itself uses that name"),
        (package in installed_games(), "a game of that name is installed"),
        (package in _TAKEN, "the project's folders or tools use that name"),
        (package in {n.lower().replace("-", "_") for n in libraries}, "a library has that name"),
        (_DEVICE.fullmatch(package), "Windows allows no folder of that name"),
    ):
        if taken:
            raise BadValue(f"{name!r} can't name a package: {reason}. Try my_{package}.")
    return package


def hesper_source() -> str:
    """The URL that this Hesper was installed from. By its name alone, pip might fetch anything."""
    for distribution in distributions(name="hesper-engine"):
        if record := distribution.read_text("direct_url.json"):
            return direct_reference(record)
    checkout = Path(__file__).parents[3]
    return checkout.as_uri() if (checkout / "pyproject.toml").is_file() else _UNKNOWN_SOURCE


def direct_reference(record: str) -> str:
    """The URL for a requirement, from the text of an installation's direct_url.json."""
    origin = json.loads(record)
    url: str = origin["url"].replace(" ", "%20")
    if vcs := origin.get("vcs_info"):
        # Older versions of pip refuse a repository's URL that has no host.
        url = f"{vcs['vcs']}+{url.replace('file:///', 'file://localhost/')}@{vcs['commit_id']}"
    return f"{url}#subdirectory={origin['subdirectory']}" if "subdirectory" in origin else url
