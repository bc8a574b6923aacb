// Boots Python, and calls the `PageRun` of main.py for each frame. No rule of a game is here.

import { Speakers } from "./audio.js";
import { GlPlayer } from "./gl.js";
import { Input, playing } from "./input.js";
import { download, loadPython } from "./loader.js";
import { downloadLink, element, showCrash, showState } from "./notice.js";
import { Socket } from "./sockets.js";
import { LocalStore } from "./store.js";
import { TextBox, TouchScreen } from "./touch.js";

const FRAMES_TIMED = 1200;
const canvas = element("game");
// For tests and benchmarks.
const hesper = { firstFrameMs: null, pythonMs: [], glMs: [] };
window.hesper = hesper;

// All that Python calls.
class Page {
  speakers = new Speakers();
  store = new LocalStore();
  input = new Input();
  touch = new TouchScreen(this.input);
  textBox = new TextBox(this.input);
  #fullscreenWanted = false;

  constructor(context) {
    this.gl = new GlPlayer(context);
    for (const kind of ["keydown", "mousedown", "pointerup"]) {
      window.addEventListener(kind, (event) => this.#onGesture(event), true);
    }
    document.addEventListener("fullscreenchange", () => {
      this.#fullscreenWanted = false;
      this.input.send("fullscreen", Boolean(document.fullscreenElement));
    });
    canvas.addEventListener("webglcontextlost", (event) => {
      // This asks the browser to give it back.
      event.preventDefault();
      this.speakers.suspend();
      if (playing()) showState("waiting", "The browser took the graphics away. Waiting for them…");
    });
    canvas.addEventListener("webglcontextrestored", () => {
      this.gl.reset();
      this.speakers.resume();
      this.input.events.push(["restored"], ["blur"]);
      if (document.body.dataset.state === "waiting") showState("playing");
    });
  }

  connect(url, largest) {
    return new Socket(url, largest);
  }

  linkTo(bytes) {
    return downloadLink(bytes.toJs());
  }

  claimKeys(json) {
    this.input.claimed = new Set(JSON.parse(json));
  }

  // A browser goes to full screen only just after a gesture, so it may have to wait for the next.
  setFullscreen(wanted) {
    this.#fullscreenWanted = wanted && !document.fullscreenElement;
    if (this.#fullscreenWanted) document.documentElement.requestFullscreen?.().catch(() => {});
    else if (!wanted && document.fullscreenElement) document.exitFullscreen();
  }

  ended(offerAgain) {
    document.body.classList.toggle("last-picture", !offerAgain);
    showState("ended");
  }

  crashed(heading, message, traceback, replayName, replay) {
    showCrash(heading, message, traceback, replayName, replay?.toJs());
  }

  #onGesture(event) {
    if (event.key === "Escape") return;
    this.speakers.unlock();
    if (this.#fullscreenWanted && event.code !== "F11") this.setFullscreen(true);
  }
}

function play(page, run) {
  const { context } = page.gl;
  const step = run.frame.copy();
  // The game's own clock, which stands still while the game can't be seen.
  let seconds = 0;
  let last = null;

  function frame(now) {
    if (context.isContextLost() || document.hidden) {
      last = null;
      return true;
    }
    seconds += (now - (last ?? now)) / 1000;
    last = now;
    fitCanvas();
    const events = page.input.take();
    const began = performance.now();
    page.gl.busy = 0;
    const goesOn = step(seconds, context.drawingBufferWidth, context.drawingBufferHeight, events);
    note(hesper.pythonMs, performance.now() - began - page.gl.busy);
    note(hesper.glMs, page.gl.busy);
    hesper.firstFrameMs ??= performance.now();
    return goesOn;
  }

  function tick(now) {
    try {
      if (frame(now)) requestAnimationFrame(tick);
    } catch (error) {
      console.error(error);
      showCrash("The game crashed.", error.message.trim().split("\n").pop(), error.message);
    }
  }

  function followVisibility() {
    last = null;
    if (document.hidden) {
      page.input.send("blur");
      page.speakers.suspend();
      run.hide();
    } else {
      run.show();
      page.speakers.resume();
    }
  }

  document.addEventListener("visibilitychange", followVisibility);
  window.addEventListener("pageshow", followVisibility);
  window.addEventListener("pagehide", () => run.leave());
  hesper.status = () => JSON.parse(run.status());
  showState("playing");
  canvas.focus({ preventScroll: true });
  // The first frame is drawn now, so that the page goes from the progress bar to a picture.
  tick(document.timeline.currentTime);
}

function fitCanvas() {
  const box = canvas.getBoundingClientRect();
  const [width, height] = [box.width, box.height].map((side) =>
    Math.max(1, Math.round(side * devicePixelRatio)),
  );
  if (canvas.width !== width || canvas.height !== height) Object.assign(canvas, { width, height });
}

function note(times, milliseconds) {
  if (times.push(milliseconds) > FRAMES_TIMED) times.shift();
}

const context = canvas.getContext("webgl2", { alpha: false, antialias: false, depth: false });
if (!context) {
  showState(
    "failed",
    "This game needs WebGL 2, which this browser lacks or has turned off. " +
      "Turn on graphics acceleration, or try an up-to-date Firefox, Chrome or Safari.",
  );
} else {
  const page = new Page(context);
  const manifest = await (await download("game.json")).json();
  document.body.style.setProperty("--background", manifest.background);
  hesper.pyodide = await loadPython(manifest);
  const { boot } = hesper.pyodide.pyimport("engine.tools.page");
  hesper.run = boot(page, JSON.stringify(manifest), location.search);
  if (hesper.run) play(page, hesper.run);
}
