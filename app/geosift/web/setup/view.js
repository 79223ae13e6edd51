// Setting up: an event and its sources, its files, a map, alerts, and the jobs that these start.

import { asBody, get, remove, send, upload } from "../api.js";
import { $, fill, h, onFiles, options, submitting } from "../dom.js";
import * as format from "../format.js";
import { inTurn, reporting } from "../messages.js";
import { preview } from "../preview.js";
import { update } from "../state.js";
import { plain } from "../wording.js";
import { Alerts } from "./alerts.js";
import { Jobs } from "./jobs.js";
import { Regions } from "./regions.js";

// The parts of an event's overview that are not its definition.
const FACTS =
  /^(name|tweets|marks|untagged|track_fixes|weather_readings|pictures|fitted_\w+|filters|sources)$/;

export class SetupView {
  #isNew = false;
  #filledFor; // the name of the event that the form shows
  #refresh = inTurn("setup", () => this.#catchUp());

  constructor(_, session) {
    this.session = session;
    const renew = async () => {
      await session.check({ anew: true });
      await Promise.all([session.refresh(), this.regions.read()]);
    };
    this.jobs = new Jobs(renew);
    this.regions = new Regions(this.jobs, (regions) => this.#offer(regions));
    this.alerts = new Alerts(session);

    $("define").onsubmit = submitting(
      reporting("define", (fields, form) =>
        busy(form, async () => {
          await this.#define(fields);
          await renew();
        }),
      ),
    );
    $("new-event").onclick = () => {
      this.#isNew = true;
      this.show();
      $("define").elements.name.focus();
    };
    $("delete-event").onclick = reporting("delete", async () => {
      if (!confirm(`Delete the event ${session.event.name}, with all its posts and incidents?`))
        return;
      await remove(`events/${session.event.name}`);
      session.open(null);
      await renew();
    });
    $("refit").onclick = reporting("refit", async () =>
      this.jobs.add(await send("POST", session.path("refit"))),
    );
    $("forget").onsubmit = submitting(
      reporting("forget", async ({ user }, form) => {
        if (!confirm(`Erase every post by ${user}, and keep new ones out?`)) return;
        this.jobs.add(await send("POST", session.path("forget"), {}, { users: [user] }));
        form.reset();
      }),
    );
    onFiles(
      $("posts"),
      reporting("posts", (files) => this.#addPosts(files)),
    );
    for (const [route, method] of Object.entries({ track: "PUT", weather: "POST" })) {
      onFiles(
        $(`${route}-file`),
        reporting(route, async (files) => {
          const { storm, wind_unit, rain_unit } = Object.fromEntries(new FormData($("units")));
          for (const file of files) {
            const given = { wind_unit, ...(route === "track" ? { storm } : { rain_unit }) };
            const { errors, rejected } = await get(
              session.path(route),
              given,
              asBody(file, method),
            );
            fill(
              $("storm-read"),
              `${file.name} was read. `,
              rejected > 0 && `${format.plural(rejected, "row")} left out. ${plain(errors[0])}`,
            );
          }
          await renew();
        }),
      );
    }
  }

  show() {
    const event = this.#isNew ? null : this.session.event;
    if (!this.isShown) this.regions.read();
    this.isShown = true;
    for (const part of $("setup-view").querySelectorAll(".of-event")) part.hidden = !event;
    if (this.#filledFor !== (event?.name ?? null)) this.#fillForm(event);
    this.#refresh();
  }

  hide() {
    this.isShown = this.#isNew = false;
  }

  async #catchUp() {
    const { event, pulse } = this.session;
    if (event) {
      const counts = [
        format.plural(event.tweets, "post"),
        format.plural(event.track_fixes, "track position"),
        format.plural(event.weather_readings, "weather reading"),
      ];
      $("holdings").textContent = `It has ${counts.join(", ")}.`;
      fill($("sources"), pulse?.sources.map(health));
    }
    await Promise.all([this.jobs.read(), event && this.alerts.read()]);
  }

  #fillForm(event) {
    const form = $("define");
    this.#filledFor = event?.name ?? null;
    form.reset();
    for (const input of form.querySelectorAll("[name]")) {
      const value = event?.[input.name];
      if (input.type === "checkbox") input.checked = Boolean(value);
      else if (value != null) input.value = [value].flat().join(", ");
    }
    form.elements.name.readOnly = Boolean(event);
    $("define-title").textContent = event ? `The event ${event.name}` : "Create an event";
    form.querySelector(".primary").textContent = event ? "Save" : "Create";
  }

  #offer(regions) {
    const select = $("define").region;
    const usual = this.#filledFor
      ? this.session.event?.region
      : regions.length === 1 && regions[0].name;
    const names = Object.fromEntries(regions.map(({ name }) => [name, name]));
    fill(select, options({ "": "None", ...names }, select.value || usual || ""));
  }

  async #define({ name, bluesky, follow_weather, region, ...fields }) {
    const before = this.#filledFor ? await get(`events/${name}`) : {};
    if (!this.#filledFor && this.session.events.some((each) => each.name === name))
      throw new Error(`There is an event named ${name} already.`);
    const kept = Object.fromEntries(Object.entries(before).filter(([key]) => !FACTS.test(key)));
    const given = {
      bluesky: Boolean(bluesky),
      follow_weather: Boolean(follow_weather),
      region: region || null,
    };
    await send(
      "PUT",
      `events/${name}`,
      {},
      { ...kept, ...fields, ...given, ...(!region && { assume_local: false }) },
    );
    this.#isNew = false;
    if (name !== this.session.event?.name) this.session.open(name);
    else update({});
  }

  async #addPosts(files) {
    const isPicture = ({ type, name }) => type.startsWith("image/") || /\.hei[cf]$/i.test(name);
    const [pictures, tweets] = [files.filter(isPicture), files.filter((file) => !isPicture(file))];
    if (!tweets.length)
      throw new Error("Add pictures together with the file of posts that names them.");
    for (const file of tweets) {
      const reading = await preview(file, "Add these posts");
      if (reading)
        await busy($("posts").parentNode, async () =>
          this.jobs.add(
            await upload("POST", this.session.path("files"), reading, { tweets: [file], pictures }),
          ),
        );
    }
  }
}

async function busy(element, work) {
  element.ariaBusy = true;
  await work().finally(() => (element.ariaBusy = null));
}

const health = (source) =>
  h(
    "li",
    {},
    h("b", {}, source.name),
    " ",
    h(`span.badge.${source.state === "following" ? "tag-cleared" : "warning"}`, {}, source.state),
    source.last_message_at &&
      ` Last heard ${format.ago(source.last_message_at)}, ${Math.round(source.lag_s)} s behind.`,
    source.last_error &&
      h(
        "p.quiet",
        {},
        `Last error, ${format.ago(source.last_error_at)}: ${plain(source.last_error)}`,
      ),
    source.gaps.map(({ since, until }) =>
      h("p.problem", {}, `Posts are missing from ${format.time(since)} to ${format.time(until)}.`),
    ),
  );
