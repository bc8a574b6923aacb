"""Hesper: a 2D Entity-Component-System game engine. A game imports only these names."""

from engine.assets.aseprite import Sheet
from engine.assets.clip import Clip
from engine.assets.colour import Colour, rgba
from engine.assets.effect import CRT, Effect
from engine.assets.font import Font
from engine.assets.image import Image
from engine.assets.mask import Mask
from engine.assets.paths import find_asset
from engine.assets.sound import Sound
from engine.assets.tiled.maps import TiledMap
from engine.assets.tiled.model import TiledLayer, TiledObject, TiledTile
from engine.assets.tiled.properties import Properties
from engine.assets.tiled.tilesets import TiledTileset
from engine.assets.tileset import Tile, Tileset
from engine.core.errors import BadFile, BadType, BadValue, HesperError, NoDisplay, NotFound
from engine.core.input import Input
from engine.core.rect import Point, Rect
from engine.core.requests import Quitting, SoundPlayed
from engine.core.ticks import TICK_RATE, to_ticks
from engine.core.world import Listens, World
from engine.features.animation import Animated, AnimationEnded, animate
from engine.features.bodies import Box, Circle
from engine.features.bounce import bounce
from engine.features.camera import Camera, camera_follow
from engine.features.collision import collisions
from engine.features.contact import Contact, contact
from engine.features.crowd import Crowd, crowd_separate
from engine.features.damage import Damaged, Damaging, Destructible, mask_damage
from engine.features.dialogue import Answered, Dialogue, DialogueEnded, run_dialogues
from engine.features.easing import eased
from engine.features.grid import Grid, GridMover, TileLeaving, TileReached, grid_move
from engine.features.lifetime import Lifetime, expire
from engine.features.menu import Changed, Choice, Chosen, Item, Menu, Slider
from engine.features.menu_control import run_menus
from engine.features.motion import Position, Rotation, Still, Velocity
from engine.features.movement import move
from engine.features.options import options_screen, pause_menu
from engine.features.parent import Parent, attach, follow_parents
from engine.features.particles import Cloud, Emitter, Particles, burst, update_particles
from engine.features.pathfinding import find_path, path_distances
from engine.features.script import (
    Emit,
    GoTo,
    Label,
    Script,
    ScriptEnded,
    Tween,
    Wait,
    WaitFor,
    run_scripts,
)
from engine.features.settings import Settings
from engine.features.shapes import draw_circle, draw_line, draw_polygon, draw_rect
from engine.features.sight import field_of_view
from engine.features.spatial import (
    RayHit,
    entities_at,
    entities_in_circle,
    entities_in_rect,
    nearest,
    raycast,
)
from engine.features.sprite import Sprite, YSorted
from engine.features.standard import standard_systems
from engine.features.swarm import Swarm, move_swarms
from engine.features.swarm_hits import swarm_hits
from engine.features.tail import TailSegment, grow_tail, tail_follow, tail_of
from engine.features.text import Text
from engine.features.text_field import Entered, TextField, run_text_fields
from engine.features.tile_collision import TileCollider, slide, tile_collision
from engine.features.tiled import spawn_map
from engine.features.tilemap import Cell, TileLayer, TileMap
from engine.features.tween import Tweens, run_tweens, stop_tweens, tween
from engine.features.typewriter import Typed, Typewriter, typewrite
from engine.features.widget import Cancelled, Theme
from engine.features.wrap import ScreenWrap, screen_wrap
from engine.runtime.decoder import Migration
from engine.runtime.game import Game, main
from engine.runtime.simulation import Simulation
from engine.runtime.snapshot import Snapshot

__all__ = [
    "CRT", "TICK_RATE", "Animated", "AnimationEnded", "Answered", "BadFile", "BadType", "BadValue",
    "Box", "Camera", "Cancelled", "Cell", "Changed", "Choice", "Chosen", "Circle", "Clip", "Cloud",
    "Colour", "Contact", "Crowd", "Damaged", "Damaging", "Destructible", "Dialogue",
    "DialogueEnded", "Effect", "Emit", "Emitter", "Entered", "Font", "Game", "GoTo", "Grid",
    "GridMover", "HesperError", "Image", "Input", "Item", "Label", "Lifetime", "Listens", "Mask",
    "Menu", "Migration", "NoDisplay", "NotFound", "Parent", "Particles", "Point", "Position",
    "Properties", "Quitting", "RayHit", "Rect", "Rotation", "ScreenWrap", "Script", "ScriptEnded",
    "Settings", "Sheet", "Simulation", "Slider", "Snapshot", "Sound", "SoundPlayed", "Sprite",
    "Still", "Swarm", "TailSegment", "Text", "TextField", "Theme", "Tile", "TileCollider",
    "TileLayer", "TileLeaving", "TileMap", "TileReached", "TiledLayer", "TiledMap", "TiledObject",
    "TiledTile", "TiledTileset", "Tileset", "Tween", "Tweens", "Typed", "Typewriter", "Velocity",
    "Wait", "WaitFor", "World", "YSorted", "animate", "attach", "bounce", "burst", "camera_follow",
    "collisions", "contact", "crowd_separate", "draw_circle", "draw_line", "draw_polygon",
    "draw_rect", "eased", "entities_at", "entities_in_circle", "entities_in_rect", "expire",
    "field_of_view", "find_asset", "find_path", "follow_parents", "grid_move", "grow_tail", "main",
    "mask_damage", "move", "move_swarms", "nearest", "options_screen", "path_distances",
    "pause_menu", "raycast", "rgba", "run_dialogues", "run_menus", "run_scripts", "run_text_fields",
    "run_tweens", "screen_wrap", "slide", "spawn_map", "standard_systems", "stop_tweens",
    "swarm_hits", "tail_follow", "tail_of", "tile_collision", "to_ticks", "tween", "typewrite",
    "update_particles",
]  # fmt: skip
