"""The XML atlases of Starling and Sparrow, which Kenney's packs and Adobe Animate use too."""

from pathlib import Path

from engine.assets.decoders.limits import MAX_NESTING, check_frames
from engine.assets.limited_reading import walk_xml
from engine.assets.sheets.contents import Contents
from engine.assets.sheets.packed import PackedFrame, Page, unpack
from engine.core.errors import BadValue

_CURE = "Export the atlas again, as Starling XML."


def read_xml_atlas(file: Path, text: str) -> Contents:
    """The frames that a `TextureAtlas` element lists. Raises `BadFile`."""
    images: list[str] = []
    names: list[str] = []
    frames: list[tuple[str, PackedFrame]] = []

    def start(tag: str, attributes: dict[str, str], line: int) -> None:
        fields = {name.lower(): value for name, value in attributes.items()}
        if not images:
            if tag.lower() != "textureatlas":
                raise BadValue(f"This is XML, but of <{tag:.60}>, not <TextureAtlas>. {_CURE}")
            images.append(fields.get("imagepath", ""))
        elif tag.lower() == "subtexture":
            check_frames(len(frames) + 1)
            names.append(fields.get("name", ""))
            frames.append((f"frame {names[-1]!r:.60}", _packed(fields)))

    walk_xml(file, text, MAX_NESTING, _CURE, start)
    return Contents(unpack(file, [Page(images[0], frames)], "imagePath"), names=names)


def _packed(fields: dict[str, str]) -> PackedFrame:
    def number(name: str, default: str | None = None) -> int:
        if (value := fields.get(name.lower(), default)) is None:
            raise BadValue(f"The SubTexture has no {name}. {_CURE}")
        try:
            return round(float(value))
        except (ValueError, OverflowError):
            raise BadValue(f"Its {name} is {value!r:.60}. Give a number of pixels.") from None

    box = _, _, w, h = number("x"), number("y"), number("width"), number("height")
    rotated = fields.get("rotated", "").lower() in ("true", "1")
    size = number("frameWidth", "0"), number("frameHeight", "0")
    if min(size) > 0:
        return PackedFrame(box, rotated, size, (-number("frameX", "0"), -number("frameY", "0")))
    # An empty frame has no size at all, and an image needs some.
    w, h = w or 1, h or 1
    return PackedFrame(box, rotated, (h, w) if rotated else (w, h))
