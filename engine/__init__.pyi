from .assets.aseprite import Sheet
from .assets.clip import Clip
from .assets.colour import Colour, rgba
from .assets.effect import CRT, Effect
from .assets.font import Font
from .assets.image import Image
from .assets.mask import Mask
from .assets.paths import find_asset
from .assets.sound import Sound
from .assets.tiled.maps import TiledMap
from .assets.tiled.model import TiledLayer, TiledObject, TiledTile
from .assets.tiled.properties import Properties
from .assets.tiled.tilesets import TiledTileset
from .assets.tileset import Tile, Tileset
from .core.errors import BadFile, BadType, BadValue, HesperError, NoDisplay, NotFound
from .core.input import Input
from .core.rect import Point, Rect
from .core.requests import Quitting, SoundPlayed
from .core.ticks import TICK_RATE, to_ticks
from .core.world import Listens, World
from .features.animation import Animated, AnimationEnded, animate
from .features.bodies import Box, Circle
from .features.bounce import bounce
from .features.camera import Camera, camera_follow
from .features.collision import collisions
from .features.contact import Contact, contact
from .features.crowd import Crowd, crowd_separate
from .features.damage import Damaged, Damaging, Destructible, mask_damage
from .features.dialogue import Answered, Dialogue, DialogueEnded, run_dialogues
from .features.easing import eased
from .features.grid import Grid, GridMover, TileLeaving, TileReached, grid_move
from .features.lifetime import Lifetime, expire
from .features.menu import Changed, Choice, Chosen, Item, Slider
from .features.menu_control import Menu, run_menus
from .features.motion import Position, Rotation, Still
from .features.movement import Velocity, move
from .features.options import options_screen, pause_menu
from .features.parent import Parent, attach, follow_parents
from .features.particles import Cloud, Emitter, Particles, burst, update_particles
from .features.pathfinding import find_path, path_distances
from .features.script import (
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
from .features.settings import Settings
from .features.shapes import draw_circle, draw_line, draw_polygon, draw_rect
from .features.sight import field_of_view
from .features.spatial import (
    RayHit,
    entities_at,
    entities_in_circle,
    entities_in_rect,
    nearest,
    raycast,
)
from .features.sprite import Sprite, YSorted
from .features.standard import standard_systems
from .features.swarm import Swarm, move_swarms
from .features.swarm_hits import swarm_hits
from .features.tail import TailSegment, grow_tail, tail_follow, tail_of
from .features.text import Text
from .features.text_field import Entered, TextField, run_text_fields
from .features.tile_collision import TileCollider, slide, tile_collision
from .features.tiled import spawn_map
from .features.tilemap import Cell, TileLayer, TileMap
from .features.tween import Tweens, run_tweens, stop_tweens, tween
from .features.typewriter import Typed, Typewriter, typewrite
from .features.widget import Cancelled, Theme
from .features.wrap import ScreenWrap, screen_wrap
from .runtime.decoder import Migration
from .runtime.game import Game, main
from .runtime.simulation import Simulation
from .runtime.snapshot import Snapshot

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
