"""Spawning, despawning, queries and snapshots."""

import pickle
from dataclasses import dataclass
from itertools import islice
from random import Random

from benchmarks import stages
from benchmarks.cases.sprites import Drift, Place
from benchmarks.work import Work, ball, checksum, movers


@dataclass(slots=True)
class Health:
    points: int
    name: str


def _swaps(n):
    """For a tenth of the entities: a place in spawn order, and its replacement's x and y.

    The chance is drawn beforehand, as it would cost a good part of a spawn.
    """
    random = Random(2)
    return [(random.randrange(n), x, y) for x, y, _, _ in islice(movers(seed=3), n // 10)]


def spawn_hesper(n, swapping=True, still=False):
    from engine import Position, Sprite, Still, standard_systems

    image, swaps, entities = stages.hesper_image(ball()), _swaps(n) * swapping, []

    def replace(world):
        for place, x, y in swaps:
            world.despawn(entities.pop(place))
            entities.append(world.spawn(Position(x, y), Sprite(image)))

    def scene(world):
        for x, y, _, _ in islice(movers(), n):
            entities.append(world.spawn(Position(x, y), Sprite(image)))
            if still:
                world.add(entities[-1], Still())
        world.add_systems(replace, standard_systems)

    sim = stages.hesper_sim(scene)
    # The check reads every Position, after which they are read in each frame for a while.
    return stages.hesper_work(
        sim,
        lambda: checksum((p.x, p.y) for _, p in sim.world.query(Position)),
        settles=0 if swapping else 120,
    )


def spawn_arcade(n, by_index=False, swapping=True):
    stages.arcade_window()
    from arcade import BasicSprite, SpriteList

    texture, swaps, sprites = (
        stages.arcade_texture(ball()),
        _swaps(n) * swapping,
        SpriteList(capacity=n),
    )
    sprites.extend(BasicSprite(texture, 1, x, y) for x, y, _, _ in islice(movers(), n))

    def frame():
        for place, x, y in swaps:
            if by_index:
                sprites.pop(place)
            else:
                sprites.remove(sprites[place])
            sprites.append(BasicSprite(texture, 1, x, y))
        stages.arcade_draw(sprites)

    return Work(frame, lambda: checksum(sprite.position for sprite in sprites))


def spawn_arcade_pop(n):
    """For a game that knows where in the list each sprite is, so needn't search for it."""
    return spawn_arcade(n, by_index=True)


def drawn_hesper(n, still=False):
    return spawn_hesper(n, swapping=False, still=still)


def drawn_arcade(n):
    return spawn_arcade(n, swapping=False)


def _drifters():
    return ((Place(x, y), Drift(vx, vy)) for x, y, vx, vy in movers())


def _esper_places():
    import esper

    return checksum((place.x, place.y) for _, place in sorted(esper.get_component(Place)))


def query_hesper(n, spawns=0):
    from engine import standard_systems

    drifters = _drifters()

    def drift(world):
        for components in islice(drifters, spawns):
            world.spawn(*components)
        for _, place, step in world.query(Place, Drift):
            place.x += step.x
            place.y += step.y

    def scene(world):
        for components in islice(drifters, n):
            world.spawn(*components)
        world.add_systems(drift, standard_systems)

    def check():
        return checksum((place.x, place.y) for _, place in sim.world.query(Place))

    sim = stages.hesper_sim(scene)
    return Work(sim.step, check, lasts=n // 20)


def query_esper(n, spawns=0):
    import esper

    drifters = _drifters()
    esper.clear_database()
    for components in islice(drifters, n):
        esper.create_entity(*components)

    def frame():
        for components in islice(drifters, spawns):
            esper.create_entity(*components)
        for _, (place, step) in esper.get_components(Place, Drift):
            place.x += step.x
            place.y += step.y

    return Work(frame, _esper_places, lasts=n // 20)


def _monsters(n):
    for number, components in enumerate(islice(_drifters(), n)):
        yield *components, Health(number % 100, "goblin")


def snapshot_hesper(n, closure=False):
    """With `closure`, a system is defined in the scene, so what it holds is state too."""
    from engine import standard_systems

    def scene(world):
        for components in _monsters(n):
            world.spawn(*components)
        world.add_systems(standard_systems, [lambda world: n] if closure else [])

    def frame():
        snapshot = sim.snapshot()
        # The check sees this, unless the restore undoes it.
        sim.world.get(first, Place).x += 1
        sim.restore(snapshot)

    sim = stages.hesper_sim(scene)
    first = sim.world.query(Place)[0][0]
    return Work(frame, lambda: checksum((p.x, p.y) for _, p in sim.world.query(Place)))


def snapshot_pickle(n, closure=False):
    import esper

    first = min([esper.create_entity(*components) for components in _monsters(n)])

    def frame():
        data = pickle.dumps((esper._entities, esper._components), pickle.HIGHEST_PROTOCOL)
        esper.component_for_entity(first, Place).x += 1
        esper._entities, esper._components = pickle.loads(data)
        esper.clear_cache()

    return Work(frame, _esper_places)
