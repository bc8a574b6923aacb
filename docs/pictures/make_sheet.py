"""Draws a slime as an Aseprite file, and saves what `hesper view` shows of it.

Run it from the repository's root: python -m docs.pictures.make_sheet
"""

from pathlib import Path
from tempfile import TemporaryDirectory

from PIL import Image, ImageDraw

from engine.tools.view.viewer import exhibit_of, picture_of
from tests import sheet_files as files

SIZE = 24, 24
GROUND = 21
# The slime's width, its height, how high it is off the ground, and how far its eyes are open.
POSES = (
    (16, 12, 0, 3),
    (18, 11, 0, 1),
    (20, 8, 0, 1),
    (12, 16, 2, 3),
    (14, 13, 7, 3),
    (18, 10, 0, 2),
)


def layers_of(width, height, lift, eyes):
    shadow, body, face = pictures = [Image.new("RGBA", SIZE) for _ in range(3)]
    left, right, bottom = 12 - width // 2, 11 + width // 2, GROUND - lift
    top = bottom - height
    ImageDraw.Draw(shadow).ellipse((left + lift // 2, 20, right - lift // 2, 23), "black")
    pen = ImageDraw.Draw(body)
    pen.rounded_rectangle(
        (left, top, right, bottom), min(width, height) // 2 - 1, "#3f9e58", "#1d4a3a"
    )
    pen.rounded_rectangle((left + 1, top + 1, right - 2, bottom - 3), 3, "#6fd66f")
    pen.line((left + 3, top + 2, left + 5, top + 2), "#e4ffd0")
    pen, middle = ImageDraw.Draw(face), top + height // 2
    for x in 9, 14:
        pen.rectangle((x, middle - eyes + 1, x + 1, middle), "#1b2135")
    pen.line((12, middle + 2, 12, middle + 2), "#1b2135")
    return [files.cel(picture, index) for index, picture in enumerate(pictures)]


if __name__ == "__main__":
    first, *rest = (layers_of(*pose) for pose in POSES)
    keys = {n: (12 - w // 2, GROUND - up - h, w, h + 1) for n, (w, h, up, _) in enumerate(POSES)}
    head = [
        *(files.layer("shadow", opacity=90), files.layer("body"), files.layer("face")),
        files.tags(("idle", 0, 1, 2, 0), ("hop", 2, 5, 0, 0)),
        files.slice_chunk("hitbox", keys),
    ]
    with TemporaryDirectory() as folder:
        file = Path(folder, "slime.aseprite")
        file.write_bytes(files.aseprite(SIZE, head + first, *rest))
        picture = picture_of(exhibit_of(file))
    doubled = picture.resize((2 * picture.width, 2 * picture.height), Image.Resampling.NEAREST)
    doubled.save(Path(__file__).with_name("sheet.png"), optimize=True)
