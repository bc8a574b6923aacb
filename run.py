"""Sets Hesper up in a virtual environment beside this file, then plays or tests.

python3 run.py play [GAME] [OPTIONS]    the launcher, or `hesper play GAME OPTIONS`
python3 run.py test [PYTEST OPTIONS]    the quick tests; with --slow, the slow ones too
"""

import hashlib
import os
import subprocess
import sys
import venv
from pathlib import Path

ROOT = Path(__file__).resolve().parent
VENV = ROOT / ".venv"
PYTHON = VENV / ("Scripts/python.exe" if os.name == "nt" else "bin/python")


def pip() -> list[str]:
    """The command that installs into the environment, which is made if need be."""
    if not PYTHON.exists():
        venv.create(VENV, symlinks=os.name != "nt", clear=True)
    own, outer = [str(PYTHON), "-m", "pip"], [sys.executable, "-m", "pip", "--python", str(PYTHON)]
    if works([*own, "--version"]) or works([str(PYTHON), "-m", "ensurepip"]):
        return own
    if works([*outer, "--version"]):
        return outer
    # Debian and Ubuntu ship Python without pip or ensurepip. pip's own zipapp needs neither.
    from urllib.request import urlretrieve

    try:
        return [
            str(PYTHON),
            urlretrieve("https://bootstrap.pypa.io/pip/pip.pyz", VENV / "pip.pyz")[0],
        ]
    except OSError:
        sys.exit("This Python has no pip, and it can't be downloaded. Install python3-venv.")


def works(command: list[str]) -> bool:
    return not subprocess.run(command, capture_output=True).returncode


def install(extras: str) -> None:
    """Install the project, unless that was done for this pyproject.toml in this place."""
    wanted = hashlib.sha256((ROOT / "pyproject.toml").read_bytes() + bytes(ROOT)).hexdigest()
    stamp = VENV / f"installed{extras}"
    if PYTHON.exists() and stamp.exists() and stamp.read_text() == wanted:
        return
    print(f"Installing into {VENV} (once) ...", file=sys.stderr, flush=True)
    command = [*pip(), "install", "--quiet", "--disable-pip-version-check", "-e", f".{extras}"]
    if subprocess.run(command, cwd=ROOT).returncode:
        sys.exit("The install failed; pip says why above.")
    stamp.write_text(wanted)


def main() -> int:
    if sys.version_info < (3, 11):  # noqa: UP036
        sys.exit(f"Hesper needs Python 3.11 or newer, and this is {sys.version.split()[0]}.")
    verb, arguments = "".join(sys.argv[1:2]), sys.argv[2:]
    if verb == "play":
        install("")
        return subprocess.call([PYTHON, "-m", "engine", *["play"] * bool(arguments), *arguments])
    if verb == "test":
        install("[test]")
        # pytest heeds the last -m, so one among the arguments wins.
        chosen = [] if "--slow" in arguments else ["-m", "not slow"]
        chosen += [argument for argument in arguments if argument != "--slow"]
        return subprocess.call([PYTHON, "-m", "pytest", *chosen], cwd=ROOT)
    sys.exit(__doc__)


if __name__ == "__main__":
    try:
        sys.exit(main())
    except KeyboardInterrupt:
        sys.exit(130)
