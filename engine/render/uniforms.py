"""The uniforms of a material or an effect, as four floats each."""

import struct
from typing import Any

from engine.assets.colour import rgba
from engine.assets.images.shaded import Shaded, checked
from engine.assets.images.shader_source import read_source
from engine.render.atlas import Atlas
from engine.render.frame import Shader

PAGE_STEP = 32768
"""An Image goes as its region of the atlas, with this times its page added to x."""

_LARGEST = 3e38


def shader_of(shaded: Shaded, atlas: Atlas) -> Shader:
    """Its values of this moment. Its images stay in the atlas while it holds them."""
    known, given = read_source(shaded.source), shaded.uniforms
    values = {
        name: checked(kind, name, given.get(name, default))
        for name, (kind, default) in known.uniforms.items()
    }
    floats: list[float] = []
    for name, value in values.items():
        floats += _four_floats(known.uniforms[name].type, value, atlas)
    reach = max((values[p] if isinstance(p, str) else p for p in known.pragmas.values()), default=0)
    packed = struct.pack(f"{len(floats)}f", *[min(max(f, -_LARGEST), _LARGEST) for f in floats])
    return Shader(shaded.source, packed, max(reach, 0))


def _four_floats(kind: str, value: Any, atlas: Atlas) -> tuple[float, ...]:
    if kind == "Colour":
        return tuple([part / 255 for part in rgba(value)])
    if kind == "Image" and value is not None:
        x, y, w, h, page = atlas.region(value)
        return x + page * PAGE_STEP, y, w, h
    return (*value, 0, 0)[:4] if isinstance(value, tuple) else (value or 0, 0, 0, 0)
