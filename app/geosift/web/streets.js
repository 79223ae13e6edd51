// A region's own streets, which stand in for tiles.

import { get } from "./api.js";
import { h } from "./dom.js";

const LEAST_ZOOM = 10;
const LEAST_NAMED_ZOOM = 14;
const APART_PX = [110, 36];

export class Streets {
  #layer = L.layerGroup();
  #asked = 0;

  constructor(base, marker) {
    Object.assign(this, { base, marker });
    this.#layer.addTo(base.map);
  }

  // With no region, they are cleared.
  async draw(region) {
    const [{ map }, asked] = [this.base, ++this.#asked];
    const isWanted = region?.map && map.getZoom() >= LEAST_ZOOM;
    const path = `regions/${region?.name}/streets`;
    const reply = isWanted && (await get(path, { bbox: this.base.box(0.2) }).catch(() => null));
    if (asked !== this.#asked) return;
    this.#layer.clearLayers();
    if (!reply) return;
    const attribution = h("span", {}, region.map.credits.join("; ")).outerHTML;
    const weight = Math.max(map.getZoom() - 13, 1);
    const style = {
      renderer: this.base.ground,
      color: "#b3bcc8",
      weight,
      interactive: false,
      attribution,
    };
    L.polyline(
      reply.streets.map(({ line }) => line),
      style,
    ).addTo(this.#layer);
    if (map.getZoom() >= LEAST_NAMED_ZOOM) this.#name(reply.streets);
  }

  #name(streets) {
    const [{ map }, named, taken] = [this.base, new Set(), []];
    const inner = map.getBounds().pad(-0.05);
    for (const { name, line } of streets) {
      const [from, to] = line.slice(Math.max((line.length >> 1) - 1, 0));
      const middle = from.map((degrees, axis) => (degrees + (to ?? from)[axis]) / 2);
      const { x, y } = map.project(middle);
      const isCrowded = taken.some(
        (other) => Math.abs(other.x - x) < APART_PX[0] && Math.abs(other.y - y) < APART_PX[1],
      );
      if (named.has(name) || isCrowded || !inner.contains(middle)) continue;
      named.add(name);
      taken.push({ x, y });
      const label = h("span.town", {}, name);
      const turn = to
        ? Math.atan((from[0] - to[0]) / ((to[1] - from[1]) * Math.cos((from[0] * Math.PI) / 180)))
        : 0;
      label.style.rotate = `${turn || 0}rad`;
      this.marker(middle, label, { pane: "towns", interactive: false }).addTo(this.#layer);
    }
  }
}
