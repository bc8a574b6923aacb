"""The sounds, and the events that play them."""

from engine import Sound, World
from games.invaders.parts import (
    AlienKilled,
    Burst,
    Fired,
    GameEnded,
    LifeGained,
    PlayerKilled,
    Saucer,
    SaucerCame,
    SaucerWent,
    Stepped,
    WaveCleared,
)

BEAT = tuple(
    Sound.mix(
        Sound.synth("triangle", note, 0.11, volume=0.6),
        Sound.synth("square", note, 0.07, volume=0.18, duty=0.25),
    )
    for note in ("E2", "G2", "F2", "B1")
)
LASER = Sound.synth("saw", 1500, 0.16, to=260, volume=0.22)
CRUMBLE = Sound.synth("noise", 1400, 0.07, to=400, volume=0.14)
SQUASH = Sound.mix(
    Sound.synth("noise", 2600, 0.2, to=200, volume=0.3),
    Sound.synth("square", 520, 0.13, to=90, volume=0.2),
)
WRECK = Sound.mix(Sound.synth("noise", 900, 0.95, to=40), Sound.synth("sine", 120, 0.7, to=28))
SIREN = Sound.synth("triangle", "E5", 1, volume=0.2, vibrato=4, vibrato_rate=7, attack=0, release=0)
JACKPOT = Sound.mix(SQUASH, Sound.tune("E5 B5 G5 E6 B5 G6:3", tempo=900, duty=0.25, volume=0.22))
EXTRA_LIFE = Sound.tune("G5 C6 E6 G6 E6 G6:3", tempo=720, wave="triangle")
FANFARE = Sound.tune("- E4 G4 B4 E5:2 D5 E5+B4:4", tempo=520, duty=0.25, volume=0.25)
DIRGE = Sound.tune("B3 G3 F3 E3+E2:4", tempo=220, wave="triangle")
BLIP = Sound.synth("square", "E5", 0.04, volume=0.15, duty=0.25)
START = Sound.synth("square", "E4", 0.14, to="E6", volume=0.2, duty=0.25)
THEME = Sound.mix(
    Sound.tune("E2 E2 G2 E2 | F2 F2 B1 B1 | " * 2, tempo=104, wave="triangle", volume=0.4),
    Sound.tune(
        "B4:1.5 G4:0.5 E5:2 | C5:1.5 A4:0.5 B4:2 | G5:1.5 E5:0.5 B4:2 | A4 C5 D#5 -",
        tempo=104,
        wave="sine",
        volume=0.16,
        vibrato=0.3,
    ),
)

_PLACED = {Fired: LASER, Burst: CRUMBLE, AlienKilled: SQUASH, PlayerKilled: WRECK}
_CUES = {LifeGained: EXTRA_LIFE, WaveCleared: FANFARE, GameEnded: DIRGE}


def add_sounds(world: World) -> None:
    for placed in _PLACED:
        world.on(placed, play_where_it_happened)
    for kind in _CUES:
        world.on(kind, lambda world, event: world.play(_CUES[type(event)]))
    world.on(Stepped, lambda world, event: world.play(BEAT[event.note]))
    world.on(SaucerCame, start_siren)
    world.on(SaucerWent, end_siren)


def play_where_it_happened(world: World, event: Fired | Burst | AlienKilled | PlayerKilled) -> None:
    world.play(_PLACED[type(event)], at=(event.x, event.y))


def start_siren(world: World, event: SaucerCame) -> None:
    for saucer, _ in world.query(Saucer):
        world.play(SIREN, loop=True, at=saucer, fade=0.3)


def end_siren(world: World, event: SaucerWent) -> None:
    world.stop(SIREN, fade=0 if event.points else 0.4)
    if event.points:
        world.play(JACKPOT)
