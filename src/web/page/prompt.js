// What the page says: in the bar under the table, in passing, or on a sheet over everything.

import { button, byId, fill, html } from "./dom.js";

/** @import { Child } from "./dom.js" */

const TOAST_MS = 6000;
let toastTimer = 0;

/** @param {Child[]} message @param {Child[]} options */
export function prompt(message, options = []) {
  fill(byId("message"), ...message);
  fill(byId("options"), ...options);
}

export function clearToast() {
  clearTimeout(toastTimer);
  Object.assign(byId("toast"), { textContent: "", hidden: true, className: "" });
}

/** @param {string} text */
export function toast(text) {
  clearToast();
  Object.assign(byId("toast"), { textContent: text, hidden: false });
  toastTimer = setTimeout(clearToast, TOAST_MS);
}

/** It stays until it is dismissed, or until something else is tried. @param {unknown} error */
export function complain(error) {
  clearToast();
  Object.assign(byId("toast"), { hidden: false, className: "error" });
  const text = html("pre", {}, error instanceof Error ? error.message : String(error));
  fill(byId("toast"), text, button({ "aria-label": "Dismiss" }, clearToast, "✕"));
}

export function clearComplaint() {
  if (byId("toast").className === "error") clearToast();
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
