"""Matches between real processes. HESPER_MATCH_TICKS=36000 makes the bots play ten minutes."""

import os
import time

import pytest

from engine.tools.cli import _with_bare_host
from tests.laggy import link_of, play_match, players, result_of

TICKS = int(os.environ.get("HESPER_MATCH_TICKS", 300))
RUSH = "examples/coin_rush.py"


@pytest.mark.slow
@pytest.mark.parametrize(("game", "count"), [("snake", 2), (RUSH, 4)])
def test_bots_on_a_poor_line_end_as_their_replays_do(game, count, tmp_path):
    played, replayed, stalls = play_match(game, count, TICKS, tmp_path)
    print(played, replayed, f"{stalls} stalls", sep="\n")
    results = [result for result, _ in played] + replayed
    assert {(result["ticks"], result["digest"]) for result in results} == {
        (TICKS, results[0]["digest"])
    }
    assert not any("out of step" in said for _, said in played)


@pytest.mark.slow
def test_a_killed_guest_rejoins_through_a_relay():
    with players() as some:
        relay = link_of(some.start("relay", "127.0.0.1:0"))
        host = some.bot("snake", 10**6, "--host", relay)
        link = some.slowed(link_of(host))
        # The host has nothing to say of a guest that dies before the match has begun.
        first = some.bot("snake", 30, "--join", link)
        result_of(first)
        assert host.stderr.readline() == "Player 2 has left.\n"
        victim = some.bot("snake", 10**6, "--join", link)
        assert host.stderr.readline() == "Player 2 has joined.\n"
        victim.kill()
        assert host.stderr.readline() == "Player 2 has left.\n"
        again = some.bot("snake", 10**6, "--join", link)
        assert host.stderr.readline() == "Player 2 has joined.\n"
        time.sleep(2.5)
        host.terminate()
        assert again.communicate(timeout=60)[1] == "The host has left.\n"
        assert again.returncode == 1


@pytest.mark.parametrize(
    ("typed", "meant"),
    [
        ("snake --host", "snake --host="),
        ("snake --host --bot", "snake --host= --bot"),
        ("snake --host 127.0.0.1:0", "snake --host 127.0.0.1:0"),
    ],
)
def test_host_needs_no_address(typed, meant):
    assert _with_bare_host(typed.split()) == meant.split()
