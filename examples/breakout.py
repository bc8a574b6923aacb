"""Breakout, with power-ups, name entry and a table of scores that is kept between runs.

Left and right move, and Space serves. Catch W for a wide bat, M for more balls and ♥ for a life.
"""

from dataclasses import dataclass, field

from engine import (
    Box, Cancelled, Chosen, Circle, Emitter, Entered, Game, Image, Menu, Position, Sound,
    Sprite, Text, TextField, Vec, Velocity, World, bounce, burst, collisions, main,
    standard_systems, to_ticks,
)  # fmt: skip

WIDTH, HEIGHT, TOP = 320, 240, 20
BAT_SPEED, BAT_Y, BALL_SPEED = 250, 224, 160
DROP_CHANCE, WIDE_SECONDS, TABLE_ROWS = 0.2, 12, 5
ROWS = ["#ff5d73", "#ff9f45", "#ffd84d", "#62d97b", "#4db8ff", "#a583ff"]
POWERS = {"W": "#2f8fe0", "M": "#2fae5a", "♥": "#e84a68"}

BOUNCE = Sound.synth("square", 220, 0.05, volume=0.2)
BREAKS = [Sound.synth("triangle", note, 0.12) for note in ("C6", "A5", "G5", "E5", "D5", "C5")]
POWER_UP = Sound.synth("square", 400, 0.25, to=1200, duty=0.25, volume=0.25)
MISS = Sound.synth("saw", 300, 0.5, to=60, volume=0.3)


def paint_block(w: int, h: int, colour: str) -> Image:
    lit = Image.solid(w, h, colour).pasted(Image.solid(w, 1, "#fff8"), (0, 0))
    return lit.pasted(Image.solid(w, 2, "#0004"), (0, h - 2))


@dataclass(slots=True)
class Bat:
    wide_until: int = 0


@dataclass(slots=True)
class Ball: ...


@dataclass(slots=True)
class Solid: ...


@dataclass(slots=True)
class Brick:
    row: int


@dataclass(slots=True)
class PowerUp:
    kind: str


@dataclass(slots=True)
class Banner: ...


@dataclass(slots=True)
class Run:
    score: int = 0
    lives: int = 3
    level: int = 0


@dataclass(slots=True)
class Scores:
    best: list[tuple[str, int]] = field(default_factory=list)


def aimed(world: World, degrees: float) -> Velocity:
    """A ball's velocity at that angle from straight up. It grows with the level."""
    speed = BALL_SPEED + 20 * world.resource(Run).level
    return Velocity(*Vec.from_angle(degrees - 90, speed))


def spawn_ball(world: World, x: float, y: float, degrees: float) -> None:
    trail = Emitter(rate=60, speed=4, life=0.25, colour=["white", "#4db8ff"])
    look = Sprite(Image.circle(3, "white"), layer=1)
    world.spawn(Ball(), Position(x, y), aimed(world, degrees), Circle(3), look, trail)


def steer(world: World) -> None:
    entity, bat, at = world.single(Bat, Position)
    width = 68 if world.tick < bat.wide_until else 42
    if world.find(entity, Box) != Box(width, 6):
        world.add(entity, Box(width, 6), Sprite(paint_block(width, 6, "#dfe6ff")))
    at.x += world.input.axis("left", "right") * BAT_SPEED * world.dt
    at.x = min(max(at.x, 4 + width / 2), WIDTH - 4 - width / 2)
    if world.input.pressed("action") and not world.count(Ball):
        spawn_ball(world, at.x, at.y - 7, world.random.uniform(-30, 30))


def rebound(world: World) -> None:
    for ball, solid, _ in bounce(world, Ball, Solid):
        at, velocity = world.get(ball, Position), world.get(ball, Velocity)
        if world.has(solid, Brick):
            smash(world, solid)
        elif world.has(solid, Bat):
            off_centre = (at.x - world.get(solid, Position).x) / world.get(solid, Box).w
            world.add(ball, aimed(world, off_centre * 110))
            world.play(BOUNCE)
        # A corner can send it almost level, and then it would take minutes to come down.
        if abs(velocity.y) < 40:
            velocity.y = -40 if velocity.y < 0 else 40


