// What can be said of a position: its town, its address, and links to look at it.

import { get } from "./api.js";
import { button, fill, h, link } from "./dom.js";
import * as format from "./format.js";
import { reporting } from "./messages.js";

export function whereabouts({ lat, lon }, settings, ...actions) {
  const town = h("p.town-name", {}, format.position({ lat, lon }));
  get("places/nearest", { lat, lon }).then(
    ({ name, area, km }) =>
      fill(town, km < 3 ? "In or by " : `${format.km(km)} from `, h("b", {}, `${name}, ${area}`)),
    () => {}, // the coordinates stay
  );
  const address = h("p.address", { ariaLive: "polite" });
  const lookUp = reporting("address", async () => {
    fill(
      address,
      (await get("places/address", { lat, lon })).address ?? "No address is known here.",
    );
  });
  return [
    town,
    address,
    h(
      "div.row.links",
      {},
      link(
        "Street View",
        `https://www.google.com/maps/@?api=1&map_action=pano&viewpoint=${lat}%2C${lon}`,
      ),
      link("Map", `https://www.openstreetmap.org/?mlat=${lat}&mlon=${lon}#map=17/${lat}/${lon}`),
      settings.has_geocoder && button("Street address", lookUp),
      actions,
    ),
  ];
}
