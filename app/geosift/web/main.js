// Picks the view.

import { get } from "./api.js";
import { $, inTurn, reporting } from "./dom.js";
import { EventView } from "./event/view.js";
import { LocateView } from "./locate/view.js";
import { onChange, state, update } from "./state.js";
import { defineTags } from "./tags.js";

const POLL_MS = 2000;

await reporting(async () => {
  const settings = await get("viewer");
  defineTags(settings.tags);
  const views = { event: new EventView(settings), locate: new LocateView(settings) };
  const current = () => (state.view === "locate" ? "locate" : "event");

  function show() {
    for (const [name, view] of Object.entries(views)) {
      $(`show-${name}`).ariaCurrent = name === current() ? "page" : null;
      if (name === current()) view.show();
      else view.hide();
    }
  }

  for (const name of Object.keys(views)) {
    $(`show-${name}`).onclick = () => update({ view: name }, { step: true });
  }
  onChange(show);
  show();
  setInterval(
    inTurn(() => document.hidden || views[current()].poll()),
    POLL_MS,
  );
})();
