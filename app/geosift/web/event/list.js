// The list of passing tweets, with or without a position.

import { $, button, fill, h, reporting } from "../dom.js";
import * as format from "../format.js";
import { state, update } from "../state.js";
import { badges } from "../tags.js";

// Conditions that are easily overlooked, or have no control of their own, and what clears each.
const LIMITS = {
  near: ({ within_km = 10 }) => [
    `Within ${format.km(+within_km)} of the pin`,
    { near: null, within_km: null },
  ],
  bbox: () => ["Inside a box", { bbox: null }],
  location_source: ({ location_source }) => [
    `Position: ${location_source}`,
    { location_source: null },
  ],
};

export class List {
  #actions;
  #next = null;
  #waiting = null;

  constructor(actions) {
    this.#actions = actions;
    $("sort").onchange = ({ target }) => update({ sort: target.value });
    $("fresh").onclick = () => this.show(this.#waiting);
    $("more").onclick = reporting(async () => {
      const cursor = this.#next;
      const page = await actions.page(cursor).catch((error) => {
        if (error.status !== 409) throw error;
        return actions.page().then((first) => this.show(first)); // it has been rescored
      });
      if (page && cursor === this.#next) this.#append(page)[0]?.firstChild.focus();
    });
  }

  get sort() {
    return state.sort ?? "-created_at";
  }

  show(page) {
    const focused = $("list").contains(document.activeElement) && document.activeElement.value;
    $("sort").value = this.sort;
    $("fresh").hidden = true;
    fill($("list"));
    $("scroller").scrollTop = 0;
    this.#append(page);
    $("nothing").hidden = page.total > 0;
    $("nothing").textContent = page.hint ?? "";
    if (focused) this.focus(focused);
  }

  // News must not move the list under someone who is reading down it.
  offer(page) {
    if ($("scroller").scrollTop < 20) return this.show(page);
    this.#waiting = page;
    $("fresh").hidden = false;
  }

  showLimits(given) {
    fill(
      $("limits"),
      Object.keys(LIMITS)
        .filter((name) => given[name])
        .map((name) => {
          const [label, clearing] = LIMITS[name](given);
          return button(`${label} ✕`, () => this.#actions.edit(clearing), {
            ariaLabel: `Remove: ${label}`,
          });
        }),
    );
  }

  focus(id) {
    [...$("list").querySelectorAll("button")]
      .find((item) => item.value === id)
      ?.focus({ preventScroll: true });
  }

  #append({ tweets, next }) {
    const items = tweets.map((tweet) =>
      h(
        "li",
        {},
        button(summary(tweet), () => this.#actions.open(tweet.id), { value: tweet.id }),
      ),
    );
    $("list").append(...items);
    this.#next = next;
    $("more").hidden = !next;
    return items;
  }
}

const summary = (tweet) => [
  h(
    "span.byline",
    {},
    h("b", {}, format.author(tweet)),
    h("time", {}, format.time(tweet.created_at)),
  ),
  h("span.text", { dir: "auto" }, format.text(tweet.text)),
  h(
    "span.traits",
    {},
    h(
      "span",
      {},
      tweet.location_source && h(`i.dot.${tweet.location_source}`),
      tweet.location_source ?? "no position",
    ),
    badges(tweet.tags),
    tweet.images.length > 0 && h("span.badge", {}, "picture"),
    tweet.label != null &&
      h("span.badge", {}, tweet.label ? "marked related" : "marked not related"),
  ),
];
