// One card or piece, as the viewer knows it.

import { classes, html } from "../dom.js";
import { factText, spaced } from "../words.js";
import { colourOf } from "./colours.js";
import { drawFace } from "./faces.js";
import { suitAndRank } from "./suits.js";

/** @import { Card, Table } from "../types.js" */
/** @import { Scene } from "./felt.js" */

/** The card in words, for a screen reader and a tooltip. @param {Table} table @param {Card} card */
export function describe(table, card) {
  const owner = card.owner === undefined ? "" : `${table.game.players[card.owner].name}'s `;
  if (card.name === undefined) return `${owner}face-down card`;
  const face = table.faces[card.name];
  const usual = suitAndRank(face);
  const parts = usual
    ? [`${usual.rank.word} of ${usual.suit.word}`]
    : [card.name, ...face.properties.map(({ name, word }) => `${name} ${word}`)];
  return spaced(`${owner}${parts.join(", ")}${card.remembered ? " (remembered)" : ""}`);
}

/** A piece is lettered if there are several kinds, or its owner's name is a letter. @param {Table} table @param {Card} card */
function lettering({ game, faces }, card) {
  // The selector keeps a chess pawn from being drawn as an emoji.
  const mark = card.name && faces[card.name].mark;
  if (mark) return `${mark}\ufe0e`;
  const owner = card.owner === undefined ? "" : game.players[card.owner].name;
  if (game.pieceKinds > 1) return [...(card.name ?? "")].slice(0, 2).join("");
  return owner.length === 1 ? owner.toUpperCase() : "";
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
  const notes = scene.facts.filter((fact) => fact.at === spot);
  return html(
    "span",
    {
      class: classes(
        isPiece ? "piece" : "card",
        !face && "back",
        face && (card.remembered || (!card.up && !isHeld)) && "veiled",
        card.owner !== undefined && "owned",
        face?.mark && "marked",
      ),
      "data-spot": spot,
      "data-name": card.name,
      title: describe(table, card),
      "--owner": card.owner === undefined ? null : colourOf(table.game, card.owner),
    },
    isPiece ? html("b", {}, lettering(table, card)) : face && drawFace(card.name ?? "", face),
    notes.length > 0 && html("span", { class: "badge" }, ...notes.flatMap((fact) => factText(table, fact))),
  );
}
