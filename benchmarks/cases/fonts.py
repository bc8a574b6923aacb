"""Loading a BMFont file that no earlier frame has loaded."""

from itertools import count
from math import isqrt
from pathlib import Path
from tempfile import TemporaryDirectory

from PIL import Image

from benchmarks.work import Work

FIRST, SIDE = 0x4E00, 16


def bmfont_hesper(n):
    from engine import Font

    folder, across, numbers, fonts = TemporaryDirectory(), isqrt(n) + 1, count(), []
    page = Image.new("RGBA", (across * SIDE,) * 2, (255, 255, 255, 128))
    lines = [
        f"char id={FIRST + i} x={i % across * SIDE} y={i // across * SIDE} width={SIDE} "
        f"height={SIDE} xoffset=0 yoffset=0 xadvance={SIDE} page=0 chnl=15\n"
        f"kerning first={FIRST + i} second={FIRST + i + 1} amount=-1\n"
        for i in range(n)
    ]

    def write():
        file = Path(folder.name, f"{next(numbers)}.fnt")
        page.save(file.with_suffix(".png"))
        head = (
            f'info face="Rows"\ncommon lineHeight={SIDE} base=12\npage id=0 file="{file.stem}.png"'
        )
        file.write_text(f"{head}\n{''.join(lines)}", "utf-8")
        waiting.append(file)

    def frame():
        if not waiting:
            write()
        fonts[:] = [Font.load(waiting.pop())]

    waiting = []
    return Work(frame, lambda: [fonts[0].width(chr(FIRST) + chr(FIRST + 1))], tidy=write)
