"""Hesper's PyInstaller hook, which PyInstaller finds through an entry point."""

from pathlib import Path


def hook_folders() -> list[str]:
    """The folders that hold hooks."""
    return [str(Path(__file__).parent)]
