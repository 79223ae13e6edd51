// Scoring one photo.

import { get, pictureOf } from "../api.js";
import { h, meter } from "../dom.js";
import { badges, pictureChances } from "../tags.js";

export async function scorePhoto(photo, { show, signal }) {
  const title = h("h2.file-name", {}, photo.name);
  show(
    title,
    h("progress", { ariaLabel: "Progress" }),
    h("p.quiet", {}, "The first photo takes a minute or more, while the model is fetched."),
  );
  const scored = await get(
    "images/score",
    {},
    { method: "POST", body: photo, signal, headers: { "Content-Type": "image/*" } },
  );
  show(
    title,
    pictureOf(photo, "The photo"),
    h("p.position", {}, scored.related ? "Related to a disaster" : "Not related to a disaster"),
    h("p.traits", {}, badges(scored.tags)),
    meter("Image score", scored.image_score / 100, Math.floor(scored.image_score)),
    pictureChances(scored),
  );
}
