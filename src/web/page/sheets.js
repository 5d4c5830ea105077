// Things to look at more closely: a whole pile, a rule, or the position as an example.

import { ask } from "./api.js";
import { button, html } from "./dom.js";
import { drawCard } from "./draw/card.js";
import { complain, openSheet } from "./prompt.js";
import { spaced } from "./words.js";

/** @import { Scene } from "./draw/felt.js" */
/** @import { Card, Explanation } from "./types.js" */

/** Whether there is more to see of a pile than its top. @param {Scene} scene @param {string} place */
export function canLookThrough(scene, place) {
  const pile = scene.piles[place] ?? [];
  const isPiece = (/** @type {Card} */ { name }) => name !== undefined && scene.table.faces[name].piece;
  const areAlike = pile.every((card) => isPiece(card) && card.name === pile[0].name && card.owner === pile[0].owner);
  return !areAlike && pile.slice(0, -1).some((card) => card.name !== undefined);
}

/** @param {{ action: string } | { effect: string }} rule */
export async function showRule(rule) {
  try {
    /** @type {Explanation} */
    const { description, sources } = await ask({ do: "explain", ...rule });
    const written = sources.flatMap(([place, text], age) => [
      html("p", { class: "note" }, age === 0 ? place : `It replaces this, at ${place}`),
      html("pre", { tabindex: 0 }, text),
    ]);
    const paragraphs =
      description.length + written.length > 0 ? description : ["The author has not described this rule."];
    openSheet(spaced(Object.values(rule)[0]), ...paragraphs.map((text) => html("p", {}, text)), ...written);
  } catch (error) {
    complain(error);
  }
}

/** @param {Scene} scene @param {string} place */
export function showPile(scene, place) {
  const pile = scene.piles[place];
  const cards = pile.map((_, height) => drawCard(scene, place, height, true)).reverse();
  openSheet(`${spaced(place)}, from the top`, html("div", { class: "laid-out" }, ...cards));
}

/** @param {string} example */
export function showExample(example) {
  const copy = () =>
    // A page that is not on this computer, or encrypted, has no clipboard.
    (navigator.clipboard?.writeText(example) ?? Promise.reject()).then(
      () => (copier.textContent = "Copied"),
      () => complain("The browser would not copy it. Select the text instead."),
    );
  const copier = button({ class: "primary" }, copy, "Copy");
  const advice =
    "Paste it into the rule file, and add the moves and what you expect. A card that you do not know is ?.";
  openSheet(
    "This position as an example",
    html("p", { class: "note" }, advice),
    html("pre", { tabindex: 0 }, example),
    copier,
  );
  copier.focus();
}
