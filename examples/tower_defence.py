"""A tower defence in the smooth style, with a shop, upgrades, a speed control and two languages.

Drag a tower from the shop to the grass, and click it to upgrade it. Arrows and Enter work it too.
"""

from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from itertools import pairwise
from typing import NamedTuple

from engine import (
    Button, Caption, Cell, Chosen, Clicked, Draggable, Dropped, Font, Game, Grid, Gui, Image, Item,
    Layout, Lifetime, Panel, Point, Position, Progress, Rotation, Settings, Sound, Sprite,
    Text, Theme, TouchControls, Vec, World, burst, draw_circle, draw_line, draw_rect, main,
    pause_menu, pointer_taken, real_time, standard_systems, to_ticks, tr, tween,
)  # fmt: skip

CELL, COLUMNS, ROWS, SIDEBAR = 45, 17, 12, 243
GRID = Grid(CELL)
BENDS = [(-1, 2), (4, 2), (4, 9), (8, 9), (8, 2), (14, 2), (14, 6), (11, 6), (11, 10), (15, 10)]
PATH = [Vec(*GRID.center(bend)) for bend in BENDS]
ROCKS = {
    (0, 0), (1, 0), (6, 0), (11, 0), (16, 3), (0, 6), (1, 7), (0, 11), (1, 11), (0, 10), (6, 11),
    (6, 5), (16, 7), (9, 11), (2, 4), (16, 9), (16, 10), (16, 11), (15, 9),
}  # fmt: skip
ROAD = {
    (column, row)
    for (a, b), (c, d) in pairwise(BENDS)
    for column in range(min(a, c), max(a, c) + 1)
    for row in range(min(b, d), max(b, d) + 1)
}
START_GOLD, LIVES, TOP_LEVEL, REFUND = 150, 10, 3, 0.7
TOUGHER_A_WAVE, CHILL, CHILL_SECONDS, SPLASH, ARC, ARCS = 0.38, 0.55, 1.4, 48, 85, 4

ART = Image.load("assets/tower_defence/sprites.png").grid(144, 144)
BASES, (COIN, HEART, ARROW, BALL, DISC) = ART[8:11], ART[15:20]
SHRINK = 1 / 3
FONT = Font.load("assets/tower_defence/round.ttf", 16).with_fallback(Font.default())
GOLD, GREEN, RED, INK = "#ffd257", "#6fdc7c", "#ff5d73", "#26203a"
BUILD, POP = Sound.synth("triangle", "C4", 0.15, to=520), Sound.synth("sine", 700, 0.07, to=300)
BOOM, OUCH = Sound.synth("noise", 200, 0.2, to=50, volume=0.2), Sound.synth("saw", 220, 0.3, to=70)
THEME = Theme(
    text="#f3f1ff", faint="#9a95bd", panel="#231e3a", border="#4d4678", highlight="#3b3463",
    font=FONT, scale=1, choose_sound=Sound.synth("triangle", "E5", 0.05, volume=0.25),
)  # fmt: skip


class Design(NamedTuple):
    name: str
    about: str
    price: int
    reach: float
    damage: float
    reload: float


class Breed(NamedTuple):
    image: Image
    health: float
    speed: float
    bounty: int
    armour: float = 0
    bite: int = 1


DESIGNS = {
    "archer": Design(
        tr("Archer"), tr("Quick and cheap, but armour turns arrows."), 50, 115, 9, 0.45
    ),
    "cannon": Design(tr("Cannon"), tr("Slow, heavy shots that hit a crowd."), 80, 105, 30, 1.5),
    "frost": Design(tr("Frost"), tr("Slows all who come near."), 60, 80, 3, 1),
    "spark": Design(
        tr("Spark"), tr("Lightning that leaps, and ignores armour."), 110, 100, 17, 1.1
    ),
}
BREEDS = {
    "s": Breed(ART[11], 30, 52, 5),
    "r": Breed(ART[12], 18, 105, 4),
    "b": Breed(ART[13], 70, 40, 10, armour=6),
    "K": Breed(ART[14], 560, 30, 100, armour=3, bite=LIVES),
}
# The seconds between creeps, and the creeps by their letters.
WAVES = [
    (1.1, "s" * 8), (0.7, "sssr" * 4), (1.0, "bss" * 4), (0.3, "r" * 24), (0.6, "bbsrs" * 4),
    (0.3, "s" * 34), (0.45, "bbrrb" * 5), (0.5, "bsrr" * 3 + "K" + "rrsb" * 4),
]  # fmt: skip


