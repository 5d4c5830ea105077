// Text from the rules, made fit to read.

import { html, svg } from "./dom.js";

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
    if (!face?.standard?.sign) return word;
    const { sign, suit, index } = face.standard;
    const drawn = svg("svg", { viewBox: "-12 -12 24 24", role: "img", "aria-label": suit }, svg("path", { d: sign }));
    return html("span", { class: `named ink-${face.ink ?? "black"}` }, index, drawn);
  });
}

/** A variable that is true is just its name. @param {Table} table @param {Fact} fact */
export function factText(table, { name, value }) {
  if (value === "true") return [spaced(name)];
  return [`${spaced(name)} `, html("b", {}, ...withCards(table, value.replace(/^\[|\]$/g, "")))];
}

/** "a, b or c". @param {string[]} words @param {"conjunction" | "disjunction"} type */
export const listed = (words, type) => new Intl.ListFormat("en-GB", { type }).format(words);

/** `pile`, for `north.pile[2]`. @param {string} zone */
export const family = (zone) => zone.replace(/^.*\./, "").replace(/\[.*/, "");
