"""Writes Aseprite files and atlases for tests, from the formats' specifications."""

import json
import shutil
import struct
import zlib
from pathlib import Path

import numpy as np

from engine.assets.images.image import Image

COLOURS = {"r": "red", "g": "lime", "b": "blue", "w": "white"}
X_FLIP, Y_FLIP, DIAGONAL_FLIP = 1 << 31, 1 << 30, 1 << 29


def drawn(*rows):
    return Image.from_pattern(rows, COLOURS)


def text(words):
    return struct.pack("<H", len(words.encode())) + words.encode()


def chunk(kind, body):
    return struct.pack("<IH", len(body) + 6, kind) + body


def layer(name="art", *, flags=1, group=False, level=0, mode=0, opacity=255, tileset=None):
    kind, tail = (int(group), b"") if tileset is None else (2, struct.pack("<I", tileset))
    fields = struct.pack("<HHH4xHB3x", flags, kind, level, mode, opacity)
    return chunk(0x2004, fields + text(name) + tail)


def any_cel(kind, body, index=0, at=(0, 0), opacity=255, z=0):
    return chunk(0x2005, struct.pack("<HhhBHh5x", index, *at, opacity, kind, z) + body)


def cel(pixels, index=0, *, raw=False, **options):
    array = np.asarray(getattr(pixels, "pixels", pixels), np.uint8)
    data = array.tobytes() if raw else zlib.compress(array.tobytes())
    size = struct.pack("<HH", array.shape[1], array.shape[0])
    return any_cel(0 if raw else 2, size + data, index, **options)


def link(frame, index=0, **options):
    return any_cel(1, struct.pack("<H", frame), index, **options)


def tile_cel(cells, index=0, **options):
    array = np.array(cells, "<u4")
    bits = DIAGONAL_FLIP - 1, X_FLIP, Y_FLIP, DIAGONAL_FLIP
    fields = struct.pack("<HHHIIII10x", *array.shape[::-1], 32, *bits)
    return any_cel(3, fields + zlib.compress(array.tobytes()), index, **options)


def tileset(*tiles):
    pixels = np.vstack([np.zeros_like(tiles[0].pixels), *(tile.pixels for tile in tiles)])
    data = zlib.compress(pixels.tobytes())
    fields = struct.pack("<IIIHHh14x", 0, 6, len(tiles) + 1, *tiles[0].size, 1)
    return chunk(0x2023, fields + text("tiles") + struct.pack("<I", len(data)) + data)


def palette(*colours, first=0):
    entries = b"".join(struct.pack("<H4B", 1, *colour) + text("ink") for colour in colours)
    return chunk(0x2019, struct.pack("<III8x", 256, first, first + len(colours) - 1) + entries)


def tags(*listed):
    """Each is a name, a first and last frame, a direction and a number of repeats."""
    body = b"".join(struct.pack("<HHBH10x", *fields) + text(name) for name, *fields in listed)
    return chunk(0x2018, struct.pack("<H8x", len(listed)) + body)


def slice_chunk(name, keys, center=None, pivot=None):
    tail = struct.pack("<4i", *center) if center else b""
    tail += struct.pack("<2i", *pivot) if pivot else b""
    body = b"".join(struct.pack("<I4i", frame, *box) + tail for frame, box in keys.items())
    flags = bool(center) + 2 * bool(pivot)
    return chunk(0x2022, struct.pack("<II4x", len(keys), flags) + text(name) + body)


def aseprite(size, *frames, depth=32, flags=1, clear=0):
    """A file whose frames are those lists of chunks. They last 100, 200, 300... milliseconds."""
    body = b""
    for number, chunks in enumerate(frames):
        data, milliseconds = b"".join(chunks), 100 * (number % 600 + 1)
        fields = len(data) + 16, 0xF1FA, min(len(chunks), 0xFFFF), milliseconds, len(chunks)
        body += struct.pack("<IHHH2xI", *fields) + data
    fields = len(body) + 128, 0xA5E0, len(frames), *size, depth, flags, 100, clear
    return struct.pack("<IHHHHHIH8xB99x", *fields) + body


