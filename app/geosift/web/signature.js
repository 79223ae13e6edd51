// The name with which this browser's user signs changes.

import { $ } from "./dom.js";

const KEY = "geosift name";

$("signature").value = localStorage.getItem(KEY) ?? "";
$("signature").oninput = ({ target }) => localStorage.setItem(KEY, target.value);

export const signature = () => $("signature").value.trim() || null;
