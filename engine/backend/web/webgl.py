"""GL as C spells it, over WebGL 2. Calls are recorded, and handed to JavaScript a frame at once.

Every constant of WebGL 2 is here, and every function whose arguments are numbers and names,
without being listed. Only those that take pointers or give answers need code of their own.
"""

import ctypes
import json
import re
import struct
from collections.abc import Callable
from functools import partial
from itertools import count
from typing import Any

import msgspec

from engine.backend.web.shader_dialect import with_es_header

_KINDS = ("Buffer", "Framebuffer", "Renderbuffer", "Sampler", "Texture", "VertexArray")
# Which arguments name objects, which WebGL wants in place of C's numbers.
_NAMED = {
    r"bindBuffer(Base|Range)|framebufferTextureLayer": (2,),
    r"bindVertexArray|uniform.*|(use|link|validate|delete)Program|(compile|delete)Shader": (0,),
    r"samplerParameter.": (0,),
    r"bind(Buffer|Framebuffer|Renderbuffer|Sampler|Texture)": (1,),
    r"(at|de)tachShader": (0, 1),
    r"framebuffer(Texture2D|Renderbuffer)": (3,),
}
_NOT_PLAIN = re.compile(r"(get|is|create|delete|bind|compressed|invalidate|fence|client).*|.*v")
_VECTORS = re.compile(r"uniform(?:Matrix(\d)(?:x(\d))?|(\d))(f|i|ui)v")
_ARRAYS = {"f": "Float32Array", "i": "Int32Array", "ui": "Uint32Array"}
_CHANNELS = {"RED": 1, "RG": 2, "RGB": 3, "RGBA": 4}
_PIXEL_TYPES = {
    "BYTE": ("Int8Array", 1), "UNSIGNED_BYTE": ("Uint8Array", 1), "SHORT": ("Int16Array", 2),
    "UNSIGNED_SHORT": ("Uint16Array", 2), "HALF_FLOAT": ("Uint16Array", 2),
    "INT": ("Int32Array", 4), "UNSIGNED_INT": ("Uint32Array", 4), "FLOAT": ("Float32Array", 4),
}  # fmt: skip
_WHILE_LOST = 4096
"""What a lost context answers: a success, and a usual limit. All is made anew when it is back."""

Pointer = Any
"""An address, a ctypes array, `ctypes.byref(...)`, or None."""
Call = Callable[..., None]

_encode = msgspec.json.Encoder(enc_hook=lambda number: number.item()).encode


