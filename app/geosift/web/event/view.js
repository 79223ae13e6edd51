// The event view: asks the API for whatever the state calls for, and hands it to the parts.

import { download, get, query, send } from "../api.js";
import { BaseMap } from "../basemap.js";
import { $, fill, h, inTurn, reporting, showProblem } from "../dom.js";
import * as format from "../format.js";
import { state, update } from "../state.js";
import { card } from "./card.js";
import { CLEARED, Conditions } from "./conditions.js";
import { Filters } from "./filters.js";
import { List } from "./list.js";
import { Marks } from "./marks.js";
import { Storm } from "./storm.js";
import { Timeline } from "./timeline.js";

const PAGE = 40;

export class EventView {
  #conditions = new Conditions();
  #events = null;
  #name = null;
  #revision = "";
  #asked = {}; // by part: the question that it last showed the answer to, and that answer
  #isShown = false;
  #tweet = null;
  #refresh = inTurn(() => this.#catchUp());

  constructor(settings) {
    this.settings = settings;
    this.base = new BaseMap($("event-map"), settings, "map");
    const open = (tweet) => update({ tweet }, { step: true });
    const near = (...place) => {
      update({ tweet: null });
      this.filters.near(...place);
    };
    this.actions = {
      open,
      near,
      close: () => open(null),
      mark: reporting((related) => this.#mark(related)),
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
      page: (cursor) => this.#page(cursor),
      edit: (to) => this.#conditions.edit(to),
    });
    this.marks = new Marks(this.base, this.actions);
    this.storm = new Storm(this.base.map);

    $("save").hidden = !settings.may_write;
    $("event").onchange = ({ target }) =>
      update(
        { ...CLEARED, event: target.value, filter: null, tweet: null, map: null },
        { step: true },
      );
    for (const each of document.querySelectorAll(".exports button")) {
      const { format: form } = each.dataset;
      each.onclick = reporting(() =>
        download(`${this.#name}.${form}`, this.#path("tweets"), {
          ...this.#listing(),
          format: form,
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
    this.#isShown = false;
    this.timeline.stop();
    $("event-view").hidden = $("no-events").hidden = true;
  }

  async poll() {
    try {
      if (this.#name) this.#revision = (await get(this.#path("revision"))).revision;
      else this.#events = null;
      this.#showLink(true);
    } catch (error) {
      if (error.status !== 404) return this.#showLink(false);
      this.#events = this.#name = null;
    }
    await this.#refresh();
  }

  #showLink(isLive) {
    $("live").textContent = isLive ? "Live" : "No connection; this may be out of date";
    $("live").classList.toggle("lost", !isLive);
  }

  #showState() {
    this.filters.show();
    this.timeline.show();
    this.list.showLimits(this.#conditions.all);
  }

  async #catchUp() {
    if (!this.#isShown || !(await this.#openEvent())) return;
    const { since, until, tag, ...others } = this.#conditions.all;
    const all = this.#conditions.all;
    await this.#placeMap(all);
    this.marks.showArea(all);

    // The timeline and the tags each show what they could add, so each leaves out its own condition.
    const pending = new Map();
    const summary = (given) => {
      const key = String(query(Object.fromEntries(Object.entries(given).sort())));
      return pending.get(key) ?? pending.set(key, get(this.#path("summary"), given)).get(key);
    };
    const view = { ...all, view: this.base.box(0.1), zoom: this.base.map.getZoom() };
    await Promise.all([
      this.#part(
        "counts",
        all,
        () => Promise.all([summary(all), summary({ ...others, since, until })]),
        ([passing, untagged]) => this.#showCounts(passing, untagged.tags),
      ),
      this.#part("timeline", { ...others, tag }, summary, (answer) =>
        this.timeline.showCounts(answer),
      ),
      this.#part(
        "map",
        view,
        (given) => get(this.#path("map"), given),
        (answer) => this.#showMap(answer),
      ),
      this.#part(
        "list",
        this.#listing(),
        () => this.#page(),
        (page, isNews) => (isNews ? this.list.offer(page) : this.list.show(page)),
      ),
      this.#part(
        "track",
        {},
        () => get(this.#path("track")),
        ({ fixes }) => {
          this.storm.showTrack(fixes);
          $("storm-legend").hidden = !fixes.length;
        },
      ),
      this.#part(
        "card",
        { id: state.tweet },
        ({ id }) => id && this.#read(id),
        (...given) => this.#showCard(...given),
      ),
    ]);
    const eyeTime = this.#tweet?.created_at
      ? Date.parse(this.#tweet.created_at)
      : this.timeline.now;
    await this.#part(
      "eye",
      { eyeTime },
      () => eyeTime,
      (time) => this.storm.showEye(time),
    );
  }

  // Asks again only if the question or the event's data has changed.
  async #part(name, given, ask, show) {
    const [question, revision, last] = [JSON.stringify(given), this.#revision, this.#asked[name]];
    if (last?.question === question && last.revision === revision) return;
    const answer = await ask(given);
    this.#asked[name] = { question, revision, answer: JSON.stringify(answer) };
    const isNews = last?.question === question;
    if (!isNews && last) showProblem(null);
    if (!isNews || last.answer !== this.#asked[name].answer) show(answer, isNews);
  }

  async #openEvent() {
    if (!this.#events) {
      this.#events = (await get("events")).events;
      fill(
        $("event"),
        this.#events.map(({ name }) => h("option", {}, name)),
      );
    }
    const event = this.#events.find(({ name }) => name === state.event) ?? this.#events[0];
    $("event-view").hidden = !this.#isShown || !event;
    $("no-events").hidden = !this.#isShown || Boolean(event);
    if (!event || event.name === this.#name) return Boolean(event);

    if (state.event && state.event !== event.name)
      showProblem(new Error(`There is no event named ${state.event}.`));
    const path = `events/${event.name}`;
    [this.#conditions.saved, { revision: this.#revision }] = await Promise.all([
      get(`${path}/filters`),
      get(`${path}/revision`),
    ]);
    [this.#name, this.#asked] = [event.name, {}];
    $("event").value = event.name;
    $("synthetic").hidden = !event.synthetic;
    this.timeline.stop();
    this.filters.showSaved();
    update({ event: event.name });
    return true;
  }

  // With no place in the URL, the map goes to the first tweets that have one.
  async #placeMap(conditions) {
    if (this.base.restore() && state.map !== this.waitingAt) return;
    await this.#part(
      "extent",
      { conditions, at: state.map },
      () => get(this.#path("map"), { ...conditions, zoom: 0 }),
      ({ extent }) => {
        this.base.fitBox(extent);
        this.waitingAt = extent ? undefined : state.map;
      },
    );
  }

  #showCounts(summary, tagCounts) {
    this.filters.showCounts(summary, tagCounts);
    const passing = [
      h("b", {}, format.count(summary.total)),
      ` of ${format.plural(summary.stored, "tweet")}`,
    ];
    $("count-again").textContent =
      `${format.count(summary.total)} of ${format.count(summary.stored)}`;
    fill(
      $("count"),
      passing,
      !summary.stored && [". Run ", h("code", {}, `geosift event add ${this.#name} FILE`)],
    );
  }

