"""The desktop as a `Platform`. Each part is imported when it is used, as few runs need them all."""

from typing import Any

from engine.core.errors import NoDisplay
from engine.runtime.game import Game


class Desktop:
    """Plays in a window, takes options from the command line, and draws with OpenGL."""

    def run(self, game: Game, seed: int | None) -> None:
        from engine.tools.playing.play import PlayOptions, play

        try:
            play(game, PlayOptions(seed=seed))
        except NoDisplay as error:
            raise SystemExit(str(error)) from None

    def main(self, game: Game) -> None:
        from engine.tools.cli import run_game

        run_game(game)

    def offscreen(self) -> Any:
        from engine.backend.desktop.context import offscreen

        return offscreen()

    def finish_drawing(self) -> None:
        from engine.backend.desktop.context import finish

        finish()
