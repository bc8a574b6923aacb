"""The page itself, in Chromium: its devices, sound, storage and messages."""

import re
import subprocess
import sys
from pathlib import Path

import numpy as np
import pytest

from engine.tools.loading.discovery import load_game
from tests.backend.web.players import UPRIGHT, Player
from tests.backend.web.test_shader_conversions import EFFECTS
from tests.browser import ROOT

pytestmark = pytest.mark.slow

PROBE = Path(__file__).with_name("probe.py")
SMALL = {"viewport": {"width": 320, "height": 180}}
# Lets a test listen to all that is sent to the speakers.
EAVESDROP = """
const connect = AudioNode.prototype.connect;
AudioNode.prototype.connect = function (to, ...sides) {
    window.ear ??= new AnalyserNode(this.context);
    if (to === this.context.destination) connect.call(this, ear);
    return connect.call(this, to, ...sides);
};
window.loudness = () => {
    const samples = new Float32Array(2048);
    window.ear?.getFloatTimeDomainData(samples);
    return Math.max(...samples);
};
"""


@pytest.fixture
def me(visit):
    seen = visit(PROBE, **SMALL)
    yield Player(seen.page)
    assert [error for error in seen.errors if "Boom" not in error] == []


def prepared(visit, script, query="", **options):
    """The probe's page, in a browser that has run a script first."""
    page = visit(PROBE, "icon.png", **(options or SMALL)).page
    page.add_init_script(script)
    page.goto(page.url.removesuffix("icon.png") + query)
    return page


def test_keys_text_mouse_wheel_and_gamepads(me):
    keyboard, mouse = me.page.keyboard, me.page.mouse
    assert (me.page.title(), me.python("sim.stage.seed")) == ("<i>Probe</i> & co", 5)
    keyboard.press("Shift+KeyA")
    keyboard.press("Backspace")
    keyboard.press("Control+KeyB")
    # The key at W's place, on a French keyboard.
    me.page.evaluate("dispatchEvent(new KeyboardEvent('keydown', {code: 'KeyW', key: 'z'}))")
    mouse.click(*me.place(100, 7), button="right")
    mouse.wheel(0, -50)
    me.until("hesper.status().wheel === 0.5")
    expected = ["left_shift", "a", "backspace", "left_ctrl", "b", "w", "mouse:right"]
    assert me.status["controls"][:7] == expected
    assert [me.status[key] for key in ("text", "mouse", "down")] == ["A\bz", [100, 7], ["up"]]
    me.page.evaluate("dispatchEvent(new Event('blur'))")
    me.until("!hesper.status().down.length")

    me.page.evaluate("""void (navigator.getGamepads = () => [null, {
        index: 1, timestamp: 1, buttons: [{value: 1}], axes: [0.575, 0, 0, 0]}])""")
    me.until("hesper.status().down.includes('action')")
    assert (me.status["right"], "pad1:a" in me.status["controls"]) == (0.5, True)

    me.press("F2")
    keyboard.type("Zoë")
    me.press("Enter")
    assert me.status["names"] == ["Zoë"]


@pytest.mark.gl
def test_the_picture_is_the_desktops_at_any_size_and_after_a_lost_context(visit):
    seen = visit(PROBE, device_scale_factor=2, **SMALL)
    me, sim = Player(seen.page), load_game(str(PROBE)).simulate()
    sim.step()

    def differs(scale):
        me.wait()
        return np.abs(me.picture() - np.array(sim.screenshot(scale=scale), int)).max()

    assert differs(4) <= 1
    assert me.picture()[120, 120].tolist() == [0, 100, 200]
    me.page.set_viewport_size({"width": 480, "height": 270})
    assert differs(6) <= 1
    me.page.evaluate("""() => {
        window.loser = game.getContext("webgl2").getExtension("WEBGL_lose_context");
        loser.loseContext();
    }""")
    me.until("document.body.dataset.state === 'waiting'")
    me.page.evaluate("loser.restoreContext()")
    me.until("document.body.dataset.state === 'playing'")
    assert differs(6) <= 1
    assert (seen.errors, [line for line in seen.logs if "INVALID" in line]) == ([], [])


def test_the_page_has_every_gl_name_that_the_renderer_uses(me):
    sources = "".join(path.read_text("utf-8") for path in ROOT.glob("engine/backend/gl/**/*.py"))
    used = sorted(set(re.findall(r"\bgl\.((?:gl|GL)\w+)", sources)))
    assert "glDrawArraysInstanced" in used
    lacking = f"from engine.backend.gl.api import gl\n[n for n in {used} if not hasattr(gl, n)]"
    assert me.python(lacking) == []


def test_pixels_can_be_read_back_and_a_faulty_effect_names_its_line(me):
    read = "js.hesper.run._loop._renderer._picture.read()[30, 30].tolist()"
    assert me.python(read) == [200, 100, 0, 255]
    faulty = "vec4 effect(vec2 uv) {\n    float x = 1;\n    return nonsense;\n}"
    with pytest.raises(Exception, match=r"doesn't compile: in a browser.* 0:3: 'nonsense'"):
        me.python(f"js.hesper.run._loop._renderer.effect({faulty!r})")


def test_shaders_for_the_desktop_compile(me):
    for source in EFFECTS:
        assert me.python(f"bool(js.hesper.run._loop._renderer.effect({source!r}))")


