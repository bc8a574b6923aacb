from engine import Sprite
from games.snake import game
from games.snake.skin import Skin


def test_the_title_snake_has_no_gap_in_its_body():
    sim = game.simulate()
    for _ in range(20):
        middle = sim.world.query(Skin, Sprite)[2:-2]
        assert middle
        assert all(sprite.image.pixels[..., 3].any() for _, _, sprite in middle)
        sim.step(7)
