"""The `hesper` command."""

import sys
from pathlib import Path
from typing import Annotated, Any

import typer

from engine.runtime.game import Game
from engine.tools.loading.guard import check_not_loading
from engine.tools.playing.play import HEADLESS_TICKS, PlayOptions, play

Seed = Annotated[int | None, typer.Option(help="The same seed and inputs give the same game.")]
Bot = Annotated[bool, typer.Option("--bot", help="Let the game's bot play.")]
Headless = Annotated[
    bool, typer.Option("--headless", help="Run without a window, and print a line of JSON.")
]
Ticks = Annotated[
    int | None,
    typer.Option(min=0, help=f"Stop after this many (headless: {HEADLESS_TICKS} by default)."),
]
Screenshot = Annotated[Path | None, typer.Option(help="Write the last picture to this file.")]
Record = Annotated[Path | None, typer.Option(help="Write a replay to this file.")]
Dev = Annotated[bool, typer.Option("--dev", help="Rewind, inspector and live reload.")]
Host = Annotated[
    str | None,
    typer.Option(metavar="[ADDRESS:PORT|RELAY]", help="Host an online match, and print its link."),
]
Join = Annotated[str | None, typer.Option(metavar="LINK", help="Join an online match.")]
Web = Annotated[bool, typer.Option("--web", help="As a web page.")]
Target = Annotated[
    str | None, typer.Argument(metavar="[NAME|FILE.py]", help="By default, this project's game.")
]


def _new_app() -> typer.Typer:
    return typer.Typer(add_completion=False, pretty_exceptions_enable=False, rich_markup_mode=None)


app = _new_app()


@app.callback(invoke_without_command=True)
def launcher(context: typer.Context) -> None:
    """Hesper, a 2D game engine. With no command, pick an installed game to play."""
    if context.invoked_subcommand is None:
        from engine.tools.playing.launcher import launch

        launch()


@app.command("play")
def play_command(
    target: Target = None,
    seed: Seed = None,
    bot: Bot = False,
    headless: Headless = False,
    ticks: Ticks = None,
    screenshot: Screenshot = None,
    record: Record = None,
    dev: Dev = False,
    host: Host = None,
    join: Join = None,
    web: Web = False,
) -> None:
    """Play a game."""
    options = PlayOptions(seed, bot, headless, ticks, screenshot, record, dev, host, join)
    if web:
        from engine.tools.bundle.web.server import play_web

        play_web(target or ".", options)
    else:
        from engine.tools.loading.discovery import load_game

        play(load_game(target or "."), options)


@app.command("replay")
def replay_command(
    file: Path,
    headless: Annotated[
        bool, typer.Option("--headless", help="Check it without a window, and print JSON.")
    ] = False,
    screenshot: Screenshot = None,
    game: Annotated[
        str | None, typer.Option(metavar="NAME|FILE.py", help="The game, if it isn't installed.")
    ] = None,
    gif: Annotated[Path | None, typer.Option(help="Export it as an animated GIF.")] = None,
) -> None:
    """Watch, check or export a replay."""
    from engine.tools.replay.command import replay

    replay(file, headless=headless, screenshot=screenshot, game=game, gif=gif)


@app.command("relay")
def relay_command(
    address: Annotated[str, typer.Argument(metavar="[ADDRESS:PORT]")] = "127.0.0.1:8765",
    rooms: Annotated[int, typer.Option(min=1, help="The most matches at once.")] = 50,
) -> None:
    """Pass messages between players who can't reach each other."""
    from engine.tools.playing.online import run_relay

    run_relay(address, rooms)


@app.command("new")
def new_command(name: str) -> None:
    """Start a project: a small game with a test."""
    from engine.tools.new.scaffold import new_project

    new_project(name)


@app.command("build")
def build_command(
    target: Target = None,
    out: Annotated[Path, typer.Option(help="The folder to build in.")] = Path("dist"),
    web: Web = False,
) -> None:
    """Make a folder and a zip that run without Python."""
    if web:
        from engine.tools.bundle.web.build import build_web

        build_web(target, out)
    else:
        from engine.tools.bundle.build import build

        build(target, out)


@app.command("translate")
def translate_command(
    target: Target = None,
    add: Annotated[
        list[str] | None, typer.Option(metavar="LANGUAGE", help="Start a file, as for de or pt_BR.")
    ] = None,
) -> None:
    """Gather a game's strings into .po files for translators."""
    from engine.tools.translate.command import translate

    translate(target, add or ())


@app.command("view")
def view_command(
    map_file: Annotated[Path, typer.Argument(metavar="MAP")],
    screenshot: Annotated[Path | None, typer.Option(help="Write the whole map, and exit.")] = None,
    glyphs: Annotated[
        str | None, typer.Option(metavar="WxH", help="Show an image as a font with such cells.")
    ] = None,
    level: Annotated[
        str | None, typer.Option(metavar="NAME", help="One level or world of a project.")
    ] = None,
) -> None:
    """Look at a map, a world, a sprite sheet or a font."""
    from engine.tools.view.viewer import view_map

    view_map(map_file, screenshot, glyphs, level)


def main() -> None:
    """Run `hesper`."""
    _run(app, "hesper")


def run_game(game: Game) -> None:
    """Play one game with the options of `hesper play`."""
    check_not_loading(game)
    single = _new_app()

    @single.command(help=f"Play {game.title}.")
    def command(
        seed: Seed = None,
        bot: Bot = False,
        headless: Headless = False,
        ticks: Ticks = None,
        screenshot: Screenshot = None,
        record: Record = None,
        dev: Dev = False,
        host: Host = None,
        join: Join = None,
    ) -> None:
        play(game, PlayOptions(seed, bot, headless, ticks, screenshot, record, dev, host, join))

    _run(single, None)


def _with_bare_host(words: list[str]) -> list[str]:
    """Typer has no option whose value may be left out, so a bare --host is given an empty one."""
    return [
        "--host=" if word == "--host" and following[:1] in ("", "-") else word
        for word, following in zip(words, [*words[1:], ""], strict=False)
    ]


def _run(commands: typer.Typer, name: str | None) -> None:
    """A mistake is told in a few lines on stderr. A fault in the engine keeps its traceback."""
    try:
        code: Any = commands(_with_bare_host(sys.argv[1:]), prog_name=name, standalone_mode=False)
    except typer.Abort:
        sys.exit(130)
    except Exception as error:
        # Typer doesn't export the class of its usage errors.
        if not hasattr(error, "format_message"):
            from engine.runtime.mistakes.report import report

            sys.exit(report(error))
        message = error.format_message().rstrip(".?")
        is_no_command = message.startswith("No such command") and "Did you mean" not in message
        cure = "To play a game, write hesper play NAME or FILE.py. " * is_no_command
        print(f"{message}. {cure}See --help.", file=sys.stderr)
        sys.exit(2)
    if code:
        sys.exit(code)
