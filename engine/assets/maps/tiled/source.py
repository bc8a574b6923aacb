"""One of the files that a map is read from, and the images that it refers to."""

from dataclasses import dataclass, field, replace
from io import BytesIO
from pathlib import Path
from posixpath import dirname, join

from engine.assets import sources
from engine.assets.images.image import Image
from engine.assets.maps.tiled.cells import from_base64
from engine.assets.maps.tiled.classes import Classes
from engine.assets.maps.tiled.limits import Allowance
from engine.assets.maps.tiled.properties import Properties, read_properties
from engine.assets.maps.tiled.records import CURE, Record, parse_colour
from engine.assets.paths import beside
from engine.core.errors import BadFile, BadValue


@dataclass(frozen=True, slots=True)
class SourceFile:
    """A map, tileset or template file that is being read."""

    file: Path
    classes: Classes
    folder: str = ""
    """The way from the map's folder to this file's."""
    allowance: Allowance = field(default_factory=Allowance)
    images: dict[tuple[Path | str, str], Image] = field(default_factory=dict)

    def follow(self, reference: str) -> "SourceFile":
        """The file that this one refers to. Raises `BadFile` if there is none."""
        folder = join(self.folder, dirname(reference.replace("\\", "/")))
        return replace(self, file=beside(self.file, reference), folder=folder)

    def properties(self, record: Record, class_name: str) -> Properties:
        """A record's properties, with its class's defaults filling the gaps."""
        defaults = self.classes.of(class_name)
        return read_properties(record, self.folder, self.classes, defaults).over(defaults)

    def why_missing(self, reference: str) -> str:
        """The error for an image that this file names and that isn't there, or else nothing."""
        try:
            if not reference.startswith("data:"):
                beside(self.file, reference)
        except BadFile as error:
            return str(error)
        return ""

    def image(self, reference: str, transparent: str) -> Image:
        """The image that this file names or embeds, with the colour `transparent` made clear."""
        place = reference if reference.startswith("data:") else beside(self.file, reference)
        if (place, transparent) not in self.images:
            key = parse_colour(transparent)
            if isinstance(place, Path):
                image = Image.load(place, key)
            else:
                image = _embedded(from_base64(place.partition(",")[2]))
                image = image.recoloured({tuple(key): "transparent"}) if key else image
            self.allowance.spend(image.width * image.height, "pixels of images")
            self.images[place, transparent] = image
        return self.images[place, transparent]


def _embedded(data: bytes) -> Image:
    try:
        # Pillow opens a stream as it does a path.
        return Image(sources.current().pixels(BytesIO(data)))
    except BadFile:
        raise BadValue(f"Its embedded image is damaged or too large. {CURE}") from None
