// Plays a move out in animation steps, each with the rule behind it.

import { all, byId, html } from "./dom.js";
import { drawFelt } from "./draw/felt.js";
import { drawLog } from "./panel/log.js";
import { prompt } from "./prompt.js";
import { spaced, withCards } from "./words.js";

/** @import { AnimationStep, Card, Piles, Table } from "./types.js" */

const MS = { flight: 300, own: 340, move: 620, event: 620, rule: 900 };
/** A longer run of steps is hurried to take about as long as this many. */
const UNHURRIED = 10;

/** Ends the pause in progress. */
let wake = () => {};
let isSkipping = false;

/** Jumps to the end of what is being played out. */
export function skip() {
  isSkipping = true;
  wake();
}

/** @param {number} ms */
function pause(ms) {
  return new Promise((resolve) => {
    wake = () => resolve(null);
    setTimeout(resolve, ms);
  });
}

/** The heights of those of `cards` that `others` has no match for. @param {Card[]} cards @param {Card[]} others */
function unmatched(cards = [], others = []) {
  const left = others.map((card) => card.name);
  const heights = cards.map((_, height) => height);
  return heights.filter(
    (height) => !left.includes(cards[height].name) || !left.splice(left.indexOf(cards[height].name), 1),
  );
}

/** Every card and place on the felt, by its spot or its name. */
function onFelt() {
  return new Map(
    all("#felt :is([data-spot], [data-place])").map((one) => [one.dataset.spot ?? one.dataset.place, one]),
  );
}

/**
 * Slides each card that has arrived from where it lay, and flips each that has changed where it lies.
 * @param {AnimationStep} step @param {Piles} old @param {Map<string | undefined, DOMRect>} boxes @param {number} duration
 */
function animate({ piles = {}, flights = [] }, old, boxes, duration) {
  const [elements, places] = [onFelt(), Object.keys(piles)];
  const gone = new Map(places.map((place) => [place, unmatched(old[place], piles[place])]));
  const come = new Map(places.map((place) => [place, unmatched(piles[place], old[place])]));
  const moves = flights.map(([from, to]) => ({
    start: boxes.get(`${from}/${gone.get(from)?.shift()}`) ?? boxes.get(from) ?? byId("felt").getBoundingClientRect(),
    card: elements.get(`${to}/${come.get(to)?.shift()}`),
  }));
  for (const { start, card } of moves) {
    if (!card) continue;
    const end = card.getBoundingClientRect();
    const [x, y] = [start.x - end.x + (start.width - end.width) / 2, start.y - end.y + (start.height - end.height) / 2];
    card.classList.add("flying");
    card.animate({ translate: [`${x}px ${y}px`, "0 0"] }, { duration, easing: "ease-out" });
  }
  for (const place of places.filter((place) => !flights.flat().includes(place))) {
    const changed = piles[place].map((card, height) => JSON.stringify(card) !== JSON.stringify(old[place]?.[height]));
    changed.forEach(
      (is, height) => is && elements.get(`${place}/${height}`)?.animate({ scale: ["0 1", "1 1"] }, duration),
    );
  }
}

/** @param {Table} table @param {AnimationStep} step */
function caption(table, { lines, rule }) {
  const phases = table.game.phases.map((phase) =>
    html("li", { "aria-current": phase === rule?.phase && "step" }, spaced(phase)),
  );
  prompt(
    [
      ...withCards(table, lines.slice(0, 2).join("; ")),
      rule && html("span", { class: "source" }, html("b", {}, rule.name), ` ${rule.place ?? ""}`),
    ],
    [rule?.phase ? html("ol", { class: "phases", "aria-label": "Timing" }, ...phases) : null],
  );
}

/** Resolves when the last step has been shown. @param {Table} table */
export async function playOut(table) {
  const news = table.log.filter((step) => step.piles);
  const pace = Number(byId("pace").value) * Math.min(1, UNHURRIED / news.length);
  if (!table.before || pace === 0) return;
  let { piles } = table.before;
  const draw = (/** @type {AnimationStep[]} */ log, facts = table.before?.facts ?? []) => {
    drawFelt({ table, piles, facts, log, settled: false });
    drawLog(table, log);
  };
  isSkipping = false;
  draw(table.log.slice(0, table.log.indexOf(news[0])));
  for (const step of news) {
    const old = piles;
    const isIdle = step.kind === "turn" && step.lines.length === 1;
    piles = { ...old, ...step.piles };
    if (isSkipping || isIdle) continue;
    const boxes = new Map([...onFelt()].map(([name, element]) => [name, element.getBoundingClientRect()]));
    draw(table.log.slice(0, table.log.indexOf(step) + 1));
    caption(table, step);
    for (const cell of all(".cell"))
      cell.classList.toggle("stirred", Object.hasOwn(step.piles ?? {}, cell.dataset.place ?? ""));
    if (!matchMedia("(prefers-reduced-motion)").matches) animate(step, old, boxes, MS.flight * Math.min(1, pace));
    const isOwn = step.kind === "move" && step.player === table.viewer && step.roll === undefined;
    await pause(pace * (step.rule ? MS.rule : isOwn ? MS.own : step.kind === "move" ? MS.move : MS.event));
  }
}
