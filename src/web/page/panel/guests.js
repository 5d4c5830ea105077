// What only a table with invitations has: the guests' links, and requests to go back.

import { button, byId, fill, html, svg } from "../dom.js";
import { openSheet, sheet } from "../prompt.js";
import { listed } from "../words.js";

/** @import { Command } from "../api.js" */
/** @import { SeatLink, Table } from "../types.js" */
/** @typedef {(command: Command) => void} Send */

/** @param {string[]} rows */
function qrCode(rows) {
  const squares = rows.flatMap((row, y) => [...row].map((module, x) => (module === "1" ? `M${x} ${y}h1v1h-1z` : "")));
  const attributes = {
    class: "code",
    viewBox: `0 0 ${rows.length} ${rows.length}`,
    role: "img",
    "aria-label": "QR code",
  };
  return svg("svg", attributes, svg("path", { d: squares.join("") }));
}

/** @param {string} name @param {SeatLink} link @param {Send} send */
function showLink(name, { player, address, code }, send) {
  const renew = () => {
    sheet().close();
    send({ do: "relink", player });
  };
  const advice = `Whoever has this link plays as ${name}, and sees their cards. A new link shuts out whoever has this one.`;
  openSheet(
    `The link for ${name}`,
    qrCode(code),
    html("pre", {}, address),
    html("p", { class: "note" }, advice),
    button({}, renew, "New link"),
  );
}

/** What these were last drawn from. A button that is about to be pressed must not be swapped away. */
let drawnFrom = "";

/** @param {Table} table @param {Send} send */
export function drawGuests({ game, links, petition, viewer }, send) {
  const [name, source] = [
    (/** @type {number} */ player) => game.players[player].name,
    JSON.stringify([links, petition]),
  ];
  if (source === drawnFrom) return;
  drawnFrom = source;
  fill(
    byId("links"),
    ...links.map((link) => button({}, () => showLink(name(link.player), link, send), `Invite ${name(link.player)}`)),
  );
  byId("petition").hidden = !petition;
  if (!petition) return fill(byId("petition"));
  const { by, moves, awaited } = petition;
  const answer = (/** @type {boolean} */ agree, /** @type {string} */ text) =>
    button({ class: agree && "primary" }, () => send({ do: "consent", agree }), text);
  const what = moves === null ? "to the last game" : `${moves} move${moves === 1 ? "" : "s"}`;
  const waiting = `Waiting for ${listed(awaited.map(name), "conjunction")} to agree to go back ${what}.`;
  if (awaited.includes(viewer ?? -1))
    fill(
      byId("petition"),
      html("span", {}, `${name(by)} asks to go back ${what}.`),
      answer(true, "Agree"),
      answer(false, "Refuse"),
    );
  else fill(byId("petition"), html("span", {}, waiting), by === viewer && answer(false, "Withdraw"));
}
