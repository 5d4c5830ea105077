// The board in its true shape, turned so that the nearest player faces up.

import { classes, html, svg } from "../dom.js";
import { factText, spaced } from "../words.js";
import { describe, drawCard } from "./card.js";
import { drawKey, drawRouteHandles, drawRoutes } from "./routes.js";

/** @import { Board, Cell, Table } from "../types.js" */
/** @import { Scene } from "./felt.js" */

const HEX_PITCH = Math.sqrt(3) / 2;
const CARD_CELL_HEIGHT = 1.3;
const MOST_STACKED = 4;
/** The cell widths between the nearest places of a graph, and round its rim. */
const GRAPH = { pitch: 1.45, rim: 0.85 };

/** @param {Board} board */
function graphGeometry(board) {
  const [right, top] = [0, 1].map((axis) => Math.max(...board.cells.map(({ at }) => at?.[axis] ?? 0)));
  /** @param {number} x @param {number} y */
  const centre = (x, y) => [(x - right / 2) * GRAPH.pitch, (top / 2 - y) * GRAPH.pitch];
  const [width, height] = [right, top].map((extent) => extent * GRAPH.pitch + 2 * GRAPH.rim);
  const corners = [
    [1, 1],
    [-1, 1],
    [-1, -1],
    [1, -1],
  ].map(([x, y]) => [(x * width) / 2, (y * height) / 2]);
  return { centre, rim: GRAPH.rim, corners, width, height, cellHeight: 1 };
}

/**
 * Sizes are in cell widths. `centre` also takes places beyond the edge.
 * @param {Table} table @param {Board} board
 */
export function geometry({ game, nearest }, board) {
  if (board.graph) return graphGeometry(board);
  const facing = game.players[nearest].facing;
  const turns = board.hex && facing % 2 === 1 ? 0 : facing;
  const cellHeight = board.hex ? 1 / HEX_PITCH : game.hasCards ? CARD_CELL_HEIGHT : 1;
  /** @param {number} column @param {number} row */
  const centre = (column, row) => {
    let [x, y] = [column - (board.columns - 1) / 2, row - (board.rows - 1) / 2];
    for (let turn = 0; turn < turns; turn++) [x, y] = [-y, x];
    return board.hex ? [x - y / 2, -y * HEX_PITCH] : [x, -y * cellHeight];
  };
  const rim = board.hex ? 0.92 : 0.68 + Math.max(board.columns, board.rows) * 0.014;
  const [low, right, top] = [-rim, board.columns - 1 + rim, board.rows - 1 + rim];
  // Side N runs from corner N, and lies behind a player whose facing is N.
  const corners = [centre(right, low), centre(low, low), centre(low, top), centre(right, top)];
  const [width, height] = [0, 1].map((axis) => 2 * Math.max(...corners.map((corner) => corner[axis])));
  return { centre, rim, corners, width, height, cellHeight };
}

/**
 * If players face different ways, each edge takes the colour of whoever sits there, or else of whoever faces it.
 * @param {Table} table @param {Board} board
 */
function drawRim(table, board) {
  const { players } = table.game;
  const { centre, rim, corners, width, height } = geometry(table, board);
  const isSided = !board.graph && players.some((player) => player.facing !== players[0].facing);
  const sides = corners.map(([x1, y1], side) => {
    const [x2, y2] = corners[(side + 1) % 4];
    const claims = [side, (side + 2) % 4].map((way) => players.findIndex(({ facing }) => facing === way));
    const owner = claims.find((player) => player >= 0);
    const wraps = side % 2 === 1 ? board.wrapsSides : board.wrapsEnds;
    const isOwned = isSided && owner !== undefined && (board.hex || claims[0] >= 0);
    const stroke = isOwned ? players[owner].colour : "#d9c48f";
    return (isOwned || wraps) && svg("line", { x1, y1, x2, y2, stroke, class: wraps && "wraps" });
  });
  const band = -(rim + 0.5) / 2;
  const labels =
    board.hex || board.graph
      ? []
      : [
          ...Array.from({ length: board.columns }, (_, column) => ({
            at: centre(column, band),
            text: String.fromCharCode(97 + column),
          })),
          ...Array.from({ length: board.rows }, (_, row) => ({ at: centre(band, row), text: String(row + 1) })),
        ];
  const texts = labels.map(({ at: [x, y], text }) =>
    svg("text", { transform: `translate(${x} ${y}) scale(${(rim - 0.5) / 20})` }, text),
  );
  const viewBox = `${-width / 2} ${-height / 2} ${width} ${height}`;
  return svg(
    "svg",
    { class: "rim", viewBox, "aria-hidden": "true" },
    svg("polygon", { points: corners.join(" ") }),
    ...sides,
    ...texts,
  );
}

