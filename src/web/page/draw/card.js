// One card or piece, as the viewer knows it.

import { all, classes, html } from "../dom.js";
import { factText } from "../words.js";
import { drawing } from "./drawings.js";

/** @import { Card, Fact, Table } from "../types.js" */
/** @import { Scene } from "./felt.js" */

/** The card in words, for a screen reader and a tooltip. @param {Table} table @param {Card} card */
export function describe(table, card) {
  const owner = card.owner === undefined ? "" : `${table.game.players[card.owner].name}'s `;
  if (card.name === undefined) return `${owner}face-down card`;
  return `${owner}${table.faces[card.name].words}${card.remembered ? " (remembered)" : ""}`;
}

/**
 * Writes a stat's present value over the printed one, and gives whether even the small face has a place for it.
 * @param {SVGElement} front @param {Fact} fact
 */
function showStat(front, { name, value }) {
  const seals = all("[data-stat]", front).filter((seal) => seal.dataset.stat === name);
  for (const seal of seals) {
    if (seal.textContent !== value)
      seal.parentElement?.classList.add(Number(value) < Number(seal.textContent) ? "lowered" : "raised");
    seal.textContent = value;
  }
  return seals.some((seal) => seal.closest(".brief"));
}

/**
 * @param {Scene} scene
 * @param {string} place
 * @param {number} height
 * @param {boolean} isHeld Whether it is in a hand, where it is no news that a card is face down.
 */
export function drawCard(scene, place, height, isHeld = false) {
  const { table } = scene;
  const [card, spot] = [scene.piles[place][height], `${place}/${height}`];
  const face = card.name === undefined ? null : table.faces[card.name];
  const isPiece = face ? face.piece : !table.game.hasCards;
  const isVeiled = face && (card.remembered || (!card.up && !isHeld));
  const front = face && !isPiece ? drawing(card.name) : undefined;
  const notes = scene.facts.filter((fact) => fact.at === spot && !(front && showStat(front, fact)));
  return html(
    "span",
    {
      class: classes(
        isPiece ? "piece" : "card",
        !face && "back",
        isVeiled && "veiled",
        card.owner !== undefined && "owned",
        face?.marked && "marked",
      ),
      "data-spot": spot,
      "data-name": card.name,
      title: (!front || face?.standard) && describe(table, card),
      "--owner": card.owner === undefined ? null : table.game.players[card.owner].colour,
    },
    isPiece ? html("b", {}, card.letters) : (!face || isVeiled) && drawing(),
    front,
    notes.length > 0 && html("span", { class: "badge" }, ...notes.flatMap((fact) => [...factText(table, fact), " "])),
  );
}
