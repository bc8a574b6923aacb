"""Dot and the monsters."""

from engine import Clip
from games.dungeon.painting import figures

_DOT = figures("""
....rrrr.... ............ ....rrrr.... ....rrrr....
..rrrrrrrr.. ....rrrr.... ..rrrrrrrr.. ..rrrrrrrr..
.rrrrrrrrrr. ..rrrrrrrr.. .rrrrrrrrrr. .rrrrrrrrrr.
rrrRBBBBBBr. .rrrrrrrrrr. rrrRBBBBBBr. rrrRBBBBBBr.
RrRBsssssBr. rrrRBBBBBBr. RrRBsssssBr. RrRBsssssBr.
.RRBsksskss. RrRBsssssBr. .RRBsksskss. .RRBsksskss.
.RRBsksskss. .RRBsksskss. .RRBsksskss. .RRBsksskss.
..RRssssss.. .RRBsksskss. ..RRssssss.. ..RRssssss..
l.RrrryrrR.Y l.RRssssss.Y lRRrrryrrR.Y l.RrrryrrR..
lRrruuuurrsy lRrrrryrrrsy lRrruuuurrsy lRrruuuurrsY
YsRuuuuuuRyw YsRuuuuuuRyw YsRuuuuuuRyw YsRuuuuuuR.y
..RUUUUUUR.Y ..RUUUUUUR.Y ..BBUUUUU..Y ...UUUUBB.yw
...BB..BB... ...BB..BB... ........BB.. ....BB.....Y
""")
DOT = {"stand": Clip(_DOT[:2], 0.45), "walk": Clip([_DOT[2], _DOT[0], _DOT[3], _DOT[1]], 0.075)}

BEETLE = Clip(
    figures("""
...uuuu.....l ...uuuu......
.uuccuuuU..l. .uuccuuuU..ll
uucuuuuuUU.l. uucuuuuuUU.l.
uuuuuuuuUddd. uuuuuuuuUddd.
UuuuuuuUUdydd UuuuuuuUUdydd
UUUUUUUUUddd. UUUUUUUUUddd.
.dddddddd.... .dddddddd....
g..g..g..g... .g..g..g..g..
"""),
    0.14,
)

_SKELETON = """
..wwwwww.... ............
.wwwwwwww..l ..wwwwww....
.lwkkwkkw..l .wwwwwwww..l
.lwkrwkrw..l .lwkkwkkw..l
.llwwkwww..l .lwkrwkrw..l
..lwlwlw...l .llwwkwww..l
....ll....YY ..lwlwlw...l
.wlwwwwlw.wB .wlwwwwlw.YY
w..kllk..ww. w..kllk..wwB
w..wwww..... w..wwww.....
...RRRR..... ...RRRR.....
...w..w..... ...w..w.....
..ww..ww.... ..ww..ww....
"""
SKELETON = Clip(figures(_SKELETON), 0.3)

KNIGHT = Clip(
    figures("""
..pppp.....l ...........l
.pp.ggg....l .pppp......l
p.gllllg...l pp..ggg....l
.gllllllg..l ..gllllg...l
.gdkkkkkk..l .gllllllg..l
.gdkrkkrk..l .gdkkkkkk..l
.ggllkllg.YY .gdkrkkrk.YY
PPPdgggddggB .ggllkllgggB
PyPglllgdg.. PPPdgggddg..
PyPgglggd... PyPglllgd...
PPPYYYYY.... PyPYYYYY....
.P.gd.gd.... PPPgd.gd....
..ggd.ggd... .Pggd.ggd...
"""),
    0.35,
)

_TOAD = """
............. ...ee...ee...
...ee...ee... ..e{}e.e{}e..
..e{}e.e{}e.. ..eeeeeeeee..
.eeeeeeeeeee. .eeeeeeeeeee.
eEeekkkkkkkee eEeekkkkkkkee
eeeEeyyyyyyee eeeEyyyyyyyye
EeEeeyyyyyyeE EeEeyyyyyyyyE
EEeeEeyyyyeEE EEeeEeyyyyeEE
EEEE.ee..ee.E EEEE.ee..ee.E
"""
TOAD = {
    "calm": Clip(figures(_TOAD.replace("{}", "EE")), 0.8),
    "angry": Clip(figures(_TOAD.replace("{}", "wk"), e="o", E="R"), 0.2),
}

IMP = Clip(
    figures("""
...y.....y... .............
...yr...ry... ...y.....y...
R..rrrrrrr..R ...yr...ry...
RR.rrrrrrr.RR ...rrrrrrr...
RRRrykrrykRRR ...rrrrrrr...
RRRrrrrrrrRRR .RRrykrrykRR.
R.R.rwkkw.R.R RRRrrrrrrrRRR
....RrrrR.... RRR.rwkkw.RRR
.r.rrooorr... R..rRrrrRr..R
..rRrooor.... .rrRrooor....
....R...R.... ....R...R....
"""),
    0.18,
)

WARDEN = Clip(
    figures("""
....y..y..y..y.....c.. ...................c..
....yy.yyyy.yy....ccc. ....y..y..y..y....cwc.
....yyyyrryyyy...ccwcc ....yy.yyyy.yy...cwwwc
....YYYYYYYYYY....ccc. ....yyyyrryyyy....cwc.
...PwwwwwwwwwwP....Y.. ....YYYYYYYYYY.....Y..
...PwkkkwwkkkwP....B.. ...PwwwwwwwwwwP....B..
...PwkckwwkckwP....B.. ...PwkkkwwkkkwP....B..
...PlwwwkkwwwlP....B.. ...PwkckwwkckwP....B..
.ggPPlwlwwlwlPPgg..B.. .ggPlwwwkkwwwlPgg..B..
gllgPPlklklkPPgllg.B.. gllgPlwlwwlwlPgllg.B..
glggpPPPPPPPPpgglgwww. glggpPlklklkPpgglgwww.
.PPpppPyyyyPpppPPPwww. .PPpppPyyyyPpppPPPwww.
.PPppppPyyPppppPP..B.. .PPppppPyyPppppPP..B..
.wwPpppPyyPpppPP...B.. .wwPpppPyyPpppPP...B..
.wwPpppPYYPpppPP...B.. .wwPpppPYYPpppPP...B..
..PPpppPYYPpppPP...B.. ..PPpppPYYPpppPP...B..
..PPppPPYYPPppPPP..B.. .PPPppPPYYPPppPP...B..
.PPPpPPPYYPPPpPPP..B.. .PPPpPPPYYPPPpPPP..B..
.PP.PPP.PP.PPP.PP..B.. PP.PPP.PPPP.PPP.PP.B..
"""),
    0.4,
)
