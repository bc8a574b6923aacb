"""Whole processes: from the start to a first frame, and to the end of a windowless test."""

import subprocess
import sys

from benchmarks.work import Work

HESPER = """
from engine import Game, Image, Position, Sprite, Velocity, standard_systems

def scene(world):
    world.spawn(Position(0, 90), Velocity(60, 0), Sprite(Image.solid(16, 16, "white")))
    world.add_systems(standard_systems)

sim = Game("Start", scene, size=(1280, 720)).simulate()
"""
COINS = """
from engine import Box, Game, Image, Position, Sprite, Velocity, collisions, move

def collect(world):
    for _, coin in collisions(world, Velocity, Sprite):
        world.despawn(coin)

def scene(world):
    world.spawn(Position(20, 90), Velocity(120, 0), Box(16, 16))
    world.spawn(Position(100, 90), Box(8, 8), Sprite(Image.solid(8, 8, "gold")))
    world.add_systems(move, collect)

sim = Game("Coins", scene).simulate()
sim.step(60)
assert not sim.world.query(Sprite)
"""
ARCADE = """
import arcade

window = arcade.Window(1280, 720, antialiasing=False)
sprites = arcade.SpriteList()
sprites.append(arcade.SpriteSolidColor(16, 16, 0, 90))
window.clear()
sprites.draw()
window.ctx.finish()
"""
PYGAME = """
import pygame

pygame.display.init()
pygame.display.set_mode((1280, 720)).fill("white", (0, 90, 16, 16))
pygame.display.flip()
"""
PYXEL = """
import pyxel

pyxel.init(1280, 720, fps=1_000_000, capture_sec=0, headless=True)
pyxel.rect(0, 90, 16, 16, 7)
pyxel.flip()
"""


def _process(program):
    # Leaving at once keeps the interpreter's shutdown out of the time.
    command = [sys.executable, "-c", f"{program}\nimport os; os._exit(0)"]
    return Work(lambda: subprocess.run(command, check=True), list)


def first_frame_hesper(n):
    return _process(HESPER + "sim.step(); sim.draw(0.5)")


def first_frame_arcade(n):
    return _process(ARCADE)


def first_frame_pygame(n):
    return _process(PYGAME)


def first_frame_pyxel(n):
    return _process(PYXEL)


def test_hesper(n):
    return _process(HESPER + "sim.step(60); assert round(sim.world.single(Position)[1].x) == 60")


def small_test_hesper(n):
    return _process(COINS)


def small_test_arcade(n):
    return test_arcade(n)


def test_arcade(n):
    return _process("import arcade")
