// Hands samples to Web Audio. What plays, and how loud, is decided in mixer.py.

// The rates that every browser's buffers can have. Others are played faster or slower.
const LOWEST_RATE = 8000;
const HIGHEST_RATE = 96000;
// A sudden change of volume clicks.
const SMOOTHING_SECONDS = 0.005;
// So much of a long file is decoded first, and plays until the rest is ready.
const OPENING_BYTES = 192 * 1024;
const HANDOVER_SECONDS = 0.1;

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

  // From floats, one channel after another. `part` is a loop's start, end and seam, in seconds.
  clip(samples, channels, rate, ...part) {
    const view = samples.getBuffer("f32");
    const length = view.data.length / channels;
    const usable = Math.min(Math.max(rate, LOWEST_RATE), HIGHEST_RATE);
    const buffer = this.context.createBuffer(channels, Math.max(length, 1), usable);
    for (let channel = 0; channel < channels; channel++) {
      buffer.getChannelData(channel).set(view.data.subarray(channel * length).subarray(0, length));
    }
    view.release();
    const speed = rate / usable;
    const inBuffer = part.map((seconds) => seconds * speed);
    return { speed, ...looped(buffer, inBuffer) };
  }

  // From a sound file. Its voices start with its opening, which is ready much sooner.
  decode(file, ...part) {
    const [clip, bytes] = [{ speed: 1 }, file.toJs()];
    clip.opened = this.context.decodeAudioData(bytes.slice(0, OPENING_BYTES).buffer).then(
      (opening) => Object.assign(clip, { opening }),
      // Not every browser takes a file that is cut short.
      () => {},
    );
    clip.ready = this.context.decodeAudioData(bytes.buffer).then(
      (buffer) => Object.assign(clip, looped(buffer, part)),
      (error) => console.error(`This browser can't play one of the game's sounds: ${error}`),
    );
    return clip;
  }

  voice(clip, looping) {
    return new Voice(this.context, clip, looping);
  }
}

// Blends the end of a loop's part into what comes before its start, as stream.py does.
function looped(buffer, part) {
  if (!part.length) return { buffer, loopStart: 0, loopEnd: buffer.duration };
  const rate = buffer.sampleRate;
  const [start, last, seam] = part.map((seconds) => Math.round(seconds * rate));
  const end = Math.min(last, buffer.length);
  for (let channel = 0; channel < buffer.numberOfChannels; channel++) {
    const data = buffer.getChannelData(channel);
    for (let back = seam; back > 0; back--) {
      const share = (seam - back + 1) / seam;
      data[end - back] += ((data[start - back] ?? 0) - data[end - back]) * share;
    }
  }
  return { buffer, loopStart: start / rate, loopEnd: end / rate };
}

class Voice {
  finished = false;
  #wanted = false;
  #source = null;
  #pitch = 1;
  // It was this many seconds into the clip at that time.
  #offset = 0;
  #began = 0;

  constructor(context, clip, looping) {
    Object.assign(this, { context, clip, looping });
    this.gain = new GainNode(context, { channelCount: 2, channelCountMode: "explicit" });
    this.output = new ChannelMergerNode(context, { numberOfInputs: 2 });
    const splitter = this.gain.connect(new ChannelSplitterNode(context, { numberOfOutputs: 2 }));
    this.sides = [0, 1].map((side) => {
      const node = splitter.connect(new GainNode(context), side);
      node.connect(this.output, 0, side);
      return node.gain;
    });
    this.output.connect(context.destination);
    if (clip.buffer) return;
    clip.opened.then(() => this.#start());
    clip.ready.then(() => this.#handOver());
  }

  play() {
    this.#wanted = true;
    this.#start();
  }

  pause() {
    this.#wanted = false;
    this.#halt(this.context.currentTime);
  }

  setVolume(volume) {
    this.#glide(this.gain.gain, volume);
  }

  setShape(left, right, pitch) {
    this.#glide(this.sides[0], left);
    this.#glide(this.sides[1], right);
    if (pitch === this.#pitch) return;
    this.#note(this.context.currentTime);
    this.#pitch = pitch;
    if (this.#source) this.#source.playbackRate.value = pitch * this.clip.speed;
  }

  stop() {
    this.pause();
    this.output.disconnect();
  }

  #glide(parameter, value) {
    if (!this.#source) parameter.cancelScheduledValues(0).value = value;
    else parameter.setTargetAtTime(value, this.context.currentTime, SMOOTHING_SECONDS);
  }

  #note(time) {
    if (!this.#source) return;
    const { speed, buffer, opening, loopStart, loopEnd } = this.clip;
    this.#offset += (time - this.#began) * speed * this.#pitch;
    this.#began = time;
    // The opening may have run out before the rest was ready.
    if (this.#source.buffer !== buffer) this.#offset = Math.min(this.#offset, opening.duration);
    if (this.looping && this.#offset > loopEnd) {
      this.#offset = loopStart + ((this.#offset - loopStart) % (loopEnd - loopStart));
    }
  }

  #halt(time) {
    if (!this.#source) return;
    this.#note(time);
    this.#source.onended = null;
    this.#source.stop(time);
    this.#source = null;
  }

  #handOver() {
    const time = this.#source ? this.#onFrame(HANDOVER_SECONDS) : undefined;
    this.#halt(time);
    this.#start(time);
  }

  // The opening starts at a known time, or the rest couldn't join it without a click.
  #start(time = this.#onFrame(this.clip.buffer ? 0 : HANDOVER_SECONDS / 2)) {
    const { buffer, opening, speed, loopStart, loopEnd } = this.clip;
    if (!this.#wanted || this.#source || !(buffer ?? opening)) return;
    const whole = buffer && { buffer, loop: this.looping, loopStart, loopEnd };
    const options = { buffer: opening, ...whole, playbackRate: speed * this.#pitch };
    this.#source = new AudioBufferSourceNode(this.context, options);
    this.#source.onended = () => {
      this.finished = Boolean(buffer);
    };
    this.#source.connect(this.gain);
    this.#source.start(time, this.#offset);
    this.#began = time;
  }

  #onFrame(delay) {
    const { currentTime, sampleRate } = this.context;
    return Math.round((currentTime + delay) * sampleRate) / sampleRate;
  }
}
