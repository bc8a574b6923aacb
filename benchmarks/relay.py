"""How many rooms one `hesper relay` carries, on loopback: python -m benchmarks.relay [--quick]

Each room has a host and a guest, who send a match's messages at a match's rate. The rooms grow
until a hundredth of the messages take longer than a frame, or the players can't keep up their rate.
"""

import argparse
import asyncio
import struct
import subprocess
import sys
from random import Random
from time import perf_counter

import psutil
from websockets.asyncio.client import connect

from engine.runtime.net import links, messages
from engine.runtime.net.links import Notice

FRAME = 1 / 60
STAMP = struct.Struct("<d")
ROW = messages.Row(("left",), ("left",), controls=("a",))
MOVES = messages.encode(messages.Moves(30_000, [ROW]))
UPDATE = messages.encode(messages.Update(30_000, 5, 30_000, [(0, [ROW])]))


async def open_room(url):
    host = await connect(f"{url}/{links.NEW_ROOM}", compression=None, proxy=None)
    code = links.unframed(await host.recv())[2].decode()
    guest = await connect(f"{url}/{code}", compression=None, proxy=None)
    await guest.send(b"hello")
    return host, guest, links.unframed(await host.recv())[1]


async def play(host, guest, number, start, frames, delays):
    async def listen(connection):
        for _ in range(frames):
            message = await connection.recv()
            delays.append(perf_counter() - STAMP.unpack(message[-STAMP.size :])[0])

    async def speak():
        for frame in range(frames):
            await asyncio.sleep(start + frame * FRAME - perf_counter())
            await guest.send(MOVES + STAMP.pack(perf_counter()))
            await host.send(links.framed(Notice.DATA, number, UPDATE + STAMP.pack(perf_counter())))

    await asyncio.gather(speak(), listen(host), listen(guest))


async def measure(url, relay, count, seconds):
    """The 99th percentile of the delay, the relay's share of a core, and how late the run ended."""
    rooms = [await open_room(url) for _ in range(count)]
    chance, delays, frames = Random(1), [], round(seconds / FRAME)
    busy, start = sum(relay.cpu_times()[:2]), perf_counter()
    await asyncio.gather(
        *(play(*room, start + chance.random() * FRAME, frames, delays) for room in rooms)
    )
    took, busy = perf_counter() - start, sum(relay.cpu_times()[:2]) - busy
    await asyncio.gather(*(end.close() for room in rooms for end in room[:2]))
    return sorted(delays)[len(delays) * 99 // 100], busy / took, took / seconds


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--quick", action="store_true", help="only check that it runs")
    quick = parser.parse_args().quick
    counts = [2] if quick else [10, 25, 50, 75, 100, 125, 150, 200, 250, 300, 400]
    command = [sys.executable, "-m", "engine", "relay", "127.0.0.1:0", "--rooms", "1000"]
    with subprocess.Popen(command, stdout=subprocess.PIPE, text=True) as process:
        try:
            url, relay = process.stdout.readline().split()[-1], psutil.Process(process.pid)
            carried = 0
            print("| rooms | delay, 99th percentile | relay's share of a core |\n|--:|--:|--:|")
            for count in counts:
                delay, share, lateness = asyncio.run(measure(url, relay, count, 1 if quick else 5))
                print(f"| {count} | {delay * 1000:.1f} ms | {share:.0%} |", flush=True)
                if delay > FRAME or lateness > 1.03:
                    break
                carried = count
            print(f"It carried {carried} rooms of two, in {relay.memory_info().rss / 1e6:.0f} MB.")
            if not quick and lateness > 1.03 and share < 0.9:
                print("The pretend players ran out of time before the relay did.")
        finally:
            process.terminate()


if __name__ == "__main__":
    main()
