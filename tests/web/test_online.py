"""A page plays against the desktop, and against another page."""

import time

import pytest

from engine.runtime.replay.playback import Replay
from tests.browser import PATIENCE
from tests.laggy import link_of, players, result_of

pytestmark = [pytest.mark.slow, pytest.mark.gl]

TICKS = 480
SMALL = {"width": 252, "height": 224}


def test_a_page_joins_a_desktop_on_a_poor_line(visit, web_build, tmp_path):
    folder, record = web_build("snake"), tmp_path / "match.replay"
    with players() as some:
        host = some.bot("snake", TICKS, "--host", "127.0.0.1:0", "--record", record)
        page = visit(
            folder, f"?bot&ticks={TICKS}&join={some.slowed(link_of(host))}", viewport=SMALL
        )
        report, (hosts, said) = page.report(), result_of(host)
        assert report == hosts and report["ticks"] == TICKS
        assert "out of step" not in said
        assert result_of(some.start("replay", record, "--headless"))[0]["digest"] == hosts["digest"]


UNRULY = """
import os
from engine import Game, Position

def roll(world):
    if world.tick == 30:
        world.spawn(Position(int.from_bytes(os.urandom(4)), 0))

def table(world):
    world.add_systems(roll)

game = Game("Unruly", table, players=2)
"""
FETCH = "async (link) => [...new Uint8Array(await (await fetch(link)).arrayBuffer())]"


def logged(visit, words):
    """The first line with those words."""
    deadline = time.monotonic() + PATIENCE
    while not (lines := [line for line in visit.logs if words in line]):
        assert time.monotonic() < deadline, visit.logs
        assert visit.page.get_attribute("body", "data-state") != "crashed", visit.page.inner_text(
            "body"
        )
        visit.page.wait_for_timeout(50)
    return lines[0]


def test_two_pages_meet_on_a_relay_and_mend_a_desync(visit, web_build, tmp_path):
    (tmp_path / "unruly.py").write_text(UNRULY)
    folder = web_build(tmp_path / "unruly.py")
    with players() as some:
        relay = link_of(some.start("relay", "127.0.0.1:0"))
        host = visit(folder, f"?ticks=300&host={relay}", viewport=SMALL)
        guest = visit(folder, f"?ticks=300&join={logged(host, relay)}", viewport=SMALL)
        assert logged(guest, '{"game"') == logged(host, '{"game"')
        for page in host, guest:
            link = logged(page, "out of step between ticks 0 and 60, in Position").split()[-1]
            assert len(Replay.from_bytes(bytes(page.page.evaluate(FETCH, link)), link)) >= 60
