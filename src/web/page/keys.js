// Play by keyboard.

import { all, byId } from "./dom.js";
import { sheet } from "./prompt.js";

const SHORTCUTS = new Map(
  Object.entries({
    u: "undo",
    h: "hint",
    s: "save",
    e: "example",
    m: "remember",
    ",": "back",
    ".": "forward",
  }),
);
const ARROWS = new Map(Object.entries({ ArrowLeft: [-1, 0], ArrowRight: [1, 0], ArrowUp: [0, -1], ArrowDown: [0, 1] }));
const CHOICES = "#felt button:is(.lit, .picked), #options button";
/** In pixels. */
const SAME_ROW = 8;

let isInUse = false;
/** Whether moves are being typed, rather than picked. */
let prefersTyping = false;

/** Puts the focus on the next thing to choose, for someone who is playing by keyboard. One Enter too many must not deal. */
export function refocus() {
  const { activeElement } = document;
  const isLost = activeElement === document.body || (activeElement?.closest("main") && !activeElement.matches(".lit"));
  const { waiting } = document.body.dataset;
  const box = prefersTyping && waiting === "you" ? byId("typed") : undefined;
  if (isInUse && isLost && waiting !== "over")
    (box ?? all("#felt button.lit")[0] ?? all("#options button")[0])?.focus();
}

/** A raised card moves, but the slot that holds it does not. @param {HTMLElement} choice */
const box = (choice) => (choice.closest(".slot") ?? choice).getBoundingClientRect();

/** Row by row, as they are on the screen. */
function inReadingOrder() {
  /** @type {HTMLElement[][]} */
  const rows = [];
  for (const choice of all(CHOICES).sort((a, b) => box(a).y - box(b).y)) {
    const row = rows.at(-1);
    if (row && box(choice).y - box(row[0]).y < SAME_ROW) row.push(choice);
    else rows.push([choice]);
  }
  return rows.map((row) => row.sort((a, b) => box(a).x - box(b).x));
}

/** Left and right go through every choice. Up and down go to the nearest in the next row. @param {number[]} direction */
function step([dx, dy]) {
  const rows = inReadingOrder();
  const [choices, from] = [rows.flat(), /** @type {HTMLElement} */ (document.activeElement)];
  if (!choices.includes(from)) return all(CHOICES)[0]?.focus();
  if (dy === 0) return choices.at((choices.indexOf(from) + dx) % choices.length)?.focus();
  const row = rows.at((rows.findIndex((row) => row.includes(from)) + dy) % rows.length) ?? [];
  const distance = (/** @type {HTMLElement} */ choice) => Math.abs(box(choice).x - box(from).x);
  row
    .toSorted((a, b) => distance(a) - distance(b))
    .at(0)
    ?.focus();
}

/** @param {() => void} escape */
export function listenToKeys(escape) {
  addEventListener("pointerdown", () => (isInUse = prefersTyping = false));
  addEventListener("keydown", (event) => {
    isInUse = true;
    const target = /** @type {HTMLElement} */ (event.target);
    const isTyping = target.matches("select, #log, input:not([type=checkbox])");
    // A key that is held down must not go on to press whatever comes next.
    if (event.repeat && (event.key === "Enter" || (event.key === " " && !isTyping))) return event.preventDefault();
    if (target === byId("typed")) prefersTyping = event.key !== "Escape";
    if (event.key === "Escape" && isTyping) target.blur();
    if (isTyping || sheet().open || event.ctrlKey || event.metaKey || event.altKey) return;
    const [arrow, shortcut] = [ARROWS.get(event.key), SHORTCUTS.get(event.key.toLowerCase())];
    if (arrow) {
      prefersTyping = false;
      step(arrow);
    } else if (shortcut) all(`#${shortcut}:not(.guest .for-host)`)[0]?.click();
    else if (event.key === "Escape") escape();
    else if (event.key === "/") {
      all("#tabs button")[0].click();
      byId("typed").focus();
    } else return;
    event.preventDefault();
  });
}
