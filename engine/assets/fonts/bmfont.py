"""AngelCode's BMFont files, in their text, XML and binary forms."""

import re
import struct
from collections.abc import Iterator
from pathlib import Path
from typing import Any

from engine.assets.fonts.bitmap_face import ALL_CHANNELS, BitmapFace, Cell, without_background
from engine.assets.images.image import Image
from engine.assets.limited_reading import walk_xml
from engine.assets.paths import beside
from engine.assets.sizes import MAX_SIDE
from engine.core.errors import BadValue

MAX_BYTES = 16 << 20
MAX_RECORDS = 2**18
MAX_PAGES = 256
MAX_PAGE_PIXELS = MAX_SIDE**2
MAX_NESTING = 8

Record = tuple[str, dict[str, Any]]

_CURE = "Export the font again."
_ATTRIBUTE = re.compile(r'(?<!\w)(\w++) ?= ?(?:"([^"]*+)"|(\S*+))')
_LETTER = re.compile(r' (letter|char)="(?:"|[^"]{0,8})"')
_CHAR = "id", "x", "y", "width", "height", "xoffset", "yoffset", "xadvance", "page", "chnl"
_CHANNELS = {4: 0, 2: 1, 1: 2, 8: 3}
_GLYPH_AND_OUTLINE, _ZERO = 2, 3
# Windows' character sets, by name and by number.
_CODE_PAGES = {
    charset: f"cp{page}"
    for name, number, page in (
        *(("ANSI", 0, 1252), ("EASTEUROPE", 238, 1250), ("RUSSIAN", 204, 1251)),
        *(("GREEK", 161, 1253), ("TURKISH", 162, 1254), ("HEBREW", 177, 1255)),
        *(("BALTIC", 186, 1257), ("OEM", 255, 437)),
    )
    for charset in (name, str(number))
}


def read_bmfont(file: Path, data: bytes) -> BitmapFace:
    """The font that the file's content describes. Raises `BadValue` or `BadFile`."""
    if len(data) > MAX_BYTES:
        raise BadValue(f"The font is over {MAX_BYTES >> 20} MB. Export fewer characters.")
    found: dict[str, list[dict[str, Any]]] = {}
    count = 0

    def add(tag: str, attributes: dict[str, Any]) -> None:
        nonlocal count
        if (count := count + 1) > MAX_RECORDS:
            raise BadValue(f"It has over {MAX_RECORDS:,} characters and pairs. Export fewer.")
        found.setdefault(tag, []).append(attributes)

    try:
        if data.startswith(b"BMF"):
            records = _binary_records(data)
        elif (text := _decoded(data).lstrip()).startswith("<"):
            records = iter(())
            plain = _LETTER.sub("", text)
            walk_xml(file, plain, MAX_NESTING, _CURE, lambda tag, fields, _: add(tag, fields))
        else:
            records = _text_records(text)
        for record in records:
            add(*record)
        return _face(file, found)
    except KeyError as error:
        raise BadValue(f"This BMFont file lacks a {error} entry. {_CURE}") from None
    except struct.error as error:
        raise BadValue(f"This BMFont file is damaged ({error}). {_CURE}") from None


