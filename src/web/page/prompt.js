// What the page says: in the bar under the table, in passing, or on a sheet over everything.

import { byId, fill } from "./dom.js";

/** @import { Child } from "./dom.js" */

const TOAST_MS = 6000;
let toastTimer = 0;

/** @param {Child[]} message @param {Child[]} options */
export function prompt(message, options = []) {
  fill(byId("message"), ...message);
  fill(byId("options"), ...options);
}

/** @param {string} text */
export function toast(text, isError = false) {
  const element = byId("toast");
  Object.assign(element, { textContent: text, hidden: false, className: isError ? "error" : "" });
  clearTimeout(toastTimer);
  toastTimer = setTimeout(() => (element.hidden = true), TOAST_MS);
}

/** @param {string} title @param {Child[]} body */
export function openSheet(title, ...body) {
  byId("sheet-title").textContent = title;
  fill(byId("sheet-body"), ...body);
  const dialog = sheet();
  if (!dialog.open) dialog.showModal();
}

export function sheet() {
  return /** @type {HTMLDialogElement} */ (document.getElementById("sheet"));
}