class WebGL:
    """What `engine.backend.gl.api.use` takes, for the page's `GlPlayer`. `flush` ends a frame."""

    GLuint = GLenum = ctypes.c_uint32
    GLint = GLsizei = ctypes.c_int32
    GLfloat = ctypes.c_float
    GL_FALSE, GL_TRUE = 0, 1

    def __init__(self, player: Any) -> None:
        self._player = player
        self._calls: list[tuple[str, Any]] = []
        self._bytes = bytearray()
        self._names = count(1)
        self._sources: dict[int, str] = {}
        self._alignments: dict[int, int] = {}
        constants, methods = json.loads(player.describe())
        self._constants: dict[str, int] = constants
        self._channels = {
            constants[name + suffix]: channels
            for name, channels in _CHANNELS.items()
            for suffix in ("", "_INTEGER")
        }
        self._pixel_types = {constants[name]: kind for name, kind in _PIXEL_TYPES.items()}
        functions: dict[str, Any] = {f"GL_{name}": value for name, value in constants.items()}
        for method in methods:
            if function := self._function(method):
                functions[f"gl{method[0].upper()}{method[1:]}"] = function
        for kind in _KINDS:
            functions[f"glGen{kind}s"] = partial(self._generate, kind)
            functions[f"glDelete{kind}s"] = partial(self._delete, kind)
        vars(self).update({name: it for name, it in functions.items() if not hasattr(self, name)})

    def flush(self) -> Any:
        """Make the recorded calls, and return what the last one gave."""
        try:
            return self._player.run(_encode(self._calls).decode(), self._bytes)
        finally:
            self._calls.clear()
            self._bytes.clear()

    def glCreateProgram(self) -> int:
        return self._create("createProgram")

    def glCreateShader(self, kind: int) -> int:
        return self._create("createShader", kind)

    def glGetUniformLocation(self, program: int, name: Pointer) -> int:
        return self._create("getUniformLocation", [program], ctypes.string_at(name).decode())

    def glShaderSource(self, shader: int, number: int, texts: Pointer, lengths: None) -> None:
        addresses = struct.unpack(f"{number}P", _read(texts, struct.calcsize(f"{number}P")))
        source = self._sources[shader] = b"".join(map(ctypes.string_at, addresses)).decode()
        self._calls.append(("shaderSource", ([shader], with_es_header(source))))

    def glGetShaderiv(self, shader: int, asked: int, result: Pointer) -> None:
        answer = self._ask("getShaderParameter", [shader], asked)
        if asked == self._constants["COMPILE_STATUS"]:
            source = self._sources.pop(shader, None)
            if source and not answer:
                from engine.backend.web.shader_conversions import with_explicit_conversions

                source = with_es_header(with_explicit_conversions(source))
                self._calls += [("shaderSource", ([shader], source)), ("compileShader", [[shader]])]
                answer = self._ask("getShaderParameter", [shader], asked)
        _write(result, struct.pack("i", answer))

    def glGetProgramiv(self, program: int, asked: int, result: Pointer) -> None:
        _write(result, struct.pack("i", self._ask("getProgramParameter", [program], asked)))

    def glGetShaderInfoLog(self, shader: int, room: int, length: None, text: Pointer) -> None:
        self._log("getShaderInfoLog", shader, room, text)

    def glGetProgramInfoLog(self, program: int, room: int, length: None, text: Pointer) -> None:
        self._log("getProgramInfoLog", program, room, text)

    def glGetIntegerv(self, asked: int, result: Pointer) -> None:
        _write(result, struct.pack("i", self._ask("getParameter", asked)))

    def glGetError(self) -> int:
        return int(self._ask("getError", lost=0))

    def glCheckFramebufferStatus(self, target: int) -> int:
        complete = self._constants["FRAMEBUFFER_COMPLETE"]
        return int(self._ask("checkFramebufferStatus", target, lost=complete))

    def glBufferData(self, target: int, size: int, data: Pointer, usage: int) -> None:
        self._calls.append(("bufferData", (target, self._copy(data, size) or size, usage)))

    def glBufferSubData(self, target: int, offset: int, size: int, data: Pointer) -> None:
        self._calls.append(("bufferSubData", (target, offset, self._copy(data, size))))

    def glPixelStorei(self, name: int, value: int) -> None:
        self._alignments[name] = value
        self._calls.append(("pixelStorei", (name, value)))

    def glTexImage2D(self, *args: Any) -> None:
        self._upload("texImage2D", args, args[3], args[4])

    def glTexImage3D(self, *args: Any) -> None:
        self._upload("texImage3D", args, args[3], args[4] * args[5])

    def glTexSubImage2D(self, *args: Any) -> None:
        self._upload("texSubImage2D", args, args[4], args[5])

    def glTexSubImage3D(self, *args: Any) -> None:
        self._upload("texSubImage3D", args, args[5], args[6] * args[7])

    def glReadPixels(self, *args: Any) -> None:
        size, array = self._extent("PACK_ALIGNMENT", args[2], args[3], *args[4:6])
        self.flush()
        self._calls.append(("readPixels", (*args[:6], {"at": 0, "size": size, "as": array})))
        pixels = bytearray(size)
        self._player.run(_encode(self._calls).decode(), pixels)
        self._calls.clear()
        _write(args[6], bytes(pixels))

    def glDrawBuffers(self, number: int, buffers: Pointer) -> None:
        self._calls.append(("drawBuffers", [self._copy(buffers, 4 * number, "Uint32Array")]))

    def glClearBufferfv(self, buffer: int, index: int, values: Pointer) -> None:
        size = 16 if buffer == self._constants["COLOR"] else 4
        copy = self._copy(values, size, "Float32Array")
        self._calls.append(("clearBufferfv", (buffer, index, copy)))

    def _function(self, method: str) -> Call | None:
        append = self._calls.append
        if vectors := _VECTORS.fullmatch(method):
            columns, rows, length, kind = vectors.groups()
            length = int(length or int(columns) * int(rows or columns))
            return partial(self._set_vectors, method, 4 * length, _ARRAYS[kind])
        named = next((at for names, at in _NAMED.items() if re.fullmatch(names, method)), None)
        if named is None:
            return None if _NOT_PLAIN.fullmatch(method) else lambda *args: append((method, args))

        def record(*given: Any) -> None:
            args = [*given]
            for place in named:
                args[place] = [args[place]]
            append((method, args))

        return record

    def _set_vectors(self, method: str, size: int, array: str, *args: Any) -> None:
        location, number, *transposed, values = args
        copy = self._copy(values, size * number, array)
        self._calls.append((method, ([location], *transposed, copy)))

    def _create(self, method: str, *args: Any) -> int:
        name = next(self._names)
        self._calls += [(method, args), ("=", [name])]
        return name

    def _generate(self, kind: str, number: int, names: Pointer) -> None:
        made = [self._create(f"create{kind}") for _ in range(number)]
        _write(names, struct.pack(f"{number}I", *made))

    def _delete(self, kind: str, number: int, names: Pointer) -> None:
        for name in struct.unpack(f"{number}I", _read(names, 4 * number)):
            self._calls += [(f"delete{kind}", [[name]]), ("=", [name])]

    def _ask(self, method: str, *args: Any, lost: object = _WHILE_LOST) -> Any:
        self._calls.append((method, args))
        answer = self.flush()
        return lost if answer is None else answer

    def _log(self, method: str, name: int, room: int, text: Pointer) -> None:
        log = self._ask(method, [name], lost="").strip("\0")
        _write(text, f"in a browser, which has GLSL ES 3.00, {log}".encode()[: room - 1] + b"\0")

    def _upload(self, method: str, args: tuple[Any, ...], width: int, rows: int) -> None:
        *rest, pixels = args
        copy = pixels and self._copy(
            pixels, *self._extent("UNPACK_ALIGNMENT", width, rows, *rest[-2:])
        )
        self._calls.append((method, (*rest, copy or None)))

    def _extent(self, rule: str, width: int, rows: int, layout: int, kind: int) -> tuple[int, str]:
        """How many bytes an image takes in memory, and the kind of array that WebGL wants."""
        array, size = self._pixel_types[kind]
        row = width * self._channels[layout] * size
        padding = -row % self._alignments.get(self._constants[rule], 4)
        return max((row + padding) * rows - padding, 0), array

    def _copy(self, data: Pointer, size: int, array: str = "Uint8Array") -> dict[str, Any] | None:
        """Keep what a pointer points to, which may be freed before the frame is handed over."""
        if not data:
            return None
        kept = self._bytes
        start = len(kept)
        kept += _read(data, size)
        # Typed arrays must start at a multiple of their items' size.
        kept += bytes(-size % 4)
        return {"at": start, "size": size, "as": array}


_read = ctypes.string_at


def _write(pointer: Pointer, data: bytes) -> None:
    ctypes.memmove(pointer, data, len(data))
