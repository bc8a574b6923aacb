"""The rules of Invaders: the player, the score, lives and waves. The aliens are in aliens.py.

They only change the world and emit events; looks.py and sounds.py make a show of those.
"""

from engine import (
    Damaged,
    Damaging,
    Destructible,
    Position,
    Sprite,
    World,
    collisions,
    mask_damage,
)
from games.invaders import aliens, art
from games.invaders.parts import (
    Alien,
    AlienKilled,
    Bolt,
    Bomb,
    Burst,
    Controls,
    Fired,
    Friendly,
    GameEnded,
    Hostile,
    Invaded,
    LifeGained,
    PauseEnded,
    Phase,
    Player,
    PlayerKilled,
    Rack,
    Round,
    Saucer,
    Scored,
    Shield,
    WaveBegan,
    WaveCleared,
    height_of,
    place,
)

PLAYER_HEIGHT, PLAYER_LEFT, PLAYER_RIGHT = 32, 16, 185
LEAST_X = place(PLAYER_LEFT, PLAYER_HEIGHT, art.PLAYER.shape).x
MOST_X = place(PLAYER_RIGHT, PLAYER_HEIGHT, art.PLAYER.shape).x
BOLT_STEP, BOLT_HEIGHT, CEILING = 4, 40, 216
SHIELD_XS, SHIELD_HEIGHT = (32, 77, 122, 167), 48
ALIEN_POINTS = (10, 10, 20, 20, 30)
SAUCER_POINTS = (100, 50, 50, 100, 150, 100, 100, 50, 300, 100, 100, 100, 50, 150, 100)
EXTRA_LIFE_SCORE = 1500
BURST_TICKS, FREEZE_TICKS, TRUCE_TICKS = 16, 16, 48
DEATH_SECONDS, BETWEEN_WAVES_SECONDS = 1, 2


def add_rules(world: World) -> None:
    """Start a game. A system listed before these must fill in the Controls."""
    world.add_resource(Round(serial=world.random.getrandbits(16)))
    world.add_resource(Controls())
    world.on(Damaged, burst_on_shield)
    world.on(PlayerKilled, lose_life)
    world.on(Invaded, lose_game)
    world.on(PauseEnded, carry_on)
    world.add_systems(
        aliens.march,
        aliens.keep_beat,
        aliens.run_saucer,
        fly_bolt,
        steer,
        aliens.run_bombs,
        burst_spent_bolt,
        mask_damage,
    )
    begin_wave(world)


def begin_wave(world: World) -> None:
    game = world.resource(Round)
    game.wave += 1
    clear(world, Shield, Player)
    image, shape = art.SHIELD
    for x in SHIELD_XS:
        at = place(x, SHIELD_HEIGHT, shape)
        world.spawn(Shield(), Destructible(), at, Sprite(image, 1), shape)
    aliens.spawn_rack(world, game.wave)
    spawn_player(world)
    world.emit(WaveBegan())


def spawn_player(world: World) -> None:
    game = world.resource(Round)
    game.phase, game.truce_until = Phase.PLAYING, world.tick + TRUCE_TICKS
    image, shape = art.PLAYER
    at = place(PLAYER_LEFT, PLAYER_HEIGHT, shape)
    world.spawn(Player(), Friendly(), at, Sprite(image, 2), shape)


def clear(world: World, *kinds: type) -> None:
    for kind in kinds:
        for entity, _ in world.query(kind):
            world.despawn(entity)


def may_fire(world: World) -> bool:
    game = world.resource(Round)
    return game.phase is Phase.PLAYING and world.tick >= game.ready_at and not world.count(Bolt)


def steer(world: World) -> None:
    controls = world.resource(Controls)
    for _, _, position in world.query(Player, Position):
        position.x = min(max(position.x + controls.move, LEAST_X), MOST_X)
        if controls.fire and may_fire(world):
            world.resource(Rack).shots += 1
            spawn_bolt(world, place(position.x, BOLT_HEIGHT, art.BOLT.shape))


def spawn_bolt(world: World, at: Position) -> int:
    image, shape = art.BOLT
    world.emit(Fired(at.x, at.y))
    return world.spawn(Bolt(), Friendly(), at, Sprite(image, 3), shape, Damaging(art.BOLT_BLAST))


def fly_bolt(world: World) -> None:
    for entity, bolt, position in world.query(Bolt, Position):
        position.y -= BOLT_STEP
        bolt.spent = height_of(position, art.BOLT.shape) >= CEILING
        for _, victim in collisions(world, Bolt, Hostile):
            if world.has(victim, Bomb):
                bolt.spent = True
                continue
            end_bolt(world, entity)
            (kill_saucer if world.has(victim, Saucer) else kill_alien)(world, victim)


def burst_spent_bolt(world: World) -> None:
    for entity, bolt, _ in world.query(Bolt, Position):
        if bolt.spent:
            burst_bolt(world, entity)


def burst_bolt(world: World, entity: int) -> None:
    position = world.get(entity, Position)
    world.emit(Burst(position.x, position.y, bolt=True))
    end_bolt(world, entity)


def end_bolt(world: World, entity: int) -> None:
    world.resource(Round).ready_at = world.tick + 1 + BURST_TICKS
    world.despawn(entity)


def burst_on_shield(world: World, event: Damaged) -> None:
    """Shots end on a shield. Aliens, which damage it too, march on."""
    if world.has(event.shot, Bolt):
        burst_bolt(world, event.shot)
    elif world.has(event.shot, Bomb):
        aliens.burst_bomb(world, event.shot)


def kill_alien(world: World, entity: int) -> None:
    rack, alien, at = world.resource(Rack), world.get(entity, Alien), world.get(entity, Position)
    world.despawn(entity)
    rack.columns[alien.column].remove(entity)
    if entity in rack.waiting:
        rack.waiting.remove(entity)
    rack.frozen = FREEZE_TICKS
    world.emit(AlienKilled(at.x, at.y, alien.row))
    score(world, ALIEN_POINTS[alien.row])
    if not world.count(Alien):
        world.emit(WaveCleared())
        halt(world, Phase.CLEARED, BETWEEN_WAVES_SECONDS)


def kill_saucer(world: World, entity: int) -> None:
    points = SAUCER_POINTS[world.resource(Rack).shots % len(SAUCER_POINTS)]
    aliens.remove_saucer(world, entity, points)
    score(world, points)


def score(world: World, points: int) -> None:
    game = world.resource(Round)
    if game.score < EXTRA_LIFE_SCORE <= game.score + points:
        game.lives += 1
        world.emit(LifeGained())
    game.score += points
    world.emit(Scored())


def halt(world: World, phase: Phase, seconds: float) -> None:
    world.resource(Round).phase = phase
    clear(world, Bolt, Bomb)
    for entity, _ in world.query(Saucer):
        aliens.remove_saucer(world, entity, points=0)
    world.after(seconds, PauseEnded())


def lose_life(world: World, event: PlayerKilled) -> None:
    world.resource(Round).lives -= 1
    clear(world, Player)
    halt(world, Phase.DYING, DEATH_SECONDS)


def lose_game(world: World, event: Invaded) -> None:
    world.resource(Round).lives = 1
    _, _, position = world.single(Player, Position)
    world.emit(PlayerKilled(position.x, position.y))


def carry_on(world: World, event: PauseEnded) -> None:
    game = world.resource(Round)
    if game.phase is Phase.CLEARED:
        begin_wave(world)
    elif game.lives:
        spawn_player(world)
    else:
        game.phase = Phase.OVER
        world.emit(GameEnded())
