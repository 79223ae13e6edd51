// Building elements. Strings only ever become text nodes, so a tweet cannot be markup.

export const $ = (id) => document.getElementById(id);

export function h(tag, properties = {}, ...children) {
  const [name, ...classes] = tag.split(".");
  const element = document.createElement(name);
  element.classList.add(...classes);
  Object.assign(element, properties);
  return fill(element, children);
}

// Children may be nested lists; null and false are left out.
export function fill(element, ...children) {
  element.replaceChildren(
    ...children.flat(Infinity).filter((child) => child != null && child !== false),
  );
  return element;
}

export const button = (label, onclick, properties = {}) =>
  h("button", { type: "button", onclick, ...properties }, label);

export const link = (label, href) =>
  h("a", { href, target: "_blank", rel: "noopener noreferrer" }, label);

export const meter = (label, value, shown) =>
  h(
    "div.meter",
    {},
    h("span", {}, label),
    h("meter", { value, ariaLabel: label }),
    h("b", {}, shown),
  );

// Draws heights as bars, and dims those for which `isOn` is false.
export function bars(svg, heights, isOn) {
  const tallest = Math.max(...heights, 1e-9);
  svg.setAttribute("viewBox", `0 0 ${heights.length} 1`);
  svg.setAttribute("preserveAspectRatio", "none");
  fill(
    svg,
    [true, false].map((on) => {
      const path = document.createElementNS(svg.namespaceURI, "path");
      const bar = (height, at) =>
        height && isOn(at) === on
          ? `M${at + 0.08} 1v-${Math.max(height / tallest, 0.04)}h.84V1z`
          : "";
      path.setAttribute("d", heights.map(bar).join(""));
      path.classList.add(on ? "on" : "off");
      return path;
    }),
  );
}

export function showProblem(error) {
  $("alert").hidden = !error;
  $("alert").textContent = error?.message ?? "";
}

// Runs one call at a time. Calls made meanwhile become a single further one.
export function inTurn(work) {
  let running = null;
  let isWanted = false;
  const run = async () => {
    try {
      while (isWanted) {
        isWanted = false;
        await work();
      }
    } catch (error) {
      showProblem(error);
    }
    running = null;
  };
  return () => {
    isWanted = true;
    running ??= run();
    return running;
  };
}

// A handler whose failure is shown to the user.
export const reporting =
  (work) =>
  async (...given) => {
    try {
      showProblem(null);
      await work(...given);
    } catch (error) {
      showProblem(error);
    }
  };
