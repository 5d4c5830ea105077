// The faces and the back of cards, which the server draws. Each is fetched once.

import { ask } from "../api.js";
import { build } from "../dom.js";

/** @import { Markup, Table } from "../types.js" */

/** No card has this name. */
const BACK = "";
const NAMES_IN_A_REQUEST = 60;

/** @type {Map<string, Node>} */
const drawings = new Map();
let sitting = 0;

/** @param {string} name @param {Markup} markup */
const keep = (name, markup) => drawings.set(name, /** @type {Node} */ (build(markup)));

export function forgetDrawings() {
  sitting = 0;
}

/** Makes sure of those that the table names. @param {Table} table */
export async function fetchDrawings(table) {
  if (sitting !== table.sitting) {
    drawings.clear();
    keep(BACK, table.game.back);
    sitting = table.sitting;
  }
  const missing = Object.keys(table.faces).filter((name) => !table.faces[name].piece && !drawings.has(name));
  while (missing.length > 0) {
    // It fails only if another game has just been dealt, and then that will be shown next.
    const reply = await ask({ do: "faces", names: missing.splice(0, NAMES_IN_A_REQUEST) }).catch(() => null);
    for (const [name, markup] of Object.entries(reply?.drawings ?? {})) keep(name, markup);
  }
}

/** A face, or without a name the back. */
export function drawing(name = BACK) {
  return /** @type {SVGElement | undefined} */ (drawings.get(name)?.cloneNode(true));
}
