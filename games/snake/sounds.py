"""Snake's effects and its tune."""

from engine import Sound

TURN = Sound.synth("triangle", "G3", 0.04, to="C4", volume=0.25)
BITES = [
    Sound.mix(
        Sound.synth("noise", 2500, 0.05, to=700, volume=0.2),
        Sound.synth("square", note, 0.12, duty=0.25, volume=0.3),
    )
    for note in ("C5", "D5", "E5", "G5", "A5")
]
"""These climb the scale as the next star comes nearer."""
STAR_APPEARS = Sound.tune("- E6 G6 C7:2", tempo=800, wave="sine", volume=0.35)
STAR_EATEN = Sound.tune("C5 E5 G5 C6 E6 G6:3", tempo=1100, duty=0.25, volume=0.35)
STAR_MISSED = Sound.synth("sine", "E5", 0.25, to="E4", volume=0.3)
CRASH = Sound.mix(
    Sound.synth("noise", 900, 0.4, to=60),
    Sound.tune("- G4 F#4 F4 E4:3", tempo=420, wave="triangle", vibrato=0.4),
)
SNAP = Sound.mix(
    Sound.synth("noise", 4000, 0.14, to=300, volume=0.45),
    Sound.synth("square", "A4", 0.16, to="A2", duty=0.25, volume=0.3),
)
FANFARE = Sound.tune("C5 E5 G5 C6:2 G5 C5+E5+C6:5", tempo=480, duty=0.25)

_MELODY = """
    E5 - G5 E5 D5 C5 D5:2 | C5 - A4 C5 E5:3 -  | F5 - A5 F5 E5 D5 C5:2 | D5 E5 D5 B4 G4:3 - |
    E5 - G5 E5 A5 G5 E5:2 | C5 D5 E5 C5 A4:3 - | A4 C5 F5 E5 D5 - B4 D5 | C5:4 -:4
"""
_BASS = """
    C3:2 G3 - C3:2 G3 - | A2:2 E3 - A2:2 E3 - | F2:2 C3 - F2:2 C3 - | G2:2 D3 - G2:2 B2 - |
    C3:2 G3 - C3:2 G3 - | A2:2 E3 - A2:2 E3 - | F2:2 C3 - G2:2 D3 - | C3:2 G2:2 C3:2 -:2
"""
TUNE = Sound.mix(
    Sound.tune(_MELODY, tempo=250, duty=0.25, volume=0.1),
    Sound.tune(_BASS, tempo=250, wave="triangle", volume=0.25),
)
