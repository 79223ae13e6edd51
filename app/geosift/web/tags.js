// What a tweet or a picture reports.

import { h, meter } from "./dom.js";
import * as format from "./format.js";

// The most urgent first.
export const TAGS = [];

// An element of class `tag-flood` gets that tag's colour as `--tag`.
export function defineTags(colours) {
  const sheet = new CSSStyleSheet();
  for (const [tag, colour] of Object.entries(colours)) {
    TAGS.push(tag);
    sheet.insertRule(`:root { --tag-${tag}: ${colour} }`);
    sheet.insertRule(`.tag-${tag} { --tag: ${colour} }`);
  }
  document.adoptedStyleSheets.push(sheet);
}

export const badges = (tags) => tags.map((tag) => h(`span.badge.tag-${tag}`, {}, tag));

export const pictureChances = (scored) =>
  ["flood", "wind", "destruction"]
    .map((tag) => [tag, scored[`p_${tag}`]])
    .filter(([, chance]) => chance != null)
    .map(([tag, chance]) => meter(format.capital(tag), chance, format.percent(chance)));

export const urgency = ({ urgency, urgent_words }) =>
  urgency > 0 &&
  h(
    `span.urgency.${urgency >= 70 ? "high" : urgency >= 40 ? "raised" : "low"}`,
    { title: ["Urgency, of 100", ...urgent_words].join("; ") },
    urgency,
  );
