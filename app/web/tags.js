// What a tweet or a picture reports.

import { h, meter } from "./dom.js";
import * as format from "./format.js";

// The most urgent first.
export const TAGS = ["help", "flood", "destruction", "power", "wind"];

export const badges = (tags) => tags.map((tag) => h(`span.badge.${tag}`, {}, tag));

export const pictureChances = (scored) =>
  ["flood", "wind", "destruction"]
    .map((tag) => [tag, scored[`p_${tag}`]])
    .filter(([, chance]) => chance != null)
    .map(([tag, chance]) => meter(format.capital(tag), chance, format.percent(chance)));
