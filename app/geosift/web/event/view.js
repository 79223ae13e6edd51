// The view of an event's posts: asks for whatever the state calls for, and hands it to the parts.

import { Answers } from "../answers.js";
import { download, get, query, send } from "../api.js";
import { BaseMap } from "../basemap.js";
import { $, button, fill, h } from "../dom.js";
import * as format from "../format.js";
import { inTurn, reporting, say, unsay } from "../messages.js";
import { state, update } from "../state.js";
import { Chosen } from "./chosen.js";
import { Conditions } from "./conditions.js";
import { Filters } from "./filters.js";
import { List } from "./list.js";
import { Marks } from "./marks.js";
import { Storm } from "./storm.js";
import { Timeline } from "./timeline.js";

const PAGE = 40;

export class EventView {
  needsEvent = true;
  #conditions = new Conditions();
  #answers = new Answers();
  #name = null;
  #isShown = false;
  #refresh = inTurn("posts", () => this.#catchUp());

  constructor(settings, session) {
    Object.assign(this, { settings, session });
    this.base = new BaseMap($("event-map"), settings, "map");
    const open = (tweet) => update({ tweet }, { step: true });
    const near = (...place) => {
      update({ tweet: null });
      this.filters.near(...place);
    };
    this.filters = new Filters(this.#conditions, {
      centre: () => {
        const { lat, lng } = this.base.map.getCenter().wrap();
        return { lat, lon: lng };
      },
      save: (name) => this.#save(name),
    });
    this.timeline = new Timeline(this.#conditions, this.#refresh);
    this.list = new List({
      open,
      page: (more) => this.#page(more),
      edit: (to) => this.#conditions.edit(to),
    });
    this.marks = new Marks(this.base, { open, near });
    this.storm = new Storm(this.base.map);
    this.chosen = new Chosen(this, { open, near, close: () => open(null) });

    for (const each of $("event-view").querySelectorAll("[data-format]")) {
      const form = { format: each.dataset.format };
      each.onclick = reporting("export", () =>
        download(`${this.#name}.${form.format}`, session.path("tweets"), {
          ...this.#listing(),
          ...form,
        }),
      );
    }
    addEventListener(
      "keydown",
      ({ key }) => key === "Escape" && this.#isShown && state.tweet && open(null),
    );
  }

  show() {
    this.#isShown = true;
    this.#showState();
    this.#refresh();
  }

  hide() {
    if (!this.#isShown) return;
    [this.#isShown, this.#name] = [false, null];
    this.timeline.stop();
    for (const action of ["posts", "filter", "tweet"]) unsay(action);
  }

  #showState() {
    this.filters.show();
    this.timeline.show();
    this.list.showLimits(this.#conditions.all);
  }

  async #catchUp() {
    if (!this.#isShown || !(await this.#openFilter())) return;
    const [all, ask] = [
      this.#conditions.all,
      (route) => (given) => get(this.session.path(route), given),
    ];
    const { since, until, tag, min_chance, ...others } = all;
    await this.#placeMap(all);
    this.marks.showArea(all);

    // The timeline and the tags each show what they could add, so each leaves out its own condition.
    const pending = new Map();
    const summary = (given) => {
      const key = String(query(Object.fromEntries(Object.entries(given).sort())));
      return pending.get(key) ?? pending.set(key, ask("summary")(given)).get(key);
    };
    const counts = () => Promise.all([summary(all), summary({ ...others, since, until })]);
    const view = { ...all, view: this.base.box(0.1), zoom: this.base.map.getZoom() };
    const { chosen, list, storm, timeline } = this;
    await Promise.all([
      this.#part(
        "list",
        this.#listing(),
        () => this.#page(),
        (page, isNews) => (isNews ? list.offer(page) : list.show(page)),
      ),
      this.#part("counts", all, counts, ([passing, { tags }]) => this.#showCounts(passing, tags)),
      this.#part("timeline", { ...others, tag, min_chance }, summary, (steps) =>
        timeline.showCounts(steps),
      ),
      this.#part("map", view, ask("map"), (map) => this.#showMap(map)),
      this.#part("track", {}, ask("track"), ({ fixes }) => storm.showTrack(fixes)),
      this.#part(
        "card",
        { id: state.tweet },
        ({ id }) => chosen.read(id),
        (...given) => chosen.show(...given),
      ),
    ]);
    const eyeTime = chosen.tweet?.created_at ? Date.parse(chosen.tweet.created_at) : timeline.now;
    await this.#part(
      "eye",
      { eyeTime },
      () => eyeTime,
      (time) => storm.showEye(time),
    );
  }

  #part(name, given, ask, show) {
    return this.#answers.part(name, given, this.session.pulse?.revision, ask, show);
  }

  // A filter that is gone shows nothing, and not everything.
  async #openFilter() {
    const { event } = this.session;
    const isSaved = () =>
      !this.#conditions.name || Object.hasOwn(this.#conditions.saved, this.#conditions.name);
    if (event.name !== this.#name || !isSaved()) {
      const saved = await get(this.session.path("filters"));
      const isNew =
        event.name !== this.#name ||
        Object.keys(saved).join() !== Object.keys(this.#conditions.saved).join();
      [this.#conditions.saved, this.#name, this.#answers] = [saved, event.name, new Answers()];
      if (isNew) this.filters.showSaved();
      this.timeline.stop();
      this.#showState();
    }
    await this.base.useRegion(event.region);
    $("event-view").classList.toggle("gone", !isSaved());
    if (isSaved()) unsay("filter");
    else say("filter", `There is no filter named ${this.#conditions.name}. Choose one below.`);
    if (!isSaved()) fill($("count"));
    return isSaved();
  }

  // With no place in the URL, the map goes to the first tweets that have one.
  async #placeMap(conditions) {
    if (this.base.restore() && state.map !== this.waitingAt) return;
    await this.#part(
      "extent",
      { conditions, at: state.map },
      () => get(this.session.path("map"), { ...conditions, zoom: 0 }),
      ({ extent }) => {
        this.base.fitBox(extent);
        this.waitingAt = extent ? undefined : state.map;
      },
    );
  }

  #showCounts(summary, tagCounts) {
    const [total, stored] = [summary.total, summary.stored].map(format.count);
    this.filters.showCounts(summary, tagCounts);
    $("count-again").textContent = `${total} of ${stored}`;
    fill(
      $("count"),
      h("b", {}, total),
      ` of ${format.plural(summary.stored, "tweet")}`,
      !summary.stored && [" ", button("Add posts", $("show-setup").onclick)],
    );
  }

  #showMap(map) {
    this.marks.showTweets(map);
    const unplaced = map.total - map.positioned;
    $("on-map").textContent =
      `${format.count(map.in_view)} of ${format.count(map.total)} in this area` +
      (unplaced ? `; ${format.count(unplaced)} with no position` : "");
  }

  async #save(name) {
    const path = this.session.path(`filters/${name}`);
    this.#conditions.saved[name] = await send("PUT", path, {}, this.#conditions.all);
    this.filters.showSaved();
    this.#conditions.choose(name);
  }

  #listing() {
    return { ...this.#conditions.all, sort: this.list.sort };
  }

  #page(more) {
    return get(this.session.path("tweets"), { ...this.#listing(), limit: PAGE, ...more });
  }
}
