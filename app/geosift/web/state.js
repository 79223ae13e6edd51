// The whole state, kept after the # of the URL, which no server or log sees.

const listeners = [];
const read = () => Object.fromEntries(new URLSearchParams(location.hash.slice(1)));
let writing = null;
let known = location.hash;

export let state = read();

export const onChange = (listener) => listeners.push(listener);

// Null removes a key. A `step` is one that the Back button undoes.
export function update(changes, { step = false } = {}) {
  if (step) write(); // the entry that Back returns to
  const merged = Object.entries({ ...state, ...changes }).filter(([, value]) => value != null);
  state = Object.fromEntries(merged.map(([name, value]) => [name, String(value)]));
  if (step) write("pushState");
  else writing ??= setTimeout(write, 150); // browsers limit how often a page may do it
  for (const listener of listeners) listener();
}

function write(how = "replaceState") {
  clearTimeout(writing);
  writing = null;
  if (location.hash !== known) return; // a link was just followed, and its event is on the way
  const hash = new URLSearchParams(state).toString().replace(/%2C|%2F|%3A/g, decodeURIComponent);
  history[how](null, "", `#${hash}`);
  known = location.hash;
}

addEventListener("hashchange", () => {
  [state, known] = [read(), location.hash];
  for (const listener of listeners) listener();
});
