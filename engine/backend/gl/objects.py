"""Thin owners of GL programs, buffers and render targets."""

import ctypes
import weakref
from collections import defaultdict, deque
from collections.abc import Callable
from dataclasses import dataclass
from itertools import islice

import numpy as np

from engine.backend.gl.api import gl
from engine.backend.gl.shaders import HEADER, LOOKS_A_ROW
from engine.core.errors import BadValue, HesperError
from engine.render.frame import LOOK, Column, Looks

_TEXELS_A_LOOK = LOOK.itemsize // 16
_SETTERS = "glUniform1f", "glUniform2f", "glUniform3f", "glUniform4f"
_WORTH_JOINING = 1 << 15
"""Copying this many bytes together is quicker than a call to GL for each part."""


def generate(maker: Callable[..., None]) -> int:
    """One new GL name from a glGen function."""
    name = gl.GLuint()
    maker(1, ctypes.byref(name))
    return int(name.value)


def delete(deleter: Callable[..., None], name: int) -> None:
    """Give one GL name to a glDelete function."""
    deleter(1, ctypes.byref(gl.GLuint(name)))


def new_texture(target: int, smooth: bool = False) -> int:
    """Make and bind a texture without mipmaps or repeating."""
    texture = generate(gl.glGenTextures)
    gl.glBindTexture(target, texture)
    for name in (gl.GL_TEXTURE_MIN_FILTER, gl.GL_TEXTURE_MAG_FILTER):
        gl.glTexParameteri(target, name, gl.GL_LINEAR if smooth else gl.GL_NEAREST)
    for name in (gl.GL_TEXTURE_WRAP_S, gl.GL_TEXTURE_WRAP_T):
        gl.glTexParameteri(target, name, gl.GL_CLAMP_TO_EDGE)
    return texture


def _limit(name: int) -> int:
    most = gl.GLint()
    gl.glGetIntegerv(name, ctypes.byref(most))
    return int(most.value)


def largest_texture() -> int:
    """The most pixels a side that this GPU's textures can have."""
    return _limit(gl.GL_MAX_TEXTURE_SIZE)


def check_memory(nbytes: int, purpose: str) -> None:
    """Raise if GL failed to allocate. Asking may wait for the GPU, so ask only on growth."""
    # GL keeps a flag for each kind of error, and gives one at each call.
    errors = islice(iter(gl.glGetError, gl.GL_NO_ERROR), 8)
    if gl.GL_OUT_OF_MEMORY in list(errors):
        raise HesperError(
            f"The GPU has no memory left for {purpose} ({-(-nbytes // 2**20)} MB). "
            "Close other programs, or use fewer or smaller images."
        )


class Streams:
    """Buffers for what changes on every frame. Each rests until the GPU has surely drawn it."""

    def __init__(self) -> None:
        self._free: dict[int, list[int]] = defaultdict(list)
        self._resting: deque[list[tuple[int, int]]] = deque([[], [], []])

    def next_frame(self) -> None:
        """Free the buffers of the oldest frame."""
        for room, buffer in self._resting.popleft():
            self._free[room].append(buffer)
        self._resting.append([])

    def fill(self, *arrays: Column) -> None:
        """Bind, as the array buffer, one that holds these arrays of one size, end to end."""
        size = arrays[0].nbytes
        total = size * len(arrays)
        room = 1 << (total | 0xFFF).bit_length()
        if free := self._free[room]:
            gl.glBindBuffer(gl.GL_ARRAY_BUFFER, buffer := free.pop())
        else:
            gl.glBindBuffer(gl.GL_ARRAY_BUFFER, buffer := generate(gl.glGenBuffers))
            gl.glBufferData(gl.GL_ARRAY_BUFFER, room, None, gl.GL_STREAM_DRAW)
            check_memory(room, "the sprites")
        if total <= _WORTH_JOINING:
            joined = b"".join([array.tobytes() for array in arrays])
            gl.glBufferSubData(gl.GL_ARRAY_BUFFER, 0, total, joined)
        else:
            for at, array in enumerate(map(np.ascontiguousarray, arrays)):
                gl.glBufferSubData(gl.GL_ARRAY_BUFFER, at * size, size, array.ctypes.data)
        self._resting[-1].append((room, buffer))


