"""Fixtures, things to pick up, and effects."""

from engine import Clip, Image
from games.dungeon.painting import figures, flat, halo


def _shut_and_open(images: list[Image]) -> dict[str, Clip]:
    return {"shut": Clip(images[:1], 1), "open": Clip(images[1:], 0.06, "once")}


_DOORS = """
ggllgllllllgllgg ggllgllllllgllgg
gldgggggggggglgd gldgggggggggglgd
ggdkkkkkkkkkkggd ggdkkkkkkkkkkggd
lgkbbBbbBbbBbkgl lgkbk........kgl
ggkbbBbbBbbBbkgd ggkbBk.......kgd
ddkddddddddddkdd ddkddk.......kdd
lgkbbBbbBbbBbkgl lgkbBk.......kgl
ggkbbBb1111Bbkgd ggkbBk.......kgd
ggkbbBb1221ybkgd ggkbBk.......kgd
ddkbbBb1121Ybkdd ddkbBk.......kdd
lgkbbBb1111Bbkgl lgkbBk.......kgl
ggkddddddddddkgd ggkddk.......kgd
ggkbbBbbBbbBbkgd ggkbBk.......kgd
ddkBBBBBBBBBBkdd ddkBk........kdd
lgkBBBBBBBBBBkgl lgkk.........kgl
ggkkkkkkkkkkkkgd ggk..........kgd
"""
DOOR = _shut_and_open(flat(_DOORS, **{"1": "b", "2": "b"}))
LOCKED_DOOR = _shut_and_open(flat(_DOORS, b="R", d="Y", **{"1": "y", "2": "k"}))

(_ARCH, _BARS) = flat("""
uullullllllulluu ................
UlUUUUUccUUUUUlU ................
UUdkkkkkkkkkkdUU ................
lgk..........kgl ...lk.lk.lk.l...
ggk..........kgd ...lk.lk.lk.l...
ddk..........kdd ...llllllllll...
lgk..........kgl ...gkkgkkgkkg...
ggk..........kgd ...lk.lk.lk.l...
ggk..........kgd ...lk.lk.lk.l...
ddk..........kdd ...lk.lk.lk.l...
lgk..........kgl ...llllllllll...
ggk..........kgd ...gkkgkkgkkg...
ggk..........kgd ...lk.lk.lk.l...
ddk..........kdd ...lk.lk.lk.l...
lgk..........kgl ...gk.gk.gk.g...
ggk..........kgd ...d..d..d..d...
""")
GATE = _shut_and_open([_ARCH.pasted(_BARS, (0, -n)).pasted(_ARCH) for n in (0, 3, 6, 9, 11)])

_PLATE = flat("""
................ ................ ..w.......w.....
.dddddddddddddd. .dddddddddddddd. .dwlddddddwlddd.
.dggggggggggggd. .dggggggggggggd. .dwlkgggggwlkgd.
.dggggggggggggd. .dgwggggggwgggd. .dwlkgggggwlkgd.
.dggggggggggggd. .dgwlkggggwlkgd. .wwlgkgggwwlgkd.
.dgkkkggggkkkgd. .dkllkgggkllkgd. .wllgkgggwllgkd.
.dglllgggglllgd. .dglllgggglllgd. .kkkkkgggkkkkkd.
.dggggggggggggd. .dggggggggggggd. .dggwggggggwggd.
.dggggggggggggd. .dggggggggggggd. .dggwlgggggwlgd.
.dggggggggggggd. .dggggggggggggd. .dggrlkggggwlkd.
.dggggggggggggd. .dgwggggggwgggd. .dggwlkggggrlkd.
.dgkkkggggkkkgd. .dgwlkggggwlkgd. .dgwwlgkggwwlgk.
.dglllgggglllgd. .dkllkgggkllkgd. .dgwllgkggwllgk.
.dggggggggggggd. .dglllgggglllgd. .dgkkkkkggkkkkk.
.dddddddddddddd. .dddddddddddddd. .dddddddddddddd.
................ ................ ................
""", g="d", d="k")  # fmt: skip
SPIKES = {
    "down": Clip(_PLATE[:1], 1),
    "rising": Clip(_PLATE[1:], 0.04, "once"),
    "sinking": Clip(_PLATE[1::-1], 0.08, "once"),
    "warning": Clip(_PLATE[1:2], 1),
}

