// A message belongs to an action, and stays until that succeeds or someone dismisses it.

import { $, button, h } from "./dom.js";
import { plain } from "./wording.js";

const shown = new Map(); // by action

export function say(action, text) {
  if (shown.get(action)?.firstChild.textContent === text) return;
  unsay(action);
  const dismiss = button("✕", () => shown.get(action).remove(), { ariaLabel: "Dismiss" });
  shown.set(action, h("p", {}, h("span", {}, text), dismiss));
  $("alert").append(shown.get(action));
}

export function unsay(action) {
  shown.get(action)?.remove();
  shown.delete(action);
}

// A handler whose failure is shown to the user.
export const reporting =
  (action, work) =>
  async (...given) => {
    shown.get(action)?.isConnected === false && shown.delete(action);
    try {
      await work(...given);
      unsay(action);
    } catch (error) {
      say(action, plain(error.message));
    }
  };

// Runs one call at a time. Calls made meanwhile become a single further one.
export function inTurn(action, work) {
  let running = null;
  let isWanted = false;
  const run = async () => {
    while (isWanted) {
      isWanted = false;
      try {
        await work();
        unsay(action);
      } catch (error) {
        if (!error.isOffline) say(action, plain(error.message)); // the status line tells of that
      }
    }
    running = null;
  };
  return () => {
    isWanted = true;
    running ??= run();
    return running;
  };
}
