// The server's replies, generated from their Rust types by `UPDATE_PAGE_TYPES=1 cargo test --lib page_types`.

/**
 * An animation step in words. One that is still to be played out also has what it changes.
 */
export type AnimationStep = { kind: StepKind, player?: number, lines: Array<string>, rule?: Rule, roll?: number, piles?: Piles,
/**
 * For each card that moves, from where to where.
 */
flights?: Array<[string, string]>, };
export type Board = { columns: number, rows: number, hex: boolean, cells: Array<Cell>, wrapsSides: boolean, wrapsEnds: boolean, regions: Array<Region>,
/**
 * Whether it is drawn as points and lines. Each cell then says where it is.
 */
graph: boolean, routes: Array<Route>,
/**
 * The edges that have been removed from a grid.
 */
walls: Array<[string, string]>, };
/**
 * Without a name, it is unknown.
 */
export type Card = { up: boolean, name?: string, remembered?: boolean, owner?: number, };
export type Cell = { name: string, column: number, row: number,
/**
 * To the right and up, with the nearest cells about 1 apart.
 */
at: [number, number] | null, colour: string | null, };
export type Choice = { name: string,
/**
 * Places (`a1`), routes (`a1-a2`), cards by place and height (`deck/0`), or a word (`=hearts`). A set of cards has one for each.
 */
picks: Array<string>, several: boolean, };
/**
 * How far a comparison has come, in games.
 */
export type ComparisonStatus = { done: number, expected: number, running: boolean, error: string | null, };
export type Ending = { what: string, share: number, };
export type Face = { ink: string | null, piece: boolean,
/**
 * What a piece is lettered with, if the rules say.
 */
mark: string | null, properties: Array<Property>, };
export type Fact = { name: string, value: string, score: boolean, players?: Array<number>, at?: string, };
/**
 * The table at one moment.
 */
export type Frame = { piles: Piles, facts: Array<Fact>, };
export type GameInfo = { title: string, summary: string | null, players: Array<Player>, board: Board | null, zones: Array<Zone>, houses: Array<House>, settings: Array<Setting>, phases: Array<string>, pieceKinds: number, hasCards: boolean, };
export type House = { name: string, description: string | null, on: boolean, needs: Array<string>, excludes: Array<string>, };
export type Mark = { cell: string, what: string, share: number, };
export type Move = { text: string, action: string, choices: Array<Choice>,
/**
 * For a move that names no card or place, places that stand for it: the stock, for `draw`.
 */
handles: Array<string>, };
/**
 * By place, each from bottom to top.
 */
export type Piles = { [key in string]: Array<Card> };
export type Player = { name: string, facing: number, team: string | null, };
export type Preview = { move: string, marks: Array<Mark>, endings: Array<Ending>,
/**
 * The least and the most that the mover's score changes by.
 */
gain: [number, number] | null, };
export type Property = { name: string, word: string, short: string, order: number, };
export type Region = { name: string, owner: number | null, cells: Array<string>, };
/**
 * Which it is depends on the command.
 */
export type Reply = Table | { version: number, comparison: ComparisonStatus | null, } | Preview | { move: string, chance: number | null, } | { example: string, } | { file: string, } | ComparisonStatus;
export type Route = { name: string, ends: [string, string], kind: string | null, length: number, colour: string | null, oneWay: boolean,
/**
 * Whether it is only the edge between two cells of a grid.
 */
edge: boolean, };
export type Rule = { name: string, phase: string | null, place: string, };
export type SeatOffer = { name: string, label: string, };
export type Seating = { taken: Array<string>, offered: Array<SeatOffer>, };
export type Setting = { name: string, description: string | null, range: [number, number] | null,
/**
 * The values that it can have, if they have names.
 */
options: Array<string>, truth: boolean, value: string, };
export type Shape = "hand" | "pile" | "spread" | "column" | "front" | "supply";
export type StepKind = "turn" | "move" | "event";
export type Table = { version: number, game: GameInfo, seats: Seating, viewer: number | null, nearest: number, remember: boolean, waiting: Waiting, toMove: number | null, status: string, winners: Array<number> | null, movesShown: number, movesMade: number, canUndo: boolean, before: Frame | null, log: Array<AnimationStep>,
/**
 * What the rules ask, at a choice on the spot.
 */
question: string | null, moves: Array<Move>, moveCount: number, faces: { [key in string]: Face },
/**
 * What is amiss with the rules or the game, for as long as it is.
 */
banner: string | null,
/**
 * The errors behind that, with their source lines.
 */
fault: string | null, notice: string | null, piles: Piles, facts: Array<Fact>, };
export type Waiting = "you" | "bot" | "cover" | "handover" | "over" | "review";
export type Zone = { name: string, owner: number | null, shape: Shape, idle: boolean, };
