"""The mark of an entity that is ground."""

from dataclasses import dataclass


@dataclass(frozen=True, slots=True)
class Solid:
    """Makes the entity's shape stop TileColliders and rigid bodies, as a solid tile does.

    When it moves, it carries what stands on it and pushes what is in its way.
    """

    one_way: bool = False
    """It stops only what comes down on it from above."""
    pushable: bool = False
    """A TileCollider that walks into it shoves it along. It needs a Box."""
