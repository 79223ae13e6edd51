// The incidents view: a list in order of urgency, a map, and the one that is open.

import { Answers } from "../answers.js";
import { download, get } from "../api.js";
import { BaseMap } from "../basemap.js";
import { $, button, h, redraw } from "../dom.js";
import * as format from "../format.js";
import { inTurn, reporting, say, unsay } from "../messages.js";
import { words } from "../post.js";
import { state, update } from "../state.js";
import { badges, urgency } from "../tags.js";
import { plain } from "../wording.js";
import { Desk } from "./desk.js";
import { Pins } from "./pins.js";

const PAGE = 100;
const TYPING_MS = 250;
const SHELVES = {
  open: "new,verified,assigned",
  new: "new",
  closed: "resolved,dismissed",
  all: null,
};
const STEPS = { j: 1, ArrowDown: 1, k: -1, ArrowUp: -1 };

export class IncidentView {
  needsEvent = true;
  #answers = new Answers();
  #feed = { event: null, after: null, revision: null, changes: 0 };
  #limit = PAGE;
  #place = 0; // in the list, of the incident that is open
  #isShown = false;
  #refresh = inTurn("incidents", () => this.#catchUp());

  constructor(settings, session) {
    this.session = session;
    this.base = new BaseMap($("incident-map"), settings, "incident_map");
    this.desk = new Desk(settings, session, { open, changed: () => session.refresh() });
    this.pins = new Pins(this.base, { open, desk: this.desk });
    $("shelves").append(
      ...Object.keys(SHELVES).map((shelf) =>
        button(format.capital(shelf), () => update({ shelf }, { step: true }), { value: shelf }),
      ),
    );
    let typing;
    $("find").oninput = ({ target }) => {
      clearTimeout(typing);
      const find = /[\p{L}\p{N}]/u.test(target.value) ? target.value : null;
      typing = setTimeout(update, TYPING_MS, { find });
    };
    $("more-incidents").onclick = () => {
      this.#limit += PAGE;
      this.#refresh();
    };
    for (const each of $("incidents-view").querySelectorAll("[data-format]")) {
      const { format: form } = each.dataset;
      each.onclick = reporting("export", () =>
        download(`incidents.${form}`, session.path("incidents"), {
          ...this.#conditions(),
          format: form,
        }),
      );
    }
    $("briefing").onclick = reporting("briefing", () =>
      download("briefing.html", session.path("briefing"), {
        format: "html",
        since: $("shift").value,
        timezone: format.ZONE,
      }),
    );
    addEventListener("keydown", (press) => this.#isShown && this.#press(press));
  }

  show() {
    this.#isShown = true;
    for (const each of $("shelves").children)
      each.ariaPressed = each.value === (state.shelf ?? "open");
    if (document.activeElement !== $("find")) $("find").value = state.find ?? "";
    this.#refresh();
  }

  hide() {
    if (!this.#isShown) return;
    [this.#isShown, this.#answers] = [false, new Answers()];
    for (const action of ["incidents", "incident"]) unsay(action);
  }

  #conditions() {
    return { status: SHELVES[state.shelf ?? "open"], q: state.find };
  }

  async #catchUp() {
    if (!this.#isShown) return;
    const { name: event, region } = this.session.event;
    await Promise.all([this.#readFeed(event), this.base.useRegion(region)]);
    const [part, { changes }] = [this.#answers.part.bind(this.#answers), this.#feed];
    const asked = { ...this.#conditions(), limit: this.#limit };
    await part(
      "list",
      { event, ...asked },
      changes,
      () => get(this.session.path("incidents"), asked),
      (page) => this.#showList(page),
    );
    await part(
      "open",
      { event, id: state.incident },
      changes,
      ({ id }) => this.#read(id),
      (incident, isNews) => {
        const before = this.desk.incident;
        this.desk.show(incident, isNews);
        this.pins.showOpen(incident, isNews);
        this.#markOpen();
        if (!incident && before) this.#item(before.id)?.focus();
      },
    );
  }

  // The change feed says whether anyone, or any post, has changed an incident.
  async #readFeed(event) {
    const [feed, revision] = [this.#feed, this.session.pulse?.revision];
    if (feed.event === event && feed.revision === revision) return;
    const after = feed.event === event ? feed.after : "now";
    const page = await get(this.session.path("changes"), {
      of: "incidents",
      after,
      limit: 1,
    }).catch((error) => (error.status === 409 ? { more: true } : Promise.reject(error)));
    const hasNews = after === "now" || page.more || page.changes.length > 0;
    this.#feed = {
      event,
      revision,
      after: page.more ? "now" : page.after,
      changes: feed.changes + hasNews,
    };
  }

  async #read(id) {
    try {
      const incident = id
        ? await get(this.session.path(`incidents/${encodeURIComponent(id)}`))
        : null;
      if (incident && String(incident.id) !== id)
        say("incident", `Incident ${id} was merged into incident ${incident.id}.`);
      else unsay("incident");
      return incident;
    } catch (error) {
      if (![404, 422].includes(error.status)) throw error;
      say("incident", `There is no incident ${id} in this event.`);
      return null;
    }
  }

  #showList({ incidents, total, next, hint }) {
    const items = incidents.map((each) =>
      h(
        "li",
        {},
        button(summary(each), () => open(each.id), { value: each.id }),
      ),
    );
    redraw($("incident-list"), items);
    this.#markOpen();
    $("incident-count").textContent = format.plural(total, "incident");
    $("more-incidents").hidden = !next;
    $("no-incidents").textContent = hint ? plain(hint) : total ? "" : "There is none here.";
    this.pins.show(incidents, total);
  }

  #markOpen() {
    for (const [place, each] of $("incident-list").querySelectorAll("button").entries()) {
      each.ariaCurrent = each.value === state.incident || null;
      if (each.ariaCurrent) this.#place = place;
    }
  }

  #item(id) {
    return $("incident-list").querySelector(`[value="${Number(id)}"]`);
  }

  #press(press) {
    const isTyping = press.target.matches("input:not([type=checkbox]), textarea, select, .map");
    if (press.ctrlKey || press.metaKey || press.altKey) return;
    if (press.key === "Escape")
      return isTyping ? press.target.blur() : this.desk.stopPlacing() || open(null);
    if (isTyping) return;
    if (press.key in STEPS) {
      const items = [...$("incident-list").querySelectorAll("button")];
      const found = items.indexOf(this.#item(state.incident));
      // One that was just closed has left the list, and the next has its place.
      const next = items[found >= 0 ? found + STEPS[press.key] : state.incident ? this.#place : 0];
      next?.scrollIntoView({ block: "nearest" });
      if (next) open(next.value);
    } else if (!this.desk.press(press.key)) return;
    press.preventDefault();
  }
}

function open(incident) {
  update({ incident }, { step: true });
}

const summary = (incident) => [
  h(
    "span.byline",
    {},
    urgency(incident),
    h("b", {}, incident.mention ?? `Incident ${incident.id}`),
    h("time", {}, format.time(incident.last_at)),
  ),
  words(incident),
  h(
    "span.traits",
    {},
    h(
      `span.status.${incident.status}`,
      {},
      incident.status,
      incident.assignee && `: ${incident.assignee}`,
    ),
    badges(incident.tags),
    incident.lat == null && h("span.badge.warning", {}, "no position"),
    incident.reopened && h("span.badge.warning", {}, "reported again"),
    incident.cleared && h("span.badge.tag-cleared", {}, "said to be over"),
    `no. ${incident.id}, ${format.plural(incident.reports, "report")}`,
  ),
];
