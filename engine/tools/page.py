"""A page as a `Platform`: loads the game that a build names, and starts it as the address says."""

import json
import secrets
import sys
from importlib.util import find_spec, module_from_spec
from pathlib import Path
from types import ModuleType
from typing import Any, NoReturn
from urllib.parse import parse_qsl

from engine.assets import sources
from engine.assets.decoders.decoded import DecodedSource
from engine.backend.web.main import PageRun, show_error, start
from engine.core.errors import BadValue, HesperError
from engine.runtime import platforms
from engine.runtime.game import Game
from engine.runtime.net.version import stamp
from engine.tools.loading.guard import check_not_loading, game_in, load_unplayed
from engine.tools.playing.report import headless_line


class Page:
    """Hands a script's `main(game)` or `game.run()` to the loader, as the page does the playing."""

    def __init__(self) -> None:
        self.seed: int | None = None
        """The seed that the script asked for."""

    def run(self, game: Game, seed: int | None) -> None:
        self.seed = seed
        self.main(game)

    def main(self, game: Game) -> None:
        check_not_loading(game)
        raise HesperError("A page plays one game. Use world.switch to go to another scene.")

    def offscreen(self) -> NoReturn:
        raise HesperError("A simulation can't be drawn in a page. Take its picture on a desktop.")

    def finish_drawing(self) -> None:
        pass


def boot(page: Any, manifest_json: str, query: str) -> PageRun | None:
    """Start the game of a `game.json`, with a query's `bot`, `seed`, `ticks`, `host` and `join`.

    If it can't start, the page says why, and this returns None.
    """
    manifest, platform = json.loads(manifest_json), Page()
    platforms.choose(lambda: platform)
    stamp(manifest.get("version", ()))
    sources.choose(DecodedSource(Path(manifest["decoded"])))
    try:
        options = dict(parse_qsl(query.removeprefix("?"), keep_blank_values=True))
        seed, limit, bot = _number(options, "seed"), _number(options, "ticks"), "bot" in options
        game = _load(manifest["entry"])
        if bot and game.bot is None:
            raise BadValue(f"{game.title} has no bot. Take bot out of the address.")
        unasked = secrets.randbits(31) if limit is None else 0
        seed = next(given for given in (seed, platform.seed, unasked) if given is not None)
        return start(
            game, page, seed, bot=bot, limit=limit, at_limit=lambda sim: print(headless_line(sim)),
            host=options.get("host"), join=options.get("join"),
        )  # fmt: skip
    except (Exception, SystemExit) as error:
        show_error(page, f"{manifest['title']} couldn't start.", error)
        return None


def _load(entry: str) -> Game:
    module, _, attribute = entry.partition(":")
    found = load_unplayed(lambda: _import(module))
    return game_in(getattr(found, attribute, found), entry)


def _import(name: str) -> ModuleType:
    """Import a module so that it stays imported though it stops at `game.run()`.

    Saves name their classes by module, so they couldn't be opened otherwise.
    """
    spec = find_spec(name)
    assert spec is not None and spec.loader is not None
    if name not in sys.modules:
        sys.modules[name] = module_from_spec(spec)
        spec.loader.exec_module(sys.modules[name])
    return sys.modules[name]


def _number(options: dict[str, str], name: str) -> int | None:
    try:
        return int(options[name]) if name in options else None
    except ValueError:
        raise BadValue(f"{name} in the address is a whole number, not {options[name]!r}.") from None
