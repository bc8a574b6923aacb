// Makes the WebGL calls that webgl.py recorded. It knows no call by name.

// Desktop GL 3.3 has all of these built in.
const EXTENSIONS = [
  "EXT_color_buffer_float",
  "EXT_color_buffer_half_float",
  "EXT_float_blend",
  "OES_texture_float_linear",
];

export class GlPlayer {
  // Milliseconds spent here, so that they can be told from Python's.
  busy = 0;

  constructor(context) {
    this.context = context;
    this.reset();
  }

  reset() {
    this.objects = new Map();
    for (const name of EXTENSIONS) this.context.getExtension(name);
  }

  describe() {
    const constants = {};
    const methods = [];
    for (const name in this.context) {
      if (typeof this.context[name] === "function") methods.push(name);
      else if (/^[A-Z]/.test(name)) constants[name] = this.context[name];
    }
    return JSON.stringify([constants, methods]);
  }

  // A call is [method, arguments]. An argument [n] is the object named n, and {at, size, as} is a
  // stretch of `bytes`. The method "=" names what the call before it gave.
  // This returns what the last call gave, or nothing if the context is lost.
  run(json, bytes) {
    const began = performance.now();
    const { context, objects } = this;
    const view = bytes.getBuffer("u8");
    let result;
    try {
      for (const [method, args] of JSON.parse(json)) {
        if (context.isContextLost()) break;
        if (method !== "=") result = context[method](...args.map((arg) => this.#value(arg, view)));
        else if (result) objects.set(args[0], result);
        else objects.delete(args[0]);
      }
    } finally {
      view.release();
      this.busy += performance.now() - began;
    }
    return context.isContextLost() ? undefined : (result ?? undefined);
  }

  #value(arg, { data }) {
    if (arg === null || typeof arg !== "object") return arg;
    if (Array.isArray(arg)) return this.objects.get(arg[0]) ?? null;
    const Kind = window[arg.as];
    return new Kind(data.buffer, data.byteOffset + arg.at, arg.size / Kind.BYTES_PER_ELEMENT);
  }
}
