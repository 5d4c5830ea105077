// Says what the next pick of a move is: how many of what, and what for.

import { button } from "./dom.js";
import { showRule } from "./sheets.js";
import { family, listed, spaced } from "./words.js";

/** @import { Choosing, Progress } from "./choosing.js" */
/** @import { Child } from "./dom.js" */
/** @import { Table } from "./types.js" */

/** Names of choices that say no more than their kinds. */
const PLAIN_NAMES = /^(.|from|this|card|cell|place|spot)$/;

/** @param {string} noun */
const a = (noun) => `${/^[aeiou]/.test(noun) ? "an" : "a"} ${spaced(noun)}`;

/** @param {Table} table @param {Progress} progress */
function wanted(table, { move, choice }) {
  if (!choice) return "";
  if (choice.kind === "player") return "whom";
  if (choice.name === "to") return "where";
  if (choice.name === "from" && choice.picks.some((place) => table.piles[place]?.length > 0))
    return table.game.hasCards ? "a card" : "a piece";
  // A number may stand for one of a row of zones.
  const slot = move.handles.find((place) => place.endsWith("]"));
  if (slot) return a(family(slot));
  return PLAIN_NAMES.test(choice.name) || choice.name === choice.kind
    ? a(choice.kind)
    : `${a(choice.kind)} (${spaced(choice.name)})`;
}

/** "3 cards", "1 more card" or "2 to 4 cards". @param {Progress[]} sets @param {boolean} isBegun */
function howMany(sets, isBegun) {
  const counts = sets.map(({ next }) => next.length);
  const [least, most] = [Math.min(...counts), Math.max(...counts)];
  return `${least === most ? most : `${least} to ${most}`} ${isBegun ? "more " : ""}card${most === 1 ? "" : "s"}`;
}

/** An action's name, which explains itself. @param {Table} table @param {string} action */
function explained(table, action) {
  const title = Object.hasOwn(table.game.actions, action) && table.game.actions[action];
  return button(
    { class: "term", title, "aria-label": `About ${spaced(action)}` },
    () => showRule({ action }),
    spaced(action),
  );
}

/** @param {Table} table @param {Choosing} choosing @returns {Child[]} */
export function instruction(table, choosing) {
  const { open } = choosing;
  const unfinished = open.filter(({ choice }) => choice);
  const onTheFelt = unfinished.filter(({ next }) => next.some((pick) => !pick.startsWith("=")));
  const wanting = onTheFelt.length > 0 ? onTheFelt : unfinished;
  if (wanting.length === 0) return [!choosing.isBegun ? "" : open.length === 1 ? "Confirm the move." : "Choose one."];
  const sets = wanting.filter(({ choice }) => choice?.several);
  const isBegun = sets.some(({ choice, next }) => next.length < (choice?.picks.length ?? 0));
  const nouns = new Set(wanting.filter(({ choice }) => !choice?.several).map((one) => wanted(table, one)));
  const things = listed([...(sets.length > 0 ? [howMany(sets, isBegun)] : []), ...nouns], "disjunction");
  // The move of a choice on the spot begins with a noun, and its question has said what it is for.
  if (table.question) return [`Pick ${things.replace(/ \(.*?\)/g, "").replace(/^whom$/, "a player")}.`];
  const actions = [...new Set(wanting.map(({ move }) => move.action))];
  const receivers = new Set(wanting.map(({ move }) => move.receiver));
  const [receiver] = receivers.size === 1 ? receivers : [];
  const aims = actions.flatMap((action, at) => [
    at === 0 ? "" : at < actions.length - 1 ? ", " : " or ",
    explained(table, action),
  ]);
  return [`Pick ${things} to `, ...aims, receiver ? ` to ${receiver}.` : "."];
}
