// The event that the views show, and the truth about the connection and the age of its data.

import { get } from "./api.js";
import { $, fill, h } from "./dom.js";
import { CLEARED } from "./event/conditions.js";
import * as format from "./format.js";
import { say, unsay } from "./messages.js";
import { state, update } from "./state.js";

const PATIENCE_MS = 4000;

export class Session {
  events = [];
  event = null; // its overview
  pulse = null; // its revision, its newest tweet's time and its sources' health
  isKnown = false; // whether the server has said which events there are
  #heardAt = null;

  constructor() {
    $("event").onchange = ({ target }) => this.open(target.value);
  }

  open(event, more = {}) {
    const others = { filter: null, tweet: null, incident: null, map: null, incident_map: null };
    update({ ...CLEARED, ...others, event, ...more }, { step: true });
  }

  path(route) {
    return `events/${this.event.name}/${route}`;
  }

  get isAsked() {
    return this.isKnown && (!state.event || state.event === this.event?.name);
  }

  // With `anew`, the events' definitions are read again.
  async check({ anew = false } = {}) {
    const patiently = { patience: PATIENCE_MS };
    try {
      if (anew || !this.event || !this.isAsked) await this.#choose();
      this.pulse = this.event && (await get(this.path("revision"), {}, patiently));
      this.#heardAt = Date.now();
      this.#showStatus();
    } catch (error) {
      if (error.status === 404) return this.check({ anew: true });
      this.#showStatus(error);
    }
  }

  async #choose() {
    const { events } = await get("events", {}, { patience: 3 * PATIENCE_MS });
    const event = state.event ? events.find(({ name }) => name === state.event) : events[0];
    [this.events, this.event, this.pulse, this.isKnown] = [events, event ?? null, null, true];
    const names = [...(event ? [] : [""]), ...events.map(({ name }) => name)];
    if (names.join() !== [...$("event").options].map(({ value }) => value).join())
      fill(
        $("event"),
        names.map((name) => h("option", { disabled: !name }, name)),
      );
    $("event").value = event?.name ?? "";
    $("event").hidden = !events.length;
    $("synthetic").hidden = !event?.synthetic;
    if (state.event && !event) say("event", `There is no event named ${state.event}.`);
    else unsay("event");
  }

  #showStatus(error) {
    const sources = this.pulse?.sources ?? [];
    const troubled = sources.filter((source) => source.state !== "following").length;
    const newest = this.pulse?.newest_at ? `; newest post ${format.ago(this.pulse.newest_at)}` : "";
    const since = this.#heardAt ? ` since ${format.time(this.#heardAt)}` : "";
    const [kind, text] = error
      ? [
          "lost",
          `${error.status ? "The server is failing" : "No connection"}${since}; this may be out of date`,
        ]
      : troubled
        ? [
            "lost",
            `${troubled} of ${format.plural(sources.length, "source")} not coming in${newest}`,
          ]
        : sources.length
          ? ["live", `Live${newest}`]
          : ["idle", this.event ? `Following no source${newest}` : ""];
    Object.assign($("live"), { className: kind, textContent: text });
  }
}
