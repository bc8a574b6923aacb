"""What materials and effects share: GLSL, and values for its uniforms that read as fields."""

from collections.abc import Mapping
from dataclasses import fields, replace
from math import isfinite
from typing import TYPE_CHECKING, Any, Self

from engine.assets.colour import rgba
from engine.assets.images.shader_source import WIDTHS, read_source
from engine.core.errors import BadType, BadValue, NotFound, choices

_GIVEN = ("source", "uniforms", "name", "on")


class _NoUniform(NotFound, AttributeError):
    """An AttributeError too, so that `hasattr` and `copy` work."""


class Shaded:
    """The base of a dataclass whose other attributes are the uniforms that its source declares."""

    __slots__ = ()
    has_open_fields = True
    """Tells tweens that it has more to change than its dataclass fields."""
    if TYPE_CHECKING:
        source: str
        uniforms: dict[str, Any]

    def __getattr__(self, name: str) -> Any:
        if name in _GIVEN or name.startswith("__"):
            raise AttributeError(name)
        self._type_of(name)
        return self.uniforms.get(name, read_source(self.source).uniforms[name].default)

    def __setattr__(self, name: str, value: Any) -> None:
        if name in self.__dataclass_fields__:
            object.__setattr__(self, name, value)
        else:
            self.uniforms[name] = checked(self._type_of(name), name, value)

    def __copy__(self) -> Self:
        return replace(self)  # type: ignore[type-var]

    def _start(self, source: str, entry: str, uniforms: Mapping[str, Any]) -> None:
        kind = type(self).__name__
        if not isinstance(source, str) or entry not in read_source(source).functions:
            raise BadValue(
                f"The {entry}'s source must define vec4 {entry}(vec2 uv). "
                f"Add that function, or use {kind}.load for a file."
            )
        for field in fields(self):  # type: ignore[arg-type]
            if field.name in read_source(source).uniforms:
                raise BadValue(f"A uniform can't be called {field.name!r}. Rename it.")
        object.__setattr__(self, "source", source)
        object.__setattr__(self, "uniforms", {})
        for name, value in uniforms.items():
            setattr(self, name, value)

    def _type_of(self, name: str) -> str:
        declared = read_source(self.source).uniforms
        if name not in declared:
            cure = choices(name, declared) if declared else f"Add `uniform float {name};`."
            raise _NoUniform(f"The {type(self).__name__} has no uniform {name!r}. {cure}")
        return declared[name].type


def checked(kind: str, name: str, value: Any) -> Any:
    """The value as a uniform of that type keeps it: immutable and plain."""
    if kind == "Colour":
        # As a string, so that a tween knows it for a colour.
        colour = rgba(value)
        return value if isinstance(value, str) else "#" + bytes(colour).hex()
    if kind == "Image":
        from engine.assets.images.image import Image

        if value is None or isinstance(value, Image):
            return value
        raise BadType(f"The uniform {name} takes an Image, not {value!r}.")
    width = WIDTHS[kind]
    try:
        parts = (value,) if width == 1 else tuple(value)
        if len(parts) == width and all(map(isfinite, parts)):
            if width > 1:
                return tuple(map(float, parts))
            if kind == "bool":
                return bool(value)
            return float(value) if kind == "float" else round(value)
    except (TypeError, OverflowError):
        pass
    cure = f" For a colour, declare `uniform Colour {name};`." * isinstance(value, str)
    wanted = "a finite number" if width == 1 else f"{width} finite numbers"
    raise BadValue(f"The uniform {kind} {name} takes {wanted}, not {value!r}.{cure}")
