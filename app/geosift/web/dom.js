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

// A form's handler, which gets its fields by name.
export const submitting = (work) => (submit) => {
  submit.preventDefault();
  return work(Object.fromEntries(new FormData(submit.target)), submit.target);
};

export const options = (labels, chosen) =>
  Object.entries(labels).map(([value, label]) =>
    h("option", { value, selected: value === chosen }, label),
  );

// Files may be chosen in the input, or dropped on it.
export function onFiles(input, take) {
  input.onchange = () => {
    const files = [...input.files];
    input.value = ""; // so that the same file can be chosen again
    if (files.length) take(files);
  };
}

// Draws a part anew, and gives the focus back to the control of the same name.
export function redraw(element, ...children) {
  const active = element.contains(document.activeElement) && document.activeElement;
  fill(element, children);
  if (!active || active.isConnected) return;
  const twin = [...element.querySelectorAll(active.tagName)].find(
    ({ name, value }) =>
      name === active.name && (active.tagName !== "BUTTON" || value === active.value),
  );
  twin?.focus({ preventScroll: true });
}
