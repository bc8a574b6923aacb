"""Objects that outlive a scene, such as a module's own Processor, and that have played on."""

from collections.abc import Sequence
from dataclasses import MISSING
from typing import Any

from engine.runtime.graph.baseline import Baseline, is_same
from engine.runtime.graph.layouts import Contents, layout_of


class Survivors:
    """The objects of the scenes that a load replaces. Make it before the loaded scenes run."""

    def __init__(self, baselines: Sequence[Baseline]) -> None:
        self._nodes = {key: node for b in baselines for key, node in b.index.nodes.items()}
        self._played = {
            id(node.thing): layout_of(node.kind).read(node.thing)
            for baseline in baselines
            for node in baseline.held
            if node.thing is not None and node.contents is not None
        }

    def recall(self, thing: Any, now: Contents | None) -> Contents | None:
        """What an object would hold had play never touched it: as before, or as the scene says."""
        if (node := self._nodes.get(id(thing))) is None:
            return now
        played = self._played.get(id(thing), now)
        if isinstance(now, dict) and isinstance(played, dict) and isinstance(node.contents, dict):
            written = {k: v for k, v in now.items() if not is_same(v, played.get(k, MISSING))}
            return node.contents | written
        return node.contents if is_same(now, played) else now
