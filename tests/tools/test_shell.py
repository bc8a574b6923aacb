from types import SimpleNamespace

import pytest

from engine.tools import shell


@pytest.mark.parametrize(
    ("platform", "prompt", "word", "quoted"),
    [
        ("linux", None, "/home/a b/$x", "'/home/a b/$x'"),
        ("win32", None, "snake", "snake"),
        ("win32", None, r"C:\Users\O'Neil & Co\a.replay", r'''"C:\Users\O'Neil & Co\a.replay"'''),
        ("win32", "$P$G", r"C:\$games\a", r'"C:\$games\a"'),
        ("win32", None, r"C:\$games\a", r"'C:\$games\a'"),
    ],
)
def test_a_command_is_quoted_for_the_shell_at_hand(monkeypatch, platform, prompt, word, quoted):
    monkeypatch.setattr(shell, "sys", SimpleNamespace(platform=platform))
    monkeypatch.setattr(shell, "os", SimpleNamespace(environ={"PROMPT": prompt} if prompt else {}))
    assert shell.command_line("cd", word) == f"cd {quoted}"
