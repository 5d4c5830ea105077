// Hands, piles, spreads and columns.

import { byId, classes, html } from "../dom.js";
import { factText, family, spaced } from "../words.js";
import { describe, drawCard } from "./card.js";

/** @import { Zone } from "../types.js" */
/** @import { Scene } from "./felt.js" */

/** The cards drawn of a squared pile. */
const PILE_DEPTH = 4;
/** In a longer row, empty zones are left out. */
const LONGEST_ROW = 8;
/** A longer row of a player's own piles is laid in two lines. */
const LONGEST_OWN_ROW = 5;
const SHORTEST_RUN = 3;

/** @param {Scene} scene */
function picksOnOffer(scene) {
  const moves = scene.settled ? scene.table.moves : [];
  return new Set(moves.flatMap((move) => [...move.handles, ...move.choices.flatMap((choice) => choice.picks)]));
}

/**
 * The heights of a hand's cards: unknown ones first, and then by suit or by rank, with like colours kept apart.
 * @param {Scene} scene @param {string} place
 */
function sorted(scene, place) {
  const key = (/** @type {number} */ height) => {
    const { name } = scene.piles[place][height];
    if (name === undefined) return [-1, 0];
    const { standard } = scene.table.faces[name];
    if (!standard) return [Number.MAX_SAFE_INTEGER, 0];
    const [suit, rank] = [standard.order[0] + (standard.suit === "hearts" ? 1.5 : 0), standard.order[1]];
    return byId("order").value === "rank" ? [rank, suit] : [suit, rank];
  };
  return scene.piles[place].map((_, height) => height).sort((a, b) => key(a)[0] - key(b)[0] || key(a)[1] - key(b)[1]);
}

/**
 * The heights of a spread's cards: as they lie, unless they make a run in one suit. An ace can be at either end.
 * @param {Scene} scene @param {string} place
 */
function laidOut(scene, place) {
  const cards = (scene.piles[place] ?? []).map(({ name }) =>
    name === undefined ? null : scene.table.faces[name].standard,
  );
  const heights = cards.map((_, height) => height);
  if (cards.length < SHORTEST_RUN || !cards.every((card) => card && card.suit === cards[0]?.suit)) return heights;
  const runs = [false, true].flatMap((isAceLow) => {
    const rank = (/** @type {number} */ height) =>
      isAceLow && cards[height]?.index === "A" ? 1 : (cards[height]?.order[1] ?? 0);
    const inOrder = heights.toSorted((a, b) => rank(a) - rank(b));
    return inOrder.every((height, at) => rank(height) === rank(inOrder[0]) + at) ? [inOrder] : [];
  });
  return runs.at(0) ?? heights;
}

/**
 * One card for each name, with how many there are. It is the copy that a move would take, if any would.
 * @param {Scene} scene @param {Zone} zone @param {Set<string>} onOffer
 */
function drawSupply(scene, zone, onOffer) {
  const pile = scene.piles[zone.name];
  const heights = pile.map((_, height) => height);
  const slots = [...new Set(pile.map((card) => card.name))].map((name) => {
    const copies = heights.filter((height) => pile[height].name === name);
    const height = copies.find((height) => onOffer.has(`${zone.name}/${height}`)) ?? copies[0];
    const label = `${describe(scene.table, pile[height])}, ${copies.length} in ${zone.name}`;
    return html(
      "span",
      { class: "slot" },
      html(
        "button",
        { "data-picks": `${zone.name}/${height} ${zone.name}`, "aria-label": label, tabindex: -1 },
        drawCard(scene, zone.name, height, false),
      ),
      html("span", { class: "count" }, String(copies.length)),
    );
  });
  return html("div", { class: "zone supply", "data-place": zone.name }, ...slots);
}

/** @param {Scene} scene @param {Zone} zone @param {Set<string>} onOffer */
function drawZone(scene, zone, onOffer) {
  const pile = scene.piles[zone.name] ?? [];
  if (zone.shape === "supply" && pile.length > 0) return drawSupply(scene, zone, onOffer);
  const heights = pile.map((_, height) => height);
  const arePieces = pile.every(({ name }) => name !== undefined && scene.table.faces[name].piece);
  const isDugInto = heights.slice(0, -1).some((height) => onOffer.has(`${zone.name}/${height}`));
  const isSquared = zone.shape === "pile" || zone.shape === "front" || (arePieces && pile.length > 0);
  const shape = isSquared ? (isDugInto ? "spread" : "pile") : zone.shape;
  const shown =
    shape === "pile"
      ? heights.slice(-PILE_DEPTH)
      : shape === "hand" && pile.length > 0
        ? sorted(scene, zone.name)
        : zone.shape === "spread"
          ? laidOut(scene, zone.name)
          : heights;
  const slots = shown.map((height, level) =>
    html(
      "span",
      { class: classes("slot", pile[height].name === undefined && "closed"), "--level": level },
      html(
        "button",
        {
          "data-picks": shape === "pile" && height < pile.length - 1 ? null : `${zone.name}/${height} ${zone.name}`,
          "aria-label": `${describe(scene.table, pile[height])} in ${zone.name}`,
          tabindex: -1,
        },
        drawCard(scene, zone.name, height, zone.shape === "hand"),
      ),
    ),
  );
  const vacancy = html("button", { class: "vacancy", "data-picks": zone.name, "aria-label": `${zone.name}, empty` });
  const notes = scene.facts.filter((fact) => fact.at === zone.name);
  return html(
    "div",
    {
      class: classes("zone", shape, shape === "pile" && "squared", !scene.table.game.hasCards && "of-pieces"),
      "data-place": zone.name,
      "data-number": zone.name.match(/\[(\d+)\]$/)?.[1],
    },
    ...(slots.length > 0 ? slots : [vacancy]),
    pile.length > (shape === "pile" ? 1 : 5) &&
      shape !== "column" &&
      html("span", { class: "count" }, String(pile.length)),
    notes.length > 0 &&
      html("span", { class: "badge" }, ...notes.flatMap((fact) => [...factText(scene.table, fact), " "])),
  );
}

/**
 * One labelled group for each zone, or row of zones.
 * @param {Scene} scene @param {Zone[]} zones
 */
export function drawZones(scene, zones) {
  const onOffer = picksOnOffer(scene);
  return [...new Set(zones.map((zone) => family(zone.name)))].flatMap((name) => {
    const row = zones.filter((zone) => family(zone.name) === name);
    const isInUse = (/** @type {Zone} */ zone) => scene.piles[zone.name]?.length > 0 || onOffer.has(zone.name);
    // Room is kept for a trick, which may be filled and emptied between two moves.
    const isKept = (/** @type {Zone} */ zone) => zone.shape === "front" && !scene.table.game.board;
    if (row.every((zone) => zone.idle && !isKept(zone) && !isInUse(zone))) return [];
    const shown = row.length > LONGEST_ROW ? row.filter((zone, index) => index === 0 || isInUse(zone)) : row;
    const [{ shape, owner }] = row;
    const isFolded = owner !== null && shape === "pile" && row.length > LONGEST_OWN_ROW;
    return html(
      "div",
      {
        class: classes("group", `of-${shape}s`, row.length > LONGEST_ROW && "long", isFolded && "folded"),
        "--half": Math.ceil(row.length / 2),
      },
      html("div", { class: "row" }, ...shown.map((zone) => drawZone(scene, zone, onOffer))),
      html("span", { class: "label" }, spaced(name)),
    );
  });
}
