"""Tells what a file is from its content, so that a loader can name one that isn't its own."""

import re
from pathlib import Path
from typing import NamedTuple

_HEAD_BYTES = 1 << 16


class FileKind(NamedTuple):
    """A kind of file, the classes whose `load` reads it, and what to do if none does."""

    name: str
    loaders: tuple[str, ...] = ()
    cure: str = ""


def _unread(name: str, cure: str) -> FileKind:
    return FileKind(name, cure=cure)


_MOVING = "Sheet", "Image"
_AS_PNG = "Export it as PNG."
_AS_ATLAS = "Export the atlas as JSON (Hash or Array) or as Starling XML."
_AS_OGG = "Convert it to OGG or WAV."
_AS_TILED = "Export it as a Tiled map."
_UNPACK = "Unpack it, and load a file from inside."

ASEPRITE = FileKind("an Aseprite file", _MOVING)
ANIMATIONS = GIF, WEBP, APNG = (
    FileKind("a GIF image", _MOVING),
    FileKind("a WebP image", _MOVING),
    FileKind("an animated PNG", _MOVING),
)
STILLS = PNG, JPEG, BMP = (
    FileKind("a PNG image", ("Image",)),
    FileKind("a JPEG image", ("Image",)),
    FileKind("a BMP image", ("Image",)),
)
XML_ATLAS = FileKind("an XML atlas", ("Sheet",))
JSON_SHEET = FileKind("a sprite sheet's JSON", ("Sheet",))
_BITMAP_FONT = FileKind("a BMFont bitmap font", ("Font",))
LDTK = FileKind("an LDtk project", ("Levels",))
LDTK_LEVEL = FileKind("one level of an LDtk project", ("Levels",))
_TILED_MAP = FileKind("a Tiled map", ("TiledMap",))
TILED_WORLD = FileKind("a Tiled world", ("Levels",))
_TILED_PART = FileKind("a Tiled tileset or template", ("TiledMap",))

