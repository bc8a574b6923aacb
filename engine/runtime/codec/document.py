"""An encoded tree, together with the classes, scenes and assets that it refers to."""

from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass, is_dataclass
from typing import Any, NamedTuple

import msgspec

from engine.assets.asset import Asset
from engine.core.errors import BadFile, HesperError
from engine.runtime.codec.decoder import Decoder, Migration
from engine.runtime.codec.encoder import Encoder, Unstorable, pack
from engine.runtime.codec.names import find_scene, find_type, is_named_tuple, stable_name
from engine.runtime.codec.stored_forms import field_names


class AssetReference(NamedTuple):
    """Stands for an asset of the installed game. docs/formats.md lists the clues."""

    kind: type[Asset]
    clues: dict[str, Any]


@dataclass(frozen=True, slots=True, repr=False)
class Document:
    """What an Encoder made."""

    data: bytes
    things: tuple[Any, ...]
    layouts: tuple[Sequence[str] | None, ...]
    migrations: tuple[Migration, ...] = ()
    """Those that came after the version that wrote it."""

    @classmethod
    def of(cls, encoder: Encoder, build: Callable[[Any], Any]) -> "Document":
        """The document of the tree that `build` makes with a fresh encoder."""
        try:
            tree = build(encoder)
            encoder.finish()
            data = pack(tree)
        except RecursionError:
            raise Unstorable("it is nested too deeply") from None
        return cls(data, tuple(encoder.things), tuple(map(_layout, encoder.things)))

    @property
    def tree(self) -> Any:
        """The tree, newly unpacked."""
        return msgspec.msgpack.decode(self.data)

    def decoder(self) -> Decoder:
        """A decoder for a tree of plain values."""
        return Decoder(self.things, self.layouts, self.migrations)

    def portable(self) -> list[Any]:
        """The same as plain data, with classes and scenes by name."""
        things: list[list[Any]] = []
        for thing, layout in zip(self.things, self.layouts, strict=True):
            if isinstance(thing, AssetReference):
                things.append(["reference", stable_name(thing.kind), thing.clues])
            elif isinstance(thing, Asset):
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
    ) -> "Document":
        """The document that `portable` described, in terms of the code that is loaded now."""
        described, data = portable
        renamed = {name: new for m in migrations for name, new in m.renamed.items()}
        things: list[Any] = []
        layouts = []
        for role, name, detail in described:
            if role in ("asset", "reference"):
                kind = find_type(name)
                if not issubclass(kind, Asset):
                    raise BadFile(f"{name} is not an asset")
                is_whole = role == "asset"
                things.append(kind.from_bytes(detail) if is_whole else AssetReference(kind, detail))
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
        # A name from the file may hold a line break.
        cause = " ".join(str(error).splitlines()).rstrip(".")
        raise BadFile(f"{what} can't be opened: {cause}.") from None
    # A garbled tree can fail in any way that Python data can.
    except Exception as error:
        cause = " ".join(f"{type(error).__name__}: {error}".split())[:200]
        raise BadFile(f"{what} can't be opened: its contents are damaged ({cause}).") from error
