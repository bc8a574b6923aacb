"""All the built-in systems, in the order that suits most games."""

from engine.features.animation.animated import animate
from engine.features.animation.lifetime import expire
from engine.features.animation.parent import follow_parents
from engine.features.animation.tween import run_tweens
from engine.features.collision.crowd import crowd_separate
from engine.features.collision.damage import mask_damage
from engine.features.drawing.camera import camera_follow
from engine.features.motion.grid import grid_move
from engine.features.motion.movement import move
from engine.features.motion.tail import tail_follow
from engine.features.motion.wrap import screen_wrap
from engine.features.scripts.script import run_scripts
from engine.features.swarms.particles import update_particles
from engine.features.swarms.swarm import move_swarms
from engine.features.tiles.tile_collision import tile_collision
from engine.features.ui.dialogue import run_dialogues
from engine.features.ui.menu_control import run_menus
from engine.features.ui.text_field import run_text_fields
from engine.features.ui.typewriter import typewrite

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
