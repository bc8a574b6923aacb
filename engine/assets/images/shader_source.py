"""Reads a game's own GLSL: which uniforms it declares, and where it was written."""

import inspect
import os
import re
from collections.abc import Callable
from dataclasses import dataclass, field
from functools import lru_cache
from pathlib import Path
from typing import Any, NamedTuple, TypeVar

from engine.assets.file_kinds import mistaken
from engine.assets.paths import find_asset
from engine.core.errors import BadFile, BadValue

T = TypeVar("T")

MAX_FILE_BYTES = 2**20
WIDTHS = {"float": 1, "int": 1, "bool": 1, "vec2": 2, "vec3": 3, "vec4": 4, "Colour": 4, "Image": 4}
"""The types that a uniform can have, and how many numbers each takes."""

_COMMENT = re.compile(r"//[^\n]*|/\*.*?\*/", re.DOTALL)
_VERSION = re.compile(r"^[ \t]*#[ \t]*version\b.*", re.MULTILINE)
_UNIFORM = re.compile(rf"\buniform\s+(?:\w+p\s+)?({'|'.join(WIDTHS)})\s+([^;]{{1,999}});")
_DECLARED = re.compile(r"\s*(\w+)\s*(?:=\s*(?:\w+\s*\(([^()]*)\)|([^,()]+)))?\s*(?:,|$)")
_PRAGMA = re.compile(r"^[ \t]*#[ \t]*pragma[ \t]+(margin|blur)[ \t]*\((.*)\)[ \t]*$", re.MULTILINE)
_ZEROS: dict[str, Any] = {"Colour": "transparent", "Image": None}


class Uniform(NamedTuple):
    """A uniform's GLSL type, and its value until the game gives another."""

    type: str
    default: Any


@dataclass(slots=True)
class ShaderSource:
    """What the engine needs to know of a source. Get it with `read_source`."""

    code: str
    """The source with its uniforms as plain variables, on the same lines."""
    uniforms: dict[str, Uniform]
    pragmas: dict[str, str | float]
    """What `#pragma margin(...)` and `#pragma blur(...)` hold: a uniform's name or a number."""
    functions: frozenset[str]
    """The names of those that return a vec4."""
    files: list[str] = field(default_factory=list)
    """Where it may have been written, so that an error can name the place."""


@lru_cache(maxsize=256)
def read_source(source: str) -> ShaderSource:
    """Find the uniforms. Faults in the GLSL are left to the GPU's compiler."""
    uniforms: dict[str, Uniform] = {}

    def as_variable(declaration: re.Match[str]) -> str:
        kind, rest = declaration.groups()
        parts = list(_DECLARED.finditer(rest))
        if "".join(part[0] for part in parts) != rest:
            return declaration[0]
        try:
            found = {p[1]: Uniform(kind, _default(kind, p[2] or p[3])) for p in parts}
        except ValueError:
            return declaration[0]
        uniforms.update(found)
        return declaration[0].removeprefix("uniform")

    code = _COMMENT.sub(lambda comment: "\n" * comment[0].count("\n") or " ", source)
    code = _UNIFORM.sub(as_variable, _VERSION.sub("", code.replace("\r\n", "\n")))
    pragmas = {name: _size(name, text.strip(), uniforms) for name, text in _PRAGMA.findall(code)}
    functions = frozenset(re.findall(r"\bvec4\s+(\w+)\s*\(", code))
    return ShaderSource(_PRAGMA.sub("", code), uniforms, pragmas, functions, _callers())


def load_source(path: str | os.PathLike[str], kind: type[T], make: Callable[[str, Path], T]) -> T:
    """What `make` gives for the text of a UTF-8 file. Any fault is reported as the file's."""
    file = find_asset(path)
    try:
        if file.stat().st_size > MAX_FILE_BYTES:
            raise BadValue(f"It is over {MAX_FILE_BYTES >> 20} MB. Use a smaller shader.")
        source = file.read_text("utf-8-sig")
        read_source(source).files[:] = [str(file)]
        return make(source, file)
    except BadValue as error:
        cause = str(error)
    except (OSError, UnicodeError) as error:
        cause = f"can't read it ({error}). Save it as UTF-8 text."
    raise BadFile(mistaken(file, kind.__name__) or f"{file}: {cause}")


def place_of(source: str, line: int) -> str:
    """A line of a source, as the file and line at which the game's author will find it."""
    for name in read_source(source).files:
        try:
            before, found, _ = Path(name).read_text("utf-8-sig").partition(source)
        except (OSError, UnicodeError):
            continue
        if found:
            line += before.count("\n")
            return f"{name}, line {line}"
    return f"its line {line}"


def _default(kind: str, text: str | None) -> Any:
    """The value that a declaration gives. Raises ValueError unless it is plain numbers."""
    if text is None and kind in _ZEROS:
        return _ZEROS[kind]
    words = [word.strip() for word in (text or "0").split(",")]
    parts = [float({"true": "1", "false": "0"}.get(word, word.rstrip("fF"))) for word in words]
    parts *= WIDTHS[kind] if len(parts) == 1 else 1
    if len(parts) != WIDTHS[kind] or kind == "Image":
        raise ValueError(text)
    if kind == "Colour":
        return "#" + bytes(round(part * 255) for part in parts).hex()
    return {"float": float, "int": int, "bool": bool}[kind](*parts) if not parts[1:] else (*parts,)


def _size(pragma: str, text: str, uniforms: dict[str, Uniform]) -> str | float:
    if text in uniforms and uniforms[text].type in ("float", "int"):
        return text
    if not re.fullmatch(r"\d{1,4}(\.\d*)?", text):
        raise BadValue(f"#pragma {pragma} takes a number or a float uniform's name, not {text!r}.")
    return float(text)


def _callers() -> list[str]:
    """The files of the code that is running, innermost first."""
    files, frame = [], inspect.currentframe()
    while frame:
        files.append(frame.f_code.co_filename)
        frame = frame.f_back
    return list(dict.fromkeys(files))
