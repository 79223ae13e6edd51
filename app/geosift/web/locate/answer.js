// Where one tweet was located, and why.

import { marker } from "../basemap.js";
import { button, h, meter } from "../dom.js";
import * as format from "../format.js";
import { update } from "../state.js";
import { whereabouts } from "../whereabouts.js";
import { plain } from "../wording.js";

const CANDIDATES_SHOWN = 5;

export function showAnswer(answer, { show, base, layer }, settings, keepsMap) {
  const { hits = [], candidates, tally } = answer.explanation ?? {};
  const others = (candidates ?? fromTally(tally ?? [], hits)).slice(0, CANDIDATES_SHOWN);
  const isLocated = answer.lat != null;
  const goTo = (point) => () => base.map.setView(base.at(point), Math.max(base.map.getZoom(), 15));

  show(
    h("h2", {}, isLocated ? "Located" : "No answer"),
    isLocated ? [sureness(answer), whereabouts(answer, settings)] : whyNot(answer),
    answer.mention &&
      h("p", {}, `It names the ${answer.mention_kind} `, h("b", {}, format.text(answer.mention))),
    others.length > 0 && h("h2", {}, "Candidates"),
    h(
      "ol.entries",
      {},
      others.map((each, at) =>
        h(
          "li",
          {},
          button(
            [
              h("span.rank", {}, at + 1),
              h("span", {}, format.position(each)),
              h(
                "b",
                {},
                each.votes ? format.plural(each.votes, "vote") : format.percent(each.confidence),
              ),
            ],
            goTo(each),
            { className: "candidate" },
          ),
        ),
      ),
    ),
    hits.length > 0 &&
      h(
        "h2",
        {},
        { ranked: "Similar tweets", vote: "Tweets that voted", baseline: "Best cells" }[
          answer.method
        ],
      ),
    h(
      "ol.entries",
      {},
      hits.map((hit) => h("li", {}, button(describe(hit), goTo(hit)))),
    ),
  );

  for (const hit of hits) {
    marker(base.at(hit), h("i.dot.geotag"))
      .bindTooltip(h("span", {}, hit.text ?? format.position(hit)), {
        direction: "top",
        offset: [0, -8],
      })
      .addTo(layer);
  }
  for (const [at, each] of others.entries()) {
    marker(base.at(each), h("span.rank", {}, at + 1), { zIndexOffset: 500 - at }).addTo(layer);
  }
  const points = [...others.slice(0, 3), ...(others.length ? [] : hits)].map(({ lat, lon }) => [
    lat,
    lon,
  ]);
  if (isLocated) {
    const radius = (answer.radius_km ?? 0) * 1000;
    L.circle(base.at(answer), {
      radius,
      color: "#1d4ed8",
      weight: 2,
      dashArray: "5 5",
      fillOpacity: 0.08,
    }).addTo(layer);
    marker(base.at(answer), h("span.pin"), { zIndexOffset: 1000 }).addTo(layer);
    const around = L.latLng(answer.lat, answer.lon).toBounds(2 * radius);
    points.push(around.getSouthWest(), around.getNorthEast());
  }
  if (points.length && !keepsMap) base.fit(points, 15);
}

const whyNot = ({ hint, reason }) =>
  ["low_confidence", "wide_place"].includes(reason)
    ? [
        h(
          "p.problem",
          {},
          reason === "wide_place"
            ? "The place that it names is too large to be a point."
            : "There is only a guess.",
        ),
        button("Show the best guess", () => update({ min_confidence: 0 }, { step: true })),
      ]
    : h("p.problem", {}, plain(hint));

const fromTally = (tally, hits) =>
  tally.map((cell) => ({ ...hits.find((hit) => hit.cell === cell.cell), ...cell }));

const sureness = (answer) => [
  h("p.position", {}, format.position(answer)),
  answer.confidence != null &&
    meter("Within 1 km", answer.confidence, format.percent(answer.confidence)),
  answer.vote_share != null && meter("Votes", answer.vote_share, format.percent(answer.vote_share)),
  answer.radius_km != null &&
    h("p.quiet", {}, `Four times in five, the truth is within ${format.km(answer.radius_km)}.`),
  answer.precision === "place" &&
    h("p.quiet", {}, "This is the middle of a town, not an exact point."),
];

const describe = (hit) =>
  hit.text == null
    ? format.position(hit)
    : [
        h(
          "span.byline",
          {},
          h("b", {}, format.author(hit)),
          h("time", {}, format.time(hit.created_at)),
        ),
        h("span.text", { dir: "auto" }, format.text(hit.text)),
      ];
