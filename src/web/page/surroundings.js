// All that is round the felt: the header, the banners and the panels.

import { byId, fill, html } from "./dom.js";
import { drawGuests } from "./panel/guests.js";
import { drawTimeline } from "./panel/log.js";
import { drawRulebook } from "./panel/rulebook.js";
import { drawSwitches } from "./panel/switches.js";
import { toast } from "./prompt.js";

/** @import { Command } from "./api.js" */
/** @import { Table } from "./types.js" */

const MOST_SUGGESTED = 300;

/** @param {string} id @param {string | null} text */
function sayOrHide(id, text) {
  Object.assign(byId(id), { hidden: text === null, textContent: text });
}

/** @param {Table} table @param {Table | undefined} before @param {(command: Command) => void} send */
export function drawSurroundings(table, before, send) {
  const { game, waiting, notice } = table;
  document.title = `${table.invited && waiting === "you" ? "Your move · " : ""}${game.title} · houserule`;
  document.body.classList.toggle("guest", !table.host);
  byId("title").textContent = game.title;
  const houses = game.houses.filter(({ on }) => on).map(({ name }) => name);
  byId("summary").textContent = houses.length > 0 ? `with ${houses.join(", ")}` : game.summary;
  byId("undo").disabled = !table.canUndo;
  // The box is never disabled, since it would lose the focus and the next letters would be shortcuts.
  byId("hint").disabled = byId("typed").readOnly = !["you", "bot", "friend"].includes(waiting);
  byId("remember").checked = table.remember;
  byId("fault").hidden = table.banner === null;
  byId("banner").textContent = table.banner;
  sayOrHide("fault-text", table.fault);
  sayOrHide("note", table.note);
  fill(byId("legal"), ...table.moves.slice(0, MOST_SUGGESTED).map(({ text }) => html("option", { value: text })));
  if (notice && table.noticedAt !== before?.noticedAt && !table.banner?.includes(notice)) toast(notice);
  drawTimeline(table);
  drawSwitches(table, send);
  drawGuests(table, send);
  drawRulebook(table);
}
