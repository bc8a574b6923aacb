"""Compiles libraries for the page's Python, by running that Python under Node.js.

A page that has to compile numpy and the standard library takes seconds longer to start.
"""

import json
import os
import shutil
import subprocess
from collections.abc import Callable, Mapping
from dataclasses import dataclass
from hashlib import sha256
from pathlib import Path

from engine.tools.bundle.web.archives import Files, tarred, unzipped, zipped
from engine.tools.bundle.web.downloads import cache_folder, cache_scratch, runtime

_MOST_KEPT = 24
_MOST_SECONDS = 600

_NODE = """
const [runtime, scratch, script] = JSON.parse(process.argv[1]);
const { loadPyodide } = await import(runtime);
// Tracebacks keep their lines, and lose their columns.
const python = await loadPyodide({ env: { PYTHONNODEBUGRANGES: "1", PYTHONHASHSEED: "0" } });
python.mountNodeFS("/scratch", scratch);
python.runPython(script);
"""
_PYTHON = """
import importlib.util, json, marshal, zipfile
for name, folder, optimize in json.load(open("/scratch/jobs.json")):
    with zipfile.ZipFile(f"/scratch/{name}.in") as old:
        with zipfile.ZipFile(f"/scratch/{name}.out", "w") as new:
            for path in old.namelist():
                data = old.read(path)
                if path.endswith(".py"):
                    # Pyodide's own modules read their docstrings.
                    level = 0 if "pyodide" in path else optimize
                    code = compile(data, f"{folder}/{path}", "exec", 0, True, level)
                    data = importlib.util.MAGIC_NUMBER + bytes(12) + marshal.dumps(code)
                    path += "c"
                new.writestr(path, data)
"""


@dataclass(frozen=True, slots=True)
class Library:
    """Files to compile, and the folder that the page imports them from."""

    files: Files
    folder: str
    stripped: bool = True
    """Whether docstrings and assertions are left out."""
    pack: Callable[[Files], bytes] = tarred

    def key(self) -> str:
        """A name for the result, which changes with anything that goes into it."""
        recipe = _NODE, _PYTHON, self.folder, self.stripped, self.pack.__name__
        digest = sha256(repr(recipe).encode())
        for name in sorted(self.files):
            digest.update(name.encode() + sha256(self.files[name]).digest())
        return digest.hexdigest()[:24]


def compiled(libraries: Mapping[str, Library]) -> dict[str, bytes]:
    """An archive of each library, as bytecode; or as source, if no Node.js can compile it."""
    kept = {name: cache_folder() / f"{each.key()}.code" for name, each in libraries.items()}
    missing = {name: libraries[name] for name, file in kept.items() if not _intact(file)}
    if missing and not _compile(missing, kept):
        print("      shipping source, which starts slower: bytecode needs Node.js 20 or later")
        return {name: library.pack(library.files) for name, library in libraries.items()}
    for file in kept.values():
        file.touch()
    for old in sorted(cache_folder().glob("*.code"), key=os.path.getmtime)[:-_MOST_KEPT]:
        old.unlink(missing_ok=True)
    return {name: _intact(file) for name, file in kept.items()}


def _intact(file: Path) -> bytes:
    """A kept archive, which follows its own hash; nothing if it is missing or damaged."""
    data = file.read_bytes() if file.is_file() else b""
    return data[32:] if sha256(data[32:]).digest() == data[:32] else b""


def _compile(libraries: Mapping[str, Library], kept: Mapping[str, Path]) -> bool:
    if not (node := shutil.which("node")):
        return False
    print(f"      compiling {', '.join(libraries)}", flush=True)
    with cache_scratch() as scratch:
        for name, library in libraries.items():
            (scratch / f"{name}.in").write_bytes(zipped(library.files))
        jobs = [(name, each.folder, 2 * each.stripped) for name, each in libraries.items()]
        (scratch / "jobs.json").write_text(json.dumps(jobs))
        arguments = json.dumps([(runtime() / "pyodide.mjs").as_uri(), str(scratch), _PYTHON])
        command = [node, "--input-type=module", "--eval", _NODE, arguments]
        if subprocess.run(command, capture_output=True, timeout=_MOST_SECONDS).returncode:
            return False
        for name, library in libraries.items():
            archive = library.pack(unzipped(scratch / f"{name}.out"))
            (scratch / name).write_bytes(sha256(archive).digest() + archive)
            (scratch / name).replace(kept[name])
    return True