# The first that matches counts. Text is matched without its byte-order mark and leading space.
_MARKS: dict[bytes | str, FileKind] = {
    rb"\x89PNG\r\n\x1a\n(?:(?!IDAT).)*?\0\0\0\x08acTL": APNG,
    rb"\x89PNG\r\n\x1a\n": PNG,
    rb"GIF8[79]a": GIF,
    rb"RIFF....WEBP": WEBP,
    rb"\xff\xd8\xff": JPEG,
    rb"....\xe0\xa5": ASEPRITE,
    rb"BMF\x03": _BITMAP_FONT,
    rb"BM....\0\0\0\0": BMP,
    rb"(RIFF|RF64)....WAVE": FileKind("a WAV sound", ("Sound",)),
    rb"OggS": FileKind("an OGG sound", ("Sound",)),
    rb"fLaC": FileKind("a FLAC sound", ("Sound",)),
    rb"FORM....AIF[FC]": FileKind("an AIFF sound", ("Sound",)),
    rb"ID3|\xff[\xe2\xe3\xf2\xf3\xfa\xfb]": FileKind("an MP3 sound", ("Sound",)),
    rb"\0\x01\0\0\0|OTTO|ttcf": FileKind("a TrueType or OpenType font", ("Font",)),
    rb"wOF[F2]": _unread("a WOFF web font", "Use the font's TTF or OTF file."),
    rb"8BPS": _unread("a Photoshop document", _AS_PNG),
    rb"gimp xcf": _unread("a GIMP document", _AS_PNG),
    rb"PDN3": _unread("a Paint.NET document", _AS_PNG),
    rb"PK.{28}mimetype.{0,40}krita": _unread("a Krita document", _AS_PNG),
    rb"PK.{28}mimetype.{0,40}openraster": _unread("an OpenRaster document", _AS_PNG),
    rb"ASEF": _unread("an Adobe colour swatch file", "Aseprite's .ase is another format."),
    rb"II\*\0|MM\0\*": _unread("a TIFF image", _AS_PNG),
    rb"DDS |\xabKTX": _unread("a compressed GPU texture", _AS_PNG),
    rb"qoif": _unread("a QOI image", _AS_PNG),
    rb"\0\0\x01\0[^\0]\0": _unread("a Windows icon", _AS_PNG),
    rb"....ftyp(avi[fs]|hei[cx]|mif1)": _unread("an AVIF or HEIC image", _AS_PNG),
    rb"....ftypM4A|\xff[\xf1\xf9]": _unread("an AAC sound", _AS_OGG),
    rb"....ftyp|\x1aE\xdf\xa3|RIFF....AVI ": _unread("a video", "Export a GIF, or its sound."),
    rb"MThd": _unread("a MIDI score", _AS_OGG),
    rb"Extended Module:|IMPM|.{44}SCRM|.{1080}M\.K\.": _unread("a tracker module", _AS_OGG),
    rb"%PDF": _unread("a PDF or Illustrator document", _AS_PNG),
    rb"BLENDER": _unread("a Blender scene", "Render it to PNG."),
    rb"version https://git-lfs": _unread("a Git LFS pointer", "Run git lfs pull."),
    rb"\0\x05\x16\x07": _unread("macOS's note on another file", "Drop the ._ from the name."),
    r"(?:<[?!][^<]*)*<TextureAtlas\b[^<]*(?:<![^<]*)*<sprite\b": _unread(
        "TexturePacker's generic XML", _AS_ATLAS
    ),
    r"(?:<[?!][^<]*)*<TextureAtlas\b": XML_ATLAS,
    r"(?:<[?!][^<]*)*<map\b": _TILED_MAP,
    r"(?:<[?!][^<]*)*<(tileset|template)\b": _TILED_PART,
    r"(?:<[?!][^<]*)*<font\b|info face=": _BITMAP_FONT,
    r"(?:<[?!][^<]*)*<svg\b": _unread("an SVG drawing", _AS_PNG),
    r"(?:<[?!][^<]*)*<plist\b": _unread("a property list, as of a Cocos atlas", _AS_ATLAS),
    r"(?:<[?!][^<]*)*<spriter_data\b": _unread("a Spriter project", "Export its frames."),
    r"(?i)(<!doctype html|<html)": _unread("a web page", "Download the file itself."),
    r'\{.*"jsonVersion"': LDTK,
    r'\{.*"(layerInstances|worldX)"': LDTK_LEVEL,
    r'\{.*"LDtk Project JSON"': LDTK,
    r'\{.*"type"\s*:\s*"(tileset|template)"': _TILED_PART,
    r'\{.*"(tiledversion|nextobjectid)"': _TILED_MAP,
    r'\{\s*"(frames|textures)"\s*:|\{.*"spriteSourceSize"': JSON_SHEET,
    r'\{.*"type"\s*:\s*"world"': TILED_WORLD,
    r'\{.*"piskel"\s*:': _unread("a Piskel project", "Export a GIF or a sprite sheet."),
    r'\{\s*"skeleton"\s*:': _unread("a Spine skeleton", "Export its frames."),
    r'\{.*"ogmoVersion"': _unread("an Ogmo level", _AS_TILED),
    r"[^\n]+\.png\s*\n\s*size:": _unread("a libGDX or Spine atlas", _AS_ATLAS),
    r"\[gd_(resource|scene)": _unread("a Godot resource", "Load the image that it names."),
}
# Formats that have no mark, or share one with others.
_BY_SUFFIX = {
    ".tga": _unread("a TGA image", _AS_PNG),
    ".pyxel": _unread("a Pyxel Edit document", _AS_PNG),
    ".pxo": _unread("a Pixelorama project", _AS_PNG),
    ".procreate": _unread("a Procreate document", _AS_PNG),
    ".clip": _unread("a Clip Studio document", _AS_PNG),
    ".afdesign": _unread("an Affinity document", _AS_PNG),
    ".tps": _unread("a TexturePacker project", _AS_ATLAS),
    ".unitypackage": _unread("a Unity package", _UNPACK),
    ".zip": _unread("a ZIP archive", _UNPACK),
    ".rar": _unread("a RAR archive", _UNPACK),
    ".7z": _unread("a 7-Zip archive", _UNPACK),
}
_LOADERS = {"Effect", "Font", "Image", "Levels", "Material", "Sheet", "Sound", "TiledMap"}
"""The classes that the kinds above account for. The errors of any other are left as they are."""


def kind_of(file: Path) -> FileKind | None:
    """What the file is, whatever it is called; None if it is of no known kind, or unreadable."""
    head = _head(file)
    text = None
    for mark, kind in _MARKS.items():
        if isinstance(mark, bytes):
            if re.match(mark, head, re.DOTALL):
                return kind
            continue
        if text is None:
            wide = head.startswith((b"\xff\xfe", b"\xfe\xff"))
            text = head.decode("utf-16" if wide else "utf-8-sig", "replace").lstrip()
        if re.match(mark, text, re.DOTALL):
            return kind
    return _BY_SUFFIX.get(file.suffix.lower())


def mistaken(file: Path, loader: str) -> str | None:
    """What to say if the file is of a known kind that the class `loader` doesn't load."""
    kind = kind_of(file) if loader in _LOADERS else None
    if kind is None or loader in kind.loaders:
        return None
    if not kind.loaders:
        return f"{file}: this is {kind.name}, which Hesper doesn't read. {kind.cure}"
    cure = f"Use {kind.loaders[0]}.load."
    if kind in STILLS and loader == "Sheet":
        cure = "Give the JSON or XML that came with it, or cut it with Image.load(path).grid(w, h)."
    elif kind is LDTK_LEVEL:
        cure = "Give Levels.load the project's .ldtk file."
    elif kind is _TILED_PART:
        cure = "Give TiledMap.load a map that uses it."
    return f"{file}: this is {kind.name}, which {loader}.load doesn't read. {cure}"


def _head(file: Path) -> bytes:
    try:
        with file.open("rb") as stream:
            return stream.read(_HEAD_BYTES)
    except OSError:
        return b""
