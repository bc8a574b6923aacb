"""Makes a sheet's clips: of its tags, of its listed animations, or of its numbered frames."""

from collections.abc import Iterator, Mapping, Sequence
from pathlib import Path

from engine.assets.decoders.aseprite.document import DIRECTIONS, FrameTag
from engine.assets.decoders.limits import naming
from engine.assets.images.clip import Clip, Mode
from engine.assets.sheets.contents import (
    USUAL_SECONDS,
    Contents,
    natural_order,
    plain_name,
    split_number,
)
from engine.core.errors import BadValue, choices

MAX_CLIP_FRAMES = 2**18

_TOO_MANY = f"The clips hold over {MAX_CLIP_FRAMES:,} frames. Use fewer repeats."


def clips_of(file: Path, contents: Contents, names: Mapping[str, int]) -> dict[str, Clip]:
    """The clips by name. Raises `BadFile`."""
    frames = contents.frames
    seconds = contents.seconds or [USUAL_SECONDS] * len(frames)
    clips: dict[str, Clip] = {}
    for name, order, mode in _runs(file, contents, names):
        # Aseprite lets tags share a name, and itself picks the first.
        if name not in clips:
            clips[name] = Clip([frames[i] for i in order], [seconds[i] for i in order], mode)
    return clips


def _runs(
    file: Path, contents: Contents, names: Mapping[str, int]
) -> Iterator[tuple[str, Sequence[int], Mode]]:
    count, room = len(contents.frames), MAX_CLIP_FRAMES
    for tag in contents.tags:
        with naming(file, f"tag {tag.name!r:.60}"):
            order, mode = _tagged(tag, count, room)
        room -= len(order)
        yield tag.name, order, mode
    if contents.tags:
        return
    numbered = {} if contents.seconds else _numbered(names)
    everything = list(range(count))
    if not contents.seconds and len(names) == count:
        # A packer lists frames as they fitted, or with "walk10" before "walk2".
        everything = [names[name] for name in sorted(names, key=natural_order)]
    yield "default", numbered.pop("", everything), "loop"
    for name, listed in contents.animations.items():
        with naming(file, f"animation {name!r:.60}"):
            if (room := room - len(listed)) < 0:
                raise BadValue(_TOO_MANY)
        # When an atlas is split over several files, each lists the frames of the others too.
        if order := [names[frame] for frame in map(plain_name, listed) if frame in names]:
            yield name, order, "loop"
    for name, order in numbered.items():
        yield name, order, "loop"


def _numbered(names: Mapping[str, int]) -> dict[str, list[int]]:
    """Frames whose names differ only in a last number and in letter case, in order of number."""
    runs: dict[str, list[tuple[int, int, str]]] = {}
    for name, index in names.items():
        if parts := split_number(name):
            runs.setdefault(parts[0].casefold(), []).append((parts[1], index, parts[0]))
    return {run[0][2]: [index for _, index, _ in run] for run in map(sorted, runs.values())}


def _tagged(tag: FrameTag, count: int, room: int) -> tuple[list[int], Mode]:
    if not 0 <= tag.first <= tag.last < count:
        raise BadValue(
            f"It runs from frame {tag.first} to {tag.last}, but the sheet has 0 to "
            f"{count - 1}. Export all the frames, the empty ones too."
        )
    if tag.direction not in DIRECTIONS:
        cure = choices(tag.direction[:60], DIRECTIONS)
        raise BadValue(f"Its direction is {tag.direction!r:.60}. {cure}")
    if tag.repeat < 0:
        raise BadValue(f"It repeats {tag.repeat} times. Give 1 or more, or 0 for ever.")
    run = list(range(tag.first, tag.last + 1))
    if len(run) * max(tag.repeat, 1) > room:
        raise BadValue(_TOO_MANY)
    if tag.direction.endswith("reverse"):
        run.reverse()
    turns = tag.direction.startswith("pingpong")
    order = list(run)
    for _ in range(0 if turns and len(run) == 1 else tag.repeat - 1):
        # Each way of a ping-pong counts as one repeat, and doesn't show the turning frame again.
        if turns:
            run.reverse()
        order += run[1:] if turns else run
    return order, "once" if tag.repeat else "pingpong" if turns else "loop"