def _face(file: Path, found: dict[str, list[dict[str, Any]]]) -> BitmapFace:
    info, common = found.get("info", [{}])[0], found["common"][0]
    if "distanceField" in found:
        raise BadValue("This font holds distance fields, not pictures. Load its TTF instead.")
    if len(found["page"]) > MAX_PAGES:
        raise BadValue(f"It has over {MAX_PAGES} pages. Export fewer characters.")
    code_page = _CODE_PAGES.get(str(info.get("charset")).upper())
    if _number(info, "unicode", 1):
        code_page = None

    def code(record: dict[str, Any], name: str) -> int:
        number = _number(record, name)
        if code_page and 128 <= number < 256:
            return ord(bytes([number]).decode(code_page, "ignore") or chr(number))
        return number if 0 < number < 0x110000 else 0

    files = {_number(page, "id"): str(page["file"]) for page in found["page"]}
    order, cells = {number: n for n, number in enumerate(files)}, {}
    for char in found["char"]:
        x, y, w, h, left, top, advance = (_number(char, name) for name in _CHAR[1:8])
        page = order.get(_number(char, "page", 0), -1)
        channel = _CHANNELS.get(_number(char, "chnl", 0), ALL_CHANNELS)
        cells[code(char, "id")] = Cell(x, y, w, h, left, top, advance, page, channel)
    pairs = found.get("kerning", ())
    kerning = {(code(k, "first"), code(k, "second")): _number(k, "amount") for k in pairs}
    line_height, base = _number(common, "lineHeight"), _number(common, "base")
    outlined = _number(info, "outline", 0) > 0
    packed = any(cell.channel != ALL_CHANNELS for cell in cells.values())
    colourless = _number(common, "redChnl", 0) == _ZERO
    pages, pixels = [], 0
    stated = _number(common, "scaleW", 0) * _number(common, "scaleH", 0) * len(files)
    for name in files.values():
        if max(stated, pixels) <= MAX_PAGE_PIXELS:
            image = Image.load(beside(file, name))
            pixels += image.width * image.height
        if max(stated, pixels) > MAX_PAGE_PIXELS:
            raise BadValue(f"Its pages hold over {MAX_PAGE_PIXELS:,} pixels. Export fewer or less.")
        pages.append(image if packed else _tintable(image, colourless))
    encoded = outlined and _number(common, "alphaChnl", 0) == _GLYPH_AND_OUTLINE
    return BitmapFace(pages, cells, kerning, line_height, base, encoded)


def _tintable(page: Image, colourless: bool) -> Image:
    """White ink, if the colour channels are empty or only repeat the alpha."""
    if page.pixels[:, :, 3].min() == 255:
        return without_background(page)
    if not colourless and not (page.pixels[:, :, :3] == page.pixels[:, :, 3:]).all():
        return page
    pixels = page.pixels.copy()
    pixels[:, :, :3] = 255
    return Image(pixels)


def _number(record: dict[str, Any], name: str, default: int | None = None) -> int:
    value = record[name] if default is None or record.get(name, "") != "" else default
    try:
        # Some tools write fractions of a pixel.
        return round(float(value))
    except (ValueError, OverflowError):
        raise BadValue(f"Its {name} is {value!r:.40}, which is no number. {_CURE}") from None


def _decoded(data: bytes) -> str:
    if data.startswith((b"\xff\xfe", b"\xfe\xff")):
        return data.decode("utf-16", "replace")
    try:
        return data.decode("utf-8-sig")
    except UnicodeDecodeError:
        return data.decode("cp1252", "replace")


def _text_records(text: str) -> Iterator[Record]:
    for line in re.finditer(r"(\w++)([^\r\n]*+)", text):
        # Some tools add the letter itself, whose quote or equals sign isn't escaped.
        pairs = _ATTRIBUTE.findall(line[2][:4096].partition(" letter=")[0])
        yield line[1], {name: quoted or bare for name, quoted, bare in pairs}


def _binary_records(data: bytes) -> Iterator[Record]:
    if data[3:4] != b"\3":
        raise BadValue("Only version 3 of binary BMFont files is read. Export the font as text.")
    start = 4
    while start < len(data):
        kind, length = struct.unpack_from("<BI", data, start)
        block, start = data[start + 5 : start + 5 + length], start + 5 + length
        if len(block) < length:
            raise struct.error("it is cut short")
        yield "block", {}
        if kind == 1:
            flags, charset, outline = struct.unpack_from("<2xBB9xB", block)
            # Tools differ on which end of the byte is bit 0.
            yield "info", {"unicode": flags & 0x42, "charset": charset, "outline": outline}
        elif kind == 2:
            names = "lineHeight", "base", "scaleW", "scaleH", "alphaChnl", "redChnl"
            yield "common", dict(zip(names, struct.unpack_from("<4H3x2B", block), strict=True))
        elif kind == 3:
            for number, name in enumerate(block.rstrip(b"\0").split(b"\0", MAX_PAGES)):
                yield "page", {"id": number, "file": _decoded(name)}
        elif kind == 4:
            for values in struct.iter_unpack("<i4H3h2B", block):
                yield "char", dict(zip(_CHAR, values, strict=True))
        elif kind == 5:
            for first, second, amount in struct.iter_unpack("<2ih", block):
                yield "kerning", {"first": first, "second": second, "amount": amount}
