"""Which file holds which slot."""

import re

from engine.core.command_queue import SLOT_NAME
from engine.core.slots import Key
from engine.runtime.codec.names import stable_name

_FILE = re.compile(rf"({SLOT_NAME.pattern})\.save|[^@]+(?:@({SLOT_NAME.pattern}))?\.stored")


def file_name(key: Key) -> str:
    """The name of the file that a slot is written to."""
    kind, slot = key
    if kind is None:
        return f"{slot}.save"
    name = re.sub(r"[^\w.]+", "-", stable_name(kind))
    return f"{name}@{slot}.stored" if slot else f"{name}.stored"


def slot_in(name: str) -> str | None:
    """The slot in a file's name, or None if it names neither a save nor a stored value."""
    match = _FILE.fullmatch(name)
    return (match[1] or match[2] or "") if match else None
