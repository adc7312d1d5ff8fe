// <multitrack-player>: the transport, and the mix of the lanes. It comes to life wherever its markup
// is put, even by a widget or from a template, neither of which would run a script.

const TICK = 40; // milliseconds; a timer, unlike an animation frame, goes on in a hidden tab
const TRANSPORT = `<div class="mt-transport"><div class="mt-head">
  <button type="button" class="mt-play">Play</button>
  <button type="button" class="mt-loop" aria-pressed="false">Loop</button>
  <span class="mt-clock"><span></span> / <span></span></span></div>
  <input type="range" aria-label="Time" step="any" value="0"></div>`;

let latest = null; // the player that was started last
const departed = []; // the players that have just left the page, and whether each was playing

// As 2:05 or 1:02:05, and with tenths if the whole is short.
function clock(seconds, whole) {
  const text = new Date(1000 * seconds).toISOString().slice(11, whole < 10 ? 21 : 19);
  return text.replace(/^00:0?|^0/, "");
}

class Player extends HTMLElement {
  connectedCallback() {
    this.home = this.parentNode;
    if (this.lanes) return;
    this.build();
    this.listen();
    this.show(0);
    this.mix();
    if (this.lanes.some((lane) => lane.audio.error)) this.missing();
    // Where innerHTML is set, the new player arrives just before the old one is told that it left.
    queueMicrotask(() => {
      const index = departed.findIndex(({ player }) => player.home === this.home);
      if (index >= 0 && this.isConnected) this.takeOver(...departed.splice(index, 1));
    });
  }

  disconnectedCallback() {
    departed.push({ player: this, playing: this.playing });
    setTimeout(() => departed.splice(0));
    this.pause();
  }

  // An explorer's new frame carries on from the same moment, with the same lanes heard.
  takeOver({ player, playing }) {
    if (player.lanes.length === this.lanes.length) {
      this.lanes.forEach((lane, n) => {
        press(lane.solo, pressed(player.lanes[n].solo));
        press(lane.mute, pressed(player.lanes[n].mute));
      });
    }
    press(this.loop, pressed(player.loop));
    this.mix();
    if (!playing) return;
    this.show(player.time);
    this.play();
  }

  build() {
    this.lanes = [...this.querySelectorAll(".mt-lane")].map((row) => new Lane(row));
    this.marks = [...this.querySelectorAll(".mt-map [data-talker]")].map((mark) => new Mark(mark));
    this.seconds = Math.max(...this.lanes.map((lane) => lane.seconds));
    for (const lane of this.lanes) lane.draw(this.seconds);

    const desk = this.querySelector(".mt-desk");
    desk.insertAdjacentHTML("afterbegin", `<div class="mt-status" role="status"></div>${TRANSPORT}`);
    this.status = desk.querySelector(".mt-status");
    this.button = desk.querySelector(".mt-play");
    this.loop = desk.querySelector(".mt-loop");
    this.slider = desk.querySelector("input");
    this.slider.max = this.seconds;
    [this.elapsed, this.total] = desk.querySelectorAll(".mt-clock span");
    this.total.textContent = clock(this.seconds, this.seconds);
    this.classList.add("mt-live");
    this.classList.toggle("mt-single", this.lanes.length === 1);
    this.dataset.lmSuppressShortcuts = ""; // JupyterLab leaves the keys to us

    const sounds = this.lanes.map((lane) => lane.audio);
    const streamed = "long" in this.dataset || sounds.some(({ src }) => src.startsWith("file:"));
    this.playback = streamed ? new Streamed(sounds) : new Decoded(sounds, Number(this.dataset.rate));
  }

  listen() {
    this.button.onclick = () => this.toggle();
    this.loop.onclick = () => press(this.loop, !pressed(this.loop));
    this.slider.oninput = () => this.seek(this.slider.valueAsNumber);
    this.onkeydown = (event) => this.key(event);
    for (const lane of this.lanes) {
      lane.strip.onclick = (event) => this.point(lane, event);
      lane.solo.onclick = () => this.solo(pressed(lane.solo) ? null : lane);
      lane.mute.onclick = () => this.mute(lane);
      lane.audio.addEventListener("error", () => this.missing());
    }
    const opening = this.soloist;
    for (const mark of this.marks) mark.element.onclick = () => this.pick(mark, opening);
  }

  // A click on the map plays that talker alone. A second goes back to what was heard at first.
  pick({ talker }, opening) {
    const lane = this.lanes.find((lane) => lane.talker === talker);
    if (lane.audio.error) return;
    this.solo(lane === this.soloist ? opening : lane);
    if (!this.playing) this.toggle();
  }

