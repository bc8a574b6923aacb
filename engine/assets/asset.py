"""What images, masks, fonts and sounds have in common."""

from abc import ABC, abstractmethod
from hashlib import sha256
from operator import methodcaller
from typing import Any, Self


class Asset(ABC):
    """An immutable value that is known by its content, so that any number of entities share it."""

    __slots__ = ("__weakref__", "_key", "_origin")
    _key: str
    _origin: Any

    @abstractmethod
    def to_bytes(self) -> bytes:
        """The content, as saves store it. Equal values give equal bytes on every machine."""

    @classmethod
    @abstractmethod
    def from_bytes(cls, data: bytes) -> Self:
        """The value that `to_bytes` described. Raises `BadValue` for anything else."""

    @property
    def key(self) -> str:
        """A hash of the content, worked out once."""
        try:
            return self._key
        except AttributeError:
            self._key = sha256(self.to_bytes()).hexdigest()[:32]
            return self._key

    def __eq__(self, other: object) -> bool:
        return self is other or (type(other) is type(self) and self.key == other.key)

    def __hash__(self) -> int:
        return hash(self.key)

    def __copy__(self) -> Self:
        return self

    def __deepcopy__(self, memo: dict[int, Any]) -> Self:
        return self

    def __reduce__(self) -> tuple[Any, ...]:
        # cloudpickle, which Ray uses, would try to copy a class method's code and globals.
        return methodcaller("from_bytes", self.to_bytes()), (type(self),)