def full_sprite():
    """A small file with every kind of chunk that is read."""
    first = [
        tileset(drawn("rg", "b.")),
        layer("floor", tileset=0),
        layer("body", group=True, opacity=200),
        layer("arm", level=1, mode=12),
        tags(("walk", 0, 1, 2, 3)),
        slice_chunk("hit", {0: (0, 0, 3, 3)}, (1, 1, 1, 1), (1, 2)),
        tile_cel([[1, 1 | X_FLIP], [1 | DIAGONAL_FLIP, 0]]),
        cel(drawn("wb", "gr"), 2, at=(1, 1)),
    ]
    return aseprite((4, 4), first, [link(0), cel(drawn("b"), 2, raw=True)], flags=3)


def xml_atlas(frames, image="atlas.png"):
    """`frames` gives the attributes of each SubTexture by its name."""
    lines = [
        f'  <SubTexture name="{name}" ' + " ".join(f'{k}="{v}"' for k, v in fields.items()) + "/>"
        for name, fields in frames.items()
    ]
    head = ['<?xml version="1.0" encoding="UTF-8"?>', f'<TextureAtlas imagePath="{image}">']
    return "\n".join([*head, *lines, "</TextureAtlas>"])


def pack(pictures, rotated=(), image="atlas.png"):
    """Trim and pack pictures by name, as TexturePacker does. Gives the image, JSON and XML."""
    side = max(max(picture.size) for picture in pictures.values())
    columns = min(len(pictures), 50)
    atlas = np.zeros((side * -(-len(pictures) // columns), side * columns, 4), np.uint8)
    hashed, listed = {}, {}
    for number, (name, picture) in enumerate(pictures.items()):
        x, y, right, bottom = picture.to_pillow().getbbox() or (0, 0, 1, 1)
        w, h, turned = right - x, bottom - y, name in rotated
        left, top = number % columns * side, number // columns * side
        lying = picture.crop(x, y, w, h).rotated(int(turned))
        atlas[top : top + lying.height, left : left + lying.width] = lying.pixels
        hashed[name] = {
            "frame": {"x": left, "y": top, "w": w, "h": h},
            "rotated": turned,
            "trimmed": (w, h) != picture.size,
            "spriteSourceSize": {"x": x, "y": y, "w": w, "h": h},
            "sourceSize": {"w": picture.width, "h": picture.height},
        }
        listed[name] = {"x": left, "y": top, "width": lying.width, "height": lying.height}
        listed[name] |= {"frameX": -x, "frameY": -y, "rotated": str(turned).lower()}
        listed[name] |= {"frameWidth": picture.width, "frameHeight": picture.height}
    document = json.dumps({"frames": hashed, "meta": {"image": image}}, indent=1)
    return Image(atlas).to_pillow(), document, xml_atlas(listed, image)


def write_atlas(folder, pictures, rotated=()):
    """Write atlas.png, atlas.json and atlas.xml."""
    image, as_json, as_xml = pack(pictures, rotated)
    image.save(folder / "atlas.png")
    (folder / "atlas.json").write_text(as_json, "utf-8")
    (folder / "atlas.xml").write_text(as_xml, "utf-8")


def write_animation(file, pictures, **options):
    """Write a GIF, PNG or WebP, by the file's name. Frames last 100, 200, 300... milliseconds."""
    first, *rest = (picture.to_pillow() for picture in pictures)
    durations = [100 * (number + 1) for number in range(len(pictures))]
    usual = {"duration": durations, "loop": 0, "lossless": True}
    usual |= {"disposal": 2} if file.suffix == ".gif" else {}
    options = {name: value for name, value in (usual | options).items() if value is not None}
    first.save(file, save_all=True, append_images=rest, **options)
    return file


def write_pack(project, name="every_sheet.py"):
    """Write the game `every_sheet.py` and its art, and a file that it doesn't use."""
    (art := project / "art").mkdir(parents=True)
    shutil.copy(Path(__file__).parent / "fixtures/every_sheet.py", project / name)
    frames = drawn("rg", ".b"), drawn("w.", "gr"), drawn(".b", "..")
    (art / "hero.aseprite").write_bytes(full_sprite())
    (art / "unused.aseprite").write_bytes(full_sprite())
    write_atlas(art, {f"walk{n}": frame for n, frame in enumerate(frames)}, ["walk1"])
    for moving in "fire.gif", "fire.png", "bat.webp":
        write_animation(art / moving, frames)
    (art / "run").mkdir()
    for number, frame in enumerate(frames, 9):
        frame.to_pillow().save(art / f"run/{number}.png")
