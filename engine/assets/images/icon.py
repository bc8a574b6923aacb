"""A game's icon at the sizes that windows, executables and pages ask for."""

from typing import TYPE_CHECKING

from engine.assets.images.image import Image

if TYPE_CHECKING:
    import PIL.Image


def icon_picture(icon: Image, side: int) -> "PIL.Image.Image":
    """The icon centred on a clear square. Small art grows by whole pixels, and stays sharp."""
    from PIL import Image as pillow

    picture, longest = icon.to_pillow().convert("RGBA"), max(icon.size)
    if longest <= side:
        times = side // longest
        picture = picture.resize(
            (icon.width * times, icon.height * times), pillow.Resampling.NEAREST
        )
    else:
        picture.thumbnail((side, side), pillow.Resampling.LANCZOS)
    square = pillow.new("RGBA", (side, side))
    square.paste(picture, ((side - picture.width) // 2, (side - picture.height) // 2))
    return square
