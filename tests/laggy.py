"""Real matches between real processes, on loopback, through a proxy that makes it a poor line."""

import asyncio
import json
import subprocess
import sys
import threading
from contextlib import ExitStack, contextmanager, suppress
from pathlib import Path
from random import Random
from urllib.parse import urlsplit

ROOT = Path(__file__).parents[1]
ONE_WAY, JITTER = 0.075, 0.03
STALL, STALL_EVERY = 0.6, 8
"""Seconds. Each way of each connection stalls about that often."""


class Proxy:
    """Passes TCP on to a local port, late but in order."""

    def __init__(self, target):
        self._target, self._chance = target, Random(1)
        self.stalls = 0
        self._loop = asyncio.new_event_loop()
        self._thread = threading.Thread(target=self._loop.run_forever, daemon=True)
        self._thread.start()
        self._server = asyncio.run_coroutine_threadsafe(self._listen(), self._loop).result()
        self.port = self._server.sockets[0].getsockname()[1]

    def close(self):
        asyncio.run_coroutine_threadsafe(self._stop(), self._loop).result()
        self._loop.call_soon_threadsafe(self._loop.stop)
        self._thread.join()
        self._loop.close()

    async def _listen(self):
        return await asyncio.start_server(self._serve, "127.0.0.1", 0)

    async def _stop(self):
        self._server.close()
        others = asyncio.all_tasks() - {asyncio.current_task()}
        for task in others:
            task.cancel()
        await asyncio.gather(*others, return_exceptions=True)

    async def _serve(self, reader, writer):
        with suppress(OSError, asyncio.CancelledError), ExitStack() as stack:
            stack.callback(writer.close)
            far_reader, far_writer = await asyncio.open_connection("127.0.0.1", self._target)
            stack.callback(far_writer.close)
            await asyncio.gather(self._carry(reader, far_writer), self._carry(far_reader, writer))

    async def _carry(self, reader, writer):
        queue, now, chance = asyncio.Queue(), self._loop.time, self._chance

        async def deliver():
            data = True
            while data:
                due, data = await queue.get()
                await asyncio.sleep(due - now())
                if not writer.is_closing():
                    writer.write(data) if data else writer.close()

        delivering = asyncio.create_task(deliver())
        data, next_stall = True, now() + chance.uniform(1, STALL_EVERY)
        while data:
            try:
                data = await reader.read(65536)
            except OSError:
                data = b""
            due = now() + ONE_WAY + chance.uniform(0, JITTER)
            if now() > next_stall:
                due, next_stall = due + STALL, now() + chance.uniform(1, 2 * STALL_EVERY)
                self.stalls += 1
            queue.put_nowait((due, data))
        await delivering


class Players:
    """Starts `hesper` commands, and ends what is left of them."""

    def __init__(self, stack):
        self._stack, self.proxy = stack, None

    def start(self, *words):
        command = [sys.executable, "-m", "engine", *map(str, words)]
        pipe = subprocess.PIPE
        process = subprocess.Popen(command, cwd=ROOT, stdout=pipe, stderr=pipe, text=True)
        self._stack.enter_context(process)
        self._stack.callback(process.kill)
        return process

    def bot(self, game, ticks, *words):
        return self.start("play", game, "--headless", "--bot", "--ticks", ticks, *words)

    def slowed(self, link):
        """The same link, through the proxy."""
        port = urlsplit(link).port
        self.proxy = Proxy(port)
        self._stack.callback(self.proxy.close)
        return link.replace(f":{port}", f":{self.proxy.port}")


@contextmanager
def players():
    with ExitStack() as stack:
        yield Players(stack)


def link_of(process):
    """The last word of its first line."""
    line = process.stdout.readline()
    assert "ws://127.0.0.1:" in line, line + process.stderr.read()
    return line.split()[-1]


def result_of(process, seconds=180):
    """Its line of JSON, and what it said on the way."""
    out, said = process.communicate(timeout=seconds)
    assert process.returncode == 0, said
    return json.loads(out.splitlines()[-1]), said


def play_match(game, count, ticks, folder):
    """Bots play, and each one's inputs are then replayed offline. Returns all the results."""
    with players() as some:
        records = [folder / f"player-{number}.replay" for number in range(count)]
        host = some.bot(game, ticks, "--host", "127.0.0.1:0", "--seed=3", "--record", records[0])
        link = some.slowed(link_of(host))
        guests = [some.bot(game, ticks, "--join", link, "--record", file) for file in records[1:]]
        played = [result_of(process, 180 + ticks / 20) for process in (host, *guests)]
        replays = [some.start("replay", f, "--headless", "--game", game) for f in records]
        return played, [result_of(replay, 600)[0] for replay in replays], some.proxy.stalls