def _check(name: int, read: Callable[..., None], status: int, log: Callable[..., None]) -> None:
    succeeded = gl.GLint()
    read(name, status, ctypes.byref(succeeded))
    if not succeeded.value:
        text = ctypes.create_string_buffer(8000)
        log(name, len(text), None, text)
        lines = text.value.decode(errors="replace").strip().splitlines()
        faults = "; ".join(([line for line in lines if "error" in line.lower()] or lines)[:3])
        raise BadValue(f"The shader doesn't compile: {faults.rstrip('.')}.")


class Program:
    """A linked shader program."""

    def __init__(self, vertex: str, fragment: str, *defines: str) -> None:
        header = HEADER + "".join(f"#define {name}\n" for name in defines)
        self._id = gl.glCreateProgram()
        for kind, source in ((gl.GL_VERTEX_SHADER, vertex), (gl.GL_FRAGMENT_SHADER, fragment)):
            shader, text = gl.glCreateShader(kind), ctypes.c_char_p((header + source).encode())
            pointer = ctypes.cast(text, ctypes.POINTER(ctypes.c_char))
            gl.glShaderSource(shader, 1, ctypes.byref(pointer), None)
            gl.glCompileShader(shader)
            _check(shader, gl.glGetShaderiv, gl.GL_COMPILE_STATUS, gl.glGetShaderInfoLog)
            gl.glAttachShader(self._id, shader)
            gl.glDeleteShader(shader)
        gl.glLinkProgram(self._id)
        _check(self._id, gl.glGetProgramiv, gl.GL_LINK_STATUS, gl.glGetProgramInfoLog)
        self._locations: dict[str, int] = {}
        self._given: dict[str, tuple[float, ...]] = {}

    def use(self) -> None:
        """Make it the current program."""
        gl.glUseProgram(self._id)

    def give(self, uniform: str, values: tuple[float, ...]) -> None:
        """Set a float or a vector of the current program, unless it was last given the same."""
        if self._given.get(uniform) != values:
            self._given[uniform] = values
            getattr(gl, _SETTERS[len(values) - 1])(self[uniform], *values)

    def delete(self) -> None:
        """Free it. It can't be used again."""
        gl.glDeleteProgram(self._id)

    def __getitem__(self, uniform: str) -> int:
        if uniform not in self._locations:
            name = ctypes.create_string_buffer(uniform.encode())
            self._locations[uniform] = gl.glGetUniformLocation(self._id, name)
        return self._locations[uniform]


class Target:
    """A texture to draw into. Its first row is the picture's top."""

    def __init__(self) -> None:
        self.size = (0, 0)
        self.texture = new_texture(gl.GL_TEXTURE_2D, smooth=True)
        self._framebuffer = generate(gl.glGenFramebuffers)

    def bind(self, size: tuple[int, int]) -> None:
        """Draw into it from now on, at that size."""
        gl.glBindFramebuffer(gl.GL_FRAMEBUFFER, self._framebuffer)
        if size == self.size:
            return
        if max(size) > (most := largest_texture()):
            raise BadValue(f"This GPU can't draw {size[0]}×{size[1]}. Stay within {most} a side.")
        gl.glBindTexture(gl.GL_TEXTURE_2D, self.texture)
        gl.glTexImage2D(
            gl.GL_TEXTURE_2D, 0, gl.GL_RGBA8, *size, 0, gl.GL_RGBA, gl.GL_UNSIGNED_BYTE, None
        )
        check_memory(4 * size[0] * size[1], "the picture")
        gl.glFramebufferTexture2D(
            gl.GL_FRAMEBUFFER, gl.GL_COLOR_ATTACHMENT0, gl.GL_TEXTURE_2D, self.texture, 0
        )
        self.size = size

    def read(self) -> Column:
        """Its premultiplied RGBA pixels, rows first."""
        self.bind(self.size)
        pixels = np.zeros((self.size[1], self.size[0], 4), np.uint8)
        gl.glReadPixels(0, 0, *self.size, gl.GL_RGBA, gl.GL_UNSIGNED_BYTE, pixels.ctypes.data)
        return pixels


