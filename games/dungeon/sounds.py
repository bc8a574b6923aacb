"""Effects and music."""

from engine import Sound

synth, tune, mix = Sound.synth, Sound.tune, Sound.mix

STEP = synth("noise", 700, 0.03, to=300, volume=0.07)
HIT = mix(synth("noise", 2400, 0.09, to=400, volume=0.3), synth("square", 190, 0.08, to=80))
OUCH = mix(synth("saw", 330, 0.2, to=90, volume=0.4), synth("noise", 900, 0.12, volume=0.25))
SWISH = synth("noise", 1500, 0.1, to=5000, volume=0.12)
SLAIN = mix(synth("noise", 1200, 0.3, to=100, volume=0.3), synth("triangle", 260, 0.25, to=50))
NOTICED = synth("square", "E5", 0.1, to="A5", duty=0.25, volume=0.15)
SPIT = synth("saw", 700, 0.18, to=180, volume=0.16)
COIN = tune("B5:1/2 E6", tempo=520, duty=0.25, volume=0.2)
FOUND = tune("G4 C5 E5 G5:2", tempo=760, duty=0.25, volume=0.22)
PRIZE = tune("C5 E5 G5 C6 G5 C6+E6:4", tempo=620, duty=0.25, volume=0.25)
DRINK = synth("sine", 300, 0.35, to=800, vibrato=3, vibrato_rate=22, volume=0.4)
BLAST = mix(synth("noise", 900, 0.7, to=40), synth("sine", 100, 0.5, to=30))
DOOR = mix(synth("saw", 90, 0.2, to=150, vibrato=2, vibrato_rate=30, volume=0.16), STEP)
REFUSED = tune("D3 C3", tempo=700, volume=0.2)
CLUNK = Sound.chain(synth("noise", 3000, 0.03, volume=0.3), synth("square", 110, 0.1, to=60))
SPIKES = synth("noise", 6000, 0.07, to=2500, volume=0.09)
DESCEND = tune("A4 F4 D4 A3 F3 D3:3", tempo=560, wave="triangle")
DEFEAT = tune("A4 G4 F4 E4:2 C#4:2 D4+D3:5", tempo=220, wave="triangle")
VICTORY = mix(
    tune("D5 F#5 A5 D6:2 A5 B5:2 C#6 D6:6", tempo=300, duty=0.25, volume=0.3),
    tune("D3:3 F#3:3 G3:2 A3 D3+A3:6", tempo=300, wave="triangle"),
)
TICK = synth("square", "A5", 0.03, duty=0.25, volume=0.12)

MUSIC = mix(
    tune(
        "D4:2 F4 A4 | G4:3 F4 | E4:2 C4 E4 | D4:3 - | D4:2 F4 A4 | C5:3 Bb4 | A4:2 G4 E4 | A4:3 - |"
        "Bb4:2 A4 G4 | F4:3 A4 | G4:2 F4 E4 | F4:2 D4:2 | Bb3:2 D4 F4 | E4:2 C#4:2 | D4:4 | -:4",
        tempo=92,
        wave="sine",
        volume=0.22,
        vibrato=0.15,
    ),
    tune(
        "D2 A2 D3 A2 | G2 D3 Bb2 D3 | C2 G2 C3 G2 | D2 A2 D3 A2 | D2 A2 D3 A2 | F2 C3 F3 C3 |"
        "A2 E3 C#3 E3 | A2 E3 A2 E2 | G2 D3 Bb2 D3 | F2 C3 A2 C3 | C2 G2 C3 G2 | D2 A2 D3 A2 |"
        "Bb1 F2 Bb2 F2 | A1 E2 A2 E2 | D2 A2 D3 A2 | D2 A2 F2 A2",
        tempo=92,
        wave="triangle",
        volume=0.26,
    ),
)
