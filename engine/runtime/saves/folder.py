"""The desktop's storage: a folder of the player's for each game."""

import os
from pathlib import Path
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from engine.runtime.game import Game


def data_folder(game: "Game") -> Path:
    """Where a game keeps its files. HESPER_DATA stands in for the user's own data folder."""
    from platformdirs import user_data_path

    root = os.environ.get("HESPER_DATA") or user_data_path("hesper", appauthor=False)
    return Path(root, game.name)
