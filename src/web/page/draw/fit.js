// Chooses how to lay the felt out, by trying each way on what is on it.

import { all, byId } from "../dom.js";
import { geometry } from "./board.js";

/** @import { Table } from "../types.js" */

/**
 * `shape` is a class in `layouts.css`, `card` the width of a card, and `side` that of the column beside a board.
 * @typedef {{ shape: string, card: number, side: number }} Layout
 */

const CARD_WIDTHS = [104, 94, 84, 76, 68, 61, 55, 49, 44, 40];
const SIDE_WIDTHS = [190, 290, 390, 520];
/** Larger than these is no better. */
const AMPLE = { card: 94, piece: 55, cellForCards: 110, cellForPieces: 72 };
const SMALLEST_CELL = 22;
/** A layout is kept until it is this much worse than it was, so that the table does not jump about. */
const TOLERANCE = 0.8;

/** @type {{ key: string, layout: Layout, merit: number } | undefined} */
let chosen;

/** @param {Layout} layout */
function apply({ shape, card, side }) {
  const felt = byId("felt");
  felt.className = shape;
  felt.style.setProperty("--card", `${card}px`);
  felt.style.setProperty("--side", `${side}px`);
}

/** How much of what must be read of each card in the nearest hand shows, from 0 to 1. */
function openness() {
  const shares = all("#felt .near .hand .slot:not(.closed):has(+ .slot)").map((slot) => {
    const needed = slot.querySelector(".standard") ? 0.4 : 1;
    return slot.offsetWidth / /** @type {HTMLElement} */ (slot.firstElementChild).offsetWidth / needed;
  });
  return Math.min(1, ...shares);
}

/** It is 0 if something does not fit. Otherwise the worse of the board and the cards counts most. @param {Table} table @param {Layout} layout */
function meritOf(table, layout) {
  apply(layout);
  const [felt, { board, hasCards }] = [byId("felt"), table.game];
  const spills = all(".side, .centre, .holdings", felt).some((part) => part.scrollWidth > part.clientWidth + 12);
  if (spills || felt.scrollWidth > felt.clientWidth || felt.scrollHeight > felt.clientHeight) return 0;
  const cards = Math.min(1, layout.card / (hasCards ? AMPLE.card : AMPLE.piece)) * Math.sqrt(openness());
  if (!board) return cards;
  const [{ width, height }, stage] = [geometry(table, board), byId("stage")];
  const cell = Math.min(stage.clientWidth / width, stage.clientHeight / height);
  const cells = Math.min(1, cell / (hasCards && !board.graph ? AMPLE.cellForCards : AMPLE.cellForPieces));
  return cell < Math.min(SMALLEST_CELL, (0.7 * felt.clientWidth) / width, (0.7 * felt.clientHeight) / height)
    ? 0
    : Math.min(cards, cells) + 0.1 * cards + 0.4 * cells;
}

/** @param {Table} table @returns {Omit<Layout, "card">[]} */
function shapesFor(table) {
  if (!table.game.board) return ["round", "round tight", "low tight"].map((shape) => ({ shape, side: 0 }));
  const sides = SIDE_WIDTHS.filter((side) => side < byId("felt").clientWidth * 0.66);
  const columns = ["beside", "beside tight", "above", "above tight"].flatMap((shape) =>
    sides.map((side) => ({ shape, side })),
  );
  return [...columns, { shape: "stacked", side: 0 }, { shape: "stacked tight", side: 0 }];
}

/** When nothing shows it all, the felt scrolls and the nearest seat stays in view. @param {Table} table @returns {Layout} */
function lastResort({ game }) {
  const felt = byId("felt");
  const shape = !game.board ? "round" : felt.clientWidth > felt.clientHeight ? "above" : "stacked";
  return { shape: `${shape} tight scrolling`, card: 49, side: felt.clientWidth * 0.45 };
}

/** @param {Table} table */
export function fit(table) {
  const key = JSON.stringify([table.sitting, innerWidth, innerHeight, table.banner]);
  const before = chosen?.key === key ? chosen : undefined;
  // Without the board, each try is quick.
  const board = all("#stage > *");
  if (before && before.merit > 0 && meritOf(table, before.layout) >= TOLERANCE * before.merit) return;
  if (before?.merit === 0) return apply(before.layout);
  for (const part of board) part.hidden = true;
  chosen = { key, layout: lastResort(table), merit: 0 };
  for (const shape of shapesFor(table)) {
    let best = 0;
    // Cards only shrink during a game.
    for (const card of CARD_WIDTHS.filter((card) => card <= (before?.layout.card ?? Infinity))) {
      const merit = meritOf(table, { ...shape, card }) * (shape.shape.endsWith("tight") ? 0.93 : 1);
      if (merit < best) break;
      best = merit;
      if (merit > chosen.merit) chosen = { key, layout: { ...shape, card }, merit };
    }
  }
  for (const part of board) part.hidden = false;
  apply(chosen.layout);
}
