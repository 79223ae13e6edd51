// Requests to the REST API, with the key if the server needs one.

import { $, h } from "./dom.js";

const KEY = "geosift key";
const needsKey = "needsKey" in document.body.dataset;
let asking = null;

export const query = (parameters) =>
  new URLSearchParams(
    Object.entries(parameters).filter(([, value]) => value != null && value !== ""),
  );

export async function request(path, parameters = {}, options = {}) {
  const key = needsKey ? (localStorage.getItem(KEY) ?? (await askForKey(false))) : null;
  const headers = { ...options.headers, ...(key && { "X-API-Key": key }) };
  let reply;
  try {
    reply = await fetch(`v1/${path}?${query(parameters)}`, { ...options, headers });
  } catch (cause) {
    throw cause.name === "AbortError"
      ? cause
      : new Error("The server cannot be reached.", { cause });
  }
  if (reply.status === 401) {
    if (!needsKey) location.reload();
    if (localStorage.getItem(KEY) === key) await askForKey(true);
    return request(path, parameters, options);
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
