"""Commands that are printed for the user to paste."""

import os
import re
import shlex
import sys


def command_line(*words: str) -> str:
    """The words, quoted for this system's shells."""
    return " ".join(map(_for_windows if sys.platform == "win32" else shlex.quote, words))


def _for_windows(word: str) -> str:
    """Double quotes suit cmd, PowerShell and Git Bash alike, but the last two expand $ in them."""
    if re.fullmatch(r"[\w.:/-]+", word):
        return word
    # Of the three, only cmd sets PROMPT.
    if re.search(r"[$`]", word) and "PROMPT" not in os.environ:
        return "'" + word.replace("'", "''") + "'"
    return f'"{word}"'
