// The API's messages name parameters and commands. The page has its own labels for those.

import { capital } from "./format.js";

const CONDITIONS = {
  min_geo: "the minimum geo score",
  min_text: "the minimum text score",
  min_user: "the minimum user score",
  min_image: "the minimum image score",
  min_urgency: "the minimum urgency",
  min_chance: "the minimum chance",
  tag: "the chosen kinds of report",
  q: "the search words",
  bbox: "the box",
  near: "the distance from the pin",
  since: "the start of the period",
  until: "the end of the period",
  location_source: "the kind of position",
  automated: "the choice on automated posts",
  duplicates: "the choice on copies",
};
const CONDITION = new RegExp(
  `(?<=passes |nor |Without )(${Object.keys(CONDITIONS).join("|")})\\b`,
  "g",
);
const PHRASES = [
  [/no column is named .*; the first line is.*/, "no column was recognised as the post’s text"],
  [/; pass --day-first.*/, "; choose the order of day and month"],
  [/; if they are local, pass --timezone.*/, ""],
  [/; pass --timezone/, "; give the time zone"],
  [/[;,] (to use one, )?pass --column .*/, "; choose the right columns"],
  [/; say which with --map-column.*/, "; name its column under “If it is not understood”"],
  [/,? or name its encoding with --encoding.*/, ", or choose its encoding"],
  [/;? ?pick one with --storm.*/, "; name the storm"],
  [/[;,] (or )?(pass|run|use|with) (--|geosift |event |region ).*/, ""],
  [/Run event refit .*/, "Press “Score again” under Set up, with a network."],
  [/[^.;]*\bmin_confidence\b[^.]*/, ""],
  [/, or use the command/, ""],
  [/created_at=/g, "time="],
  [/created_at/g, "the time"],
  [/\bmethod ranked\b/, "Ranked"],
];

export const conditionsIn = (hint) => [...hint.matchAll(CONDITION)].map(([name]) => name);
export const nameOf = (condition) => CONDITIONS[condition];

export function plain(message) {
  const worded = PHRASES.reduce(
    (text, [pattern, words]) => text.replace(pattern, words),
    message.replace(CONDITION, nameOf),
  ).trim();
  return worded && capital(/[.?!]$/.test(worded) ? worded : `${worded}.`);
}