@dataclass(slots=True)
class Siege:
    gold: int = START_GOLD
    lives: int = LIVES
    wave: int = 0
    coming: str = ""
    next_at: int = 0
    selected: int | None = None
    """A tower on the field, or its card in the shop."""
    parts: dict[str, int] = field(default_factory=dict)


@dataclass(frozen=True, slots=True)
class Card:
    design: str


@dataclass(slots=True)
class Tower:
    design: str
    cell: Cell
    head: int
    spent: int
    level: int = 1
    ready_at: int = 0

    @property
    def reach(self) -> float:
        return DESIGNS[self.design].reach * (0.88 + 0.12 * self.level)

    @property
    def damage(self) -> int:
        return round(DESIGNS[self.design].damage * (1, 2, 3.8)[self.level - 1])

    @property
    def upgrade_price(self) -> int:
        return DESIGNS[self.design].price * (self.level + 1) // 2


@dataclass(slots=True)
class Creep:
    breed: str
    health: float
    most: float
    leg: int = 1
    walked: float = 0
    chilled_until: int = 0


@dataclass(slots=True)
class Shot:
    target: int
    aim: Point
    damage: float
    splash: float


@dataclass(frozen=True, slots=True)
class Lightning:
    points: tuple[Point, ...]


def can_build(world: World, cell: Cell) -> bool:
    on_grass = 0 <= cell[0] < COLUMNS and 0 <= cell[1] < ROWS and cell not in ROAD | ROCKS
    return on_grass and all(tower.cell != cell for _, tower in world.query(Tower))


def build(world: World, design: str, point: Point) -> None:
    siege, cell, price = world.resource(Siege), GRID.tile_at(point), DESIGNS[design].price
    if price > siege.gold or not can_build(world, cell):
        siege.selected = None
        return
    x, y = GRID.center(cell)
    swollen = SHRINK * (1.6 if world.time_scale else 1)
    picture = Sprite(ART[[*DESIGNS].index(design)], 3, scale=swollen)
    head = world.spawn(Position(x, y), picture, Rotation())
    tween(world, head, Sprite, 0.25, "out", scale=SHRINK)
    # A bare button makes a thing in the world clickable, and lets the focus reach it.
    siege.selected = world.spawn(
        Position(x, y), Sprite(BASES[0], 1, scale=SHRINK), Tower(design, cell, head, price),
        Button(id=f"tower {cell[0]} {cell[1]}", bare=True), Layout(width=CELL, height=CELL),
    )  # fmt: skip
    siege.gold -= price
    puff(world, (x, y), "#efd59b")
    world.play(BUILD)


def puff(world: World, at: Point | Position, colour: str, count: int = 10, speed: int = 70) -> None:
    x, y = at
    burst(world, x, y, count=count, image=DISC, colour=colour, size=(0.07, 0.02), layer=5,
          speed=(speed / 3, speed), life=(0.2, 0.45))  # fmt: skip


def send_creeps(world: World) -> None:
    siege = world.resource(Siege)
    if siege.coming and world.tick >= siege.next_at:
        letter, siege.coming = siege.coming[0], siege.coming[1:]
        siege.next_at = world.tick + to_ticks(WAVES[siege.wave - 1][0])
        health = BREEDS[letter].health * (1 + TOUGHER_A_WAVE * (siege.wave - 1))
        look = Sprite(BREEDS[letter].image, 2, scale=SHRINK)
        world.spawn(Position(*PATH[0]), look, Creep(letter, health, health), Rotation())


