// The locate view: one typed tweet, a file of them, or a photo.

import { get, send } from "../api.js";
import { BaseMap } from "../basemap.js";
import { $, fill, h, onFiles } from "../dom.js";
import * as format from "../format.js";
import { inTurn, say, unsay } from "../messages.js";
import { preview } from "../preview.js";
import { state, update } from "../state.js";
import { plain } from "../wording.js";
import { showAnswer } from "./answer.js";
import { locateFile } from "./file.js";
import { scorePhoto } from "./photo.js";

const EXAMPLE = "Sunset from the ferry at Gull Point Pier";

export class LocateView {
  #regions = [];
  #question = null;
  #file = null;
  #reading = {};
  #isShown = false;
  #task = new AbortController();
  #refresh = inTurn("locate", () => this.#catchUp());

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
          min_confidence: null,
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
    $("build-region").onclick = () => update({ view: "setup" }, { step: true });
    onFiles($("file"), ([file]) => this.#take(file));
    onFiles($("photo"), ([photo]) => this.#run((screen) => scorePhoto(photo, screen)));

    $("locate-view").ondrop = (drop) => {
      const [file] = drop.dataTransfer.files;
      if (!file) return;
      drop.preventDefault();
      if (file.type.startsWith("image/")) this.#run((screen) => scorePhoto(file, screen));
      else this.#take(file);
    };
  }

  show() {
    if (!this.#isShown) this.#regions = [];
    this.#isShown = true;
    this.#refresh();
  }

  hide() {
    this.#isShown = false;
    unsay("region");
  }

  async #take(file) {
    const reading = await preview(file, "Locate these posts");
    if (!reading) return;
    [this.#file, this.#reading, this.#question] = [file, reading, null];
    update({ text: null, user: null });
  }

  async #catchUp() {
    const named = () => this.#regions.find(({ name }) => name === (state.region ?? name));
    if (!named()) {
      this.#regions = (await get("regions")).regions;
      if (this.#regions.length !== $("region").length)
        fill(
          $("region"),
          this.#regions.map(({ name }) => h("option", {}, name)),
        );
    }
    const region = named();
    if (state.region && !region && this.#isShown)
      say("region", `There is no region named ${state.region}.`);
    else unsay("region");
    $("no-regions").hidden = this.#regions.length > 0;
    $("region").parentNode.hidden = !this.#regions.length;
    $("region").value = region?.name ?? "";
    $("locating").hidden = !region;
    await this.base.useRegion(region?.name);
    const { text, user, method = "ranked", min_confidence } = state;
    const question = JSON.stringify([region?.name, method, text, user, min_confidence]);
    const isPlaced = this.base.restore();
    if (question === this.#question) return;
    this.#question = question;

    if (!isPlaced) this.base.fitBox(region?.bbox);
    if (!region)
      return this.#run(
        ({ show }) => show(h("p.quiet", {}, "A photo can be scored without a region.")),
        false,
      );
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
          { ...options, explain: true, min_confidence },
          { text, user },
        );
        showAnswer(answer, screen, this.settings, isPlaced);
      });
    } else if (this.#file) {
      this.#run((screen) => locateFile(this.#file, { ...options, ...this.#reading }, screen));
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
        show(h("h2", {}, "That did not work"), h("p.problem", {}, plain(error.message)));
    }
  }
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
