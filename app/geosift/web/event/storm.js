// The storm's track, and its eye at one moment.

import { marker, unwrapped } from "../basemap.js";
import { $, h } from "../dom.js";
import * as format from "../format.js";

const COLOUR = "#9333ea";
const STALE_MS = 12 * 3_600_000; // a live track runs some hours behind the tweets

export class Storm {
  #fixes = [];
  #point = null;
  #track = L.layerGroup();
  #eye = L.layerGroup();

  constructor(map) {
    this.#track.addTo(map);
    this.#eye.addTo(map);
    $("find-eye").onclick = () =>
      map.fitBounds([this.#point, map.getCenter()], { padding: [90, 90], maxZoom: map.getZoom() });
  }

  showTrack(fixes) {
    const points = unwrapped(fixes.map(({ lat, lon }) => [lat, lon]));
    this.#fixes = fixes.map((fix, at) => ({
      ...fix,
      time: Date.parse(fix.time),
      lon: points[at][1],
    }));
    this.#track.clearLayers();
    $("storm-legend").hidden = !fixes.length;
    const observed = fixes.filter((fix) => !fix.is_forecast).length;
    const line = { color: COLOUR, weight: 2.5, opacity: 0.8, interactive: false };
    L.polyline(points.slice(0, observed), line).addTo(this.#track);
    L.polyline(points.slice(Math.max(observed - 1, 0)), { ...line, dashArray: "6 8" }).addTo(
      this.#track,
    );
    for (const fix of this.#fixes) {
      L.circleMarker([fix.lat, fix.lon], {
        radius: 3.5,
        color: COLOUR,
        weight: 2,
        fillColor: "#fff",
        fillOpacity: 1,
      })
        .bindTooltip(h("span", {}, describe(fix)))
        .addTo(this.#track);
    }
  }

  // The ring is the reach of gales. Long outside the time of the track, there is no eye.
  showEye(wanted) {
    this.#eye.clearLayers();
    const last = this.#fixes.at(-1)?.time;
    const time = wanted > last && wanted < last + STALE_MS ? last : wanted;
    const next = this.#fixes.findIndex((fix, at) => at > 0 && fix.time >= time);
    const hasEye = time != null && next >= 0 && time >= this.#fixes[0].time;
    $("find-eye").hidden = !hasEye;
    if (!hasEye) return;
    const [before, after] = this.#fixes.slice(next - 1);
    const share = (time - before.time) / (after.time - before.time || 1);
    const between = (of) => of(before) + share * (of(after) - of(before));
    const point = [between((fix) => fix.lat), between((fix) => fix.lon)];
    this.#point = point;
    const wind_mph = before.wind_mph && after.wind_mph && between((fix) => fix.wind_mph);
    const galeKm = between((fix) => Math.max(...fix.radii_km.slice(0, 4)));
    $("find-eye").textContent = `Find the eye: ${describe({ time, wind_mph })}`;
    L.circle(point, {
      radius: galeKm * 1000,
      color: COLOUR,
      weight: 1.5,
      opacity: 0.5,
      dashArray: "2 6",
      fill: false,
      interactive: false,
    }).addTo(this.#eye);
    marker(point, h("span.eye"), { zIndexOffset: 2000 })
      .bindTooltip(h("span", {}, describe({ time, wind_mph })))
      .addTo(this.#eye);
  }
}

const describe = ({ time, wind_mph, is_forecast }) =>
  (is_forecast ? "Forecast for " : "") +
  format.time(time) +
  (wind_mph ? `, ${Math.round(wind_mph)} mph` : "");
