"""Makes the picture on the Gymnasium page: python -m docs.pictures.make_gym"""

from pathlib import Path

import gymnasium
from PIL import Image

if __name__ == "__main__":
    strip = Image.new("L", (3 * 88 - 4, 84), "white")
    for place, name in enumerate(("Snake", "Invaders", "Dungeon")):
        options = {"observe": "pixels", "size": (84, 84), "grey": True}
        env = gymnasium.make(f"engine.gym:Hesper/{name}-v0", **options)
        env.reset(seed=1)
        seen = [env.step(action)[0] for action in (0, 1, 1, 0, 0)][-1]
        strip.paste(Image.fromarray(seen), (88 * place, 0))
    large = strip.resize((3 * strip.width, 3 * strip.height), Image.Resampling.NEAREST)
    large.save(Path(__file__).with_name("gym.png"), optimize=True)
