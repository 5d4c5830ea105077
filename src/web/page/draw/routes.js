// The routes of a map, and the walls and roads of a grid.

import { classes, html, svg } from "../dom.js";
import { factText, spaced } from "../words.js";

/** @import { Board, Route } from "../types.js" */
/** @import { Scene } from "./felt.js" */
/** @typedef {Map<string, number[]>} Centres Each cell's, in cell widths from the middle of the board. */

/** The gap between routes that run side by side. */
const LANE = 0.16;

/**
 * The middle of a line, the steps of length 1 along and across it, and its ends.
 * @param {Centres} centres @param {string[]} names @param {number} aside How far it is moved across.
 */
function course(centres, names, aside = 0) {
  const [[x1, y1], [x2, y2]] = names.map((name) => centres.get(name) ?? [0, 0]);
  const length = Math.hypot(x2 - x1, y2 - y1) || 1;
  const along = [(x2 - x1) / length, (y2 - y1) / length];
  const across = [-along[1], along[0]];
  const [dx, dy] = across.map((one) => one * aside * (names[0] < names[1] ? 1 : -1));
  const ends = { x1: x1 + dx, y1: y1 + dy, x2: x2 + dx, y2: y2 + dy };
  return { middle: [(x1 + x2) / 2 + dx, (y1 + y2) / 2 + dy], along, across, ends, length };
}

/** @param {Board} board @param {Centres} centres @param {Route} route */
function courseOf(board, centres, route) {
  const twins = board.routes.filter(({ ends }) => ends.every((end) => route.ends.includes(end)));
  const lane = twins.indexOf(route) - (twins.length - 1) / 2;
  const way = course(centres, route.ends, lane * LANE);
  // Side by side, their labels would lie on each other.
  const shift = lane * 0.4 * (route.ends[0] < route.ends[1] ? 1 : -1);
  return { ...way, label: way.middle.map((one, axis) => one + way.along[axis] * shift) };
}

/** A bar across the edge between two cells. @param {Board} board @param {ReturnType<course>} edge @param {string} [stroke] */
function wall(board, { middle: [x, y], across: [dx, dy], length }, stroke) {
  // The two ends of a board that wraps round have no edge to draw on.
  const half = board.hex ? 0.29 : 0.5;
  const ends = { x1: x - dx * half, y1: y - dy * half, x2: x + dx * half, y2: y + dy * half };
  return length < 1.5 && svg("line", { class: "wall", ...ends, "--stroke": stroke });
}

/** Its variables, and the colour of any player whom one of them names. @param {Scene} scene @param {Route} route */
function stateOf(scene, route) {
  const { game } = scene.table;
  const facts = scene.facts.filter((fact) => fact.at === route.name);
  const owning = facts.find((fact) => game.players.some(({ name }) => name === fact.value));
  const stroke = game.players.find(({ name }) => name === owning?.value)?.colour;
  const blocking = facts.find((fact) => route.edge && fact.value === "true");
  return {
    stroke,
    isWall: Boolean(blocking),
    facts,
    others: facts.filter((one) => one !== owning && one !== blocking),
  };
}

/** @param {Scene} scene @param {Board} board @param {Centres} centres @param {string} viewBox */
export function drawRoutes(scene, board, centres, viewBox) {
  const kinds = [...new Set(board.routes.map(({ kind }) => kind))];
  const lines = board.routes.flatMap((route) => {
    const [way, { stroke, isWall }] = [courseOf(board, centres, route), stateOf(scene, route)];
    if (isWall) return [wall(board, way, stroke)];
    if (route.edge && !stroke) return [];
    // Lines that go through the cells of a grid show their kinds by their directions.
    const kind = board.rows === 1 || !board.graph ? kinds.indexOf(route.kind) % 4 : 0;
    const painted = route.colour && CSS.supports("color", route.colour) ? route.colour : undefined;
    const look = { class: classes("way", `kind-${kind}`, stroke && "owned"), "--stroke": stroke ?? painted };
    const [x, y] = way.middle.map((one, axis) => one + way.along[axis] * way.length * 0.17);
    const transform = `translate(${x} ${y}) rotate(${(Math.atan2(way.along[1], way.along[0]) * 180) / Math.PI})`;
    const arrow = route.oneWay && svg("polygon", { ...look, points: "0.12,0 -0.1,0.1 -0.1,-0.1", transform });
    return [svg("line", { ...look, ...way.ends }), arrow];
  });
  const walls = board.walls.map((ends) => wall(board, course(centres, ends)));
  return svg("svg", { class: "ways", viewBox, "aria-hidden": "true" }, ...lines, ...walls);
}

/** Something to click in the middle of each route, which also shows its length and variables. */
export function drawRouteHandles(
  /** @type {Scene} */ scene,
  /** @type {Board} */ board,
  /** @type {Centres} */ centres,
) {
  return board.routes.map((route) => {
    const [x, y] = courseOf(board, centres, route).label;
    const { facts, others } = stateOf(scene, route);
    const words = [
      route.name,
      route.kind,
      route.colour,
      route.details,
      ...facts.map(({ name, value }) => `${name} ${value}`),
    ];
    const label = spaced(words.filter(Boolean).join(", "));
    const notes = [
      route.length !== 1 && String(route.length),
      route.details && html("small", {}, route.details),
      ...others.flatMap((fact) => [" ", ...factText(scene.table, fact)]),
    ];
    const attributes = {
      class: "route",
      "data-picks": route.name,
      "aria-label": label,
      title: label,
      "--x": x,
      "--y": y,
    };
    return html("button", attributes, ...notes);
  });
}

/** What each look of line means, if a map has several kinds. @param {Board} board */
export function drawKey(board) {
  const kinds = [...new Set(board.routes.map(({ kind }) => kind))];
  if (kinds.length < 2 || board.rows > 1) return null;
  const entry = (/** @type {string | null} */ kind, /** @type {number} */ index) => {
    const sample = svg("line", { class: `way kind-${index % 4}`, x1: 0, y1: 1, x2: 24, y2: 1 });
    return kind && html("span", {}, svg("svg", { viewBox: "0 0 24 2" }, sample), spaced(kind));
  };
  return html("div", { class: "key" }, ...kinds.map(entry));
}
