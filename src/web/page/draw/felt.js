// Lays the whole table out: the seats round the edge, and the board or the shared zones in the middle.

import { byId, classes, fill, html, svg } from "../dom.js";
import { factText, withCards } from "../words.js";
import { drawBoard } from "./board.js";
import { fit } from "./fit.js";
import { drawZones } from "./zones.js";

/** @import { AnimationStep, Fact, Frame, Table } from "../types.js" */

/**
 * What the felt shows: a table, at its last moment or at one on the way there.
 * @typedef {Frame & { table: Table, log: AnimationStep[], settled: boolean }} Scene
 */

const DIE_SPOTS = [[4], [2, 6], [2, 4, 6], [0, 2, 6, 8], [0, 2, 4, 6, 8], [0, 2, 3, 5, 6, 8]];

/** @param {Scene} scene @param {Fact} fact */
function drawFact(scene, fact) {
  return html("span", { class: classes("fact", fact.score && "score") }, ...factText(scene.table, fact));
}

/** Their latest move, if nobody has moved twice since. @param {Scene} scene @param {number} player */
function lastWords(scene, player) {
  const { players } = scene.table.game;
  const moves = scene.log.filter((step) => step.kind === "move").slice(-players.length);
  const line = moves.findLast((step) => step.player === player)?.lines[0] ?? "";
  return withCards(scene.table, line.slice(players[player].name.length).replace(/^ plays /, ""));
}

/** @param {Scene} scene @param {number} player */
function drawSeat(scene, player) {
  const { game, seats, toMove, viewer, winners } = scene.table;
  const { name, team } = game.players[player];
  const taken = seats.offered.find((offer) => offer.name === seats.taken[player]);
  const who = player === viewer && taken?.name === "human" ? "you" : taken?.label.toLowerCase();
  const isActive = scene.settled
    ? player === toMove
    : scene.log.findLast((step) => step.player !== undefined)?.player === player;
  return html(
    "section",
    {
      class: classes("seat", isActive && "active", scene.settled && winners?.includes(player) && "winner"),
      "--player": game.players[player].colour,
      "aria-label": name,
    },
    html(
      "div",
      { class: "plate", "data-picks": `=${name}` },
      html(
        "span",
        { class: "name" },
        html("strong", {}, name),
        html("small", {}, [who, team?.replaceAll("_", " ")].filter(Boolean).join(" · ")),
      ),
      html(
        "span",
        { class: "facts" },
        ...scene.facts.filter((fact) => fact.players?.includes(player)).map((fact) => drawFact(scene, fact)),
      ),
      html("span", { class: "said" }, ...lastWords(scene, player)),
    ),
    html(
      "div",
      { class: "holdings" },
      ...drawZones(
        scene,
        game.zones.filter((zone) => zone.owner === player && zone.shape !== "front"),
      ),
    ),
  );
}

/** The number that chance last picked. @param {Scene} scene */
function drawDie(scene) {
  const roll = scene.log.findLast((step) => step.roll !== undefined)?.roll;
  if (roll === undefined) return null;
  const spots = DIE_SPOTS[roll - 1]?.map((spot) =>
    svg("circle", { cx: 27 + (spot % 3) * 23, cy: 27 + Math.floor(spot / 3) * 23, r: 8.5 }),
  );
  const isFresh = !scene.settled && scene.log.at(-1)?.roll !== undefined;
  const attributes = {
    class: classes("die", isFresh && "rolling"),
    viewBox: "0 0 100 100",
    role: "img",
    "aria-label": `rolled ${roll}`,
  };
  return svg("svg", attributes, ...(spots ?? [svg("text", { x: 50, y: 52 }, String(roll))]));
}

/** @param {Scene} scene @param {Record<string, number[]>} sides */
function drawCentre(scene, sides) {
  const { zones, board } = scene.table.game;
  const fronts = Object.entries(sides).map(([side, players]) => {
    const own = players.flatMap((player) =>
      drawZones(
        scene,
        zones.filter((zone) => zone.owner === player && zone.shape === "front"),
      ),
    );
    return own.length > 0 && html("div", { class: `from-${side}` }, ...own);
  });
  const isPlaced = (/** @type {string} */ at) =>
    at.includes("/") ||
    zones.some(({ name }) => name === at) ||
    [...(board?.cells ?? []), ...(board?.routes ?? [])].some(({ name }) => name === at);
  const facts = scene.facts.filter((fact) => !fact.players && (fact.at === undefined || !isPlaced(fact.at)));
  const named = facts.map((fact) => drawFact(scene, fact.at ? { ...fact, name: `${fact.at} ${fact.name}` } : fact));
  return html(
    "div",
    { class: "centre" },
    ...drawZones(
      scene,
      zones.filter((zone) => zone.owner === null),
    ),
    fronts.some(Boolean) && html("div", { class: "fronts" }, ...fronts),
    drawDie(scene),
    named.length > 0 && html("div", { class: "facts" }, ...named),
  );
}

/** Play goes clockwise from the nearest seat. @param {Scene} scene */
function seating({ table: { game, nearest } }) {
  const others = game.players.map((_, step) => (nearest + step) % game.players.length).slice(1);
  const isRound = !game.board && others.length >= 3;
  return isRound
    ? { far: others.slice(1, -1), left: others.slice(0, 1), right: others.slice(-1), near: [nearest] }
    : { far: others, left: [], right: [], near: [nearest] };
}

/** @param {Scene} whole */
export function drawFelt(whole) {
  const scene = { ...whole, facts: whole.facts.filter((fact) => !fact.working || byId("working").checked) };
  const [felt, sides, { board }] = [byId("felt"), seating(scene), scene.table.game];
  const seats = Object.entries(sides).map(([side, players]) =>
    html("div", { class: `side ${side}` }, ...players.map((player) => drawSeat(scene, player))),
  );
  const stage = board && html("div", { id: "stage" }, drawBoard(scene, board));
  fill(felt, ...seats.slice(0, -1), drawCentre(scene, sides), stage, seats.at(-1));
  fit(scene.table);
}