  #showMap(map) {
    this.marks.showTweets(map);
    const unplaced = map.total - map.positioned;
    $("on-map").textContent =
      `${format.count(map.in_view)} of ${format.count(map.total)} in this area` +
      (unplaced ? `; ${format.count(unplaced)} with no position` : "");
  }

  #showCard(tweet, isNews) {
    const [before, focused] = [
      this.#tweet,
      $("card").contains(document.activeElement) && document.activeElement.name,
    ];
    this.#tweet = tweet;
    $("card").hidden = !tweet;
    $("listing").inert = Boolean(tweet);
    if (tweet) fill($("card"), card(tweet, this.#tweetPath(tweet.id), this.settings, this.actions));
    if (isNews && tweet) return focused && $("card").querySelector(`[name=${focused}]`)?.focus();
    this.marks.showChosen(tweet);
    if (tweet) {
      $("card").focus({ preventScroll: true });
      $("card").scrollTop = 0;
    } else if (before) {
      this.list.focus(before.id);
    }
  }

  #read(id) {
    return get(this.#tweetPath(id)).catch((error) => {
      if (error.status === 404) update({ tweet: null });
      throw error;
    });
  }

  async #mark(related) {
    await send("PUT", `${this.#tweetPath(this.#tweet.id)}/label`, {}, { related });
    await this.poll();
  }

  async #save(name) {
    this.#conditions.saved[name] = await send(
      "PUT",
      this.#path(`filters/${name}`),
      {},
      this.#conditions.all,
    );
    this.filters.showSaved();
    this.#conditions.choose(name);
  }

  #listing() {
    return { ...this.#conditions.all, sort: this.list.sort };
  }

  #page(cursor) {
    return get(this.#path("tweets"), { ...this.#listing(), limit: PAGE, cursor });
  }

  #path(route) {
    return `events/${this.#name}/${route}`;
  }

  #tweetPath(id) {
    return this.#path(`tweets/${encodeURIComponent(id)}`);
  }
}
