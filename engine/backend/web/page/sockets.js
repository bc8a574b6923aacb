// A WebSocket for network.py. Messages are in base 64.

// A hidden tab runs no frames, and mustn't fill up meanwhile.
const MOST_UNREAD = 24 << 20;

export class Socket {
  // Once it has closed: [code, reason], as JSON.
  ending = "";
  #socket = null;
  #opened = false;
  #unsent = [];
  #inbox = [];
  #unread = 0;

  constructor(url, largest) {
    try {
      this.#socket = new WebSocket(url);
    } catch (error) {
      this.#end(0, error.name === "SecurityError" ? error.name : "unopened");
      return;
    }
    this.#socket.binaryType = "arraybuffer";
    this.#socket.onopen = () => {
      this.#opened = true;
      for (const text of this.#unsent.splice(0)) this.send(text);
    };
    this.#socket.onclose = ({ code, reason }) =>
      this.#end(code, this.#opened ? reason : "unopened");
    this.#socket.onmessage = ({ data }) => {
      this.#unread += data.byteLength + 64;
      if (!(data.byteLength <= largest && this.#unread <= MOST_UNREAD)) this.close();
      else this.#inbox.push(btoa(Array.from(new Uint8Array(data), toCharacter).join("")));
    };
  }

  send(text) {
    if (!this.#opened) this.#unsent.push(text);
    else if (!this.ending) this.#socket.send(Uint8Array.from(atob(text), (c) => c.charCodeAt(0)));
  }

  take() {
    this.#unread = 0;
    return JSON.stringify(this.#inbox.splice(0));
  }

  close() {
    this.#end(0, "");
    this.#socket?.close();
  }

  #end(code, reason) {
    this.ending ||= JSON.stringify([code, reason]);
  }
}

function toCharacter(byte) {
  return String.fromCharCode(byte);
}
