"""Carries out what a game asks about its slots, and tells it what became of them."""

from dataclasses import replace
from itertools import chain
from typing import TYPE_CHECKING

from engine.core import commands
from engine.core.commands import Command, Host
from engine.core.slots import SECOND, Key, Ledger, Saved, SaveFailed, replaced
from engine.core.ticks import TICK_RATE
from engine.core.world import World
from engine.runtime.codec.document import reading
from engine.runtime.codec.names import stable_name
from engine.runtime.saves.contents import load_save, open_stored, save_file, stored_file
from engine.runtime.saves.disk import Disk
from engine.runtime.saves.news import News
from engine.runtime.stage import Stage

if TYPE_CHECKING:
    from engine.runtime.saves.notice import Notice


class Keeper:
    """Changes a stage's ledger only for commands and news, so that a replay repeats it."""

    def __init__(self, stage: Stage) -> None:
        self.keeps_ledger = True
        """False for a replay from before there were ledgers, whose digests have none."""
        self.failure = ""
        """With no disk: why writes fail, if they do."""
        self.notice: Notice | None = None
        self._stage = stage
        self._older: dict[Key, tuple[int | None, object]] = {}
        """With no disk: the time and contents that each slot goes back to if its write fails."""

    def keep(self, command: Command, disk: Disk | None) -> None:
        """Carry out a command about stored values or saves."""
        stage, host = self._stage, self._stage.host
        match command:
            case commands.Store(kind, slot, informed, older):
                value = host.ledger.values.get((kind, slot)) if slot else host.stored[kind]
                data = stored_file(stage.game, value) if disk and value is not None else None
                self._await((kind, slot), older, emptied=value is None)
                self._write(disk, (kind, slot), data, informed)
            case commands.Save(slot) | commands.DeleteSave(slot):
                saving = isinstance(command, commands.Save)
                data = save_file(stage.game, stage) if saving else None
                self._await((None, slot), host.saves.get(slot), emptied=not saving)
                _put_save(host, slot, data)
                self._write(disk, (None, slot), data, (None, slot) not in host.unread)
            case commands.Load(slot) if slot in host.saves:
                load_save(stage, slot)
                host.unread.discard((None, slot))

    def news(self, disk: Disk | None) -> tuple[News, ...]:
        """The news for the next tick. With no disk, every write has just ended."""
        ledger = self._stage.host.ledger
        return disk.news(ledger) if disk else tuple(map(self._imagined, ledger.awaited))

    def receive(self, news: tuple[News, ...]) -> None:
        """Bring the slots up to date, then send every scene the events, top first."""
        events = [event for item in news if (event := self._take(item))]
        if not events:
            return
        self._stage.host.recent.extend(events)

        def send(world: World) -> None:
            world._bus.queue.extend((event, None) for event in events)

        for running in reversed(self._stage.stack):
            running.world.run(send)
        failure = next((event for event in events if isinstance(event, SaveFailed)), None)
        stack = self._stage.stack
        if failure and stack and not any(r.world._bus.handlers.get(SaveFailed) for r in stack):
            from engine.runtime.saves.notice import Notice

            self.notice = Notice(failure.reason, stack[-1].world, self._stage.ticks)

    def _await(self, key: Key, older: object, emptied: bool) -> None:
        if not self.keeps_ledger:
            return
        host = self._stage.host
        ledger = host.ledger
        if key not in ledger.awaited:
            self._older[key] = ledger.times.get(key), older
        # News will bring the true time.
        about_now = ledger.began + self._stage.ticks * SECOND // TICK_RATE
        host.stored[Ledger] = replace(
            ledger,
            times=replaced(ledger.times, key, None if emptied else about_now),
            awaited=replaced(ledger.awaited, key, "delete" if emptied else "write"),
        )

    def _write(self, disk: Disk | None, key: Key, data: bytes | None, informed: bool) -> None:
        if disk:
            disk.write(key, data, self._stage.ticks, informed)
            # The last writes are left for the flush, since a thread may no longer start.
            if not (disk.holding or self._stage.ended):
                disk.confirm(self._stage.ticks)

    def _imagined(self, key: Key) -> News:
        (kind, slot), ledger = key, self._stage.host.ledger
        name = stable_name(kind) if kind else ""
        if not self.failure:
            return News("done", name, slot, ledger.times.get(key))
        time, older = self._older.get(key, (ledger.times.get(key), None))
        if older is not None and time is None:
            time = ledger.began
        if not (older is None or isinstance(older, bytes)):
            older = stored_file(self._stage.game, older)
        return News("failed", name, slot, time, older, self.failure)

    def _take(self, news: News) -> Saved | SaveFailed | None:
        host, value = self._stage.host, None
        ledger = host.ledger
        if news.kind and news.data:
            with reading(f"The stored {news.kind}"):
                value = open_stored(self._stage.game, news.data)
        keys = chain(ledger.awaited, ledger.times) if news.kind else ()
        kinds = (k for k, _ in keys if k and stable_name(k) == news.kind)
        kind = next(kinds, None) if value is None else type(value)
        if news.kind and kind is None:
            return None
        key, values = (kind, news.slot), ledger.values
        # A type's own value lasts the run though its write failed, so that settings still work.
        if news.data or (news.time is None and news.slot):
            if kind is None:
                _put_save(host, news.slot, news.data)
            elif news.slot:
                values = replaced(values, key, value)
            else:
                host.stored[kind] = value
            host.unread.add(key)
        times = replaced(ledger.times, key, news.time)
        # Mostly the news is of the latest write, which is in its place already.
        if (stamps := list(times.values())) != sorted(stamps):
            times = dict(sorted(times.items(), key=lambda item: item[1]))
        awaited = replaced(ledger.awaited, key, None)
        host.stored[Ledger] = Ledger(ledger.began, values, times, awaited)
        if news.what == "failed":
            return SaveFailed(news.slot, news.reason, kind)
        return Saved(news.slot, kind) if ledger.awaited.get(key) == "write" else None


def _put_save(host: Host, slot: str, data: bytes | None) -> None:
    if data:
        host.saves[slot] = data
    else:
        host.saves.pop(slot, None)
