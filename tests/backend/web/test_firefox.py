"""A game in the system's Firefox, which Playwright drives through WebDriver BiDi."""

import os
import shutil

import pytest

from engine.tools.bundle.web.server import serving
from games.snake import game
from tests.backend.web.players import Player
from tests.browser import Visit, no_browser

pytestmark = pytest.mark.slow

PREFERENCES = {
    # WebGL 2 without a graphics card.
    "webgl.force-enabled": True,
    # Firefox calls home at each start. The test's server needs no name.
    "network.dns.disabled": True,
}


@pytest.fixture
def firefox(playwright, display):
    path = shutil.which("firefox-esr") or shutil.which("firefox")
    if not path:
        no_browser("needs Firefox: on Debian, apt install firefox-esr")
    # Without a display it has no WebGL.
    browser = playwright.firefox.launch(
        channel="moz-firefox",
        executable_path=path,
        headless=False,
        env=os.environ | {"DISPLAY": display},
        firefox_user_prefs=PREFERENCES,
    )
    yield browser
    browser.close()


def test_snake_has_the_desktops_digest_and_is_played_to_its_end(firefox, web_build):
    sim = game.simulate(2)
    sim.autoplay(240)
    with serving(web_build("snake")) as address:
        page = firefox.new_page(viewport={"width": 756, "height": 672})
        seen = Visit(page, address + "?bot&seed=2&ticks=240")
        assert seen.report()["digest"] == sim.digest()

        page.goto(address)
        me = Player(page)
        me.click(me.menu_item("Maze", 70))
        me.wait()
        me.click(me.menu_item("Play"))
        me.reach("play")
        me.press("ArrowUp")
        me.reach("game_over")
        assert me.picture("snake-firefox-over").std() > 10
        page.reload()
        me.started()
        assert (
            me.python("from engine import Menu\nsim.world.single(Menu)[1]['Maze'].value")
            == "Garden"
        )
        assert seen.errors == []
