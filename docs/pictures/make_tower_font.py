"""Makes the tower defence's font from the strokes below. It needs fonttools and shapely.

A letter is strokes between semicolons. A stroke is points, `x,y`, and arcs, `x,y,rx,ry,from,to`.
y goes up from the baseline: small letters are 7 high, and capitals 10.
"""

import unicodedata
from pathlib import Path

import numpy as np
from fontTools.fontBuilder import FontBuilder
from fontTools.pens.ttGlyphPen import TTGlyphPen
from shapely import LineString, Point, orient_polygons, union_all

UNIT, PEN, BEARING = 60, 58, 42
BOWL, ARCH = "3,3.5,3,3.5,0,360", "0,0 0,7; 2.7,4.2,2.7,2.8,180,0 5.4,0"
LETTERS = {
    "a": f"{BOWL}; 6,7 6,0", "b": f"{BOWL}; 0,10.5 0,0", "c": "3.2,3.5,3.2,3.5,48,312",
    "d": f"{BOWL}; 6,10.5 6,0", "e": "0,3.6 6,3.6 3,3.5,3,3.5,2,318",
    "f": "3.5,8.4,2.1,2.1,75,180 1.4,0; 0,6.8 3.8,6.8", "g": f"{BOWL}; 6,7 3,-0.6,3,2.6,0,-145",
    "h": f"{ARCH}; 0,10.5 0,0", "i": "0,7 0,0; 0,10", "j": "1.4,7 -0.4,-1.3,1.8,1.9,0,-80; 1.4,10",
    "k": "0,10.5 0,0; 4.6,7 0,2.8; 1.7,4.1 5,0", "l": "0,10.5 1.6,1.6,1.6,1.6,180,270",
    "m": "0,0 0,7; 2.2,4.6,2.2,2.4,180,0 4.4,0; 6.6,4.6,2.2,2.4,180,0 8.8,0", "n": ARCH,
    "o": "3.2,3.5,3.2,3.5,0,360", "p": f"{BOWL}; 0,7 0,-3.2", "q": f"{BOWL}; 6,7 6,-3.2",
    "r": "0,0 0,7; 2.9,4,2.9,3,180,78", "s": "2.4,5.25,2.3,1.75,35,270 2.4,1.75,2.4,1.75,90,-150",
    "t": "1.3,9.3 3.2,1.9,1.9,1.9,180,290; 0,6.8 3.8,6.8",
    "u": "0,7 2.7,2.8,2.7,2.8,180,360; 5.4,7 5.4,0", "v": "0,7 2.9,0 5.8,7",
    "w": "0,7 2.2,0 4.5,6.6 6.8,0 9,7", "x": "0,7 5.2,0; 5.2,7 0,0",
    "y": "0,7 3,0; 5.8,7 2.2,-2 1.5,-2.9 0.6,-3.2", "z": "0,7 5,7 0,0 5,0", "ı": "0,7 0,0",
    "A": "0,0 4,10 8,0; 1.3,3 6.7,3",
    "B": "0,5.3 3.2,7.65,2.4,2.35,-90,90 0,10 0,0 3.5,2.65,2.7,2.65,-90,90 0,5.3",
    "C": "4.7,5,4.7,5,48,312", "D": "0,0 0,10 2.8,5,4.8,5,90,-90 0,0",
    "E": "5.6,10 0,10 0,0 5.6,0; 0,5.2 4.8,5.2", "F": "5.6,10 0,10 0,0; 0,5 4.8,5",
    "G": "4.7,5,4.7,5,50,318 8.2,4.6 5,4.6", "H": "0,0 0,10; 7,0 7,10; 0,5.1 7,5.1",
    "I": "0,0 0,10", "J": "4.4,10 2,2.5,2.4,2.5,0,-145", "K": "0,0 0,10; 6,10 0,4; 2,6 6.4,0",
    "L": "0,10 0,0 5.4,0", "M": "0,0 0,10 4.4,2 8.8,10 8.8,0", "N": "0,0 0,10 7,0 7,10",
    "O": "4.5,5,4.5,5,0,360", "P": "0,0 0,10 3.2,7,3,3,90,-90 0,4",
    "Q": "4.5,5,4.5,5,0,360; 5.4,2.4 8.6,-1",
    "R": "0,0 0,10 3.2,7.2,2.9,2.8,90,-90 0,4.4; 3,4.4 6.3,0",
    "S": "3.2,7.5,3,2.5,35,270 3.2,2.5,3.2,2.5,90,-150", "T": "0,10 7.2,10; 3.6,10 3.6,0",
    "U": "0,10 3.5,3.5,3.5,3.5,180,360 7,10", "V": "0,10 3.9,0 7.8,10",
    "W": "0,10 2.9,0 5.9,9.4 8.9,0 11.8,10", "X": "0,10 7,0; 7,10 0,0",
    "Y": "0,10 3.6,4.4 7.2,10; 3.6,4.4 3.6,0", "Z": "0,10 6.6,10 0,0 6.6,0",
    "0": "3,5,3,5,0,360", "1": "0,8 3,10 3,0", "2": "2.9,7.2,2.8,2.8,160,-38 0,0 5.9,0",
    "3": "2.8,7.6,2.7,2.4,150,-90 2.8,2.6,3,2.6,90,-155", "4": "4.8,0 4.8,10 0,2.8 6.4,2.8",
    "5": "5.3,10 0.9,10 2.7,3.1,3.1,3.1,135,-145", "6": "3,3,3,3,0,360; 4.2,10 0.4,4.5",
    "7": "0,10 5.8,10 1.8,0", "8": "3,7.7,2.5,2.3,0,360; 3,2.7,3,2.7,0,360",
    "9": "3,7,3,3,0,360; 1.8,0 5.6,5.5", ".": "0,0", ",": "0.5,0.3 0,-1.6", ":": "0,0; 0,6",
    "!": "0,10 0,3.4; 0,0", "¡": "0,7; 0,3.6 0,-3", "'": "0,10 0,7.5", "…": "0,0; 3,0; 6,0",
    "?": "2.5,7.6,2.5,2.4,160,-70 2.5,4.4 2.5,3.3; 2.5,0",
    "¿": "2.5,-0.6,2.5,2.4,340,110 2.5,2.6 2.5,3.7; 2.5,7", "-": "0,4 3.4,4", "—": "0,4 9,4",
    "+": "0,4.6 5.6,4.6; 2.8,1.8 2.8,7.4", "×": "0,2 4.4,6.4; 0,6.4 4.4,2", "/": "0,-0.6 4,10.6",
    "(": "4.4,4.5,4.4,8,128,232", ")": "0,4.5,4.4,8,52,-52",
    "→": "0,4.6 7,4.6; 4.4,7.2 7,4.6 4.4,2",
    "%": "1.8,8,1.8,2,0,360; 7.4,2,1.8,2,0,360; 1.4,0 7.8,10",
}  # fmt: skip
MARKS = {
    "\u0301": "-0.5,0 1.1,1.3",
    "\u0308": "-1.5,0.5; 1.5,0.5",
    "\u0303": "-1,0.2,1,0.7,170,30 1,0.9,1,0.7,210,350",
}