def march(world: World) -> None:
    siege = world.resource(Siege)
    for entity, creep, at, sprite, turn in world.query(Creep, Position, Sprite, Rotation):
        chilled, goal = world.tick < creep.chilled_until, PATH[creep.leg]
        stride = BREEDS[creep.breed].speed * world.dt * (CHILL if chilled else 1)
        dx, dy = at.direction_to(goal)
        if at.distance_to(goal) <= stride:
            at.x, at.y, creep.leg = goal.x, goal.y, creep.leg + 1
        else:
            at.x, at.y = at.x + dx * stride, at.y + dy * stride
        creep.walked += stride
        turn.degrees = abs(creep.walked % 28 - 14) - 7
        sprite.flip_x, sprite.tint = dx < 0, "#8fdcff" if chilled else "white"
        sprite.flash = max(sprite.flash - 0.12, 0)
        if creep.leg == len(PATH):
            siege.lives = max(siege.lives - BREEDS[creep.breed].bite, 0)
            puff(world, at, RED, 24, 130)
            world.play(OUCH)
            world.despawn(entity)


def creeps_near(world: World, center: Position, reach: float) -> list[int]:
    """Those who have walked farthest come first."""
    rows = sorted(world.query(Creep, Position), key=lambda row: -row[1].walked)
    return [entity for entity, _, at in rows if center.distance_to(at) <= reach]


def hurt(world: World, entity: int, damage: float, pierces: bool = False) -> None:
    creep, at = world.get(entity, Creep), world.get(entity, Position)
    breed = BREEDS[creep.breed]
    creep.health -= damage if pierces else max(damage - breed.armour, 1)
    world.get(entity, Sprite).flash = 0.7
    if creep.health <= 0:
        world.resource(Siege).gold += breed.bounty
        prize = Text(f"+{breed.bounty}", GOLD, font=FONT, layer=6, outline=INK, outline_width=2)
        label = world.spawn(Position(at.x, at.y), prize)
        tween(world, label, Position, 0.7, "out", y=at.y - 26, despawn=True)
        puff(world, at, "#ffe3f4")
        world.play(POP, 0.5)
        world.despawn(entity)


def fire(world: World) -> None:
    for _, tower, at in world.query(Tower, Position):
        if world.tick < tower.ready_at or not (near := creeps_near(world, at, tower.reach)):
            continue
        tower.ready_at = world.tick + to_ticks(DESIGNS[tower.design].reload)
        world.get(tower.head, Sprite).scale = SHRINK * 1.18
        tween(world, tower.head, Sprite, 0.2, "out", scale=SHRINK)
        aim = world.get(near[0], Position)
        if tower.design == "frost":
            wave = world.spawn(Position(*at), Sprite(DISC, 1, scale=0.2, tint="#bfefff", alpha=0.5))
            tween(world, wave, Sprite, 0.45, "out", scale=tower.reach / 66, alpha=0, despawn=True)
            for creep in near:
                world.get(creep, Creep).chilled_until = world.tick + to_ticks(CHILL_SECONDS)
                hurt(world, creep, tower.damage, pierces=True)
        elif tower.design == "spark":
            strike(world, at, near[0], tower.damage)
        else:
            heavy, degrees = tower.design == "cannon", Vec(*at.direction_to(aim)).angle
            world.get(tower.head, Rotation).degrees = degrees
            shot = Shot(near[0], (aim.x, aim.y), tower.damage, SPLASH * heavy)
            look = Sprite(BALL if heavy else ARROW, 4, scale=SHRINK)
            world.spawn(Position(*at), Rotation(degrees), look, shot)


def strike(world: World, start: Position, first: int, damage: float) -> None:
    struck, points = [first], [Vec(*start)]
    for creep in struck:
        at = world.get(creep, Position)
        jag = Vec(world.random.uniform(-12, 12), world.random.uniform(-12, 12))
        points += points[-1].lerp(Vec(*at), 0.5) + jag, Vec(*at)
        others = [other for other in creeps_near(world, at, ARC) if other not in struck]
        struck += others[: len(struck) < ARCS]
        hurt(world, creep, damage, pierces=True)
    world.spawn(Lightning(tuple(points)), Lifetime(0.15))


