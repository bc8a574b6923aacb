"""A page plays against the desktop."""

import pytest

from tests.laggy import link_of, players, result_of

pytestmark = [pytest.mark.slow, pytest.mark.gl]

TICKS = 900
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


def test_a_page_hosts_on_a_relay(visit, web_build):
    folder = web_build("snake")
    with players() as some:
        relay = link_of(some.start("relay", "127.0.0.1:0"))
        page = visit(folder, f"?bot&ticks=300&host={relay}", viewport=SMALL)
        while not (links := [line for line in page.logs if line.startswith(relay)]):
            assert page.page.get_attribute("body", "data-state") != "crashed", page.logs
            page.page.wait_for_timeout(50)
        guest = some.bot("snake", 300, "--join", links[0])
        assert page.report() == result_of(guest)[0]
