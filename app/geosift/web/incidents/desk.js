// The incident that is open, and all that staff do to it.

import { send } from "../api.js";
import { $, button, fill, h, redraw, submitting } from "../dom.js";
import * as format from "../format.js";
import { reporting, unsay } from "../messages.js";
import { byline, words } from "../post.js";
import { signature } from "../signature.js";
import { update } from "../state.js";
import { badges, urgency } from "../tags.js";
import { whereabouts } from "../whereabouts.js";

// Each status, with its key.
const KEYS = { new: "u", verified: "v", assigned: null, resolved: "r", dismissed: "d" };
const FIELDS = { a: "assignee", n: "note" };

export class Desk {
  incident = null;
  isPlacing = false;

  constructor(settings, session, { open, changed }) {
    this.settings = settings;
    // A change names the version that was on the screen, so it never overwrites another's unseen.
    const change = async (method, route, body) => {
      const { id, version } = this.incident;
      const path = session.path(`incidents/${id}${route}`);
      const result = await send(method, path, {}, { ...body, version, by: signature() }).finally(
        changed,
      );
      if (result.id === this.incident?.id) this.show(result, true);
      return result;
    };
    const form = (id, work) => {
      $(id).onsubmit = submitting(
        reporting("work", async (fields, element) => {
          await work(fields, element);
          if (id !== "assign") element.reset();
          $("desk").focus({ preventScroll: true });
        }),
      );
    };
    this.edit = reporting("work", (body) => change("PATCH", "", body));
    form("assign", ({ assignee }) => change("PATCH", "", { assignee: assignee.trim() || null }));
    form("add-note", (note) => change("PATCH", "", note));
    form("set-point", ({ point }) => {
      const [lat, lon] = point.split(/[,\s]+/).map(Number);
      return change("PATCH", "", { lat, lon });
    });
    form("merge", ({ other }) => change("POST", "/merge", { incidents: [Number(other)] }));
    form("split", async (_, element) => {
      const tweets = new FormData(element).getAll("tweet");
      if (!tweets.length) throw new Error("Tick the reports that belong apart.");
      open((await change("POST", "/split", { tweets })).id);
    });
    $("place").onclick = () => this.#setPlacing(!this.isPlacing);
    $("close-desk").onclick = () => open(null);
  }

  show(incident, isNews) {
    const before = this.incident;
    this.incident = incident;
    $("desk").hidden = !incident;
    if (!isNews) {
      unsay("work");
      this.stopPlacing();
      for (const each of $("desk").querySelectorAll("form")) each.reset();
    }
    if (!incident) return;
    const field = $("assign").assignee;
    if (!isNews || field.value.trim() === (before.assignee ?? ""))
      field.value = incident.assignee ?? "";
    fill($("about"), about(incident));
    redraw(
      $("statuses"),
      Object.keys(KEYS).map((status) => this.#status(status)),
    );
    if (!isNews || before.lat !== incident.lat || before.lon !== incident.lon)
      fill($("where"), where(incident, this.settings));
    $("place").textContent = incident.lat == null ? "Place it on the map" : "Move it on the map";
    const ticked = new FormData($("split")).getAll("tweet");
    redraw(
      $("reports"),
      incident.tweets.map((tweet) => report(tweet, incident.reports > 1, ticked)),
    );
    $("split").querySelector(":scope > .changes").hidden = incident.reports < 2;
    fill($("history"), incident.history.toReversed().map(entry));
    if (isNews) return;
    $("desk").focus({ preventScroll: true });
    $("desk").scrollTop = 0;
  }

  // Returns whether the key meant anything.
  press(key) {
    const status = Object.keys(KEYS).find((each) => KEYS[each] === key);
    if (!this.incident || !this.settings.may_write) return false;
    if (status) this.edit({ status });
    else if (key in FIELDS) $("desk").querySelector(`[name=${FIELDS[key]}]`).focus();
    return Boolean(status) || key in FIELDS;
  }

  // Returns whether it was placing.
  stopPlacing() {
    const was = this.isPlacing;
    this.#setPlacing(false);
    return was;
  }

  #setPlacing(isOn) {
    this.isPlacing = $("place").ariaPressed = isOn;
    $("incidents-view").classList.toggle("placing", isOn);
    if (isOn) $("incident-map").scrollIntoView({ block: "nearest" });
  }

  #status(status) {
    return button(format.capital(status), () => this.edit({ status }), {
      value: status,
      ariaPressed: status === this.incident.status,
      ariaKeyShortcuts: KEYS[status],
      disabled: !this.settings.may_write,
    });
  }
}

const about = (incident) => [
  h("h2", {}, `Incident ${incident.id}`),
  words(incident, "p"),
  h("p.traits", {}, urgency(incident), badges(incident.tags), incident.urgent_words.join(" · ")),
  h(
    "p.quiet",
    {},
    `${format.plural(incident.reports, "report")} by ${format.plural(incident.authors, "author")}, from ${format.time(incident.first_at)} to ${format.time(incident.last_at)}.`,
  ),
  incident.reopened && h("p.problem", {}, "It was reported again after it had been closed."),
  incident.cleared &&
    h(
      "p.problem",
      {},
      "A later report says that it is over: ",
      h("q", { dir: "auto" }, format.text(incident.cleared)),
    ),
];

const where = (incident, settings) => [
  incident.mention && h("p", {}, h("b", {}, format.text(incident.mention))),
  incident.lat == null
    ? h("p.quiet", {}, "It has no position yet.")
    : [
        h(
          "p.quiet",
          {},
          format.position(incident),
          incident.location_source === "staff" && ", placed by staff",
          incident.radius_km > 0 && `, to within ${format.km(incident.radius_km)}`,
        ),
        whereabouts(incident, settings),
      ],
];

const report = (tweet, maySplit, ticked) =>
  h(
    "li",
    {},
    maySplit &&
      h("input.changes", {
        type: "checkbox",
        name: "tweet",
        value: tweet.id,
        checked: ticked.includes(tweet.id),
        ariaLabel: `Split off the report by ${format.author(tweet)}`,
      }),
    button(
      [byline(tweet), words(tweet)],
      () => update({ view: "event", tweet: tweet.id }, { step: true }),
      { value: tweet.id },
    ),
  );

const DEEDS = {
  status: (status) => `set it to ${status}`,
  assignee: (name) => (name ? `assigned ${name}` : "removed the assignee"),
  note: (text) => `noted: ${text}`,
  lat: (lat) => (lat == null ? "removed its place" : "placed it"),
  merged: (ids) => `merged in ${ids.join(", ")}`,
  merged_into: (id) => `merged another into ${id}`,
  split_into: (id) => `split off incident ${id}`,
  split_from: (id) => `split it from incident ${id}`,
};

const entry = ({ time, by, change }) =>
  h(
    "li",
    {},
    h("time", {}, format.time(time)),
    ` ${by ?? (change.reopened ? "A new report" : "Someone")} `,
    Object.keys(DEEDS)
      .filter((name) => name in change)
      .map((name) => DEEDS[name](change[name]))
      .join("; "),
  );