def test_sound_starts_at_the_first_gesture_and_f10_and_f11_work(visit):
    me = Player(prepared(visit, EAVESDROP))
    me.wait()
    assert me.page.evaluate("window.ear === undefined")
    me.press("Space")
    peak = me.python("import probe\nint(probe.BEEP.samples.max()) / 32768")
    me.until(f"Math.abs(loudness() - {peak}) < 0.01")
    me.press("F10")
    me.until("loudness() < 0.001")
    me.press("F11")
    me.until("document.fullscreenElement !== null")
    me.page.evaluate("document.exitFullscreen()")
    me.until("!hesper.pyodide.runPython('sim.stage.settings.fullscreen')")


def test_a_hidden_tab_stands_still_and_keeps_what_closing_would(me):
    stored = "Object.keys(localStorage).length"
    me.set_hidden(True)
    before = me.status["ticks"], me.python("sim.digest()")
    me.page.wait_for_timeout(200)
    assert (me.status["ticks"], me.python("sim.digest()")) == before
    assert (me.status["visits"], me.page.evaluate(stored)) == (0, 1)
    me.set_hidden(False)
    me.wait()
    assert (me.status["visits"], me.page.evaluate(stored)) == (0, 0)

    # Into the browser's cache and back, and then closed.
    me.page.evaluate("dispatchEvent(new PageTransitionEvent('pagehide', {persisted: true}))")
    me.page.evaluate("dispatchEvent(new PageTransitionEvent('pageshow', {persisted: true}))")
    me.wait()
    me.page.reload()
    me.started()
    assert me.status["visits"] == 1


def test_two_tabs_see_what_each_stores_and_quitting_offers_another_go(me):
    page = me.page.context.new_page()
    page.goto(me.page.url)
    other = Player(page)
    me.press("F3")
    other.until("hesper.status().visits === 7")
    other.page.keyboard.press("F4")
    other.page.wait_for_selector("#again")
    me.until("hesper.status().visits === 8")


def test_full_storage_fails_the_save(me):
    me.page.evaluate("""() => {
        for (let size = 1 << 23, n = 0; size; n++) {
            try { localStorage.setItem(n, "x".repeat(size)); } catch { size >>= 1; }
        }
    }""")
    me.press("F3")
    assert me.status["saves"] == ["the browser's storage is full"]


def test_blocked_storage_fails_the_save(visit):
    block = """Object.defineProperty(window, "localStorage", {
        get() { throw new DOMException("Denied", "SecurityError"); }})"""
    me = Player(prepared(visit, block))
    me.press("F3")
    assert me.status["saves"] == ["the browser blocks storage for this page"]


def test_a_phone_types_a_name_in_a_real_box(visit):
    me = Player(visit(PROBE, **UPRIGHT).page)
    assert me.page.inner_text("[data-action=name]") == "<u>Name</u>"
    assert me.page.evaluate("getComputedStyle(stick).borderColor") == "rgb(255, 0, 0)"
    me.tap(me.middle("[data-action=name]"))
    me.wait()
    me.picture("probe-phone-name")
    me.tap(me.middle("#text-box"))
    me.page.keyboard.insert_text("Teh")
    me.wait()
    # Autocorrection rewrites the word.
    me.page.fill("#text-box", "The")
    me.press("Enter")
    assert me.status["names"] == ["The"]
    assert me.page.is_visible("#stick")


def test_a_crash_is_shown_as_text_and_its_replay_crashes_on_the_desktop(me, tmp_path):
    me.page.set_viewport_size({"width": 800, "height": 500})
    me.set_hidden(True)
    me.set_hidden(False)
    me.press("Space")
    me.page.keyboard.press("F1")
    with me.page.expect_download() as download:
        me.page.click("#replay")
    download.value.save_as(replay := tmp_path / "crash.replay")
    me.picture("probe-crash")
    heading = me.page.inner_text("#heading")
    assert re.fullmatch(r"<i>Probe</i> & co crashed on tick \d+\.", heading)
    assert me.page.inner_text("#message") == "ValueError: <b>Boom</b> & bust"
    command = [sys.executable, "-m", "engine", "replay", replay, "--game", PROBE, "--headless"]
    done = subprocess.run(command, capture_output=True, text=True)
    assert "<b>Boom</b> & bust" in done.stderr


@pytest.mark.parametrize(
    ("script", "query", "message"),
    [
        ("HTMLCanvasElement.prototype.getContext = () => null", "", "needs WebGL 2"),
        ("", "?seed=x", "seed in the address is a whole number, not 'x'"),
        ("", "?bot", "has no bot"),
    ],
)
def test_a_game_that_cannot_start_says_why(visit, script, query, message):
    page = prepared(visit, script, query)
    page.wait_for_selector("#message")
    assert message in page.inner_text("#message")


def test_the_bar_fills_and_a_missing_file_is_named(visit):
    page = visit(PROBE, "icon.png", viewport={"width": 640, "height": 400}).page
    held = []
    page.route("**/*.wasm", lambda route: held.append(route))
    page.goto(page.url.removesuffix("icon.png"))
    page.wait_for_function("progress.value > 0.2")
    while not held:
        page.wait_for_timeout(20)
    assert page.evaluate("progress.value") < 0.85
    held[0].fulfill(status=404)
    page.wait_for_selector("#message")
    assert "pyodide.asm.wasm is missing (404)" in page.inner_text("#message")


def test_a_page_opened_as_a_file_says_that_it_needs_a_server(chromium, web_build):
    with chromium.new_context() as context:
        page = context.new_page()
        page.goto((web_build(PROBE) / "index.html").as_uri())
        assert "only from a web server" in page.wait_for_selector("#message").inner_text()
