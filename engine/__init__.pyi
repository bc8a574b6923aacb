from . import maths
from .assets.audio.sound import Sound
from .assets.colour import Colour, rgba
from .assets.fonts.font import Font
from .assets.fonts.markup import Markup
from .assets.images.clip import Clip
from .assets.images.effect import CRT, Effect
from .assets.images.image import Image
from .assets.images.mask import Mask
from .assets.maps.levels import Levels
from .assets.maps.tiled.maps import TiledMap
from .assets.maps.tiled.model import TiledLayer, TiledObject, TiledTile
from .assets.maps.tiled.properties import Properties
from .assets.maps.tiled.tilesets import TiledTileset
from .assets.maps.tileset import Tile, Tileset
from .assets.paths import find_asset
from .assets.sheets.sheet import Sheet
from .assets.sheets.slices import Slice
from .core.commands import Leaving, Quitting, SoundPlayed
from .core.errors import BadFile, BadType, BadValue, HesperError, NoDisplay, NotFound
from .core.input import Input, PlayerJoined, PlayerLeft
from .core.message import tr
from .core.pace import real_time
from .core.rect import Cell, Point, Rect
from .core.schedule import drives, standard_systems
from .core.slots import Saved, SaveFailed, Slot
from .core.storable import storable
from .core.ticks import TICK_RATE, to_ticks
from .core.vec import Vec
from .core.world import Listens, World
from .features.animation.animated import Animated, AnimationEnded, animate
from .features.animation.easing import eased
from .features.animation.lifetime import Lifetime, expire
from .features.animation.parent import Parent, attach, follow_parents
from .features.animation.tween import Tweens, run_tweens, stop_tweens, tween
from .features.collision.bodies import Box, Circle
from .features.collision.bounce import bounce
from .features.collision.contact import Contact, contact
from .features.collision.crowd import Crowd, crowd_separate
from .features.collision.damage import Damaged, Damaging, Destructible, mask_damage
from .features.collision.pairs import collisions
from .features.collision.polygon import Polygon
from .features.collision.shape_kinds import collides
from .features.collision.solid import Solid
from .features.collision.spatial import (
    RayHit,
    entities_at,
    entities_in_circle,
    entities_in_rect,
    nearest,
    raycast,
)
from .features.drawing.camera import Camera, camera_follow
from .features.drawing.drawers import draws
from .features.drawing.material import Material
from .features.drawing.seen_by import SeenBy
from .features.drawing.shapes import draw_circle, draw_image, draw_line, draw_polygon, draw_rect
from .features.drawing.sprite import Sprite, YSorted
from .features.drawing.text import Text
from .features.ground.paths import PathFollower, PointReached, follow_paths
from .features.ground.platformer import (
    Jumped,
    Landed,
    Platformer,
    land_platformers,
    run_platformers,
)
from .features.ground.tile_collision import Crushed, TileCollider, slide, tile_collision
from .features.lighting.light import Ambient, Light, Occluder
from .features.lighting.normal_maps import NormalMaps
from .features.maps.tiled import spawn_map
from .features.motion.gravity import Gravity
from .features.motion.grid import Grid, GridMover, TileLeaving, TileReached, grid_move
from .features.motion.movement import Velocity, move
from .features.motion.position import Position, Rotation, Still
from .features.motion.tail import TailSegment, grow_tail, tail_follow, tail_of
from .features.motion.wrap import ScreenWrap, screen_wrap
from .features.physics.body import Collided, Pin, Sensed, Spring
from .features.physics.system import RigidBody, move_bodies
from .features.picking.pick import pick
from .features.scripts.script import Script, ScriptEnded, run_scripts
from .features.scripts.steps import Emit, GoTo, Label, Tween, Wait, WaitFor
from .features.settings import Settings
from .features.swarms.particle_kinds import Particles
from .features.swarms.particles import Cloud, Emitter, burst, update_particles
from .features.swarms.swarm import Swarm, move_swarms
from .features.swarms.swarm_hits import swarm_hits
from .features.tiles.pathfinding import find_path, path_distances
from .features.tiles.sight import field_of_view
from .features.tiles.tilemap import TileLayer, TileMap
from .features.ui.buttons import Clicked
from .features.ui.dialogue import Answered, Dialogue, DialogueEnded, run_dialogues
from .features.ui.dragging import Draggable, Dropped
from .features.ui.gui import Button, Caption, Choice, Gui, Layout, Panel, Progress, Slider, run_gui
from .features.ui.lobby import open_lobby
from .features.ui.menu import Changed, Chosen, Item
from .features.ui.menu_control import Menu, run_menus
from .features.ui.options import options_screen, pause_menu
from .features.ui.results import keep_record, result_menu
from .features.ui.text_field import Entered, TextField, run_text_fields
from .features.ui.theme import Skin, Theme
from .features.ui.tree import pointer_taken
from .features.ui.typewriter import Typed, Typewriter, typewrite
from .features.ui.widget import Cancelled
from .runtime.codec.decoder import Migration
from .runtime.game import Game, main
from .runtime.progress.snapshot import Snapshot
from .runtime.simulation import Simulation
from .runtime.touch_controls import TouchControls

