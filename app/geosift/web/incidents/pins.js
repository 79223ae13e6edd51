// Incidents on the map, and placing the open one by hand.

import { marker } from "../basemap.js";
import { $, h } from "../dom.js";
import * as format from "../format.js";
import { state } from "../state.js";
import { TAGS } from "../tags.js";

export class Pins {
  #all = L.layerGroup();
  #open = L.layerGroup();
  #emptyAt = null; // where the map was left for want of any position

  constructor(base, { open, desk }) {
    Object.assign(this, { base, open, desk });
    for (const layer of [this.#all, this.#open]) layer.addTo(base.map);
    base.map.on("click", ({ latlng }) => desk.isPlacing && this.#place(latlng));
  }

  show(incidents, total) {
    const placed = incidents.filter(({ lat }) => lat != null);
    if (!this.base.restore() || state.incident_map === this.#emptyAt) {
      if (placed.length)
        this.base.fit(
          placed.map(({ lat, lon }) => [lat, lon]),
          15,
        );
      else this.base.fitBox(null);
      this.#emptyAt = placed.length ? null : state.incident_map;
    }
    this.#all.clearLayers();
    for (const each of placed) {
      const tag = TAGS.find((name) => each.tags.includes(name)) ?? "cleared";
      marker(this.base.at(each), h(`span.beacon.${each.status}.tag-${tag}`, {}, each.urgency), {
        zIndexOffset: 10 * each.urgency,
      })
        .bindTooltip(() => h("span", {}, format.text(each.text ?? "")), {
          direction: "top",
          offset: [0, -12],
        })
        .on("click", () => this.open(each.id))
        .addTo(this.#all);
    }
    const unplaced = incidents.length - placed.length;
    $("pinned").textContent = [
      incidents.length < total && `The first ${incidents.length} of ${format.count(total)}`,
      unplaced && `${unplaced} with no position, in the list only`,
    ]
      .filter(Boolean)
      .join("; ");
  }

  showOpen(incident, isNews) {
    this.#open.clearLayers();
    if (incident?.lat == null) return;
    const point = this.base.at(incident);
    const circle = {
      radius: 1000 * (incident.radius_km ?? 0),
      color: "#b45309",
      weight: 2,
      fillOpacity: 0.08,
      interactive: false,
    };
    L.circle(point, circle).addTo(this.#open);
    const draggable = this.desk.settings.may_write;
    marker(point, h("span.pin", { title: draggable ? "Drag to move it" : "" }), {
      draggable,
      zIndexOffset: 3000,
    })
      .on("dragend", ({ target }) => this.#place(target.getLatLng()))
      .addTo(this.#open);
    this.base.map.invalidateSize();
    if (!isNews) this.base.map.panInside(point, { padding: [60, 60] });
  }

  #place(latlng) {
    const { lat, lng } = latlng.wrap();
    this.desk.stopPlacing();
    this.desk.edit({ lat: +lat.toFixed(6), lon: +lng.toFixed(6) });
  }
}
