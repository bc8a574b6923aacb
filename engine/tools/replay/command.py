"""`hesper replay`: watch a replay, check it, or export it."""

import sys
from pathlib import Path

from engine.core.errors import BadFile, HesperError
from engine.runtime.live.crashes import traceback_text
from engine.runtime.replay.playback import Diverged, Playback, Replay
from engine.tools.loading.discovery import load_game
from engine.tools.loading.homes import game_for
from engine.tools.playing.play import report, run


def replay(
    file: Path,
    *,
    headless: bool = False,
    screenshot: Path | None = None,
    game: str | None = None,
    gif: Path | None = None,
) -> None:
    """Do as the command line's options say. `game` is a name or a .py file, as for `play`."""
    recorded = Replay.load(file)
    found = load_game(game) if game else game_for(recorded)
    for output in (screenshot, gif):
        if output and output.exists() and output.samefile(file):
            raise BadFile(f"{output} is the replay itself. Give the picture another name.")
    if gif:
        from engine.tools.gif import export_gif

        export_gif(found, file, gif, progress=True)
        print(f"Wrote {gif} ({gif.stat().st_size / 1000:,.0f} kB).")
        if not (headless or screenshot):
            return
    playback = Playback(found, recorded)
    if headless or gif:
        _check(playback)
        report(playback.sim, headless, screenshot)
        return
    from engine.tools.replay.viewer import ReplayViewer

    viewer = ReplayViewer(playback)
    run(viewer, headless=False)
    report(viewer.sim, False, screenshot)


def _check(playback: Playback) -> None:
    recorded = playback.replay
    try:
        playback.play_to(len(recorded))
    except Diverged:
        raise
    except Exception as error:
        print(traceback_text(error), end="", file=sys.stderr)
        foreseen = recorded.contents.crash and playback.position == len(recorded)
        how = "as it did" if foreseen else "which it didn't"
        raise HesperError(
            f"{playback.sim.game.title} crashed on tick {playback.sim.ticks}, {how} when "
            f"{recorded.source} was recorded."
        ) from None
    if recorded.contents.crash:
        print(f"The crash that {recorded.source} recorded no longer happens.", file=sys.stderr)
