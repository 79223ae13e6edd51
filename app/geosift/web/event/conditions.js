// The filter in the state: a saved one, with any conditions of the user's own on top.

import { state, update } from "../state.js";

export const SCORES = ["geo", "text", "user", "image"];
const NAMES = [
  ...SCORES.map((score) => `min_${score}`),
  ...["tag", "q", "bbox", "near", "within_km", "since", "until"],
  ...["location_source", "automated", "duplicates", "min_urgency", "min_chance"],
];
export const CLEARED = Object.fromEntries(NAMES.map((name) => [name, null]));

export class Conditions {
  saved = {};

  get name() {
    return state.filter ?? "related";
  }

  // As query parameters.
  get all() {
    const given = { ...this.saved[this.name], ...state };
    return Object.fromEntries(
      NAMES.filter((name) => name in given).map((name) => [name, String(given[name])]),
    );
  }

  choose(name) {
    const timeAndPlace = ["since", "until", "near", "within_km"].filter(
      (key) => !(key in (this.saved[name] ?? {})),
    );
    const kept = name ? timeAndPlace.map((key) => [key, state[key]]) : [];
    update({ ...CLEARED, ...Object.fromEntries(kept), filter: name }, { step: true });
  }

  // Once one of a saved filter's own conditions is changed, it is no longer that filter.
  edit(changes) {
    const departs = Object.keys(changes).some((name) => name in (this.saved[this.name] ?? {}));
    update(departs ? { ...this.all, filter: "", ...changes } : changes);
  }
}
