"""Draws the pictures of the page on text, in Debian's Noto and IPA Gothic fonts."""

from pathlib import Path

from engine import Font, Game, Image, Markup, Position, Text

NOTO = "/usr/share/fonts/truetype/noto/NotoSans{}-Regular.ttf"
JAPANESE = "/usr/share/fonts/opentype/ipafont-gothic/ipagp.ttf"
LINES = {
    "": "AVATAR: To the office, Wavy!",
    "Arabic": "مرحبا بالعالم! النقاط: 123 (Hesper)",
    "Hebrew": "שָׁלוֹם עולם, שלב 12 (קל)",
    "Devanagari": "नमस्ते दुनिया, हिन्दी की किताब",
    "Thai": "สวัสดีชาวโลก น้ำอยู่ที่นี่",
}
STORY = "「こんにちは」と、勇者は言った。ちょっと待って！ドラゴンが来る。"


def draw(name, size, texts, top, step, zoom):
    def scene(world):
        for place, text in enumerate(texts):
            world.spawn(Position(size[0] // 2, top + place * step), text)

    picture = Game(name, scene, size, background=(52, 60, 88)).simulate().screenshot()
    picture = picture.convert("RGB").resize((size[0] * zoom, size[1] * zoom), 0)
    picture.save(Path(__file__).parent / f"text/{name}.png", optimize=True)


font = Font.with_fallback(*(Font.load(file, 24) for file in [*map(NOTO.format, LINES), JAPANESE]))
scripts = [Text(line, font=font) for line in LINES.values()]
draw(
    "scripts", (640, 310), [*scripts, Text(STORY, font=font, width=400, offset=(0, 20))], 28, 44, 1
)

coin = Image.circle(3, "gold")
news = Markup("[lime]{name}[/] found {n} {coin}", name="[red]Ana", n=30, coin=coin)
rich = [
    Text(news, outline="black"),
    Text("CRITICAL HIT!", "gold", outline="firebrick", shadow="black"),
]
draw(
    "rich",
    (214, 68),
    [*rich, Text("Игра окончена. Ещё раз?"), Text("Τέλος παιχνιδιού. Ξανά;")],
    11,
    15,
    3,
)
