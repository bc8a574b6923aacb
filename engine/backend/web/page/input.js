// Queues the browser's keyboard, mouse and gamepad events for devices.py.

import { element } from "./notice.js";

const TYPED = { Enter: "\n", Backspace: "\b" };

export const playing = () => document.body.dataset.state === "playing";

// Where a pointer is, in the canvas's real pixels, and how many of those make a CSS pixel.
export function place(event) {
  const canvas = element("game");
  const box = canvas.getBoundingClientRect();
  const ratio = canvas.width / box.width;
  return [(event.clientX - box.left) * ratio, (event.clientY - box.top) * ratio, ratio];
}

export class Input {
  events = [];
  claimed = new Set();
  #padTimes = new Map();

  constructor() {
    const canvas = element("game");
    window.addEventListener("keydown", (event) => this.#keyDown(event));
    window.addEventListener("keyup", (event) => this.send("key", event.code, false));
    window.addEventListener("blur", () => this.send("blur"));
    window.addEventListener("gamepaddisconnected", ({ gamepad }) => {
      this.#padTimes.delete(gamepad.index);
      this.send("unplugged", gamepad.index);
    });
    for (const kind of ["pointerdown", "pointermove", "pointerup", "pointercancel"]) {
      canvas.addEventListener(kind, (event) => this.#mouse(event));
    }
    canvas.addEventListener("wheel", (event) => this.#wheel(event), { passive: false });
    canvas.addEventListener("mousedown", (event) => event.button === 1 && event.preventDefault());
    element("stage").addEventListener("contextmenu", (event) => {
      if (event.target !== element("text-box")) event.preventDefault();
    });
  }

  send(...event) {
    if (playing()) this.events.push(event);
  }

  // The events since the last call, as JSON, or "" if there are none.
  take() {
    this.#pollPads();
    return this.events.length ? JSON.stringify(this.events.splice(0)) : "";
  }

  #keyDown(event) {
    if (!playing() || event.isComposing) return;
    const inBox = event.target === element("text-box");
    // On a phone the box holds the text, and reports it whole.
    if (inBox && document.body.classList.contains("touching") && event.key !== "Enter") return;
    if (!event.repeat) this.send("key", event.code, true);
    // On Windows, AltGr is Ctrl and Alt.
    const shortcut = event.metaKey || (event.ctrlKey && !event.altKey);
    const character = [...event.key].length === 1;
    const text = TYPED[event.key] ?? (character ? event.key : "");
    if (text && !shortcut) this.send("text", text);
    const browsers =
      (shortcut && character && text !== " ") || ["Dead", "Process"].includes(event.key);
    if (!browsers && (text || this.claimed.has(event.code))) event.preventDefault();
  }

  #mouse(event) {
    if (event.pointerType === "touch") return;
    if (event.type === "pointerdown") event.target.setPointerCapture(event.pointerId);
    this.send("mouse", ...place(event).slice(0, 2), event.buttons);
  }

  #wheel(event) {
    if (event.ctrlKey) return;
    event.preventDefault();
    // Firefox counts in lines only for a page that asks for the unit first.
    const unit = event.deltaMode;
    if (event.deltaY) this.send("wheel", event.deltaY, unit);
  }

  #pollPads() {
    let pads;
    try {
      pads = navigator.getGamepads();
    } catch {
      // A frame may be forbidden them, and a page that isn't on HTTPS may lack them.
      return;
    }
    for (const pad of pads) {
      if (pad && pad.timestamp !== this.#padTimes.get(pad.index)) {
        this.#padTimes.set(pad.index, pad.timestamp);
        this.send(
          "pad",
          pad.index,
          pad.buttons.map((button) => button.value),
          pad.axes,
        );
      }
    }
  }
}
