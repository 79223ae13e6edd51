// The tweet that is open: its card, its marks on the map, and an analyst's changes to it.

import { get, send } from "../api.js";
import { $, redraw } from "../dom.js";
import { reporting, say, unsay } from "../messages.js";
import { signature } from "../signature.js";
import { card } from "./card.js";

export class Chosen {
  tweet = null;
  #view;

  constructor(view, actions) {
    this.#view = view;
    const change = (route, body) => async (value) => {
      const changed = await send("PUT", `${this.#path(this.tweet.id)}/${route}`, {}, body(value));
      await view.list.amend(changed);
      await view.session.refresh();
    };
    this.actions = {
      ...actions,
      mark: reporting(
        "mark",
        change("label", (related) => ({ related, by: signature() ?? "" })),
      ),
      correct: reporting(
        "correct",
        change("tags", (tags) => tags),
      ),
    };
  }

  async read(id) {
    try {
      const tweet = id ? await get(this.#path(id)) : null;
      unsay("tweet");
      return tweet;
    } catch (error) {
      if (error.status !== 404) throw error;
      say("tweet", "That post is not in this event. It may have been deleted.");
      return null;
    }
  }

  show(tweet, isNews) {
    const [before, { settings, marks, list }] = [this.tweet, this.#view];
    this.tweet = tweet;
    $("card").hidden = !tweet;
    $("listing").inert = Boolean(tweet);
    if (tweet) redraw($("card"), card(tweet, this.#path(tweet.id), settings, this.actions));
    if (isNews && tweet) return;
    marks.showChosen(tweet);
    if (tweet) {
      $("card").focus({ preventScroll: true });
      $("card").scrollTop = 0;
    } else if (before) {
      list.focus(before.id);
    }
  }

  #path(id) {
    return this.#view.session.path(`tweets/${encodeURIComponent(id)}`);
  }
}
