// The panel of filters.

import { $, bars, button, fill, h } from "../dom.js";
import * as format from "../format.js";
import { reporting } from "../messages.js";
import { TAGS } from "../tags.js";
import { SCORES } from "./conditions.js";

const BIN = 5;
const DEFAULT_KM = 10;
const TYPING_MS = 250;
const MEANINGS = {
  geo: "How hard the storm hit that place",
  text: "How likely the text is about the event",
  user: "How much the author is like a verified account",
  image: "How likely a picture shows damage",
};

export class Filters {
  #conditions;
  #sliders = {};
  #tags = {};

  constructor(conditions, { centre, save }) {
    this.#conditions = conditions;
    const edit = (changes) => conditions.edit(changes);
    fill(
      $("sliders"),
      SCORES.map((score) => this.#slider(score)),
    );
    fill(
      $("tags"),
      TAGS.map((tag) => this.#tag(tag)),
    );

    let typing;
    $("words").oninput = ({ target }) => {
      clearTimeout(typing);
      typing = setTimeout(
        () => edit({ q: /[\p{L}\p{N}]/u.test(target.value) ? target.value : null }),
        TYPING_MS,
      );
    };
    $("no-duplicates").onchange = ({ target }) =>
      edit({ duplicates: target.checked ? false : null });
    $("no-automated").onchange = ({ target }) => edit({ automated: target.checked ? false : null });
    $("near-here").onclick = () =>
      conditions.all.near ? edit({ near: null, within_km: null }) : this.near(centre());
    $("near-me").onclick = reporting("position", async () => this.near(await myPosition()));
    $("within").onchange = ({ target }) =>
      conditions.all.near &&
      target.value &&
      target.reportValidity() &&
      edit({ within_km: target.value });
    $("within").value = DEFAULT_KM;
    $("save").onsubmit = reporting("save", async (submit) => {
      submit.preventDefault();
      await save(new FormData(submit.target).get("name"));
      submit.target.reset();
    });
    const isWide = matchMedia("(min-width: 1000px)");
    isWide.onchange = () => ($("filters").open = isWide.matches);
    isWide.onchange();
  }

  near({ lat, lon }, km) {
    const within_km = km ?? (($("within").validity.valid && $("within").value) || DEFAULT_KM);
    this.#conditions.edit({ near: `${lat.toFixed(6)},${lon.toFixed(6)}`, within_km });
  }

  showSaved() {
    fill(
      $("saved"),
      ["", ...Object.keys(this.#conditions.saved)].map((name) =>
        button(name || "all", () => this.#conditions.choose(name), { value: name }),
      ),
    );
  }

  // What follows from the state alone.
  show() {
    const given = this.#conditions.all;
    for (const chip of $("saved").children) {
      const isChosen = chip.value
        ? chip.value === this.#conditions.name
        : !this.#conditions.name && !Object.keys(given).length;
      chip.ariaPressed = isChosen;
    }
    for (const [score, { input, output }] of Object.entries(this.#sliders)) {
      input.value = given[`min_${score}`] ?? 0;
      output.textContent = +input.value ? `${input.value} or more` : "any";
    }
    for (const [tag, chip] of Object.entries(this.#tags))
      chip.ariaPressed = this.#chosenTags().includes(tag);
    if (document.activeElement !== $("words")) $("words").value = given.q ?? "";
    if (document.activeElement !== $("within") && given.near)
      $("within").value = given.within_km ?? DEFAULT_KM;
    $("near-here").ariaPressed = Boolean(given.near);
    $("no-duplicates").checked = given.duplicates === "false";
    $("no-automated").checked = given.automated === "false";
  }

  showCounts(summary, tagCounts) {
    for (const [score, { input, chart, note }] of Object.entries(this.#sliders)) {
      const heights = summary.histograms[score];
      // Scores pile up at the ends, which would flatten the rest.
      bars(
        chart,
        heights.map(Math.sqrt),
        (bin) => (bin + 1) * BIN > input.value || bin === heights.length - 1,
      );
      const unscored = summary.removed[score].null;
      const isEmpty = summary.total && !heights.some(Boolean);
      note.textContent = unscored
        ? `Hides ${format.count(unscored)} with no such score`
        : isEmpty
          ? "None has this score"
          : "";
    }
    for (const [tag, chip] of Object.entries(this.#tags))
      chip.lastChild.textContent = format.compact(tagCounts[tag]);
  }

  #slider(score) {
    const input = h("input", {
      type: "range",
      min: 0,
      max: 100,
      ariaLabel: `Minimum ${score} score`,
    });
    input.oninput = () => this.#conditions.edit({ [`min_${score}`]: +input.value || null });
    const chart = document.createElementNS($("steps").namespaceURI, "svg");
    chart.ariaHidden = true;
    const [output, note] = [h("span"), h("small")];
    this.#sliders[score] = { input, output, chart, note };
    return h(
      "div.slider",
      { title: MEANINGS[score] },
      h("b", {}, format.capital(score)),
      output,
      chart,
      input,
      note,
    );
  }

  #tag(tag) {
    const toggle = () => {
      const chosen = TAGS.filter((each) => this.#chosenTags().includes(each) !== (each === tag));
      this.#conditions.edit(
        chosen.length ? { tag: chosen.join() } : { tag: null, min_chance: null },
      );
    };
    this.#tags[tag] = button([h(`i.dot.tag-${tag}`), tag, h("small")], toggle);
    return this.#tags[tag];
  }

  #chosenTags() {
    return this.#conditions.all.tag?.split(",") ?? [];
  }
}

const myPosition = () =>
  new Promise((resolve, reject) =>
    navigator.geolocation.getCurrentPosition(
      ({ coords }) => resolve({ lat: coords.latitude, lon: coords.longitude }),
      ({ message }) => reject(new Error(`Your position is not available: ${message}`)),
    ),
  );