__all__ = [
    "CRT", "TICK_RATE", "Ambient", "Animated", "AnimationEnded", "Answered", "BadFile", "BadType",
    "BadValue", "Box", "Button", "Camera", "Cancelled", "Caption", "Cell", "Changed", "Choice",
    "Chosen", "Circle", "Clicked", "Clip", "Cloud", "Collided", "Colour", "Contact", "Crowd",
    "Crushed", "Damaged", "Damaging", "Destructible", "Dialogue", "DialogueEnded", "Draggable",
    "Dropped", "Effect", "Emit", "Emitter", "Entered", "Font", "Game", "GoTo", "Gravity", "Grid",
    "GridMover", "Gui", "HesperError", "Image", "Input", "Item", "Jumped", "Label", "Landed",
    "Layout", "Leaving", "Levels", "Lifetime", "Light", "Listens", "Markup", "Mask", "Material",
    "Menu", "Migration", "NoDisplay", "NormalMaps", "NotFound", "Occluder", "Panel", "Parent",
    "Particles", "PathFollower", "Pin", "Platformer", "PlayerJoined", "PlayerLeft", "Point",
    "PointReached", "Polygon", "Position", "Progress", "Properties", "Quitting", "RayHit", "Rect",
    "RigidBody", "Rotation", "SaveFailed", "Saved", "ScreenWrap", "Script", "ScriptEnded", "SeenBy",
    "Sensed", "Settings", "Sheet", "Simulation", "Skin", "Slice", "Slider", "Slot", "Snapshot",
    "Solid", "Sound", "SoundPlayed", "Spring", "Sprite", "Still", "Swarm", "TailSegment", "Text",
    "TextField", "Theme", "Tile", "TileCollider", "TileLayer", "TileLeaving", "TileMap",
    "TileReached", "TiledLayer", "TiledMap", "TiledObject", "TiledTile", "TiledTileset", "Tileset",
    "TouchControls", "Tween", "Tweens", "Typed", "Typewriter", "Vec", "Velocity", "Wait", "WaitFor",
    "World", "YSorted", "animate", "attach", "bounce", "burst", "camera_follow", "collides",
    "collisions", "contact", "crowd_separate", "draw_circle", "draw_image", "draw_line",
    "draw_polygon", "draw_rect", "draws", "drives", "eased", "entities_at", "entities_in_circle",
    "entities_in_rect", "expire", "field_of_view", "find_asset", "find_path", "follow_parents",
    "follow_paths", "grid_move", "grow_tail", "keep_record", "land_platformers", "main",
    "mask_damage", "maths", "move", "move_bodies", "move_swarms", "nearest", "open_lobby",
    "options_screen", "path_distances", "pause_menu", "pick", "pointer_taken", "raycast",
    "real_time", "result_menu", "rgba", "run_dialogues", "run_gui", "run_menus", "run_platformers",
    "run_scripts", "run_text_fields", "run_tweens", "screen_wrap", "slide", "spawn_map",
    "standard_systems", "stop_tweens", "storable", "swarm_hits", "tail_follow", "tail_of",
    "tile_collision", "to_ticks", "tr", "tween", "typewrite", "update_particles",
]  # fmt: skip
