// A Leaflet map with tiles if they can be had, and coasts, borders and towns if not.

import { get } from "./api.js";
import { h } from "./dom.js";
import { state, update } from "./state.js";
import { Streets } from "./streets.js";

const FAILURES_ALLOWED = 4;
const OFFLINE_ZOOM = 12; // any closer, and there would be nothing to see
const RETRY_MS = 300_000;
const LEFT_OUT = ["Antarctica", "United States of America"]; // the states have a finer coast
const MOST_OF_THE_WORLD = [-130, -35, 110, 60];
let atlas = null;

export class BaseMap {
  // `key` is the part of the state that holds its zoom and centre.
  constructor(element, settings, key) {
    this.map = L.map(element, { minZoom: 2, maxZoom: 18, worldCopyJump: true, preferCanvas: true });
    this.key = key;
    this.map.attributionControl.setPrefix(false);
    L.control.scale({ imperial: true, position: "bottomright" }).addTo(this.map);
    this.map.createPane("land").style.zIndex = 150;
    this.map.createPane("towns").style.zIndex = 160;
    this.map.createPane("streets").style.zIndex = 155;
    this.ground = L.canvas({ pane: "streets" });
    this.streets = new Streets(this, marker);
    this.towns = L.layerGroup().addTo(this.map);
    this.map.on("moveend", () => this.#moved());
    new ResizeObserver(() => element.offsetWidth && this.map.invalidateSize()).observe(element);
    this.map.whenReady(() => (settings.tile_url ? this.#addTiles(settings) : this.#goOffline()));
  }

  // Its streets are drawn while there are no tiles.
  async useRegion(name) {
    if (name === this.regionName) return;
    this.regionName = name;
    const { regions } = await get("regions").catch(() => ({ regions: [] }));
    this.region = regions.find((each) => each.name === name);
    if (this.land) this.streets.draw(this.region);
  }

  // Moves to where the state says, if it does.
  restore() {
    const [zoom, lat, lon] = (state[this.key] ?? "").split("/").map(Number);
    if (![zoom, lat, lon].every(Number.isFinite)) return false;
    if (state[this.key] !== this.written) {
      this.written = state[this.key];
      this.map.setView([lat, lon], zoom, { animate: false });
    }
    return true;
  }

  fit(points, maxZoom = 14) {
    this.map.invalidateSize();
    this.map.fitBounds(points, {
      padding: [36, 36],
      maxZoom: this.land && !this.region?.map ? OFFLINE_ZOOM : maxZoom,
      animate: false,
    });
  }

  // Across the antimeridian, a box's west is above its east.
  fitBox(box) {
    const [west, south, east, north] = box ?? this.region?.bbox ?? MOST_OF_THE_WORLD;
    this.fit([
      [south, west],
      [north, east < west ? east + 360 : east],
    ]);
  }

  // W,S,E,N of the screen and a margin.
  box(margin = 0) {
    const bounds = this.map.getBounds().pad(margin);
    const [west, east] = [bounds.getWest(), bounds.getEast()];
    const edges = [west, Math.max(bounds.getSouth(), -90), east, Math.min(bounds.getNorth(), 90)];
    return edges.map((degrees) => degrees.toFixed(5)).join();
  }

  // The copy of a point that is nearest the middle of the screen.
  at({ lat, lon }) {
    return [lat, lon + 360 * Math.round((this.map.getCenter().lng - lon) / 360)];
  }

  #moved() {
    const { lat, lng } = this.map.getCenter();
    this.written = `${this.map.getZoom()}/${lat.toFixed(5)}/${lng.toFixed(5)}`;
    update({ [this.key]: this.written });
    if (this.land) this.#labelGround();
  }

  #addTiles(settings) {
    const attribution = h("span", {}, settings.tile_attribution).outerHTML;
    const tiles = L.tileLayer(settings.tile_url, { attribution });
    let failures = 0;
    tiles.on("tileload", () => {
      failures = 0;
      this.#goOnline();
    });
    tiles.on("tileerror", () => {
      if (++failures !== FAILURES_ALLOWED) return;
      tiles.remove();
      this.#goOffline();
      setTimeout(() => this.#addTiles(settings), RETRY_MS);
    });
    tiles.addTo(this.map);
    setTimeout(() => this.isOnline || this.#goOffline(), 1500); // a dead network may just hang
  }

  #goOnline() {
    this.isOnline = true;
    this.land?.remove();
    this.land = null;
    this.towns.clearLayers();
    this.streets.draw(null);
  }

  async #goOffline() {
    this.isOnline = false;
    atlas ??= loadAtlas();
    const [countries, states] = await atlas;
    if (this.land || this.isOnline) return;
    const style = {
      renderer: L.canvas({ pane: "land" }),
      interactive: false,
      color: "#a9b4c2",
      weight: 1,
    };
    const layers = [countries, states].map((rings) =>
      L.polygon(rings, { ...style, fillColor: "#f7f5ef", fillOpacity: 1, fillRule: "nonzero" }),
    );
    this.land = L.layerGroup(layers, {
      attribution: "Offline map: Natural Earth, US Census, GeoNames",
    });
    this.land.addTo(this.map);
    this.#labelGround();
  }

  async #labelGround() {
    this.streets.draw(this.region);
    const { towns } = await get("places", { bbox: this.box(), limit: 120 }).catch(() => ({
      towns: [],
    }));
    this.towns.clearLayers();
    const taken = [];
    for (const town of this.land ? towns : []) {
      const { x, y } = this.map.project(this.at(town));
      if (taken.some((other) => Math.abs(other.x - x) < 130 && Math.abs(other.y - y) < 44))
        continue;
      taken.push({ x, y });
      marker(this.at(town), h("span.town", {}, town.name), {
        pane: "towns",
        interactive: false,
      }).addTo(this.towns);
    }
  }
}

// The list is the keyboard's way to the tweets, so markers take no tab stops.
export const marker = (point, html, options = {}) =>
  L.marker(point, {
    icon: L.divIcon({ html, className: "mark", iconSize: [0, 0] }),
    keyboard: false,
    ...options,
  });

// Makes a line continuous where it crosses the antimeridian.
export function unwrapped(points) {
  let last = points[0]?.[1];
  return points.map(([lat, lon]) => {
    last = lon + 360 * Math.round((last - lon) / 360);
    return [lat, last];
  });
}

function loadAtlas() {
  const ringsOf = async (file, name) => {
    const topology = await (await fetch(`web/vendor/atlas/${file}.json`)).json();
    return topojson
      .feature(topology, topology.objects[name])
      .features.filter(({ properties }) => !LEFT_OUT.includes(properties.name))
      .flatMap(({ geometry }) => geometry.coordinates.flat(geometry.type === "Polygon" ? 0 : 1))
      .map((ring) => unwrapped(ring.map(([lon, lat]) => [lat, lon])));
  };
  return Promise.all([ringsOf("countries-50m", "countries"), ringsOf("states-10m", "states")]);
}
