// Tweets over time, with a window to brush or play.

import { $, bars, fill, h } from "../dom.js";
import * as format from "../format.js";

const HOUR = 3_600_000;
const UNITS = { m: HOUR / 60, h: HOUR, d: 24 * HOUR };
const TICKS = 5;
const FRAME_MS = 450;
const MOST_FRAMES = 100;

// The API also takes a span before now, such as 3h.
function momentOf(given) {
  const [, amount, unit] = /^([\d.]+)([mhd])$/.exec(given) ?? [];
  return unit ? Date.now() - amount * UNITS[unit] : Date.parse(given);
}

export class Timeline {
  #conditions;
  #counts = [];
  #start = 0;
  #step = HOUR;
  #playing = null;

  constructor(conditions, shown) {
    this.#conditions = conditions;
    const [from, to] = [$("from"), $("to")];
    const byHand = (...edges) => {
      this.stop();
      this.#choose(...edges);
    };
    from.oninput = () => byHand(Math.min(from.value, to.value - 1), +to.value);
    to.oninput = () => byHand(+from.value, Math.max(to.value, +from.value + 1));
    $("all-times").onclick = () => byHand(0, Infinity);
    $("play").onclick = () => (this.#playing ? this.stop() : this.#play(shown));

    const chart = $("steps");
    const stepAt = ({ clientX }) => {
      const { left, width } = chart.getBoundingClientRect();
      return Math.floor(
        Math.min(Math.max((clientX - left) / width, 0), 0.9999) * this.#counts.length,
      );
    };
    chart.onpointerdown = (down) => {
      chart.setPointerCapture(down.pointerId);
      chart.onpointermove = (move) =>
        byHand(Math.min(stepAt(down), stepAt(move)), Math.max(stepAt(down), stepAt(move)) + 1);
      chart.onpointermove(down);
    };
    chart.onlostpointercapture = () => (chart.onpointermove = null);
  }

  // The end of the chosen period. For the whole of an event that is over, its busiest moment.
  get now() {
    const { since, until } = this.#conditions.all;
    const isOver = this.#end && this.#end < Date.now() - UNITS.d;
    return isOver && !since && !until
      ? this.#timeOf(this.#counts.indexOf(Math.max(...this.#counts)))
      : this.#end;
  }

  get #end() {
    return (
      momentOf(this.#conditions.all.until) ||
      (this.#counts.length ? this.#timeOf(this.#counts.length) : null)
    );
  }

  showCounts({ timeline, timeline_hours }) {
    this.#step = timeline_hours * HOUR;
    this.#start = Date.parse(timeline[0]?.start);
    const counts = [];
    for (const { start, count } of timeline)
      counts[(Date.parse(start) - this.#start) / this.#step] = count;
    this.#counts = Array.from(counts, (count) => count ?? 0);
    const label = this.#step * counts.length > 365 * UNITS.d ? format.month : format.time;
    const ticks = counts.length ? [...Array(TICKS).keys()] : [];
    fill(
      $("ticks"),
      ticks.map((at) => h("span", {}, label(this.#timeOf((at * counts.length) / (TICKS - 1))))),
    );
    this.show();
  }

  show() {
    const { since, until } = this.#conditions.all;
    const [first, last] = this.#window();
    for (const [input, value] of [
      [$("from"), first],
      [$("to"), last],
    ]) {
      Object.assign(input, {
        min: 0,
        max: this.#counts.length,
        disabled: !this.#counts.length,
        value,
      });
      input.ariaValueText = this.#counts.length ? format.time(this.#timeOf(value)) : null;
    }
    bars($("steps"), this.#counts, (at) => at >= first && at < last);
    $("all-times").hidden = !since && !until;
    $("play").disabled = this.#counts.length < 2;
    const [start, end] = [momentOf(since) || this.#start, this.#end];
    $("period").textContent =
      start && end ? `${format.time(start)} to ${format.fullTime(end)}` : "No times to show";
  }

  stop() {
    this.#playing = null;
    $("play").textContent = "Play";
  }

  async #play(shown) {
    const run = Symbol();
    this.#playing = run;
    $("play").textContent = "Pause";
    let [first, last] = this.#window();
    const size = this.#counts.length;
    const width = last - first < size ? Math.max(last - first, 1) : Math.ceil(size / 16);
    if (last >= size) first = 0;
    while (this.#playing === run) {
      last = Math.min(first + width, this.#counts.length);
      this.#choose(last - width, last);
      await Promise.all([shown(), new Promise((resolve) => setTimeout(resolve, FRAME_MS))]);
      first += Math.ceil(size / MOST_FRAMES);
      if (last >= this.#counts.length && this.#playing === run) this.stop();
    }
  }

  // An end that is at the edge stays open, so that new tweets still arrive.
  #choose(first, last) {
    this.#conditions.edit({
      since: first > 0 ? format.iso(this.#timeOf(first)) : null,
      until: last < this.#counts.length ? format.iso(this.#timeOf(last)) : null,
    });
  }

  #window() {
    const { since, until } = this.#conditions.all;
    const size = this.#counts.length;
    const stepOf = (given, otherwise) => {
      const step = Math.round((momentOf(given) - this.#start) / this.#step);
      return Number.isNaN(step) ? otherwise : Math.min(Math.max(step, 0), size);
    };
    return [stepOf(since, 0), stepOf(until, size)];
  }

  #timeOf(step) {
    return this.#start + step * this.#step;
  }
}