  // A click on a lane moves there. If another lane is solo, this one takes its place.
  point(lane, { clientX }) {
    const { left, width } = lane.strip.getBoundingClientRect();
    if (this.soloist && !lane.audio.error) this.solo(lane);
    this.seek((this.seconds * (clientX - left)) / width);
    this.slider.focus({ preventScroll: true });
  }

  key(event) {
    const step = Math.min(5, this.seconds / 10);
    const move = { ArrowLeft: -step, ArrowDown: -step, ArrowRight: step, ArrowUp: step }[event.key];
    if (event.altKey || event.ctrlKey || event.metaKey) return;
    if (event.key === " " && event.target === this.slider) this.toggle();
    else if (move) this.seek(this.time + move);
    else return;
    event.preventDefault();
    event.stopPropagation(); // the book turns its pages with the arrows
  }

  get soloist() {
    return this.lanes.find((lane) => pressed(lane.solo));
  }

  solo(chosen) {
    for (const lane of this.lanes) press(lane.solo, lane === chosen);
    this.mix();
  }

  mute(lane) {
    press(lane.mute, !pressed(lane.mute));
    if (pressed(lane.mute)) press(lane.solo, false);
    this.mix();
  }

  mix() {
    const { soloist } = this;
    const levels = this.lanes.map((lane) => {
      const heard = !lane.audio.error && (soloist ? lane === soloist : !pressed(lane.mute));
      lane.row.classList.toggle("mt-silent", !heard);
      return heard ? lane.volume * (soloist ? 1 : Number(this.dataset.together)) : 0;
    });
    this.playback.setLevels(levels);
    for (const { element, talker } of this.marks) {
      element.classList.toggle("solo", talker === soloist?.talker);
    }
  }

  missing() {
    const lost = this.lanes.filter((lane) => lane.audio.error);
    const left = this.lanes.filter((lane) => !lane.audio.error);
    const names = lost.map(({ audio }) => audio.getAttribute("src").replace(/^data:.*/, "a sound"));
    this.status.textContent =
      `Missing or unreadable: ${names.join(", ")}. ` +
      "Keep this page in the folder that holds its sound files, and reload it.";
    for (const lane of lost) lane.solo.disabled = lane.mute.disabled = true;
    const alone = this.soloist || left.every((lane) => pressed(lane.mute));
    this.solo(alone ? left[0] : null);
  }

  get playing() {
    return Boolean(this.attempt);
  }

  toggle() {
    if (this.playing) return this.pause();
    if (this.time >= this.seconds) this.show(0);
    this.play();
  }

  async play() {
    latest?.pause();
    latest = this;
    const attempt = (this.attempt = {}); // a later pause or seek overtakes this one
    this.button.textContent = "Pause";
    try {
      await this.playback.prepare(this.time);
    } catch (error) {
      if (attempt === this.attempt) this.recover(error);
      return;
    }
    if (attempt !== this.attempt) return;
    this.playback.start(this.time);
    this.timer = setInterval(() => this.tick(), TICK);
  }

  // Sounds that a script may not read, or cannot decode, may yet be streamed.
  recover(error) {
    this.pause();
    if (this.playback instanceof Streamed) {
      this.status.textContent ||= `This browser cannot play the sounds: ${error.message}`;
      return;
    }
    this.playback = new Streamed(this.playback.elements);
    this.mix();
    this.play();
  }

  tick() {
    this.show(this.playback.follow());
    if (this.time < this.seconds) return;
    if (pressed(this.loop)) this.seek(0);
    else this.pause();
  }

  pause() {
    clearInterval(this.timer);
    this.attempt = null;
    this.playback.stop();
    this.button.textContent = "Play";
    this.show(this.time);
  }

  seek(time) {
    this.show(time);
    if (this.playing) this.play();
  }

  show(time) {
    this.slider.value = this.time = Math.max(0, Math.min(time, this.seconds));
    const elapsed = (this.elapsed.textContent = clock(this.time, this.seconds));
    this.slider.setAttribute("aria-valuetext", `${elapsed} of ${this.total.textContent}`);
    this.style.setProperty("--played", `${(100 * this.time) / this.seconds}%`);
    const speakers = this.lanes.filter((lane) => lane.speaksAt(this.time));
    for (const lane of this.lanes) lane.row.classList.toggle("speaking", speakers.includes(lane));
    for (const mark of this.marks) {
      const speaking = speakers.some((lane) => lane.talker === mark.talker);
      mark.element.classList.toggle("speaking", speaking);
      mark.move(this.time, this.playing);
    }
  }
}

// Not while the page loads, when a player would be met before its lanes.
const define = () =>
  customElements.get("multitrack-player") ?? customElements.define("multitrack-player", Player);
if (document.readyState === "loading") document.addEventListener("DOMContentLoaded", define);
else define();
