"""One small BMFont, written in each of the three forms."""

import struct

import numpy as np
import PIL.Image

# id, x, y, width, height, xoffset, yoffset, xadvance, page, chnl
CHARS = [
    (32, 0, 0, 0, 0, 0, 0, 3, 0, 15),
    (65, 0, 0, 3, 4, 1, 2, 5, 0, 15),
    (86, 4, 1, 2, 3, -1, 3, 4, 0, 15),
    (0x416, 1, 2, 4, 2, 0, 1, 6, 1, 15),
]
NAMES = "id", "x", "y", "width", "height", "xoffset", "yoffset", "xadvance", "page", "chnl"
PAGES = "Pages/my font_0.png", "Pages/my font_1.png"
PIXELS = np.random.default_rng(1).integers(1, 255, (2, 8, 8, 4), np.uint8)


def records(chars, pages):
    yield "info", {"face": "My Font", "size": -8, "charset": "", "unicode": 1, "outline": 0}
    yield "common", {"lineHeight": 8, "base": 6, "scaleW": 8, "scaleH": 8, "pages": len(pages)}
    for number, page in enumerate(pages):
        yield "page", {"id": number, "file": page}
    for char in chars:
        yield "char", dict(zip(NAMES, char, strict=True))
    yield "kerning", {"first": 65, "second": 86, "amount": -2}


def as_text(chars=CHARS, pages=PAGES):
    def pair(name, value):
        return f'{name}="{value}"' if isinstance(value, str) else f"{name}={value:<4}"

    lines = (" ".join([tag, *map(pair, own, own.values())]) for tag, own in records(chars, pages))
    return "\n".join(lines).encode()


def as_xml(chars=CHARS, pages=PAGES):
    groups = {}
    for tag, own in records(chars, pages):
        pairs = " ".join(f'{name}="{value}"' for name, value in own.items())
        groups[tag] = groups.get(tag, "") + f"<{tag} {pairs} />\n"
    lists = "".join(f"<{tag}s>\n{groups[tag]}</{tag}s>\n" for tag in ("page", "char", "kerning"))
    return (
        f'<?xml version="1.0"?>\n<font>\n{groups["info"]}{groups["common"]}{lists}</font>'.encode()
    )


def as_binary(chars=CHARS, pages=PAGES):
    blocks = [
        struct.pack("<hBBH8B", -8, 0xC0, 0, 100, 1, 0, 0, 0, 0, 1, 1, 0) + b"My Font\0",
        struct.pack("<5H5B", 8, 6, 8, 8, len(pages), 0, 0, 0, 0, 0),
        b"".join(page.encode() + b"\0" for page in pages),
        b"".join(struct.pack("<I4H3h2B", *char) for char in chars),
        struct.pack("<2Ih", 65, 86, -2),
    ]
    return b"BMF\3" + b"".join(struct.pack("<BI", n, len(b)) + b for n, b in enumerate(blocks, 1))


FORMS = as_text, as_xml, as_binary


def write_font(folder, data, pixels=PIXELS, name="font.fnt"):
    (folder / "Pages").mkdir(parents=True, exist_ok=True)
    for page, own in zip(PAGES, pixels, strict=True):
        PIL.Image.fromarray(own).save(folder / page)
    (folder / name).write_bytes(data)
    return folder / name