def fly(world: World) -> None:
    for entity, shot, at in world.query(Shot, Position):
        if target := world.find(shot.target, Position):
            shot.aim = target.x, target.y
        stride, (dx, dy) = (300 if shot.splash else 520) * world.dt, at.direction_to(shot.aim)
        if at.distance_to(shot.aim) > stride:
            at.x, at.y = at.x + dx * stride, at.y + dy * stride
            continue
        hit = creeps_near(world, at, shot.splash) if shot.splash else [shot.target] * bool(target)
        for creep in hit:
            hurt(world, creep, shot.damage)
        if shot.splash:
            puff(world, at, "#ff9f45", 18, 150)
            world.play(BOOM)
        world.despawn(entity)


def judge(world: World) -> None:
    siege = world.resource(Siege)
    if not siege.lives or (
        siege.wave == len(WAVES) and not siege.coming and not world.count(Creep)
    ):
        world.push(ending, Siege(siege.gold, siege.lives, siege.wave))


def draw_extras(world: World) -> None:
    for entity, creep in world.query(Creep):
        if creep.health < creep.most:
            share, top = creep.health / creep.most, -28 if creep.breed == "K" else -20
            draw_rect(world, (-13, top - 1, 26, 5), INK, layer=5, follow=entity)
            colour = GREEN if share > 0.4 else RED
            draw_rect(world, (-12, top, 24 * share, 3), colour, layer=5, follow=entity)
    for _, lightning in world.query(Lightning):
        for colour, width in ("#b48cff90", 6), ("#fffbe0", 2):
            for start, end in pairwise(lightning.points):
                draw_line(world, start, end, colour, width=width, layer=5)
    gui, selected = world.resource(Gui), world.resource(Siege).selected
    if card := world.find(gui.dragged or selected, Card):
        cell = GRID.tile_at(gui.point if gui.dragged else world.input.mouse)
        if cell[0] < COLUMNS:
            colour, (x, y) = "#ffffff" if can_build(world, cell) else RED, GRID.center(cell)
            draw_rect(world, (x - CELL / 2, y - CELL / 2, CELL, CELL), colour + "70", layer=5)
            draw_reach(world, cell, DESIGNS[card.design].reach, colour)
    elif tower := world.find(selected, Tower):
        draw_reach(world, tower.cell, tower.reach, "#ffffff")


def draw_reach(world: World, cell: Cell, reach: float, colour: str) -> None:
    draw_circle(world, GRID.center(cell), reach, colour + "28")
    draw_circle(world, GRID.center(cell), reach, colour + "c0", outline=2)


def build_sidebar(world: World) -> dict[str, int]:
    """Lay the widgets out, and give those that change by name."""
    parts: dict[str, int] = {}
    bar = world.spawn(Panel(), Layout(anchor="right", width=SIDEBAR, height=world.size[1]))
    purse = world.spawn(Panel("row", bare=True), Layout(bar))
    for name, icon, colour, hint in (
        ("lives", HEART, "white", tr("Lose them all, and the keep falls.")),
        ("gold", COIN, GOLD, tr("Beaten creeps leave gold.")),
    ):
        caption = Caption("", icon, icon_size=28, scale=1.4, colour=colour, hint=hint)
        parts[name] = world.spawn(caption, Layout(purse, width=0, grow=1))
    parts["wave"] = world.spawn(Progress(colour="#b48cff"), Layout(bar))
    shop = world.spawn(Panel("grid", columns=2, bare=True), Layout(bar))
    for icon, (key, design) in zip(ART[4:], DESIGNS.items(), strict=False):
        hint, price = design.name + "\n" + design.about, str(design.price)
        card = Button(design.name, icon, icon_size=48, stacked=True, note=price, hint=hint, id=key)
        world.spawn(card, Card(key), Draggable(step=CELL), Layout(shop, height=98))
    info = world.spawn(Panel(gap=5, padding=9, justify="center"), Layout(bar, grow=1))
    parts["about"] = world.spawn(Caption(align="center"), Layout(info))
    parts["upgrade"] = world.spawn(Button(tr("Upgrade"), id="upgrade"), Layout(info))
    parts["sell"] = world.spawn(Button(tr("Sell"), id="sell"), Layout(info))
    speeds = world.spawn(Panel("grid", columns=4, bare=True), Layout(bar))
    for speed, label in (0, "II"), (1, "1×"), (2, "2×"), (4, "4×"):
        parts[f"speed {speed}"] = world.spawn(Button(label, id=f"speed {speed}"), Layout(speeds))
    hint = tr("Call a wave early, and get a coin for each creep that is still about.")
    call = Button(tr("Next wave"), id="call", colour=GREEN, action="call", hint=hint)
    parts["call"] = world.spawn(call, Layout(bar, height=40))
    corner = Layout(anchor="top_right", margin=(SIDEBAR + 8, 8))
    world.spawn(Button(tr("Menu"), id="menu", action="pause"), corner)
    return parts


