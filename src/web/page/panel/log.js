// The story so far, and the slider that steps through it.

import { button, byId, fill, html } from "../dom.js";
import { showRule } from "../sheets.js";
import { withCards } from "../words.js";

/** @import { AnimationStep, Table } from "../types.js" */

/** An entry is drawn once, however many frames show it. @type {WeakMap<AnimationStep, HTMLElement[]>} */
const drawn = new WeakMap();

/** @param {Table} table @param {AnimationStep} step */
function entry(table, { kind, lines, player, action, rule }) {
  const link = (
    /** @type {Parameters<showRule>[0]} */ named,
    /** @type {string} */ text,
    /** @type {string | null} */ title,
  ) => button({ class: "rule", title, tabindex: -1 }, () => showRule(named), text);
  const source = action
    ? link(
        { action },
        "",
        Object.hasOwn(table.game.actions, action) ? table.game.actions[action] : `The rule for ${action}`,
      )
    : rule && link({ effect: rule.name }, rule.phase ? `${rule.phase} · ${rule.name}` : rule.name, rule.place);
  return lines.map((line, index) =>
    html(
      "li",
      {
        class: index === 0 ? kind : "event",
        "--owner": player === undefined ? null : table.game.players[player].colour,
      },
      ...withCards(table, line),
      index === 0 && source,
    ),
  );
}

/** @param {Table} table @param {AnimationStep[]} steps */
export function drawLog(table, steps) {
  const log = byId("log");
  for (const step of steps) if (!drawn.has(step)) drawn.set(step, entry(table, step));
  fill(log, ...steps.flatMap((step) => drawn.get(step)));
  log.scrollTop = log.scrollHeight;
}

/** @param {Table} table */
export function drawTimeline({ movesShown, movesMade }) {
  Object.assign(byId("moment"), { max: movesMade, value: movesShown, disabled: movesMade === 0 });
  byId("back").disabled = movesShown === 0;
  byId("forward").disabled = movesShown === movesMade;
}