/** @param {Scene} scene @param {Board} board @param {Cell} cell @param {number[]} centre */
function drawCell(scene, board, { name, column, row, colour, details }, [x, y]) {
  const { table } = scene;
  const pile = scene.piles[name] ?? [];
  const regions = board.regions.filter((region) => region.cells.includes(name));
  const region = regions.find(({ owner }) => owner !== null) ?? regions.at(0);
  const tint =
    region &&
    (region.owner === null
      ? `hsl(${190 + board.regions.indexOf(region) * 85} 60% 55%)`
      : table.game.players[region.owner].colour);
  const painted = colour && CSS.supports("color", colour) ? colour : null;
  const stack = pile.map((_, height) => height).slice(-MOST_STACKED);
  const notes = scene.facts.filter((fact) => fact.at === name);
  return html(
    "button",
    {
      class: classes(
        "cell",
        (column + row) % 2 === 0 && "dark",
        (region || painted) && "tinted",
        region && painted && "ringed",
        scene.settled && table.winningLine.includes(name) && "winning",
        pile.length > (board.graph ? MOST_STACKED : 1) && "squared",
      ),
      "data-place": name,
      "data-picks": [name, ...pile.map((_, height) => `${name}/${height}`).reverse()].join(" "),
      title: board.graph && regions.map((one) => spaced(one.name)).join(", "),
      "aria-label": [name, ...pile.map((card) => describe(table, card)).reverse()].join(", "),
      "--x": x,
      "--y": y,
      "--tint": painted ?? tint,
    },
    html(
      "span",
      { class: "tile" },
      board.hex && !board.graph && html("small", {}, name),
      region && !board.graph && html("em", {}, spaced(region.name)),
    ),
    board.graph && html("span", { class: "label" }, spaced(name), details && html("small", {}, details)),
    ...stack.map((height, level) =>
      html("span", { class: "level", "--lift": level - (stack.length - 1) / 2 }, drawCard(scene, name, height)),
    ),
    pile.length > (board.graph ? MOST_STACKED : 1) && html("span", { class: "count" }, String(pile.length)),
    notes.length > 0 && html("span", { class: "badge" }, ...notes.flatMap((fact) => [...factText(table, fact), " "])),
  );
}

/** @param {Scene} scene @param {Board} board */
export function drawBoard(scene, board) {
  const { centre, width, height, cellHeight } = geometry(scene.table, board);
  const centres = new Map(
    board.cells.map(({ name, column, row, at }) => [name, at ? centre(at[0], at[1]) : centre(column, row)]),
  );
  const shape = board.graph ? "graph" : board.hex ? "hex" : "square";
  return html(
    "div",
    {
      class: classes("board", shape, scene.table.game.hasCards && !board.graph ? "for-cards" : "for-pieces"),
      "--across": width,
      "--down": height,
      "--cell-height": cellHeight,
    },
    drawRim(scene.table, board),
    drawRoutes(scene, board, centres, `${-width / 2} ${-height / 2} ${width} ${height}`),
    ...board.cells.map((cell) => drawCell(scene, board, cell, centres.get(cell.name) ?? [0, 0])),
    ...drawRouteHandles(scene, board, centres),
    drawKey(board),
  );
}
