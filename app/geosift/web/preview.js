// Before a file is used: how its first rows are read, with a picker for each column.

import { asBody, get } from "./api.js";
import { $, fill, h, options, redraw } from "./dom.js";
import * as format from "./format.js";
import { byline, words } from "./post.js";
import { plain } from "./wording.js";

const FIELDS = {
  "": "Keep as it is",
  text: "The post’s text",
  id: "Id",
  user: "Author",
  user_id: "Author’s id",
  created_at: "Time",
  lat: "Latitude",
  lon: "Longitude",
  lat_lon: "Latitude, longitude",
  lon_lat: "Longitude, latitude",
  images: "Pictures",
};
const HEAD_BYTES = 2 ** 20;
const PACKED = /\.(zip|kmz|xlsx|xlsm|parquet|gz|bz2|xz|zst)$/i;

// Gives the options with which to read the file, or null if the user gave up.
export function preview(file, verb) {
  const [dialog, form, chosen] = [$("preview"), $("reading"), {}];
  const head = PACKED.test(file.name) ? file : file.slice(0, HEAD_BYTES);
  const reading = () => ({
    ...Object.fromEntries(
      ["day_first", "timezone", "encoding"].map((name) => [name, form[name].value]),
    ),
    column: Object.entries(chosen).map((pair) => pair.join("=")),
  });
  let [asked, known] = [0, {}];

  async function read() {
    const [{ encoding, ...parameters }, turn] = [reading(), ++asked];
    $("use-file").disabled = true;
    const found = await get("preview", parameters, asBody(head, "POST", encoding)).catch((error) =>
      // A packed file can be too large to try, and still be added.
      error.status === 413 ? { isUntried: true } : { error: error.message },
    );
    if (turn !== asked) return;
    if (found.lacks_zone && !found.layout) {
      form.timezone.value = format.ZONE; // a table that no known tool wrote has local times
      return read();
    }
    known = Object.keys(found.samples ?? {}).length ? found.samples : known;
    const columns = { ...found.columns, ...chosen };
    const pick = (name, field) => {
      for (const each of Object.keys(columns)) if (columns[each] === name) chosen[each] = "none";
      if (field) chosen[field] = name;
      if (chosen.text === "none") delete chosen.text;
      read();
    };
    redraw(
      $("columns"),
      Object.entries(known).map(([name, sample]) =>
        picker(name, sample, columns, found.unused, pick),
      ),
    );
    fill($("first-rows"), outcome(found, form.timezone.value));
    $("use-file").disabled = !found.tweets?.length && !found.isUntried;
  }

  form.reset();
  $("preview-title").textContent = file.name;
  $("use-file").textContent = verb;
  for (const part of ["columns", "first-rows"]) fill($(part));
  $("conventions").onchange = read;
  dialog.returnValue = "";
  dialog.showModal();
  read();
  return new Promise((resolve) => {
    dialog.onclose = () => resolve(dialog.returnValue ? reading() : null);
  });
}

function picker(name, sample, columns, unused, pick) {
  const field = Object.keys(columns).find((each) => columns[each] === name) ?? "";
  const labels =
    field in FIELDS ? FIELDS : { ...FIELDS, [field]: format.capital(format.words(field)) };
  const onchange = ({ target }) => pick(name, target.value);
  return h(
    "tr",
    {},
    h("th", { scope: "row" }, name || "(no name)"),
    h(
      "td",
      { dir: "auto" },
      sample,
      unused?.[name] && h("span.badge.warning", {}, `looks like ${unused[name]}`),
    ),
    h(
      "td",
      {},
      h(
        "select",
        { name: `column ${name}`, ariaLabel: `Column ${name}`, onchange },
        options(labels, field),
      ),
    ),
  );
}

const outcome = ({ error, problems = [], tweets = [], layout, isUntried }, zone) => [
  isUntried &&
    h("p.quiet", {}, "It is too large to try first. You will be told what was left out."),
  layout && h("p.quiet", {}, `It is recognised as ${layout}.`),
  zone && h("p.quiet", {}, `Times that name no zone are read as ${zone}.`),
  (error ? [error] : problems.slice(0, 3)).map((problem) => h("p.problem", {}, plain(problem))),
  h(
    "ul",
    {},
    tweets
      .slice(0, 4)
      .map((tweet) =>
        h(
          "li",
          {},
          byline(tweet, format.fullTime),
          words(tweet),
          tweet.lat != null && h("span.quiet", {}, format.position(tweet)),
        ),
      ),
  ),
];
