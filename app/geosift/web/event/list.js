// The list of passing tweets, with or without a position.

import { $, button, fill, h } from "../dom.js";
import * as format from "../format.js";
import { reporting } from "../messages.js";
import { byline, words } from "../post.js";
import { state, update } from "../state.js";
import { badges } from "../tags.js";
import { conditionsIn, nameOf, plain } from "../wording.js";

const NEWCOMERS = 200; // that may have pushed a listed tweet down

// Conditions that are easily overlooked, or have no control of their own, and what clears each.
const LIMITS = {
  near: ({ within_km = 10 }) => [
    `Within ${format.km(+within_km)} of the pin`,
    { near: null, within_km: null },
  ],
  min_urgency: ({ min_urgency }) => [`Urgency ${min_urgency} or more`, { min_urgency: null }],
  min_chance: ({ min_chance }) => [
    `At least ${format.percent(min_chance)} likely`,
    { min_chance: null },
  ],
  bbox: () => ["Inside a box", { bbox: null }],
  location_source: ({ location_source }) => [
    `Position: ${location_source}`,
    { location_source: null },
  ],
};

const DROPPED_WITH = { near: { within_km: null }, tag: { min_chance: null } };

export class List {
  #actions;
  #next = null;
  #waiting = null;

  constructor(actions) {
    this.#actions = actions;
    $("sort").onchange = ({ target }) => update({ sort: target.value });
    $("fresh").onclick = () => this.show(this.#waiting);
    $("more").onclick = reporting("more", async () => {
      const cursor = this.#next;
      const page = await actions.page({ cursor }).catch((error) => {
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
    const drop = (name) =>
      button(`Drop ${nameOf(name)}`, () =>
        this.#actions.edit({ [name]: null, ...DROPPED_WITH[name] }),
      );
    fill(
      $("nothing"),
      page.hint && [h("span", {}, plain(page.hint)), conditionsIn(page.hint).map(drop)],
    );
    if (focused) this.focus(focused);
  }

  // News must not move the list under someone who is reading down it.
  offer(page) {
    if ($("scroller").scrollTop < 20) return this.show(page);
    this.#waiting = page;
    $("fresh").hidden = false;
  }

  // One's own change shows at once, and moves nothing else.
  async amend(tweet) {
    const limit = $("list").children.length + NEWCOMERS;
    const { tweets } = await this.#actions.page({ limit });
    const item = this.#button(tweet.id);
    if (!item) return;
    if (tweets.some(({ id }) => id === tweet.id)) fill(item, summary(tweet));
    else item.parentNode.remove();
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
    this.#button(id)?.focus({ preventScroll: true });
  }

  #button(id) {
    return [...$("list").querySelectorAll("button")].find((item) => item.value === id);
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
  byline(tweet),
  words(tweet),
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
