// An event's alerts.

import { get, remove, request, send } from "../api.js";
import { $, button, fill, h, options, redraw, submitting } from "../dom.js";
import * as format from "../format.js";
import { reporting } from "../messages.js";
import { plain } from "../wording.js";

export class Alerts {
  #shown = "";

  constructor(session) {
    this.session = session;
    $("add-alert").onsubmit = submitting(
      reporting("alert", async ({ name, ...rule }, form) => {
        await send("PUT", session.path(`alerts/${name}`), {}, rule);
        form.reset();
        await this.read();
      }),
    );
  }

  async read() {
    const [{ alerts }, filters] = await Promise.all(
      ["alerts", "filters"].map((route) => get(this.session.path(route))),
    );
    const shown = JSON.stringify([this.session.event.name, alerts, filters]);
    if (shown === this.#shown) return;
    this.#shown = shown;
    const [select, names] = [
      $("add-alert").filter,
      Object.keys(filters).map((name) => [name, name]),
    ];
    fill(select, options(Object.fromEntries(names), select.value || "impact"));
    redraw(
      $("alerts"),
      alerts.map((alert) => this.#describe(alert)),
    );
  }

  #describe({ name, filter, of, service, last_sent_at, last_error }) {
    const [path, outcome] = [this.session.path(`alerts/${name}`), h("span", { role: "status" })];
    const test = reporting("test", async () => {
      outcome.textContent = "";
      await request(`${path}/test`, {}, { method: "POST" });
      outcome.textContent = "A test was sent.";
    });
    return h(
      "li",
      {},
      h("b", {}, name),
      `: ${of} in “${filter}”, to ${service}. `,
      last_sent_at && `Last sent ${format.time(last_sent_at)}. `,
      h(
        "span.row.changes",
        {},
        button("Send a test", test, { value: name }),
        button(
          "Delete",
          reporting("delete", () => remove(path)),
          { ariaLabel: `Delete the alert ${name}` },
        ),
        outcome,
      ),
      last_error && h("p.problem", {}, `${plain(last_error)} It will be tried again.`),
    );
  }
}
