// Picks the view, and keeps it current.

import { get } from "./api.js";
import { $ } from "./dom.js";
import { CLEARED } from "./event/conditions.js";
import { EventView } from "./event/view.js";
import { IncidentView } from "./incidents/view.js";
import { LocateView } from "./locate/view.js";
import { inTurn, reporting, say, unsay } from "./messages.js";
import { Session } from "./session.js";
import { SetupView } from "./setup/view.js";
import { onChange, state, update } from "./state.js";
import { defineTags } from "./tags.js";

const POLL_MS = 1000;
const OF_POSTS = ["filter", "tweet", "sort", "map", ...Object.keys(CLEARED)];

await reporting("start", async () => {
  const settings = await get("viewer");
  defineTags(settings.tags);
  document.body.classList.toggle("read-only", !settings.may_write);
  const session = new Session();
  const views = {
    incidents: new IncidentView(settings, session),
    event: new EventView(settings, session),
    locate: new LocateView(settings),
    setup: new SetupView(settings, session),
  };

  // The view that a link means, if it names none.
  function usual() {
    if (!session.events.length) return "setup";
    if (!state.incident && OF_POSTS.some((name) => name in state)) return "event";
    return state.incident || session.pulse?.has_incidents ? "incidents" : "event";
  }

  function show() {
    const isKnown = !state.view || Object.hasOwn(views, state.view);
    if (isKnown) unsay("view");
    else say("view", `There is no view named ${state.view}.`);
    const isReady = session.isAsked && session.pulse;
    const current =
      state.view ?? (isReady || (session.isKnown && !session.events.length) ? usual() : null);
    if (current && (!state.view || (isReady && !state.event)))
      return update({ view: current, event: state.event ?? session.event?.name });
    for (const [name, view] of Object.entries(views)) {
      $(`show-${name}`).ariaCurrent = name === current ? "page" : null;
      const isShown = name === current && (isReady || !view.needsEvent);
      $(`${name}-view`).hidden = !isShown;
      if (isShown) view.show();
      else view.hide();
    }
    $("no-events").hidden = !(
      views[current]?.needsEvent &&
      session.isKnown &&
      !session.events.length
    );
  }

  const check = inTurn("check", async () => {
    await session.check();
    show();
  });
  for (const name of Object.keys(views)) {
    $(`show-${name}`).onclick = () => update({ view: name }, { step: true });
  }
  $("start-setup").onclick = $("show-setup").onclick;
  session.refresh = check;
  onChange(() => (session.isAsked ? show() : check()));
  // Dropped beside its place, a file would otherwise replace the page.
  for (const kind of ["dragover", "drop"])
    addEventListener(kind, (drag) => drag.target.type === "file" || drag.preventDefault());
  check();
  setInterval(() => document.hidden || check(), POLL_MS);
})();
