// Hands samples to Web Audio. What plays, and how loud, is decided in mixer.py.

// The rates that every browser's buffers can have. Others are played faster or slower.
const LOWEST_RATE = 8000;
const HIGHEST_RATE = 96000;
// A sudden change of volume clicks.
const SMOOTHING_SECONDS = 0.005;

export class Speakers {
  unlocked = false;

  // Call this in every gesture: browsers start sound only in one, and phones stop it at will.
  unlock() {
    if (!window.AudioContext) return;
    if (!this.context) {
      this.context = new AudioContext();
      this.context.onstatechange = () => {
        this.unlocked = this.context.state === "running";
      };
      // It is about to run, and the sound of the first gesture itself should be heard.
      this.unlocked = true;
    }
    this.resume();
  }

  resume() {
    if (this.context?.state !== "running") this.context?.resume();
  }

  suspend() {
    this.context?.suspend();
  }

  // From floats, one channel after another.
  clip(samples, channels, rate) {
    const view = samples.getBuffer("f32");
    const length = view.data.length / channels;
    const usable = Math.min(Math.max(rate, LOWEST_RATE), HIGHEST_RATE);
    const buffer = this.context.createBuffer(channels, Math.max(length, 1), usable);
    for (let channel = 0; channel < channels; channel++) {
      buffer.getChannelData(channel).set(view.data.subarray(channel * length).subarray(0, length));
    }
    view.release();
    return { buffer, speed: rate / usable };
  }

  // From a sound file. Its voices are silent until it is ready.
  decode(file) {
    const clip = { speed: 1 };
    clip.ready = this.context.decodeAudioData(file.toJs().buffer).then(
      (buffer) => Object.assign(clip, { buffer }),
      (error) => console.error(`This browser can't play one of the game's sounds: ${error}`),
    );
    return clip;
  }

  voice(clip, looping) {
    return new Voice(this.context, clip, looping);
  }
}

class Voice {
  finished = false;
  #wanted = false;
  #source = null;
  #offset = 0;
  #began = 0;

  constructor(context, clip, looping) {
    Object.assign(this, { context, clip, looping });
    this.gain = new GainNode(context);
    this.gain.connect(context.destination);
  }

  play() {
    this.#wanted = true;
    if (this.clip.buffer) this.#start();
    else this.clip.ready.then(() => this.#start());
  }

  pause() {
    this.#wanted = false;
    if (!this.#source) return;
    this.#offset += (this.context.currentTime - this.#began) * this.clip.speed;
    if (this.looping) this.#offset %= this.clip.buffer.duration;
    this.#source.onended = null;
    this.#source.stop();
    this.#source = null;
  }

  setVolume(volume) {
    const from = this.#source ? this.context.currentTime : null;
    if (from === null) this.gain.gain.value = volume;
    else this.gain.gain.setTargetAtTime(volume, from, SMOOTHING_SECONDS);
  }

  stop() {
    this.pause();
    this.gain.disconnect();
  }

  #start() {
    const { buffer, speed } = this.clip;
    if (!this.#wanted || this.#source || !buffer) return;
    const options = { buffer, loop: this.looping, playbackRate: speed };
    this.#source = new AudioBufferSourceNode(this.context, options);
    this.#source.onended = () => {
      this.finished = true;
    };
    this.#source.connect(this.gain);
    this.#source.start(0, this.#offset);
    this.#began = this.context.currentTime;
  }
}
