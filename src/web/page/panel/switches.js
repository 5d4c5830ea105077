// House rules, settings and seats, as controls.

import { byId, fill, html } from "../dom.js";
import { spaced } from "../words.js";
import { drawTesters } from "./comparison.js";

/** @import { Command } from "../api.js" */
/** @import { House, Setting, Table } from "../types.js" */
/** @typedef {(command: Command) => void} Send */

/** @param {string} name @param {(string | null | false)[]} notes */
function caption(name, ...notes) {
  return html("span", {}, html("strong", {}, spaced(name)), ...notes.map((note) => note && html("small", {}, note)));
}

/** @param {House} house @param {Send} send */
function houseSwitch({ name, description, on, needs, excludes }, send) {
  const input = html("input", { type: "checkbox", role: "switch", name: `house-${name}`, checked: on });
  input.addEventListener("change", () => send({ do: "house", name, on: input.checked }));
  const ties = [
    needs.length > 0 && `Needs ${needs.join(", ")}.`,
    excludes.length > 0 && `Not with ${excludes.join(", ")}.`,
  ];
  return html("label", { class: "switch" }, input, caption(name, description, ...ties));
}

/** @param {Setting} setting @param {Send} send */
function settingField({ name, description, range, options, truth, value }, send) {
  if (options.length > 0) {
    const choices = options.map((option) => html("option", { value: option, selected: option === value }, option));
    const select = html("select", { name: `setting-${name}` }, ...choices);
    select.addEventListener("change", () => send({ do: "set", name, value: select.value }));
    return html("label", { class: "field" }, caption(name, description, null), select);
  }
  const kind = truth
    ? { type: "checkbox", role: "switch", checked: value === "true" }
    : { type: Number.isNaN(Number(value)) ? "text" : "number", value, min: range?.[0], max: range?.[1] };
  const input = html("input", { name: `setting-${name}`, ...kind });
  input.addEventListener("change", () => send({ do: "set", name, value: truth ? String(input.checked) : input.value }));
  const words = caption(name, description, range && `From ${range[0]} to ${range[1]}.`);
  return truth ? html("label", { class: "switch" }, input, words) : html("label", { class: "field" }, words, input);
}

/** @param {Table} table @param {number} player @param {Send} send */
function seatField({ game, seats }, player, send) {
  const options = seats.offered.map(({ name, label }) =>
    html("option", { value: name, selected: name === seats.taken[player] }, label),
  );
  const select = html("select", { name: `seat-${player}` }, ...options);
  select.addEventListener("change", () => send({ do: "seat", player, who: select.value }));
  return html(
    "label",
    { class: "field" },
    html("strong", { class: "dotted", "--owner": game.players[player].colour }, game.players[player].name),
    select,
  );
}

/** What the controls were last drawn from. While bots play, a control in use must not be swapped away. */
let drawnFrom = "";

/** Makes the next drawing put back any control that was changed in vain. */
export function forgetSwitches() {
  drawnFrom = "";
}

/** @param {Table} table @param {Send} send */
export function drawSwitches(table, send) {
  const { houses, settings, players } = table.game;
  const [source, focused] = [JSON.stringify([table.game, table.seats]), document.activeElement?.getAttribute("name")];
  if (source === drawnFrom) return;
  drawnFrom = source;
  fill(
    byId("switches"),
    houses.length === 0 &&
      html("p", { class: "note" }, "This game has no house rules yet. Add one to its file, and it appears here."),
    ...houses.map((house) => houseSwitch(house, send)),
    settings.length > 0 && html("h2", {}, "Settings"),
    ...settings.map((setting) => settingField(setting, send)),
  );
  fill(byId("seats"), ...players.map((_, player) => seatField(table, player, send)));
  for (const id of ["switches", "seats"]) byId(id).disabled = !table.host;
  drawTesters(table);
  if (focused) document.getElementsByName(focused)[0]?.focus();
}
