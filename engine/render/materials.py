"""Splits a batch of sprites wherever the material or the blending changes."""

from dataclasses import fields, replace
from itertools import pairwise
from typing import Any

import numpy as np

from engine.core.store.table import Table
from engine.features.drawing.material import Material
from engine.render.atlas import Atlas
from engine.render.frame import LOOK, MULTIPLY, Batch, Column, Looks, Shader, Shading
from engine.render.uniforms import shader_of

_FIELDS = [field.name for field in fields(Batch)]


class SpriteMaterials:
    """The materials of one table's sprites. Their uniforms lie end to end in one table."""

    def __init__(self, atlas: Atlas) -> None:
        self.margin = 0.0
        """The most pixels of its image by which a material draws outside a sprite."""
        self._atlas = atlas
        self._values, self._packed = Looks(), b""
        self._shaders: dict[tuple[Any, ...], tuple[Shader, Any]] = {}
        self._sources: list[str] = []
        # For each slot: twice its source's number (0 for none), plus 1 if it multiplies.
        self._keys: Column = np.zeros(0, np.int32)
        self._starts: Column = np.zeros(0, np.float32)
        self._parts: dict[int, tuple[Column, list[Batch]]] = {}
        self._earlier_parts = self._parts

    def refresh(self, table: Table, looks: Looks) -> None:
        """Take in this frame's materials and their values."""
        slots, _, materials = table.having(Material)
        shaders = self._shaders_of(materials)
        numbers: dict[str, int] = {}
        keys = np.zeros(len(table), np.int32)
        keys[slots] = [2 * numbers.setdefault(s.source, len(numbers) + 1) for s in shaders]
        flags = looks.rows["flags"][: len(keys)]
        keys[: len(flags)] += flags & MULTIPLY != 0
        lengths = np.array([len(shader.uniforms) // 16 for shader in shaders], np.int64)
        starts = np.zeros(len(table), np.float32)
        starts[slots] = np.cumsum(lengths) - lengths
        self.margin = max([shader.reach for shader in shaders], default=0)
        if (packed := b"".join([shader.uniforms for shader in shaders])) != self._packed:
            self._packed, padded = packed, packed + bytes(-len(packed) % LOOK.itemsize)
            self._values.write(np.arange(len(padded) // LOOK.itemsize), padded)
        same = np.array_equal(keys, self._keys) and np.array_equal(starts, self._starts)
        self._earlier_parts = self._parts if same and [*numbers] == self._sources else {}
        self._keys, self._starts, self._sources, self._parts = keys, starts, [*numbers], {}

    def split(self, batch: Batch) -> list[Batch]:
        """The batch, whose looks are slots of the table, as one for each run of a material."""
        if batch.x.flags.writeable:
            return self._split(batch)
        # Scenery's columns stay on the GPU only while they are the same objects.
        key = id(batch.x)
        known = self._parts.get(key) or self._earlier_parts.get(key)
        self._parts[key] = known or (batch.x, self._split(batch))
        return [replace(part, lens=batch.lens) for part in self._parts[key][1]]

    def _shaders_of(self, materials: list[Material]) -> list[Shader]:
        known: dict[tuple[Any, ...], tuple[Shader, Any]] = {}
        earlier, shaders = self._shaders, []
        for material in materials:
            key = material.source, *material.uniforms.items()
            # Keeping the key that was packed keeps its images in the atlas.
            found = known.get(key) or earlier.get(key) or (shader_of(material, self._atlas), key)
            known[key] = found
            shaders.append(found[0])
        self._shaders = known
        return shaders

    def _split(self, batch: Batch) -> list[Batch]:
        slots = np.asarray(batch.look)
        keys = self._keys.take(slots)
        if not keys.any():
            return [batch]
        columns = {n: c for n in _FIELDS if isinstance(c := getattr(batch, n), np.ndarray)}
        edges = [0, *(np.flatnonzero(keys[1:] != keys[:-1]) + 1).tolist(), len(keys)]
        parts = []
        for start, stop in pairwise(edges):
            number, multiplies = divmod(keys.item(start), 2)
            cut: dict[str, Any] = {name: column[start:stop] for name, column in columns.items()}
            starts = self._starts.take(slots[start:stop]) if number else None
            source = self._sources[number - 1] if number else None
            shading = Shading(bool(multiplies), source, self._values, starts)
            parts.append(replace(batch, **cut, shading=shading))
        return parts
