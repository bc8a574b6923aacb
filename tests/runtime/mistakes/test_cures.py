"""What a game's author reads after a slip."""

import runpy

import pytest

from engine.core.store.entities import Entities
from engine.runtime.mistakes.report import report, short_traceback

GAME = """\
from dataclasses import dataclass
from engine import Box, Dialogue, Game, Image, Menu, Position, Rect, Slider, Sound, Sprite, Text
from engine import Theme, Vec, World, standard_systems
DOT = Image.circle(4)
class Plain:
    points: int
@dataclass
class Untyped:
    points = 0
@dataclass
class Typed:
    points: int
def other(world): ...
def level(world):
    hero = world.spawn(Position(5, 5), Sprite(DOT))
    {slip}
game = Game("Slips", level)
"""


@pytest.fixture
def error_of(tmp_path):
    def run(slip):
        (tmp_path / "game.py").write_text(GAME.format(slip=slip), "utf-8")
        with pytest.raises(Exception) as caught:
            runpy.run_path(str(tmp_path / "game.py"), run_name="game")["game"].simulate().step()
        # This file's own calls aren't the game's.
        return caught.value.with_traceback(caught.tb.tb_next)

    return run


@pytest.mark.parametrize(
    ("slip", "cure"),
    [
        ('Text("é", color="red")', "'colour'?"),
        ('Image.solid(8, 8, color="red")', "'colour'?"),
        ("Sprite(DOT, opacity=1)", "Did you mean 'alpha'?"),
        ('Game("", other, width=320)', "Did you mean 'size'?"),
        ("Rect((0, 0), (8, 8))", "Write Rect(x, y, w, h)."),
        ('Game("", other, 320, 180)', "Write Game(title, scene, size=(320, 180), "),
        ("DOT.scaled(32, 32)", "Write Image.scaled(factor)."),
        ("world.remove(hero)", "Write world.remove(entity, kind)."),
        ("world.add_systems(other())", "To give other to the engine, leave out the brackets."),
        ("world.add_systems(standard_systems())", "To give standard_systems to the engine"),
        ("world.dt()", "dt is a value"),
        ("world.random(1, 6)", "world.random.randint"),
        ("x, y = world.input.direction", "round brackets"),
        ("world.input.direction.x", "Call it first: direction()."),
        ("for position in world.query(Position): position.x += 1", "entity, position = row"),
        ("for position in world.query(Position): position.x = 1", "it: entity, "),
        ("for position, sprite in world.query(Position, Sprite): ...", "entity's id first"),
        ("hero.x", "world.get(entity, Component).x"),
        ("world.input.mouse.x", "x, y = point"),
        ('world.get(hero, Sprite).color = "red"', "Did you mean 'tint'?"),
        ("world.get(hero, Sprite).x = 3", "world.get(entity, Position)"),
        ("Vec(1, 2).normalized()", "'normalised'?"),
        ("world.delta_time", "Did you mean 'dt'?"),
        ("Rect(0, 0, 1, 1).qqq", "It has: around, bottom, center, "),
        ("Sound.synth().play()", "world.play(sound)"),
        ("Position() + (1, 2)", "Vec(*position)"),
        ("Position().distance_to(hero)", "a Position or a pair of numbers as 'other', not 1."),
        ("Position().keep_inside(world.size)", "a Rect(x, y, w, h) as 'area', not (320, 180)."),
        ("DOT.scaled((32, 32))", "Image.scaled takes a number as 'factor', not (32, 32)."),
        ('Game("", other, actions=["jump"])', "Game takes a dict as 'actions'"),
        ("World.spawn(Position())", "Call spawn on a World"),
        ("world.on(Vec, lambda event, world: world.spawn()); world.emit(Vec())", "comes first"),
        ("Plain(5)", "Put @dataclass on the line above class Plain."),
        ("Untyped(5)", "Write points: int = ..."),
        ("Position.x += 1", "That is the class."),
        ("Typed.points", "That is the class."),
        ("world.find(hero, Typed).points", "gives None"),
        ("world.query(Position).x", "Loop over them"),
        ("Position()[0]", "Change its x and y"),
        ("Rect(0, 0, 1, 1).x += 1", "Make a new one"),
        ("Box(1, 1).w = 2", "Make a new one"),
        ("Vec(1, 2) + 5", "takes a pair of numbers"),
        ("Vec((1, 2)).length", "Vec.x takes a number, not (1, 2)."),
        ('Slider("Music", "loud")', "takes a number"),
        ("Dialogue(5)", "takes a "),
        ('Game("", other).simulate().query(Position)', "sim.world.query"),
        ("Velocity(1, 1)", "from engine import Velocity"),
        ("from engine import Vector2", "Did you mean 'Vec'?"),
        ("from engine import run_monkey", "from engine.testing import run_monkey"),
        ("import engine; engine.Spirte", "'Sprite'?"),
        ("import hesper", "package is called engine"),
        ("1 / 0", "ZeroDivisionError"),
        ("world.random.choice([])", "IndexError"),
        ("world.spawn(Position)", "Write Position(...)."),
        ("world.spawn(Position(1, 1)", "never closed"),
    ],
)
def test_a_slip_shows_its_line_and_its_cure_and_none_of_the_engine(error_of, slip, cure):
    lines = short_traceback(error_of(slip)).splitlines()
    [place] = [line for line in lines if line.startswith("  File")]
    assert 'game.py", line 16' in place
    assert f"    {slip}" in lines
    assert cure in lines[-1]
    assert len(lines) <= 6
    assert "".join(lines).count("Did you mean") <= 1


def test_the_engines_own_error_is_one_line(error_of, tmp_path):
    assert report(error_of("Position((1, 2))")).startswith(f"{tmp_path / 'game.py'}:16: Position ")


def test_a_wrong_field_that_the_engine_meets_later_is_named(error_of):
    slip = "world.spawn(Menu(['Play'], theme=Theme)); world.add_systems(standard_systems)"
    [_, cure] = report(error_of(slip)).splitlines()
    assert cure == "Menu.theme takes a Theme, not the class Theme. Look where the game sets it."


def test_each_of_the_games_callers_takes_one_line_up_to_a_limit(error_of):
    lines = report(error_of("(lambda: (lambda: 1 / 0)())()")).splitlines()
    assert [line.rpartition(" ")[2] for line in lines[1:4]] == ["level", "<lambda>", "<lambda>"]
    assert len(lines) == 7
    assert len(report(error_of("f = lambda: f(); f()")).splitlines()) < 30


def test_an_error_that_the_game_was_handling_is_shown_too(error_of):
    text = report(error_of("try: {}['key']\n    except KeyError: 1 / 0"))
    assert "KeyError: 'key'" in text
    assert "ZeroDivisionError" in text


@pytest.mark.parametrize("fault", [None, 5, lambda: None, lambda self, components: self.spwan])
def test_a_fault_in_the_engine_keeps_its_traceback_and_blames_nobody(error_of, monkeypatch, fault):
    if callable(fault):
        fault = type(fault)(fault.__code__, {"__name__": "engine.core.store.entities"})
    monkeypatch.setattr(Entities, "_archetype_of", fault)
    lines = report(error_of("pass")).splitlines()
    assert any("entities.py" in line and line.endswith("in spawn") for line in lines)
    assert lines[-1].startswith(("TypeError", "AttributeError"))


def test_a_repr_that_raises_leaves_the_real_error_in_sight(error_of):
    slip = "Position().keep_inside(type('Odd', (), {'__iter__': lambda self: iter(()), "
    slip += "'__repr__': lambda self: 1 / 0})())"
    assert "not enough values to unpack" in report(error_of(slip))
