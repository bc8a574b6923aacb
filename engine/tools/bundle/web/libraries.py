"""The engine's libraries, as a page has them. A new library is one more row in a table here."""

from dataclasses import dataclass

PYODIDE = "314.0.8"
PYTHON = "3.14"
PLATFORM = "pyemscripten_2026_0_wasm32"
SITE_PACKAGES = f"/lib/python{PYTHON}/site-packages"

RUNTIME_FILES = {
    "pyodide.mjs": "1bb8cc14f9405aaa7cd4e00c12edd0a8539de9cc026618d6ee5a9663f367dc70",
    "pyodide.asm.mjs": "22514b8be6980e28a02c8b1d6387ce8dfe666fc4edf8d547cff5dce29ff4d972",
    "pyodide.asm.wasm": "e14d49ceca9b4a0e274ea918f3a898de2d3880b6e5573a6cfe1a2267ecc70329",
    "python_stdlib.zip": "2bd3394a145bfbbe5bbc9d9d6ab9136abbb986c6fef6c142b3a2962227aa5c28",
    "pyodide-lock.json": "5dc2fc119108bc148c7457dc86e7675b5c87e1cafd420b9c34c1eaef7b36c010",
}
"""The SHA-256 of each file that is taken from Pyodide."""


@dataclass(frozen=True, slots=True)
class Wheel:
    """A library that runs in a page, pinned to one wheel.

    With `words` or `suffixes`, it ships only with a game that imports it, mentions one of those
    names or has such a file. `unneeded` holds patterns of the files in it that never ship.
    """

    name: str
    module: str
    version: str
    sha256: str
    words: tuple[str, ...] = ()
    suffixes: tuple[str, ...] = ()
    unneeded: tuple[str, ...] = ()


WHEELS = (
    Wheel(
        "esper",
        "esper",
        "3.9",
        "5477d7bf27fe622baa2b9c2a0bf536c70336b2e8590105ef85200f1dbc67eea9",
    ),
    Wheel(
        "lazy-loader",
        "lazy_loader",
        "0.6",
        "77253be3391b06124a0e16105bd663b6c54470af1a9ca8e1cf026f38d58ed056",
    ),
    Wheel(
        "msgspec",
        "msgspec",
        "0.23.0",
        "1836f50ad87e7c56600b648a1b75c3bbcce62835cb1f489435fc5fee8d068831",
    ),
    Wheel(
        "numpy",
        "numpy",
        "2.6.0",
        "25d2d483a1f15de63ea4a840f2ba0995bcf6e752a51394d67d3460632022a7fc",
        unneeded=(
            *("numpy/f2py/*", "numpy/testing/*", "numpy/_pyinstaller/*", "numpy/conftest.py"),
            *("*/include/*", "*/_examples/*", "*_tests.*.so", "*/lapack_lite.*.so", "*.a"),
        ),
    ),
    Wheel(
        "pathvalidate",
        "pathvalidate",
        "3.3.1",
        "5263baab691f8e1af96092fa5137ee17df5bdfbd6cff1fcac4d6ef4bc2e1735f",
    ),
    Wheel(
        "polib",
        "polib",
        "1.2.0",
        "1c77ee1b81feb31df9bca258cbc58db1bbb32d10214b173882452c73af06d62d",
        words=("tr", "translations", "language"),
        suffixes=(".po",),
    ),
    Wheel(
        "uharfbuzz",
        "uharfbuzz",
        "0.57.0",
        "430b78efc0cff3365461ff79e0d0a944cda17253171d5a4f8cf4615ebde08541",
        words=("Font.load", "Font.from_bytes"),
        suffixes=(".ttf", ".otf", ".ttc"),
        unneeded=("*_test.*.so",),
    ),
    Wheel(
        "uniseg",
        "uniseg",
        "0.10.1",
        "74fe3f7b4ee46bbd703a70ea1e5cd28e04f63eee5af9a10388d93316c554e358",
        unneeded=("uniseg/docs/*", "*/sentencebreak.py", "*/wordbreak.py", "uniseg/wrap.py"),
    ),
)

DESKTOP_ONLY = {"to_pillow": "Pillow", "RigidBody": "the extra physics"}
"""Names of the engine's that need a library with no wheel for the browser, and that library."""

DESKTOP_MODULES = (
    *("engine/backend/desktop/*", "engine/backend/web/page/*", "engine/testing/*"),
    *("engine/backend/sockets/*", "engine/gym/*", "engine/assets/decoders/sound_reader.py"),
    *(f"engine/tools/{command}/*" for command in ("bundle", "dev", "new", "translate", "view")),
    *(f"engine/tools/{module}.py" for module in ("cli", "desktop", "frozen")),
)
"""Patterns of the engine's files that a page has no use for."""

LATE_STANDARD_MODULES = (
    *("_ast_unparse", "_strptime", "argparse", "calendar", "configparser", "csv", "difflib"),
    *("email", "fractions", "gettext", "html", "http", "ipaddress", "mimetypes", "pprint"),
    *("sqlite3", "statistics", "symtable", "tomllib", "uuid", "wave", "xml", "zoneinfo"),
)
"""Python starts without these, so they go with the libraries, which are packed more tightly."""

RARE_STANDARD_MODULES = (
    *("_pyrepl", "_pydatetime", "_pydecimal", "_pyio", "bdb", "cProfile", "cmd", "compileall"),
    *("dbm", "doctest", "ftplib", "imaplib", "mailbox", "modulefinder", "multiprocessing"),
    *("optparse", "pdb", "pickletools", "plistlib", "poplib", "profile", "pstats", "pyclbr"),
    *("pydoc", "shelve", "smtplib", "socketserver", "tabnanny", "trace", "unittest", "wsgiref"),
    *("xmlrpc", "zipapp"),
)
"""These ship, all together, only with a game that imports one of them."""
