// Locating a file: progress, a map of the answers, and downloads.

import { asBody, download, request } from "../api.js";
import { button, h } from "../dom.js";
import * as format from "../format.js";
import { reporting } from "../messages.js";
import { plain } from "../wording.js";

const ROUTE = "geolocate/batch";
const PROBLEMS_SHOWN = 5;

export async function locateFile(file, { encoding, ...options }, { show, signal, base, layer }) {
  const upload = asBody(file, "POST", encoding);
  const [title, progress, status] = [
    h("h2.file-name", {}, file.name),
    h("progress", { ariaLabel: "Progress" }),
    h("p.quiet"),
  ];
  status.textContent = "Reading…";
  show(title, progress, status);

  const reply = await request(ROUTE, { ...options, format: "ndjson" }, { ...upload, signal });
  const total = Number(reply.headers.get("X-Total-Count"));
  const [cells, reasons, problems] = [new Map(), new Map(), []];
  let done = 0;
  for await (const results of linesOf(reply)) {
    for (const { lat, lon, cell, reason, error } of results) {
      if (error) problems.push(error);
      if (reason) reasons.set(reason, (reasons.get(reason) ?? 0) + 1);
      else (cells.get(cell) ?? cells.set(cell, { lat, lon, count: 0 }).get(cell)).count++;
    }
    done += results.length;
    progress.value = done / total;
    status.textContent = `${format.count(done)} of ${format.count(total)}`;
  }

  const located = [...cells.values()].reduce((sum, { count }) => sum + count, 0);
  const save = (label, form) =>
    button(
      label,
      reporting("export", async ({ target }) => {
        const name = `${file.name.replace(/\..*/, "")}-located.${form}`;
        target.disabled = true;
        await download(
          name,
          ROUTE,
          { ...options, format: form, keep_columns: true },
          upload,
        ).finally(() => (target.disabled = false));
      }),
    );
  show(
    title,
    h("p.position", {}, `${format.count(located)} of ${format.plural(total, "tweet")} located`),
    h(
      "dl",
      {},
      [...reasons].map(([reason, count]) => [
        h("dt", {}, format.capital(format.words(reason))),
        h("dd", {}, format.count(count)),
      ]),
    ),
    problems.slice(0, PROBLEMS_SHOWN).map((problem) => h("p.problem", {}, plain(problem))),
    h("div.row", {}, save("Download CSV", "csv"), save("Download GeoJSON", "geojson")),
    h(
      "p.quiet",
      {},
      "Each circle is a 1 km cell, sized by its tweets. A download has your columns beside each answer.",
    ),
  );
  for (const cell of cells.values()) {
    const radius = 4 + 4 * Math.log10(cell.count) ** 1.4;
    L.circleMarker(base.at(cell), {
      radius,
      color: "#fff",
      weight: 1,
      fillColor: "#1d4ed8",
      fillOpacity: 0.7,
    })
      .bindTooltip(h("span", {}, format.plural(cell.count, "tweet")))
      .addTo(layer);
  }
  if (cells.size) base.fit([...cells.values()].map((cell) => base.at(cell)));
}

// Lists of JSON values, as they arrive.
async function* linesOf(reply) {
  const reader = reply.body.pipeThrough(new TextDecoderStream()).getReader();
  let rest = "";
  for (let piece = await reader.read(); !piece.done; piece = await reader.read()) {
    const lines = (rest + piece.value).split("\n");
    rest = lines.pop();
    yield lines.map((line) => JSON.parse(line));
  }
}