@real_time
def update_sidebar(world: World) -> None:
    siege = world.resource(Siege)
    parts, tower = siege.parts, world.find(siege.selected, Tower)
    world.get(parts["lives"], Caption).text = str(siege.lives)
    world.get(parts["gold"], Caption).text = str(siege.gold)
    wave = world.get(parts["wave"], Progress)
    wave.value = siege.wave / len(WAVES)
    wave.label = tr("Wave {wave} of {waves}", wave=siege.wave, waves=len(WAVES))
    world.get(parts["call"], Button).enabled = not siege.coming and siege.wave < len(WAVES)
    for entity, button, card in world.query(Button, Card):
        button.enabled = DESIGNS[card.design].price <= siege.gold
        button.selected = entity == siege.selected
    for speed in 0, 1, 2, 4:
        world.get(parts[f"speed {speed}"], Button).selected = world.time_scale == speed
    about = world.get(parts["about"], Caption)
    about.text, about.colour = tr("Drag a tower to the grass."), THEME.faint
    for name in "upgrade", "sell":
        world.get(parts[name], Layout).visible = tower is not None
    if tower:
        upgrade, sell = world.get(parts["upgrade"], Button), world.get(parts["sell"], Button)
        name, damage, about.colour = DESIGNS[tower.design].name, tower.damage, None
        about.text = tr("{name} {level}\nDamage {n}", name=name, level="I" * tower.level, n=damage)
        upgrade.enabled = tower.level < TOP_LEVEL and tower.upgrade_price <= siege.gold
        upgrade.note = str(tower.upgrade_price) if tower.level < TOP_LEVEL else "—"
        sell.note = f"+{int(tower.spent * REFUND)}"


@real_time
def click_grass(world: World) -> None:
    """Build there if a card was clicked first, and otherwise let go of the selected tower."""
    if world.input.pressed("click") and not pointer_taken(world):
        siege = world.resource(Siege)
        card, siege.selected = world.find(siege.selected, Card), None
        if card:
            build(world, card.design, world.input.mouse)


def drop_card(world: World, event: Dropped) -> None:
    build(world, world.get(event.entity, Card).design, event.point)


def press(world: World, event: Clicked) -> None:
    siege, name = world.resource(Siege), world.get(event.entity, Button).id
    chosen, tower = siege.selected or 0, world.find(siege.selected, Tower)
    if name == "call":
        siege.gold += 15 * bool(siege.wave) + world.count(Creep)
        siege.wave, siege.coming = siege.wave + 1, WAVES[siege.wave][1]
        world.time_scale = world.time_scale or 1
    elif name == "menu":
        world.push(paused)
    elif name.startswith("speed"):
        world.time_scale = int(name[-1])
    elif name == "upgrade" and tower:
        siege.gold, tower.spent = (
            siege.gold - tower.upgrade_price,
            tower.spent + tower.upgrade_price,
        )
        world.get(chosen, Sprite).image = BASES[tower.level]
        tower.level += 1
        puff(world, world.get(chosen, Position), GOLD, 24, 110)
        world.play(BUILD)
    elif name == "sell" and tower:
        siege.gold += int(tower.spent * REFUND)
        world.despawn(tower.head)
        world.despawn(chosen)
    else:
        siege.selected = event.entity
    world.run(update_sidebar)