def inked(strokes, dx=0, dy=0):
    shapes = []
    for stroke in strokes.split(";"):
        points = []
        for part in stroke.split():
            x, y, *arc = map(float, part.split(","))
            rx, ry, start, stop = arc or (0, 0, 0, 0)
            for angle in np.radians(np.linspace(start, stop, 48 if arc else 1)):
                points.append((x + rx * np.cos(angle) + dx, y + ry * np.sin(angle) + dy))
        points = np.array(points) * UNIT + PEN
        dot = len(points) == 1
        shapes.append((Point(points[0]) if dot else LineString(points)).buffer(PEN * (1 + dot / 4)))
    return union_all(shapes)


def shape_of(char):
    if char in LETTERS:
        return inked(LETTERS[char])
    base, mark = unicodedata.normalize("NFD", char)
    shape = inked(LETTERS["ı" if base == "i" else base])
    middle = ((shape.bounds[0] + shape.bounds[2]) / 2 - PEN) / UNIT
    return shape | inked(MARKS[mark], middle, 12.4 if base.isupper() else 9.6)


def main():
    names = {ord(char): f"uni{ord(char):04X}" for char in (" ", *LETTERS, *"áéíóúüñÁÉÍÓÚÑ")}
    glyphs = dict.fromkeys((".notdef", "uni0020"), TTGlyphPen(None).glyph())
    metrics = dict.fromkeys(glyphs, (250, 0))
    for code, name in list(names.items())[1:]:
        shape, pen = (
            orient_polygons(shape_of(chr(code)).simplify(0.8), exterior_cw=True),
            TTGlyphPen(None),
        )
        left, _, right, _ = shape.bounds
        for piece in getattr(shape, "geoms", [shape]):
            for ring in piece.exterior, *piece.interiors:
                first, *rest = ((round(x - left + BEARING), round(y)) for x, y in ring.coords[:-1])
                pen.moveTo(first)
                for point in rest:
                    pen.lineTo(point)
                pen.closePath()
        glyphs[name], metrics[name] = pen.glyph(), (round(right - left) + 2 * BEARING, BEARING)
    font = FontBuilder(1000)
    font.setupGlyphOrder(list(glyphs))
    font.setupCharacterMap(names)
    font.setupGlyf(glyphs)
    font.setupHorizontalMetrics(metrics)
    font.setupHorizontalHeader(ascent=940, descent=-280)
    font.setupNameTable({"familyName": "Hesper Round", "styleName": "Regular"})
    font.setupPost()
    font.save(Path(__file__).parents[2] / "examples/assets/tower_defence/round.ttf")


if __name__ == "__main__":
    main()
