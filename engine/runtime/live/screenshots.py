"""Keeps the pictures that a player takes."""

import sys
from datetime import datetime
from itertools import count
from typing import Any

from engine.core.errors import BadFile
from engine.runtime.codec.files import save_picture
from engine.runtime.definition import GameDefinition
from engine.runtime.saves.folder import data_folder


def save_screenshot(game: GameDefinition, picture: Any) -> None:
    """Write a picture under a new name in the game's data folder, and say where, or why not."""
    folder, stamp = data_folder(game) / "screenshots", f"{datetime.now():%Y%m%d-%H%M%S}"
    names = (folder / f"{game.name}-{stamp}-{n}.png" for n in count(1))
    path = next(name for name in names if not name.exists())
    try:
        save_picture(picture, path)
        print(f"Saved {path}", flush=True)
    except BadFile as error:
        print(error, file=sys.stderr)