LEVER = figures("""
............ ...rr....... .......rr... ............
............ ..rwrr...... ......rwrr.. ............
.rr......... ..rrrR...... ......rrrR.. .........rr.
rwrr........ ...Rl....... .......lR... ........rwrr
rrrR........ ....l....... .......l.... ........rrrR
.RRll....... ....ll...... ......ll.... .......llRR.
....ll...... .....l...... ......l..... ......ll....
...gggggg... ...gggggg... ...gggggg... ...gggggg...
.gllllllllg. .gllllllllg. .gllllllllg. .gllllllllg.
.gygkggkgkg. .gkgrggkgkg. .gkgkggegkg. .gkgkggkgyg.
.dddddddddd. .dddddddddd. .dddddddddd. .dddddddddd.
""")

BUTTON = _shut_and_open(
    flat("""
..kkkkkkkk.. ..kkkkkkkk..
.kgkkkkkkgk. .kggggggggk.
kgkccuuuukgk kggkkkkkkggk
kgkcuuuuukgk kgkUUUUUUkgk
kgkuuuuuukgk kgkUUUUUUkgk
kgkuuuuuukgk kgkUUUUUUkgk
kgkUUUUUUkgk kgkUUUUUUkgk
kggkkkkkkggk kggllllllggk
.kddddddddk. .kddddddddk.
..kkkkkkkk.. ..kkkkkkkk..
""")
)

(STAIRS,) = flat("""
kkkkkkkkkkkkkkkk
kllllllllllllllk
klkkkkkkkkkkkkgk
klwwlkkkkkkkkkgk
klwllkkkkkkkkkgk
klwllllgkkkkkkgk
klwlllggkkkkkkgk
klwlllgggdkkkkgk
klwlllgggddkkkgk
klwlllgggdddkkgk
klwlllgggdddkkgk
klwlllgggdddkkgk
klwlllgggdddkkgk
klggggdddkkkkkgk
kggggggggggggggk
kkkkkkkkkkkkkkkk
""")

_CHESTS = """
............ .YBBBBBBBBY.
.YbbbbbbbbY. YBkkkkkkkkBY
YybbbbbbbbyY YBkkkkkkkkBY
YyBBBBBBBByY YYYYYYYYYYYY
YYYYYyyYYYYY YkkkkkkkkkkY
kkkkykkykkkk YkkkkkkkkkkY
YybbyyyybbyY YyyyyyyyyyyY
YybbbYYbbbyY YybbbYYbbbyY
YyBBBBBBBByY YyBBBBBBBByY
YYYYYYYYYYYY YYYYYYYYYYYY
"""
CHEST = _shut_and_open(figures(_CHESTS))
RED_CHEST = _shut_and_open(figures(_CHESTS, b="r", B="R"))
BLUE_CHEST = _shut_and_open(figures(_CHESTS, b="u", B="U", y="w", Y="l"))

_FOUNTAIN = figures("""
.....cc...... ......cc..... .............
...c.ww.c.... ....cww.c.... .............
..c..cl..c... ...c.lc...c.. ......l......
.....llg..c.. ..c..llg..... .....llg.....
.lllllgglllg. .lllllgglllg. .lllllgglllg.
luucullguuuug luuuullguucug ldddddlgddddg
luuuuuuucuuug lucuuuuuuuuug ldddddddddddg
llllllllllllg llllllllllllg llllllllllllg
.gggggggggdd. .gggggggggdd. .gggggggggdd.
..ddddddddd.. ..ddddddddd.. ..ddddddddd..
""")
FOUNTAIN = {"shut": Clip(_FOUNTAIN[:2], 0.2), "open": Clip(_FOUNTAIN[2:], 1)}

BARREL, CRYSTAL = figures("""
..BBBBBB.. ....c.....
.BbbbbbbB. ...cwu....
.BbBBBBbB. ...cwu..c.
bbBBBBBBBB ...cuU.cwu
gllllggggd .c.cuU.cuU
bbBbbBbbBB cwucuUcuU.
bbBbbBbbBB cuUcuUcuU.
gllllggggd .uUuuUuUU.
bbBbbBbbBB .guUuUuUg.
.BBBBBBBB. gggdgggddd
""")

