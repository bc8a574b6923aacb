import sys

import pytest


@pytest.fixture
def project(tmp_path, monkeypatch):
    """Works in an empty folder, and forgets the games that were imported from it."""
    folder = tmp_path / "home" / "my projéct"
    folder.mkdir(parents=True)
    monkeypatch.chdir(folder)
    monkeypatch.setattr(sys, "path", sys.path[:])
    yield folder
    for name in [name for name in sys.modules if name.startswith("quest")]:
        del sys.modules[name]
