"""Fetching, against a server on loopback that stands in for the release, npm and pip's index."""

import hashlib
import io
import os
import socket
import tarfile

import pytest

from engine import BadFile, HesperError
from engine.tools.bundle.web import downloads
from engine.tools.bundle.web.archives import zipped
from engine.tools.bundle.web.server import serving

WASM = b"\0asm, or near enough"
WHEEL = zipped(
    {
        "tiny.py": b"",
        "tiny-1.dist-info/METADATA": b"Metadata-Version: 2.1\nName: tiny\nVersion: 1\n",
        "tiny-1.dist-info/WHEEL": b"Wheel-Version: 1.0\nTag: py3-none-any\n",
    }
)


def pin(data):
    return hashlib.sha256(data).hexdigest()


def release(content):
    stream, entry = io.BytesIO(), tarfile.TarInfo("pyodide/pyodide.asm.wasm")
    entry.size = len(content)
    with tarfile.open(fileobj=stream, mode="w:bz2") as archive:
        archive.addfile(entry, io.BytesIO(content))
    return stream.getvalue()


def use_index(monkeypatch, address):
    for name in [name for name in os.environ if name.upper().startswith(("PIP_", "NPM_CONFIG"))]:
        monkeypatch.delenv(name)
    monkeypatch.setenv("PIP_CONFIG_FILE", os.devnull)
    monkeypatch.setenv("PIP_INDEX_URL", address)
    monkeypatch.setenv("npm_config_registry", address)
    monkeypatch.setenv("no_proxy", "127.0.0.1")


@pytest.fixture
def host(tmp_path, monkeypatch):
    """The folder that is served."""
    folder = tmp_path / "host"
    (folder / "tiny").mkdir(parents=True)
    monkeypatch.setenv("HESPER_CACHE", str(tmp_path / "cache"))
    monkeypatch.setattr(downloads, "RUNTIME_FILES", {"pyodide.asm.wasm": pin(WASM)})
    with serving(folder) as address:
        use_index(monkeypatch, address)
        monkeypatch.setenv("npm_config_cache", str(tmp_path / "npm"))
        monkeypatch.setattr(downloads, "RELEASE", f"{address}core.tar.bz2")
        yield folder


@pytest.fixture
def no_npm(monkeypatch):
    monkeypatch.setenv("PATH", "")


def test_the_runtime_is_fetched_once_and_again_if_it_is_damaged(host, no_npm):
    (host / "core.tar.bz2").write_bytes(release(WASM))
    kept = downloads.runtime() / "pyodide.asm.wasm"
    kept.write_bytes(b"damaged")
    downloads.runtime()
    (host / "core.tar.bz2").unlink()
    assert (downloads.runtime() / kept.name).read_bytes() == WASM


@pytest.mark.parametrize(
    ("served", "cause"),
    [(release(b"other"), "pinned hash"), (b"<html>Log in", "damaged"), (None, "404")],
    ids=["changed", "not an archive", "missing"],
)
def test_a_wrong_runtime_is_one_line_and_is_not_kept(host, no_npm, served, cause):
    if served:
        (host / "core.tar.bz2").write_bytes(served)
    with pytest.raises(HesperError, match=f"^[^\n]*{cause}[^\n]*$"):
        downloads.runtime()
    assert not list(downloads.cache_folder().iterdir())


def test_a_cache_that_cannot_be_written_is_named(host, monkeypatch):
    (host / "file").touch()
    monkeypatch.setenv("HESPER_CACHE", str(host / "file"))
    with pytest.raises(BadFile, match="Set HESPER_CACHE"):
        downloads.runtime()


@pytest.mark.slow
@pytest.mark.skipif(not downloads.shutil.which("npm"), reason="needs npm")
def test_what_npm_cannot_fetch_is_one_line(host):
    with pytest.raises(HesperError, match=r"^npm can't fetch Pyodide [^\n]*404[^\n]*$"):
        downloads.runtime()


@pytest.mark.slow
def test_a_wheel_is_checked_and_then_kept(host):
    (host / "tiny/tiny-1-py3-none-any.whl").write_bytes(WHEEL)
    with pytest.raises(BadFile, match="pinned hash"):
        downloads.wheel("tiny", "1", pin(b"another"))
    downloads.wheel("tiny", "1", pin(WHEEL))
    (host / "tiny/tiny-1-py3-none-any.whl").unlink()
    assert downloads.wheel("tiny", "1", pin(WHEEL)).read_bytes() == WHEEL


@pytest.mark.slow
def test_no_wheel_is_told_from_no_connection(host, monkeypatch):
    (host / "tiny/tiny-1-cp314-cp314-win_amd64.whl").write_bytes(WHEEL)
    with pytest.raises(downloads.NoWheel, match="tiny 1 has no wheel for the browser"):
        downloads.wheel("tiny", "1")
    with socket.socket() as deaf:
        deaf.bind(("127.0.0.1", 0))
        use_index(monkeypatch, f"http://127.0.0.1:{deaf.getsockname()[1]}/")
        with pytest.raises(
            HesperError, match=r"^pip can't fetch tiny 1: its index can't be reached"
        ):
            downloads.wheel("tiny", "1")
