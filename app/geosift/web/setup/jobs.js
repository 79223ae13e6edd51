// Long work: its progress while it runs, and what it added and left out.

import { get, remove } from "../api.js";
import { $, button, h, redraw } from "../dom.js";
import * as format from "../format.js";
import { reporting } from "../messages.js";
import { update } from "../state.js";
import { plain } from "../wording.js";

const SHOWN = 6;
const DOING = {
  build_region: "Building the map",
  add_to_region: "Adding to the map",
  add_to_event: "Adding posts to",
  refit_event: "Scoring",
  forget_in_event: "Erasing a person from",
};
const isOver = ({ state }) => !["queued", "running"].includes(state);

export class Jobs {
  #running = new Set();
  #shown = "";

  constructor(finished) {
    this.finished = finished;
  }

  async add({ id }) {
    this.#running.add(id);
    await this.read();
    $("jobs").scrollIntoView({ block: "nearest", behavior: "smooth" });
  }

  async read() {
    const { jobs } = await get("jobs");
    const hasEnded = jobs.some((job) => isOver(job) && this.#running.has(job.id));
    this.#running = new Set(jobs.filter((job) => !isOver(job)).map(({ id }) => id));
    const shown = jobs.filter((job, at) => at < SHOWN || !isOver(job));
    $("jobs").hidden = !shown.length;
    if (JSON.stringify(shown) !== this.#shown) redraw($("job-list"), shown.map(describe));
    this.#shown = JSON.stringify(shown);
    if (hasEnded) this.finished();
  }
}

function describe(job) {
  const { progress, result, state } = job;
  const [, name] = job.subject.split("/");
  const share = progress?.total ? { value: progress.done / progress.total } : {};
  return h(
    "li",
    {},
    h("b", {}, `${DOING[job.kind] ?? format.capital(format.words(job.kind))} ${name ?? ""} `),
    h(`span.badge.${{ done: "tag-cleared", failed: "warning" }[state] ?? "plain"}`, {}, state),
    !isOver(job) && [
      h("progress", { ariaLabel: "Progress", ...share }),
      progress &&
        h("span.quiet", {}, `${format.capital(progress.doing)}: ${format.count(progress.done)} `),
      button(
        "Stop",
        reporting("stop", () => remove(`jobs/${job.id}`)),
        { className: "changes", value: job.id },
      ),
    ],
    job.kind === "add_to_event" &&
      result &&
      h(
        "p",
        {},
        added(result),
        " ",
        button("See them", () => update({ view: null, event: name }, { step: true })),
      ),
    job.error && h("p.problem", {}, plain(job.error)),
    job.notes.map((note) => h("p.quiet", {}, plain(note))),
  );
}

const added = ({ added, updated, rejected, withheld }) =>
  `${format.plural(added, "post")} added, ${format.count(updated)} updated, ${format.count(rejected + withheld)} left out.`;
