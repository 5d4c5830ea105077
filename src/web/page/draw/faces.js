// Draws the front of a card, 100 by 140, from its name and properties.

import { svg } from "../dom.js";
import { spaced } from "../words.js";
import { court } from "./courts.js";
import { isTraditional, sign, suitAndRank } from "./suits.js";

/** @import { Face, Property } from "../types.js" */

/** For each number, the heights of the pips in the two side columns and in the middle one, from -1 to 1. */
const THIRD = 1 / 3;
const PIPS = [
  [[], []],
  [[], [0]],
  [[], [-1, 1]],
  [[], [-1, 0, 1]],
  [[-1, 1], []],
  [[-1, 1], [0]],
  [[-1, 0, 1], []],
  [[-1, 0, 1], [-0.5]],
  [
    [-1, 0, 1],
    [-0.5, 0.5],
  ],
  [[-1, -THIRD, THIRD, 1], [0]],
  [
    [-1, -THIRD, THIRD, 1],
    [-2 * THIRD, 2 * THIRD],
  ],
];

/** Properties with these names are printed at that edge. */
const EDGES = new Map(
  [
    { names: ["north", "top", "up"], x: 50, y: 18 },
    { names: ["east", "right"], x: 84, y: 66 },
    { names: ["south", "bottom", "down"], x: 50, y: 122 },
    { names: ["west", "left"], x: 16, y: 66 },
  ].flatMap(({ names, x, y }) => names.map((name) => [name, { x, y }])),
);
const MOST_LISTED = 4;

/**
 * Centred text, made smaller and then narrower to fit the width.
 * @param {string} text @param {number} x @param {number} y @param {number} size @param {number} width
 */
function label(text, x, y, size, width, paint = "") {
  const natural = text.length * size * 0.56;
  const fitted = Math.max(size * 0.7, Math.min(size, (size * width) / natural));
  const squeeze = natural > width ? { textLength: width, lengthAdjust: "spacingAndGlyphs" } : {};
  return svg("text", { x, y, "font-size": fitted, class: paint, ...squeeze }, text);
}

/** @param {Property} rank @param {Property} suit */
function middle(rank, suit) {
  const number = rank.word === "ace" ? 1 : Number(rank.word);
  if (Number.isNaN(number)) return court(rank, suit);
  if (number === 1) return [sign(suit, 50, 70, 2.3)];
  if (number < 1 || number >= PIPS.length) return [label(rank.word, 50, 56, 36, 48), sign(suit, 50, 92, 1.2)];
  const [sides, centre] = PIPS[number];
  const pip = (/** @type {number} */ x, /** @type {number} */ height) =>
    sign(suit, x, 70 + height * 41, 0.92, height > 0);
  return [...sides.flatMap((height) => [pip(35, height), pip(65, height)]), ...centre.map((height) => pip(50, height))];
}

/** A small card shows just a large index and one sign. @param {Property} rank @param {Property} suit */
function playingCard(rank, suit) {
  const index = (/** @type {number} */ angle) =>
    svg("g", { transform: `rotate(${angle} 50 70)` }, label(rank.short, 13.5, 17, 25, 21), sign(suit, 13.5, 39, 0.72));
  return [
    svg(
      "g",
      { class: "large" },
      ...middle(rank, suit),
      index(0),
      index(180),
      !isTraditional(suit) && label(spaced(suit.word), 50, 9, 9, 46),
    ),
    svg("g", { class: "small" }, label(rank.short, 21, 24, 40, 36), sign(suit, 20, 59, 1.15), sign(suit, 63, 101, 2.5)),
  ];
}

/**
 * A rosette that the name decides, so that each card can be told at a glance.
 * @param {string} name @param {number} y @param {number} radius
 */
function emblem(name, y, radius) {
  const hash = [...name].reduce((sum, letter) => (sum * 131 + (letter.codePointAt(0) ?? 0)) % 1000003, 7);
  const [petals, girth] = [5 + (hash % 5), 2.5 + (hash % 7) / 2];
  const petal = (/** @type {number} */ turn, /** @type {number} */ scale, /** @type {string} */ paint) =>
    svg("path", {
      class: paint,
      d: `M0 0Q${girth} -6 0 -10Q${-girth} -6 0 0Z`,
      transform: `rotate(${(360 * turn) / petals}) scale(${scale})`,
    });
  const turns = Array.from({ length: petals }, (_, turn) => turn);
  return svg(
    "g",
    { class: "emblem", transform: `translate(50 ${y}) scale(${radius / 10})`, "--hue": hash % 360 },
    ...turns.map((turn) => petal(turn + 0.5, 0.85, "pale")),
    ...turns.map((turn) => petal(turn, 1, "deep")),
    svg("circle", { r: 1.8, class: "heart" }),
  );
}

/** @param {string} name @param {Face} face */
function customCard(name, face) {
  const atEdges = face.properties.flatMap((property) => {
    const edge = EDGES.get(property.name);
    if (!edge) return [];
    return [
      svg("circle", { cx: edge.x, cy: edge.y, r: 13, class: "seal" }),
      label(property.word, edge.x, edge.y + 1, 21, 21, "sealed"),
    ];
  });
  const listed = face.properties.filter((property) => !EDGES.has(property.name)).slice(0, MOST_LISTED);
  const border = svg("rect", { class: "border", x: 5, y: 5, width: 90, height: 130, rx: 5 });
  if (atEdges.length > 0 && listed.length === 0) {
    return [border, emblem(name, 60, 21), label(spaced(name), 50, 95, 16, 80), ...atEdges];
  }
  const top = 134 - listed.length * 16;
  const rows = listed.flatMap((property, row) => [
    label(spaced(property.name), 31, top + row * 16 + 6, 11, 42, "faint"),
    label(spaced(property.word), 73, top + row * 16 + 6, 14, 38),
  ]);
  const heading = atEdges.length > 0 ? 40 : 20;
  const room = top - heading - 14;
  return [
    border,
    label(spaced(name), 50, heading, 18, 82),
    emblem(name, heading + 10 + room / 2, Math.min(34, room / 2)),
    ...rows,
    ...atEdges,
  ];
}

/** @param {string} name @param {Face} face */
export function drawFace(name, face) {
  const usual = suitAndRank(face);
  const parts = usual ? playingCard(usual.rank, usual.suit) : customCard(name, face);
  return svg(
    "svg",
    { viewBox: "0 0 100 140", class: `face ink-${face.ink ?? "black"}`, "aria-hidden": "true" },
    ...parts,
  );
}
