// Marks on the board what a move would do.

import { ask } from "./api.js";
import { all, byId, html } from "./dom.js";
import { percent, withCards } from "./words.js";

/** @import { Preview, Table } from "./types.js" */

/** A cell shows the first of these that may happen to it. */
const MARKS = new Map([
  ["removed", "✕"],
  ["captured", "⚑"],
  ["turned", "↻"],
  ["hit", "✸"],
  ["filled", ""],
]);
/** The pointer must rest this long, so that sweeping it across the board asks nothing. */
const REST_MS = 60;

/** @type {WeakMap<Table, Map<string, Promise<Preview>>>} */
const answers = new WeakMap();
let timer = 0;

export function clearPreview() {
  clearTimeout(timer);
  timer = 0;
  for (const element of all(".mark, .forecast")) element.remove();
}

/** @param {Table} table @param {string} move */
export function showPreview(table, move) {
  clearPreview();
  const own = (timer = setTimeout(async () => {
    const known = answers.get(table) ?? new Map();
    answers.set(table, known);
    // A preview is a courtesy: without one the move can still be made.
    if (!known.has(move))
      known.set(
        move,
        ask({ do: "preview", move, version: table.version }).catch(() => null),
      );
    const preview = await known.get(move);
    if (preview && timer === own) draw(table, preview);
  }, REST_MS));
}

/** The odds come from a sample, so they are given in twentieths. @param {number} share */
function doubt(share) {
  return share < 1 ? ` ${percent(Math.min(19, Math.max(1, Math.round(share * 20))) / 20)}` : "";
}

/** @param {Table} table @param {Preview} preview */
function draw(table, { move, marks, endings, gain }) {
  for (const cell of all(".cell")) {
    const own = [...MARKS.keys()].flatMap((what) =>
      marks.filter((mark) => mark.cell === cell.dataset.place && mark.what === what),
    );
    if (own.length === 0) continue;
    const { what, share } = own[0];
    const text = `${MARKS.get(what)}${doubt(share)}`.trim();
    cell.append(html("span", { class: `mark ${what}` }, text && html("b", {}, text)));
  }
  const effects = marks.filter(({ what }) => what !== "filled" && what !== "hit");
  const scores = gain && (gain[0] !== 0 || gain[1] !== 0) ? [`scores ${[...new Set(gain)].join(" to ")}`] : [];
  const parts = [
    ...endings.map(({ what, share }) => `${what}${doubt(share)}`),
    ...effects.slice(0, 5).map(({ cell, what, share }) => `${cell} ${what}${doubt(share)}`),
    ...(effects.length > 5 ? ["and more"] : []),
    ...scores,
  ];
  const outcome = parts.length > 0 ? `: ${parts.join(", ")}` : "";
  byId("message").append(html("span", { class: "forecast" }, ...withCards(table, move), outcome));
}