def lay_meadow(world: World, width: int = COLUMNS * CELL) -> None:
    world.add_resource(THEME)
    meadow = Image.load("assets/tower_defence/meadow.png")
    world.spawn(Position(), Sprite(meadow, -1, (0, 0), scale=width / meadow.width))


def siege(world: World) -> None:
    lay_meadow(world)
    world.add_resource(Gui())
    world.add_resource(Siege(parts=build_sidebar(world)))
    update_sidebar(world)
    world.on(Clicked, press)
    world.on(Dropped, drop_card)
    world.on_draw(draw_extras)
    world.add_systems(send_creeps, march, fire, fly, judge, click_grass, standard_systems)
    world.add_systems(update_sidebar)


def open_card(world: World, heading: str, words: str, icons: Sequence[Image]) -> int:
    card = world.spawn(Panel(modal=True, padding=24, gap=14), Layout(width=480))
    world.spawn(Caption(heading, colour=GOLD, align="center", scale=2.2), Layout(card))
    parade = world.spawn(Panel("row", bare=True, justify="center"), Layout(card))
    for icon in icons:
        world.spawn(Caption(icon=icon, icon_size=64), Layout(parade))
    world.spawn(Caption(words, align="center"), Layout(card))
    return card


def title(world: World) -> None:
    lay_meadow(world, world.size[0])
    story = tr("Eight waves are on the road. Build towers, and let nobody reach the keep.")
    card = open_card(world, tr("Hold the Keep"), story, ART[4:8])
    languages = world.spawn(Panel("grid", columns=2, bare=True), Layout(card))
    for code, name in ("en", "English"), ("es", "Español"):
        world.spawn(Button(name, id=code), Layout(languages))
    offer(world, card, tr("Play"))


def ending(world: World) -> None:
    lives = world.resource(Siege).lives
    world.add_resource(THEME)
    heading = tr("The keep stands!") if lives else tr("The keep has fallen")
    icons = [HEART] * (1 + 2 * lives // LIVES) if lives else ART[11:15]
    words = tr("{n} life left", "{n} lives left", n=lives)
    offer(world, open_card(world, heading, words, icons), tr("Start again"))


def offer(world: World, card: int, label: str) -> None:
    start = world.spawn(Button(label, colour=GREEN), Layout(card, height=44))
    world.add_resource(Gui(focus=start))
    world.on(Clicked, leave_card)
    world.add_systems(standard_systems)


def leave_card(world: World, event: Clicked) -> None:
    if code := world.get(event.entity, Button).id:
        world.store(replace(world.stored(Settings), language=code))
    else:
        world.switch(siege, fade=0.3)


def paused(world: World) -> None:
    pause_menu(world, Item(tr("Start again"), id="again"), theme=THEME)
    world.on(Chosen, start_again)


def start_again(world: World, event: Chosen) -> None:
    if event.item == "again":
        world.switch(siege, fade=0.4)


def status(world: World) -> dict[str, object]:
    if not world.has_resource(Siege):
        return {}
    now = world.resource(Siege)
    facts = {"gold": now.gold, "lives": now.lives, "wave": now.wave, "tick": world.tick}
    return {"score": now.lives * now.wave, "ready": not (now.coming or world.count(Creep)), **facts}


game = Game(
    "Hold the Keep", title, (COLUMNS * CELL + SIDEBAR, ROWS * CELL), smooth=True, status=status,
    actions={"call": ["n", "pad:y"]}, background=THEME.panel, icon=ART[5],
    translations="assets/tower_defence", touch=TouchControls(steering=None, buttons={}),
)  # fmt: skip

if __name__ == "__main__":
    main(game)
