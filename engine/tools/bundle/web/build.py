"""`hesper build --web`: a folder and a zip that any static host can serve."""

import html
import json
import posixpath
import tempfile
from collections.abc import Mapping, Sequence
from hashlib import sha256
from io import BytesIO
from pathlib import Path

from engine.assets.fonts.font import Font
from engine.assets.images.icon import icon_picture
from engine.assets.images.image import Image
from engine.runtime.game import Game
from engine.runtime.net.version import version_of
from engine.tools.bundle.files import MARK, place_in_bundle
from engine.tools.bundle.source import GameSource, Module, find_source
from engine.tools.bundle.steps import check_free, deliver, say, survey
from engine.tools.bundle.web.archives import Files, zipped
from engine.tools.bundle.web.decoding import recording
from engine.tools.bundle.web.dependencies import find_dependencies
from engine.tools.bundle.web.libraries import SITE_PACKAGES
from engine.tools.bundle.web.python import python_files

_PAGE = Path(__file__).parents[3] / "backend" / "web" / "page"
# As in a desktop build, there is room for one folder above the game's root.
_ROOT = "/game/source"
_DECODED = "/decoded"
_NEEDING_SAMPLES = ("samples", "mix", "chain")
_FORMATS = {".zip": "zip", ".zst": "zstdtar"}
_ICON_SIDE = 192


def build_web(target: str | None, out: Path) -> Path:
    """Build a game's page into a folder and a zip in `out`, and return the folder.

    Raises `HesperError`, with `out` as it was, for a missing asset, a library that no page can
    have, a download that fails, or a folder that isn't ours.
    """
    with recording() as decoder:
        source = find_source(target)
        game = source.game
        folder, archive = out / f"{game.name}-web", out / f"{game.name}-web.zip"
        check_free(folder, archive)
        say(f"[1/3] Finding what {game.title} needs")
        modules, data = survey(source)
    needs = find_dependencies(modules, list(data.values()))
    all_samples = any(not module.words().isdisjoint(_NEEDING_SAMPLES) for module in modules)
    own = _game_files(source, modules, data) | _under(SITE_PACKAGES, needs.files)
    own |= _under(_DECODED, decoder.entries(data.values(), all_samples))

    say("[2/3] Adding Python")
    files, libraries = python_files(needs.wheels, own)
    archives = [(f"{name}.tar.zst", content, SITE_PACKAGES) for name, content in libraries.items()]
    files |= _page_files(source, files, [*archives, ("game.zip", zipped(own), "/")])

    say("[3/3] Zipping")
    with tempfile.TemporaryDirectory(prefix="hesper-build-") as scratch:
        Path(scratch, archive.name).write_bytes(zipped(files, MARK))
        files[MARK] = b"The next hesper build replaces this folder.\n"
        for name, content in files.items():
            file = Path(scratch, folder.name, name)
            file.parent.mkdir(parents=True, exist_ok=True)
            file.write_bytes(content)
        deliver(out, Path(scratch, folder.name), Path(scratch, archive.name))
    say(f"Put {folder} on any static host.")
    say(f"Or upload {archive} ({archive.stat().st_size / 1e6:.1f} MB).")
    return folder


def _in_page(path: Path, source: GameSource) -> str:
    return posixpath.normpath(f"{_ROOT}/{place_in_bundle(path, source).as_posix()}")


def _game_files(source: GameSource, modules: Sequence[Module], data: Mapping[Path, Path]) -> Files:
    own = [*(module.file for module in modules), *data.values()]
    files = {_in_page(file, source)[1:]: file.read_bytes() for file in own}
    return files | {f"{_in_page(source.working_folder, source)[1:]}/": b""}


def _under(folder: str, files: Files) -> Files:
    return {f"{folder[1:]}/{name}": content for name, content in files.items()}


def _page_files(
    source: GameSource, runtime: Files, archives: Sequence[tuple[str, bytes, str]]
) -> Files:
    """The page itself, the archives, and the manifest that tells the one of the others."""
    game = source.game
    packed, listed = {}, []
    for name, content, into in archives:
        # Named by its content, so that a browser's cache never mixes two builds.
        url = f"data/{sha256(content).hexdigest()[:10]}-{name}"
        packed[url] = content
        listed.append({"url": url, "into": into, "format": _FORMATS[Path(name).suffix]})
    manifest = {
        "title": game.title,
        "name": game.name,
        "size": game.size,
        "background": "#" + bytes(game.background[:3]).hex(),
        "entry": f"{source.module}:{source.attribute}",
        "version": version_of(game),
        "cwd": _in_page(source.working_folder, source),
        "path": [_ROOT],
        "decoded": _DECODED,
        "archives": listed,
        "bytes": {url: len(content) for url, content in (runtime | packed).items()},
    }
    page = {
        file.relative_to(_PAGE).as_posix(): file.read_bytes()
        for file in _PAGE.rglob("*")
        if file.suffix in (".html", ".js", ".css", ".svg", ".png")
    }
    if "index.html" in page:
        title = html.escape(game.title).encode("ascii", "xmlcharrefreplace")
        page["index.html"] = page["index.html"].replace(b"{{title}}", title)
    return page | packed | {"game.json": json.dumps(manifest).encode(), "icon.png": _icon(game)}


def _icon(game: Game) -> bytes:
    stream = BytesIO()
    icon_picture(game.icon or _initial(game), _ICON_SIDE).save(stream, "PNG")
    return stream.getvalue()


def _initial(game: Game) -> Image:
    """The title's first letter on the game's background."""
    icon = Image.solid(12, 12, (*game.background[:3], 255))
    if letter := Font.default().glyph(game.name[0].upper()[0]).image:
        if sum(game.background[:3]) > 384:
            letter = letter.recoloured({"white": "black"})
        icon = icon.pasted(letter, ((12 - letter.width) // 2, (12 - letter.height) // 2))
    return icon
