// Text from the rules, made fit to read.

import { html, svg } from "./dom.js";
import { isTraditional, sign, suitAndRank } from "./draw/suits.js";

/** @import { Fact, Table } from "./types.js" */

/** @param {string} name */
export const spaced = (name) => name.replaceAll("_", " ");

/** @param {number} share */
export const percent = (share) => `${Math.round(share * 100)}%`;

/**
 * The text, with a suit sign in the name of each card that has one.
 * @param {Table} table @param {string} text
 */
export function withCards(table, text) {
  return text.split(/([\p{L}\p{N}_]+)/u).map((word) => {
    const face = Object.hasOwn(table.faces, word) ? table.faces[word] : null;
    const usual = face && suitAndRank(face);
    if (!usual || !isTraditional(usual.suit)) return word;
    const suit = svg(
      "svg",
      { viewBox: "-12 -12 24 24", role: "img", "aria-label": usual.suit.word },
      sign(usual.suit, 0, 0, 1),
    );
    return html("span", { class: `named ink-${face.ink ?? "black"}` }, usual.rank.short, suit);
  });
}

/** A variable that is true is just its name. @param {Table} table @param {Fact} fact */
export function factText(table, { name, value }) {
  if (value === "true") return [spaced(name)];
  return [`${spaced(name)} `, html("b", {}, ...withCards(table, value.replace(/^\[|\]$/g, "")))];
}