def smash(world: World, brick: int) -> None:
    at, row = world.get(brick, Position), world.get(brick, Brick).row
    world.despawn(brick)
    world.resource(Run).score += 10 * (len(ROWS) - row)
    burst(world, at.x, at.y, count=16, area=(22, 8), gravity=250, colour=ROWS[row])
    world.play(BREAKS[row])
    if world.random.random() < DROP_CHANCE:
        kind = world.random.choice("WWMMM♥")
        look = Sprite(paint_block(15, 12, POWERS[kind]), layer=2), Text(kind, layer=2)
        world.spawn(PowerUp(kind), Position(at.x, at.y), Velocity(0, 60), Box(15, 12), *look)


def catch(world: World) -> None:
    _, bat, at = world.single(Bat, Position)
    for _, power in collisions(world, Bat, PowerUp):
        match world.get(power, PowerUp).kind:
            case "W":
                bat.wide_until = world.tick + to_ticks(WIDE_SECONDS)
            case "M":
                for degrees in -25, 25:
                    spawn_ball(world, at.x, at.y - 7, degrees)
            case _:
                world.resource(Run).lives += 1
        world.despawn(power)
        world.play(POWER_UP)


def referee(world: World) -> None:
    run, in_play = world.resource(Run), world.count(Ball)
    for entity, at, _ in world.query(Position, Velocity):
        if not 0 < at.y < HEIGHT + 8:
            world.despawn(entity)
    if in_play and not world.count(Ball):
        run.lives -= 1
        world.play(MISS)
    if not world.count(Brick):
        world.switch(play, Run(run.score, run.lives, run.level + 1), fade=0.6)
    elif not run.lives:
        best = world.stored(Scores).best
        placed = run.score > (best[-1][1] if len(best) == TABLE_ROWS else 0)
        world.switch(name_entry if placed else high_scores, run, fade=0.6)
    note = f"Level {run.level + 1}" if world.count(Ball) else "Space serves"
    world.single(Banner, Text)[2].text = f"{run.score:05}      {note}      {'♥' * run.lives}"


def play(world: World) -> None:
    run = world.resource(Run, Run())
    for x, y, w, h in (2, 120, 4, 240), (318, 120, 4, 240), (160, TOP / 2, WIDTH, TOP):
        world.spawn(Solid(), Position(x, y), Box(w, h), Sprite(Image.solid(w, h, "#343863")))
    for row, colour in enumerate(ROWS):
        image = paint_block(22, 9, colour)
        for column in range(12):
            if not run.level or (row + column) % (run.level + 2):
                place = Position(28 + column * 24, 48 + row * 11)
                world.spawn(Brick(row), Solid(), place, Box(24, 11), Sprite(image))
    world.spawn(Bat(), Solid(), Position(WIDTH / 2, BAT_Y))
    world.spawn(Banner(), Text(""), Position(WIDTH / 2, TOP / 2))
    world.add_systems(steer, standard_systems, rebound, catch, referee)


def keep_score(world: World, event: Entered) -> None:
    entries = [*world.stored(Scores).best, (event.text, world.resource(Run).score)]
    world.store(Scores(sorted(entries, key=lambda entry: -entry[1])[:TABLE_ROWS]))
    world.switch(high_scores)


def name_entry(world: World) -> None:
    world.spawn(Text(f"{world.resource(Run).score} points!", "gold", scale=3), Position(160, 60))
    world.spawn(TextField("Your name", limit=8, upper=True))
    world.on(Entered, keep_score)
    world.on(Cancelled, lambda world, _: world.switch(high_scores))
    world.add_systems(standard_systems)


def high_scores(world: World) -> None:
    world.spawn(Text("High scores", "gold", scale=3), Position(160, 40))
    for place, (name, score) in enumerate(world.stored(Scores).best):
        y, colour = 80 + place * 16, ROWS[place]
        world.spawn(Text(f"{place + 1}. {name}", colour, align="left"), Position(105, y))
        world.spawn(Text(str(score), colour, align="right"), Position(215, y))
    world.spawn(Menu(["Play again"]), Position(160, 195))
    world.on(Chosen, lambda world, _: world.switch(play, fade=0.4))
    world.add_systems(standard_systems)


game = Game("Breakout", play, size=(WIDTH, HEIGHT), background="#15162b")

if __name__ == "__main__":
    main(game)