_FLAMES = flat("""
..o... ...o.. ......
..oo.. ..oo.. .o.o..
.ooo.o .oyoo. ..ooo.
.oyyo. ooyyo. .oyyoo
oyywyo oywyyo oyywyo
oywwyo oywwyo oywwyo
.oyyo. .oyyo. .oyyo.
""")
(_SCONCE,) = figures("gllg\n.bB.\n.bB.\n.dd.")
(_BOWL,) = figures("lllllllggg\n.gggggddd.\n...gddd...\n....gd....\n..gggddd..")
TORCH = Clip([_SCONCE.pasted(flame, (5, 2)) for flame in _FLAMES], 0.12)
BRAZIER = Clip([_BOWL.pasted(flame, (5, 1)) for flame in _FLAMES], 0.13)
FIREBALL = Clip(_FLAMES, 0.06)

(BANNER,) = figures("""
YyyyyyyY
.RrrrrR.
.RrryrR.
.RryyyR.
.RrryrR.
.RrrrrR.
.Rr..rR.
.R....R.
""")

POTION, BOMB, SCROLL, KEY, SWORD, MEAL = figures("""
...bb... .....y.o .wwwwwwl .yyy.... .......w ........
...ll... ....b.y. lwwwwwll yw.yY... ......wl ...ooo..
..l..l.. ...gg... .wddwdw. y...Y... .....wl. ..oyoob.
.lrrrrl. .dddddd. .wwwwww. .yYY.... ....wl.. ..ooobb.
lrwrrrRl dglddddd .wdwddw. ..y..... .y.wl... ..oobbb.
lrrrrrRl dggddddd .wwwwww. ..yyY... ..yl.... ..wbbb..
lrrrrRRl dddddddd .wwwrrw. ..y..... .BbY.... ww......
.lRRRRl. .dddddd. lllllll. ..yyY... Yb..Y... .w......
""")

COINS = Clip(
    figures("""
....yyy.. ....yyy..
...yyyyY. ...ywyyY.
.yyyYYYY. .yyyYYYY.
ywyyYyyyY yyyyYyywY
YYYYYYYYY YYYYYYYYY
"""),
    0.5,
)

STAR = Clip(
    figures("""
.....w..... ...........
.....w..... .....w.....
....wwy.... .c...w...c.
wwwwwwyyyyy ....wwy....
.ywwwwyyyY. wwwwwwyyyyy
..ywwyyyY.. .ywwwwyyyY.
..yyyYyyY.. ..ywwyyyY..
.yyY...YyY. ..yyyYyyY..
.yY.....YY. .yyY...YyY.
........... .yY.....YY.
..lllllgg.. ..lllllgg..
...lgggd... ...lgggd...
..llgggdd.. ..llgggdd..
"""),
    0.4,
)

HEARTS = flat("""
.kk...kk. .kk...kk. .kk...kk.
kddk.kddk krrk.kddk krrk.krrk
kdddkdddk kwrrkdddk kwrrkrrrk
kdddddddk krrrrdddk krrrrrrRk
.kdddddk. .krrrddk. .krrrrRk.
..kdddk.. ..krrdk.. ..krrRk..
...kdk... ...kRk... ...kRk...
....k.... ....k.... ....k....
""")
"""Empty, half and full."""

SLASH = Clip(
    flat("""
...ww....... ....lw...... ............
.....ww..... ......ww.... ............
......ww.... .......www.. ............
.......w.... ........www. ............
............ ........wwww ............
............ ........wwww ...........l
............ ........wwww ..........wl
............ ........wwww ..........ww
............ ........www. .........ww.
............ .......ww... .......www..
............ ............ .....www....
............ ............ ...lw.......
"""),
    0.045,
    "once",
)

(_CORNER,) = flat("wwww....\nw.......\nw.......\nw.......\n" + "........\n" * 4)
_HALF = Image.solid(16, 16, "#ffffff30").pasted(_CORNER).pasted(_CORNER.rotated(1), (8, 0))
TARGET = _HALF.pasted(_CORNER.rotated(2), (8, 8)).pasted(_CORNER.rotated(3), (0, 8))

HALO = halo(28)
FLICKER = Clip([HALO, halo(26), halo(29), halo(27)], (0.14, 0.09, 0.17, 0.11))
