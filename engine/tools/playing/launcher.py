"""The launcher: a small game whose menu lists the installed ones."""

from dataclasses import dataclass

from engine.assets.images.image import Image
from engine.core.errors import NotFound
from engine.core.rect import Rect
from engine.core.schedule import standard_systems
from engine.core.world import World
from engine.features.drawing.sprite import Sprite
from engine.features.drawing.text import Text
from engine.features.motion.movement import Velocity
from engine.features.motion.position import Position
from engine.features.motion.wrap import ScreenWrap
from engine.features.ui.menu import Chosen
from engine.features.ui.menu_control import Menu
from engine.features.ui.widget import Cancelled
from engine.runtime.game import Game
from engine.runtime.live.driver import Driver
from engine.tools.loading.discovery import installed_games, load_game
from engine.tools.playing.play import PlayOptions, play, run

SIZE = (320, 180)
_QUIT = "Quit"


@dataclass(frozen=True, slots=True)
class Installed:
    names: tuple[str, ...]


def pick(world: World) -> None:
    """The launcher's one scene. It ends as soon as something is chosen."""
    sky, chance = ScreenWrap(Rect(0, 0, *SIZE)), world.random
    for _ in range(90):
        nearness = chance.random()
        star = Sprite(Image.solid(1, 1, "#cfd8ff"), alpha=0.2 + 0.7 * nearness)
        place = Position(chance.uniform(0, SIZE[0]), chance.uniform(0, SIZE[1]))
        world.spawn(place, Velocity(-2 - 10 * nearness, 0), sky, star)
    world.spawn(Position(160, 34), Text("HESPER", "#ffd98a", scale=4, shadow="#7a3f6b"))
    world.spawn(Position(160, 62), Text("Choose a game", "#8f9ad0"))
    names = [name[:1].upper() + name[1:] for name in world.resource(Installed).names]
    world.spawn(Position(160, 122), Menu([*names, _QUIT]))
    world.on(Chosen, lambda world, _: world.quit())
    world.on(Cancelled, lambda world, _: world.quit())
    world.add_systems(standard_systems)


launcher = Game("Hesper", pick, SIZE, background="#11102a")


def launch() -> None:
    """Offer the installed games, and come back here after each one."""
    names = tuple(installed_games())
    if not names:
        raise NotFound("No games are installed. Start one with `hesper new NAME`.")
    while True:
        sim = launcher.simulate(resources=[Installed(names)])
        run(Driver(sim), headless=False)
        chosen = sim.events(Chosen)
        if not chosen or chosen[0].item == _QUIT:
            return
        play(load_game(chosen[0].item), PlayOptions())
