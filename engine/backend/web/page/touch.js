// Shows the on-screen stick, buttons and text box, and queues what fingers do for touch.py.

import { place } from "./input.js";
import { element } from "./notice.js";

const classes = document.body.classList;
const PHASES = {
  pointerdown: "down",
  pointermove: "move",
  pointerup: "up",
  pointercancel: "cancel",
};

function follow(target, listener) {
  for (const [kind, phase] of Object.entries(PHASES)) {
    target.addEventListener(kind, (event) => {
      if (event.pointerType !== "touch") return;
      event.stopPropagation();
      listener(phase, event, phase === "down" || phase === "move");
    });
  }
}

export class TouchScreen {
  constructor(input) {
    this.input = input;
    classes.toggle("touching", matchMedia("(pointer: coarse)").matches);
    // A laptop may have both, so the controls show for whichever was used last.
    window.addEventListener(
      "pointerup",
      (event) => {
        classes.toggle("touching", event.pointerType === "touch");
      },
      true,
    );
    window.addEventListener("keydown", (event) => {
      if (event.target !== element("text-box")) classes.remove("touching");
    });
    follow(element("stage"), (phase, event) => {
      if (event.target === element("text-box")) return;
      input.send("finger", phase, event.pointerId, ...place(event));
    });
    follow(element("stick"), (_phase, event, held) => this.#moveStick(event, held));
  }

  show(json) {
    const { stick, buttons, pause, ...style } = JSON.parse(json);
    for (const name in style) element("stage").style.setProperty(`--${name}`, style[name]);
    element("stick").hidden = !stick;
    classes.toggle("thumbs", stick || buttons.length > 0);
    for (const [action, label] of buttons) {
      const button = Object.assign(document.createElement("button"), { tabIndex: -1 });
      element("buttons").append(this.#wired(button, action, label));
    }
    if (pause) this.#wired(element("pause"), "pause", pause).hidden = false;
  }

  #wired(button, action, label) {
    button.textContent = label;
    button.dataset.action = action;
    follow(button, (phase, _event, held) => {
      if (phase === "move") return;
      button.classList.toggle("held", held);
      this.input.send("button", action, held);
    });
    return button;
  }

  #moveStick(event, held) {
    const box = element("stick").getBoundingClientRect();
    const reach = box.width * 0.3;
    let x = held ? (event.clientX - box.left - box.width / 2) / reach : 0;
    let y = held ? (event.clientY - box.top - box.height / 2) / reach : 0;
    const length = Math.max(Math.hypot(x, y), 1);
    [x, y] = [x / length, y / length];
    element("knob").style.translate = `${x * reach}px ${y * reach}px`;
    this.input.send("stick", x, y);
  }
}

export class TextBox {
  #selected = "";

  constructor(input) {
    const box = element("text-box");
    const typed = (event) => {
      if (classes.contains("touching")) {
        input.send("field", box.value);
      } else if (!event.isComposing && box.value) {
        // Only what keys alone can't type gets here: accents, input methods and pasting.
        input.send("text", box.value);
        box.value = "";
      }
    };
    box.addEventListener("input", typed);
    box.addEventListener("compositionend", typed);
    for (const kind of ["copy", "cut"]) {
      document.addEventListener(kind, (event) => {
        if (!this.#selected || classes.contains("touching")) return;
        event.clipboardData.setData("text/plain", this.#selected);
        event.preventDefault();
        if (kind === "cut") input.send("text", "\b");
      });
    }
    box.addEventListener("focus", () => classes.add("typing"));
    box.addEventListener("blur", () => classes.remove("typing"));
    // A phone opens its keyboard only during a tap.
    element("game").addEventListener("click", () => box.hidden || box.focus());
  }

  // What is selected in the game's field. The browser asks for it between frames.
  select(text) {
    this.#selected = text;
  }

  // JSON of the title, text and limit of the field that the game shows, or nothing.
  show(json) {
    const box = element("text-box");
    box.hidden = !json;
    if (!json) {
      element("game").focus({ preventScroll: true });
      return;
    }
    const [title, text, limit] = JSON.parse(json);
    Object.assign(box, { placeholder: "Tap to type", ariaLabel: title, maxLength: limit });
    box.value = classes.contains("touching") ? text : "";
    if (!classes.contains("touching")) box.focus({ preventScroll: true });
  }
}
