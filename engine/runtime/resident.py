"""How much of the machine's memory this process takes."""

import sys
from collections.abc import Callable


def resident_meter() -> Callable[[], int]:
    """A function that gives the resident bytes. In a browser, which won't say, they are 0."""
    if sys.platform == "emscripten":
        return lambda: 0
    import psutil

    process = psutil.Process()
    return lambda: int(process.memory_info().rss)


def release_free_memory() -> None:
    """Make glibc give back the freed blocks that it keeps, which would still count as resident."""
    if sys.platform == "linux":
        import ctypes

        # musl has no such call, and keeps little.
        if trim := getattr(ctypes.CDLL(None), "malloc_trim", None):
            trim(ctypes.c_size_t(0))
