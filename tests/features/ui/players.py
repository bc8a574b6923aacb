"""Small games of widgets, and a player's hands."""

from engine import Game, standard_systems
from engine.features.ui.tree import tree_of


def start(build, size=(320, 180), **options):
    """A simulation of a scene, and what the scene returned."""
    made = []

    def scene(world):
        made.append(build(world))
        world.add_systems(standard_systems)

    sim = Game("Widgets", scene, size, **options).simulate()
    sim.step()
    return sim, made.pop()


def rect(sim, entity):
    return tuple(tree_of(sim.world).nodes[entity].rect)


def press(sim, *chords):
    """Press and let go of controls, a tick each: "left_shift+left"."""
    for chord in chords:
        for strength in 1, 0:
            for control in chord.split("+"):
                sim.controls.control(control, strength)
            sim.step()


def slide(sim, *points, let_go=True):
    """Press at the first point, and move through the others."""
    for index, point in enumerate(points):
        sim.point(*point)
        if not index:
            sim.hold("click")
        sim.step()
    if let_go:
        sim.release("click")
        sim.step()
