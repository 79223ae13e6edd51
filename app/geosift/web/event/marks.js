// Tweets on the map: clusters, single ones, the chosen one, and the area being searched.

import { marker } from "../basemap.js";
import { h } from "../dom.js";
import * as format from "../format.js";
import { TAGS } from "../tags.js";

const SAME_SPOT_KM = 0.01;
const RADIUS = {
  color: "#64748b",
  weight: 1,
  dashArray: "4 4",
  fillOpacity: 0.05,
  interactive: false,
};

export class Marks {
  #base;
  #actions;
  #layers = { tweets: L.layerGroup(), chosen: L.layerGroup(), area: L.layerGroup() };
  #area = "";

  constructor(base, actions) {
    [this.#base, this.#actions] = [base, actions];
    for (const layer of Object.values(this.#layers)) layer.addTo(base.map);
  }

  showTweets({ clusters, points }) {
    const layer = this.#layers.tweets.clearLayers();
    for (const cluster of clusters) this.#cluster(cluster).addTo(layer);
    for (const tweet of points) {
      const first = TAGS.find((each) => tweet.tags.includes(each));
      const tag = first ? `tag-${first}` : "untagged";
      if (["predicted", "mention"].includes(tweet.location_source)) {
        this.#radius(tweet).addTo(layer);
      }
      marker(this.#base.at(tweet), h(`i.dot.${tweet.location_source}.${tag}`))
        .bindTooltip(() => h("span", {}, format.text(tweet.text)), {
          direction: "top",
          offset: [0, -8],
        })
        .on("click", () => this.#actions.open(tweet.id))
        .addTo(layer);
    }
  }

  showChosen(tweet) {
    const layer = this.#layers.chosen.clearLayers();
    if (tweet?.mention_lat != null) {
      const named = {
        lat: tweet.mention_lat,
        lon: tweet.mention_lon,
        radius_km: tweet.mention_radius_km,
      };
      this.#radius(named).setStyle({ color: "#b45309", weight: 2 }).addTo(layer);
    }
    if (tweet?.lat == null) return;
    if (tweet.radius_km) this.#radius(tweet).setStyle({ weight: 2 }).addTo(layer);
    marker(this.#base.at(tweet), h("span.halo"), { interactive: false, zIndexOffset: 1000 }).addTo(
      layer,
    );
    this.#base.map.panInside(this.#base.at(tweet), { padding: [60, 60] });
  }

  showArea({ near, within_km = 10 }) {
    const area = `${near} ${within_km}`;
    if (area === this.#area) return;
    this.#area = area;
    const layer = this.#layers.area.clearLayers();
    const [lat, lon] = near?.split(",").map(Number) ?? [];
    if (![lat, lon, +within_km].every(Number.isFinite)) return;
    const point = this.#base.at({ lat, lon });
    L.circle(point, {
      radius: within_km * 1000,
      color: "#1d4ed8",
      weight: 2,
      fillOpacity: 0.04,
      interactive: false,
    }).addTo(layer);
    marker(point, h("span.pin", { title: "Drag to search elsewhere" }), {
      draggable: true,
      zIndexOffset: 3000,
    })
      .on("dragend", ({ target }) => {
        const dropped = target.getLatLng().wrap();
        this.#actions.near({ lat: dropped.lat, lon: dropped.lng });
      })
      .addTo(layer);
    if (!this.#base.map.getBounds().contains(point)) this.#base.map.panTo(point);
  }

  #cluster(cluster) {
    const { map } = this.#base;
    const sources = Object.entries(cluster.sources);
    const bubble = h(
      `span.cluster.${sources.length === 1 ? sources[0][0] : "mixed"}`,
      {},
      format.compact(cluster.count),
    );
    bubble.style.setProperty("--magnitude", Math.log10(cluster.count));
    bubble.style.setProperty("--ring", ring(cluster));
    const makeUp = [sources, Object.entries(cluster.tags)].map((counts) =>
      h("div", {}, counts.map(([kind, count]) => `${format.count(count)} ${kind}`).join(", ")),
    );
    const onClick = () => {
      if (cluster.same_spot || map.getZoom() === map.getMaxZoom()) {
        this.#actions.near(cluster, cluster.same_spot ? SAME_SPOT_KM : 4 * SAME_SPOT_KM);
      } else {
        map.setView(this.#base.at(cluster), map.getZoom() + 2);
      }
    };
    return marker(this.#base.at(cluster), bubble)
      .bindTooltip(() => h("span", {}, makeUp), { direction: "top", offset: [0, -14] })
      .on("click", onClick);
  }

  #radius(tweet) {
    return L.circle(this.#base.at(tweet), { ...RADIUS, radius: tweet.radius_km * 1000 });
  }
}

// A cluster's border shows the share of its tweets that have each tag.
function ring({ tags, count }) {
  const whole = Math.max(
    count,
    Object.values(tags).reduce((sum, each) => sum + each, 0),
  );
  let turn = 0;
  const arcs = TAGS.filter((tag) => tags[tag]).map((tag) => {
    turn += tags[tag] / whole;
    return `var(--tag-${tag}) 0 ${turn}turn`;
  });
  return [...arcs, "#cbd5e1 0"].join();
}
