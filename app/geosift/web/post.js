// How a post's words and author are shown.

import { h } from "./dom.js";
import * as format from "./format.js";

// With the place that it names marked.
export function words({ text, mention }, tag = "span") {
  const [whole, named] = [text ?? "Its reports have been deleted.", mention ?? ""].map(format.text);
  const at = named ? whole.indexOf(named) : -1;
  const parts =
    at < 0 ? whole : [whole.slice(0, at), h("mark", {}, named), whole.slice(at + named.length)];
  return h(`${tag}.text`, { dir: "auto" }, parts);
}

export const byline = (tweet, time = format.time) =>
  h("span.byline", {}, h("b", {}, format.author(tweet)), h("time", {}, time(tweet.created_at)));
