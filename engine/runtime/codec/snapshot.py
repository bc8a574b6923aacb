"""Encoded state together with the classes, scenes and assets that it refers to."""

from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass, is_dataclass
from typing import Any

import msgspec

from engine.assets.asset import Asset
from engine.core.errors import BadFile, HesperError
from engine.runtime.codec.decoder import Decoder, Migration
from engine.runtime.codec.encoder import Encoder, Unstorable, field_names, pack
from engine.runtime.codec.names import find_scene, find_type, is_named_tuple, stable_name


@dataclass(frozen=True, slots=True, repr=False)
class Snapshot:
    """A game's whole state at one moment. It never changes, and can be restored many times."""

    data: bytes
    things: tuple[Any, ...]
    layouts: tuple[Sequence[str] | None, ...]
    migrations: tuple[Migration, ...] = ()
    """Those that came after the version that wrote it."""

    def __repr__(self) -> str:
        return f"<Snapshot of {len(self.data):,} bytes>"

    @classmethod
    def of(cls, build: Callable[[Encoder], Any]) -> "Snapshot":
        """The snapshot of the tree that `build` makes with a fresh encoder."""
        encoder = Encoder()
        try:
            data = pack(build(encoder))
        except RecursionError:
            raise Unstorable("it is nested too deeply") from None
        return cls(data, tuple(encoder.things), tuple(map(_layout, encoder.things)))

    def open(self) -> tuple[Any, Decoder]:
        """The tree, and a decoder for it."""
        return msgspec.msgpack.decode(self.data), Decoder(
            self.things, self.layouts, self.migrations
        )

    def portable(self) -> list[Any]:
        """The same as plain data, with classes and scenes by name and assets by content."""
        things: list[list[Any]] = []
        for thing, layout in zip(self.things, self.layouts, strict=True):
            if isinstance(thing, Asset):
                things.append(["asset", stable_name(type(thing)), thing.to_bytes()])
            elif "<" in (name := stable_name(thing)) or not hasattr(thing, "__qualname__"):
                raise HesperError(
                    f"{name} can't be saved, because it can't be found again by name. "
                    "Define it at the top level of a module."
                )
            else:
                things.append(["type" if isinstance(thing, type) else "scene", name, layout])
        return [things, self.data]

    @classmethod
    def from_portable(
        cls, portable: Any, first_scene: Callable[..., Any], migrations: Sequence[Migration] = ()
    ) -> "Snapshot":
        """The snapshot that `portable` described, in terms of the code that is loaded now."""
        described, data = portable
        renamed = {name: new for m in migrations for name, new in m.renamed.items()}
        things: list[Any] = []
        layouts = []
        for role, name, detail in described:
            if role == "asset":
                kind = find_type(name)
                if not issubclass(kind, Asset):
                    raise BadFile(f"{name} is not an asset")
                things.append(kind.from_bytes(detail))
            elif name in renamed:
                things.append(renamed[name])
            else:
                things.append(find_type(name) if role == "type" else find_scene(name, first_scene))
            layouts.append(detail if role == "type" else None)
        return cls(data, tuple(things), tuple(layouts), tuple(migrations))


def _layout(thing: Any) -> tuple[str, ...] | None:
    has_fields = isinstance(thing, type) and (is_dataclass(thing) or is_named_tuple(thing))
    return field_names(thing) if has_fields else None


@contextmanager
def reading(what: str) -> Iterator[None]:
    """Turn whatever goes wrong while decoding into one line that names the file."""
    try:
        yield
    except HesperError as error:
        raise BadFile(f"{what} can't be opened: {str(error).rstrip('.')}.") from None
    # A garbled tree can fail in any way that Python data can.
    except Exception as error:
        cause = " ".join(f"{type(error).__name__}: {error}".split())[:200]
        raise BadFile(f"{what} can't be opened: its contents are damaged ({cause}).") from error