@dataclass(slots=True)
class _Mirror:
    """The buffer or texture that holds a copy of something."""

    name: int
    deleter: Callable[..., None]
    owner: object
    """A weak reference, which must live for its callback to run."""
    version: int = -1
    length: int = 0


class Resident:
    """Copies on the GPU of read-only columns and tables of looks, for as long as those live."""

    def __init__(self) -> None:
        self._held: dict[int, _Mirror] = {}
        self._dropped: list[_Mirror] = []
        self._most_looks = largest_texture() * LOOKS_A_ROW

    def __len__(self) -> int:
        return len(self._held) + len(self._dropped)

    def column(self, array: Column) -> None:
        """Bind the array's buffer as the array buffer."""
        if not (mirror := self._held.get(id(array))):
            mirror = self._hold(array, generate(gl.glGenBuffers), gl.glDeleteBuffers)
        gl.glBindBuffer(gl.GL_ARRAY_BUFFER, mirror.name)
        if not mirror.length:
            array = np.ascontiguousarray(array)
            gl.glBufferData(gl.GL_ARRAY_BUFFER, array.nbytes, array.ctypes.data, gl.GL_STREAM_DRAW)
            check_memory(array.nbytes, "the sprites")
            mirror.length = len(array)

    def looks(self, looks: Looks) -> None:
        """Bind the table's texture."""
        if mirror := self._held.get(id(looks)):
            gl.glBindTexture(gl.GL_TEXTURE_2D, mirror.name)
        else:
            mirror = self._hold(looks, new_texture(gl.GL_TEXTURE_2D), gl.glDeleteTextures)
        if mirror.version != looks.version:
            if mirror.length != len(looks.rows):
                self._allocate_looks(looks.rows)
            _upload_looks(looks.rows)
            mirror.version, mirror.length = looks.version, len(looks.rows)

    def sweep(self) -> None:
        """Delete the copies of whatever has been dropped."""
        while self._dropped:
            mirror = self._dropped.pop()
            delete(mirror.deleter, mirror.name)

    def _hold(self, owner: object, name: int, deleter: Callable[..., None]) -> _Mirror:
        key, held, dropped = id(owner), self._held, self._dropped
        # The callback may run at any time, so it must not touch GL itself.
        alive = weakref.ref(owner, lambda _: dropped.append(held.pop(key)))
        held[key] = _Mirror(name, deleter, alive)
        return held[key]

    def _allocate_looks(self, rows: Column) -> None:
        if len(rows) > self._most_looks:
            raise HesperError(
                f"There are too many sprites for this GPU. Stay within {self._most_looks // 2}, "
                "or draw them as a Swarm."
            )
        size = min(len(rows), LOOKS_A_ROW) * _TEXELS_A_LOOK, -(-len(rows) // LOOKS_A_ROW)
        layout = gl.GL_RGBA_INTEGER, gl.GL_UNSIGNED_INT
        gl.glTexImage2D(gl.GL_TEXTURE_2D, 0, gl.GL_RGBA32UI, *size, 0, *layout, None)
        check_memory(rows.nbytes, "the sprites")


def _upload_looks(rows: Column) -> None:
    """Copy a table to the bound texture: its full rows, and then what is left over."""
    full, rest = divmod(len(rows), LOOKS_A_ROW)
    start, layout = rows.ctypes.data, (gl.GL_RGBA_INTEGER, gl.GL_UNSIGNED_INT)
    if full:
        width = LOOKS_A_ROW * _TEXELS_A_LOOK
        gl.glTexSubImage2D(gl.GL_TEXTURE_2D, 0, 0, 0, width, full, *layout, start)
    if rest:
        start += full * LOOKS_A_ROW * LOOK.itemsize
        gl.glTexSubImage2D(gl.GL_TEXTURE_2D, 0, 0, full, rest * _TEXELS_A_LOOK, 1, *layout, start)
