// Requests to the REST API, with the key if the server needs one.

import { $, h } from "./dom.js";

const KEY = "geosift key";
const needsKey = "needsKey" in document.body.dataset;
let asking = null;

export const query = (parameters) =>
  new URLSearchParams(
    Object.entries(parameters)
      .flatMap(([name, value]) => [value].flat().map((each) => [name, each]))
      .filter(([, value]) => value != null && value !== ""),
  );

// With `patience`, in milliseconds, a server that has stalled counts as out of reach.
export async function request(path, parameters = {}, { patience, ...options } = {}) {
  const key = needsKey ? (localStorage.getItem(KEY) ?? (await askForKey(false))) : null;
  const headers = { ...options.headers, ...(key && { "X-API-Key": key }) };
  let reply;
  try {
    reply = await fetch(`v1/${path}?${query(parameters)}`, {
      signal: patience && AbortSignal.timeout(patience),
      ...options,
      headers,
    });
  } catch (cause) {
    throw cause.name === "AbortError"
      ? cause
      : Object.assign(new Error("The server cannot be reached.", { cause }), { isOffline: true });
  }
  if (reply.status === 401) {
    if (!needsKey) location.reload();
    if (localStorage.getItem(KEY) === key) await askForKey(true);
    return request(path, parameters, { patience, ...options });
  }
  if (!reply.ok) {
    const problem = await reply.json().catch(() => ({}));
    throw Object.assign(new Error(problem.detail ?? reply.statusText), { status: reply.status });
  }
  return reply;
}

export const get = async (...given) => (await request(...given)).json();

export const send = (method, path, parameters, value) =>
  get(path, parameters, {
    method,
    body: JSON.stringify(value),
    headers: { "Content-Type": "application/json" },
  });

export const remove = (path) => request(path, {}, { method: "DELETE" });

export const asBody = (file, method = "POST", encoding = "utf-8") => ({
  method,
  body: file,
  headers: { "Content-Type": `application/vnd.geosift.file; charset=${encoding}` },
});

// `files` has a list for each field of the form.
export function upload(method, path, parameters, files) {
  const body = new FormData();
  for (const [field, some] of Object.entries(files))
    for (const file of some) body.append(field, file);
  return get(path, parameters, { method, body });
}

export async function download(name, path, parameters, options) {
  // A plain link streams to the disk, but cannot carry a key or a body.
  const href =
    needsKey || options
      ? URL.createObjectURL(await (await request(path, parameters, options)).blob())
      : `v1/${path}?${query(parameters)}`;
  h("a", { href, download: name }).click();
  setTimeout(URL.revokeObjectURL, 60_000, href);
}

export function pictureOf(blob, alt) {
  const src = URL.createObjectURL(blob);
  return h("img.picture", { src, alt, onload: () => URL.revokeObjectURL(src) });
}

function askForKey(wasRefused) {
  localStorage.removeItem(KEY);
  asking ??= new Promise((resolve) => {
    const dialog = $("key");
    $("key-refused").hidden = !wasRefused;
    dialog.onclose = () => asking && !dialog.open && dialog.showModal();
    dialog.onsubmit = (submit) => {
      submit.preventDefault();
      localStorage.setItem(KEY, submit.target.key.value.trim());
      submit.target.reset();
      asking = null;
      dialog.close();
      resolve(localStorage.getItem(KEY));
    };
    dialog.showModal();
  });
  return asking;
}

$("forget-key").hidden = !needsKey;
$("forget-key").onclick = () => {
  localStorage.removeItem(KEY);
  location.reload();
};
