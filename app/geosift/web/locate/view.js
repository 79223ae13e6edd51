// The locate view: one typed tweet, a file of them, or a photo.

import { get, send } from "../api.js";
import { BaseMap } from "../basemap.js";
import { $, fill, h, inTurn } from "../dom.js";
import * as format from "../format.js";
import { state, update } from "../state.js";
import { showAnswer } from "./answer.js";
import { locateFile } from "./file.js";
import { scorePhoto } from "./photo.js";

const EXAMPLE = "Sunset from the ferry at Gull Point Pier";

export class LocateView {
  #regions = [];
  #question = null;
  #file = null;
  #task = new AbortController();
  #refresh = inTurn(() => this.#catchUp());

  constructor(settings) {
    this.settings = settings;
    this.base = new BaseMap($("locate-map"), settings, "locate_map");
    this.layer = L.layerGroup().addTo(this.base.map);
    const form = $("ask");
    const ask = (changes) => {
      this.#file = this.#question = null;
      update(
        {
          text: form.text.value || null,
          user: form.user.value || null,
          locate_map: null,
          ...changes,
        },
        { step: true },
      );
    };
    form.onsubmit = (submit) => {
      submit.preventDefault();
      ask();
    };
    form.text.onkeydown = (press) => {
      if (press.key !== "Enter" || press.shiftKey || press.isComposing) return;
      press.preventDefault();
      form.requestSubmit();
    };
    const choose = (changes) => (this.#file ? update(changes) : ask(changes));
    for (const each of $("methods").querySelectorAll("[data-method]")) {
      each.onclick = () => choose({ method: each.dataset.method });
    }
    $("region").onchange = ({ target }) => choose({ region: target.value });
    $("reading").onchange = () => this.#file && this.#take(this.#file);
    $("reading").onsubmit = (submit) => submit.preventDefault();
    onFile($("file"), (file) => this.#take(file));
    onFile($("photo"), (photo) => this.#run((screen) => scorePhoto(photo, screen)));

    // Dropped anywhere, a file would otherwise replace the page.
    $("locate-view").ondragover = (drag) => drag.preventDefault();
    $("locate-view").ondrop = (drop) => {
      const [file] = drop.dataTransfer.files;
      if (!file) return;
      drop.preventDefault();
      if (file.type.startsWith("image/")) this.#run((screen) => scorePhoto(file, screen));
      else this.#take(file);
    };
  }

  show() {
    $("locate-view").hidden = false;
    this.#refresh();
  }

  hide() {
    $("locate-view").hidden = true;
  }

  poll() {
    return this.#regions.length || this.#refresh();
  }

  #take(file) {
    [this.#file, this.#question] = [file, null];
    update({ text: null, user: null });
  }

  async #catchUp() {
    if (!this.#regions.length) {
      this.#regions = (await get("regions")).regions;
      fill(
        $("region"),
        this.#regions.map(({ name }) => h("option", {}, name)),
      );
    }
    const region = this.#regions.find(({ name }) => name === state.region) ?? this.#regions[0];
    $("no-regions").hidden = Boolean(region);
    $("locating").hidden = $("region").parentNode.hidden = !region;
    const { text, user, method = "ranked" } = state;
    const question = JSON.stringify([region?.name, method, text, user]);
    const isPlaced = this.base.restore();
    if (question === this.#question) return;
    this.#question = question;

    if (!isPlaced) this.base.fitBox(region?.bbox);
    if (!region)
      return this.#run(
        ({ show }) => show(h("p.quiet", {}, "A photo can be scored without a region.")),
        false,
      );
    $("region").value = region.name;
    Object.assign($("ask").text, {
      value: text ?? "",
      placeholder: region.synthetic ? EXAMPLE : "",
    });
    $("ask").user.value = user ?? "";
    for (const each of $("methods").querySelectorAll("[data-method]"))
      each.ariaPressed = each.dataset.method === method;

    const options = { region: region.name, method };
    if (text) {
      this.#file = null;
      this.#run(async (screen) => {
        const answer = await send(
          "POST",
          "geolocate",
          { ...options, explain: true },
          { text, user },
        );
        showAnswer(answer, screen, this.settings, isPlaced);
      });
    } else if (this.#file) {
      const { column, day_first } = Object.fromEntries(new FormData($("reading")));
      this.#run((screen) =>
        locateFile(
          this.#file,
          { ...options, day_first, column: column && `text=${column}` },
          screen,
        ),
      );
    } else {
      this.#run(
        ({ show }) =>
          show(about(region, () => update({ text: EXAMPLE, locate_map: null }, { step: true }))),
        false,
      );
    }
  }

  // Gives the result panel and the map to one task, and takes them from the last.
  async #run(task, isAsked = true) {
    this.#task.abort();
    this.#task = new AbortController();
    const { signal } = this.#task;
    const show = (...children) => {
      signal.throwIfAborted();
      fill($("result"), children);
    };
    this.layer.clearLayers();
    if (isAsked) this.base.map.getContainer().scrollIntoView({ behavior: "smooth" }); // on a phone, it is below
    try {
      await task({ show, signal, base: this.base, layer: this.layer });
    } catch (error) {
      if (!signal.aborted)
        show(h("h2", {}, "That did not work"), h("p.problem", {}, error.message));
    }
  }
}

function onFile(input, take) {
  input.onchange = () => {
    if (input.files[0]) take(input.files[0]);
    input.value = ""; // so that the same file can be chosen again
  };
}

const about = (region, tryExample) => [
  h("h2", {}, `The region ${region.name}`),
  region.map && h("p", {}, `Its map has ${format.plural(region.map.streets, "street")}.`),
  region.ranked &&
    h(
      "p",
      {},
      `It has learnt from ${format.plural(region.tweets, region.synthetic ? "synthetic tweet" : "tweet")} ` +
        `by ${format.plural(region.authors, "author")}.`,
    ),
  region.map?.credits.map((credit) => h("p.quiet", {}, credit)),
  h(
    "p.quiet",
    {},
    "A tweet is located best when it names a place, or its author is known here. " +
      "Every answer assumes that the tweet comes from inside the region.",
  ),
  region.synthetic && h("button", { type: "button", onclick: tryExample }, "Try an example"),
];
