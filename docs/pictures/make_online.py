"""Makes the pictures of the pages on several players: python -m docs.pictures.make_online"""

from pathlib import Path

from PIL import Image

from engine import Settings
from engine.runtime.net import screens
from games.snake import game
from games.snake.duel import Rival
from games.snake.looks import THEME
from games.snake.rules import Setup
from games.snake.scenes import online, versus
from games.snake.versus import Match

FOLDER = Path(__file__).parent


def main() -> None:
    sim = game.simulate(4, versus, resources=[Setup("Normal", "Pillars"), Match((1, 2))])
    while not any(0 < rival.fangs < 270 for _, rival in sim.world.query(Rival)):
        sim.autoplay()
    sim.screenshot().convert("RGB").save(FOLDER / "versus.png", optimize=True)

    link = "ws://192.168.1.5:40123/u3xyp2ftebq3u6trxhxxahjh3q"
    lobby = screens.Lobby(game.title, THEME, "Waiting for players", link=link, taken=(True, False))
    waiting, match = (
        screens.show(game, screens.waiting, lobby, Settings()),
        game.simulate(2, online),
    )
    match.stage.host.local_player = 1
    both, (w, h) = Image.new("RGB", (2 * game.size[0] + 8, game.size[1]), "white"), game.size
    for place, shown in enumerate((waiting, match)):
        shown.step(55)
        both.paste(shown.screenshot().convert("RGB").crop((0, 0, w, h)), (place * (w + 8), 0))
    both.save(FOLDER / "online.png", optimize=True)


if __name__ == "__main__":
    main()
