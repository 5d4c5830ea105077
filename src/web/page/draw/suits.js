// Suit signs, each about 20 units across and centred on the origin.

import { svg } from "../dom.js";

/** @import { Face, Property } from "../types.js" */

/** @param {number} x @param {number} y @param {number} r */
const circle = (x, y, r) => `M${x - r} ${y}a${r} ${r} 0 1 1 ${2 * r} 0a${r} ${r} 0 1 1 ${-2 * r} 0Z`;
/** @param {number} r */
const hole = (r) => `M${-r} 0a${r} ${r} 0 1 0 ${2 * r} 0a${r} ${r} 0 1 0 ${-2 * r} 0Z`;

const SIGNS = new Map([
  ["hearts", "M0 10C-3 5-10 1-10-4.5A5.2 5.2 0 0 1 0-6A5.2 5.2 0 0 1 10-4.5C10 1 3 5 0 10Z"],
  ["diamonds", "M0-11Q3.5-5 8.5 0Q3.5 5 0 11Q-3.5 5-8.5 0Q-3.5-5 0-11Z"],
  ["spades", "M0-11C3-6 10-2 10 3A4.7 4.7 0 0 1 1.2 5Q1.5 9 4 11H-4Q-1.5 9-1.2 5A4.7 4.7 0 0 1-10 3C-10-2-3-6 0-11Z"],
  [
    "clubs",
    `${circle(0, -5.6, 4.8)}${circle(-5.6, 2.6, 4.8)}${circle(5.6, 2.6, 4.8)}M-2-2H2L1 4Q1.5 9 4 11H-4Q-1.5 9-1 4Z`,
  ],
  ["coins", `${circle(0, 0, 10)}${hole(7.6)}${circle(0, 0, 6.4)}M0-4L-4 0L0 4L4 0Z`],
  ["cups", "M-9-10H9Q9 1 1.6 2.6V6.5Q2 8 6.5 8.6V11H-6.5V8.6Q-2 8-1.6 6.5V2.6Q-9 1-9-10Z"],
  ["swords", "M0-13L3-8V3H7.5V5.8H1.6V9.5L3 11L0 13L-3 11L-1.6 9.5V5.8H-7.5V3H-3V-8Z"],
  ["batons", "M0-12Q5.5-12 4.6-6L8-8L8.6-5.6L3.8-2L2 12H-2L-2.8 4L-7.6 1L-6.8-1.4L-3.4 0L-4.6-6Q-5.5-12 0-12Z"],
]);

/** For suits of a designer's own, by their order. */
const SHAPES = [
  circle(0, 0, 9),
  "M0-10L10 8H-10Z",
  "M-8-8H8V8H-8Z",
  "M0-11L2.9-3.8L10.5-3.4L4.7 1.5L6.5 9L0 4.9L-6.5 9L-4.7 1.5L-10.5-3.4L-2.9-3.8Z",
  "M0-10L8.7-5V5L0 10L-8.7 5V-5Z",
  "M-3.5-10H3.5V-3.5H10V3.5H3.5V10H-3.5V3.5H-10V-3.5H-3.5Z",
  "M4-9.5A10 10 0 1 0 9.5 4A8.5 8.5 0 0 1 4-9.5Z",
  "M0-11Q8 0 8 3.5A8 7.5 0 0 1-8 3.5Q-8 0 0-11Z",
];

/** @param {Property} suit */
export function isTraditional(suit) {
  return SIGNS.has(suit.word);
}

/** @param {Property} suit @param {number} x @param {number} y @param {number} scale @param {boolean} inverted */
export function sign(suit, x, y, scale, inverted = false) {
  const d = SIGNS.get(suit.word) ?? SHAPES[suit.order % SHAPES.length];
  return svg("path", { d, transform: `translate(${x} ${y}) scale(${inverted ? -scale : scale})` });
}

/**
 * A face's suit and rank, if it has those and nothing else.
 * @param {Face} face
 */
export function suitAndRank(face) {
  const [suit, rank] = ["suit", "rank"].map((name) => face.properties.find((property) => property.name === name));
  return suit && rank && face.properties.length === 2 ? { suit, rank } : null;
}
