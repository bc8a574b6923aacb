"""All the built-in systems, in the order that suits most games."""

from engine.features.animation import animate
from engine.features.camera import camera_follow
from engine.features.crowd import crowd_separate
from engine.features.damage import mask_damage
from engine.features.dialogue import run_dialogues
from engine.features.grid import grid_move
from engine.features.lifetime import expire
from engine.features.menu_control import run_menus
from engine.features.movement import move
from engine.features.parent import follow_parents
from engine.features.particles import update_particles
from engine.features.script import run_scripts
from engine.features.swarm import move_swarms
from engine.features.tail import tail_follow
from engine.features.text_field import run_text_fields
from engine.features.tile_collision import tile_collision
from engine.features.tween import run_tweens
from engine.features.typewriter import typewrite
from engine.features.wrap import screen_wrap

standard_systems = (
    run_menus,
    run_text_fields,
    run_dialogues,
    run_scripts,
    typewrite,
    run_tweens,
    grid_move,
    move,
    crowd_separate,
    tile_collision,
    tail_follow,
    screen_wrap,
    expire,
    animate,
    follow_parents,
    mask_damage,
    update_particles,
    move_swarms,
    camera_follow,
)
"""Pass this to `world.add_systems`. Those that aren't in use cost next to nothing."""
