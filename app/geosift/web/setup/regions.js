// The regions: building one from a map file or geotagged posts, and what each holds.

import { get, remove, upload } from "../api.js";
import { $, button, fill, h, submitting } from "../dom.js";
import * as format from "../format.js";
import { inTurn, reporting } from "../messages.js";
import { preview } from "../preview.js";

export class Regions {
  #regions = [];

  constructor(jobs, changed) {
    this.read = inTurn("regions", async () => {
      this.#regions = (await get("regions")).regions;
      fill(
        $("regions"),
        this.#regions.map((region) => this.#describe(region)),
      );
      changed(this.#regions);
    });
    $("build").onsubmit = submitting(
      reporting("build", async ({ name, label, crs }, form) => {
        const [places, tweets] = [[...form.places.files], [...form.tweets.files]];
        if (!places.length && !tweets.length)
          throw new Error("Choose a map file, or geotagged posts.");
        const reading = tweets.length ? await preview(tweets[0], "Build") : {};
        if (!reading) return;
        const exists = this.#regions.some((region) => region.name === name);
        const [method, path] = exists
          ? ["POST", `regions/${name}/files`]
          : ["PUT", `regions/${name}`];
        const given = { ...reading, crs, map_column: label && `name=${label}` };
        await jobs.add(await upload(method, path, given, { places, tweets }));
        form.reset();
      }),
    );
  }

  #describe({ name, map, tweets }) {
    const holds = [
      map && `${format.plural(map.streets, "street")}, ${format.count(map.addresses)} addresses`,
      tweets && format.plural(tweets, "geotagged post"),
    ];
    const drop = reporting("delete", async () => {
      if (confirm(`Delete the map ${name}?`)) await remove(`regions/${name}`);
      await this.read();
    });
    return h(
      "li",
      {},
      h("b", {}, name),
      `: ${holds.filter(Boolean).join(", ")}. `,
      button("Delete", drop, { className: "changes", ariaLabel: `Delete the map ${name}` }),
    );
  }
}
