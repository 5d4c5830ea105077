// The server's replies, generated from their Rust types by `UPDATE_PAGE_TYPES=1 cargo test --lib page_types`.

/**
 * An animation step in words. One that is still to be played out also has what it changes.
 */
export type AnimationStep = { kind: StepKind, player?: number, lines: Array<string>,
/**
 * That of a move, if the viewer saw which it was.
 */
action?: string, rule?: Rule, roll?: number, piles?: Piles,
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
export type Card = { up: boolean, name?: string, remembered?: boolean, owner?: number,
/**
 * What a piece is lettered with.
 */
letters?: string, };
export type Cell = {
/**
 * Its further columns, in words.
 */
details: string, name: string, column: number, row: number,
/**
 * To the right and up, with the nearest cells about 1 apart.
 */
at: [number, number] | null, colour: string | null, };
export type Choice = { name: string,
/**
 * Places (`a1`), routes (`a1-a2`), cards by place and height (`deck/0`), or a word (`=hearts`). A set of cards has one for each.
 */
picks: Array<string>, several: boolean,
/**
 * What sort of thing it is, such as `card` or `suit`.
 */
kind: string, };
/**
 * How far a comparison has come, in games.
 */
export type ComparisonStatus = { done: number, expected: number, running: boolean, error: string | null, };
export type Ending = { what: string, share: number, };
/**
 * One action or effect.
 */
export type Explanation = { description: Array<string>,
/**
 * Where and how it is written, and then each version that it replaces.
 */
sources: Array<[string, string]>, };
export type Face = { ink: string | null, piece: boolean,
/**
 * Whether its letters are a symbol of the author's.
 */
marked: boolean,
/**
 * All that is printed on it.
 */
words: string, standard: SuitAndRank | null, };
export type Fact = { name: string, value: string, score: boolean,
/**
 * Whether it only serves the rules.
 */
working?: boolean, players?: Array<number>, at?: string, };
/**
 * The table at one moment.
 */
export type Frame = { piles: Piles, facts: Array<Fact>, };
export type GameInfo = { title: string, summary: string | null, players: Array<Player>, board: Board | null, zones: Array<Zone>, houses: Array<House>, settings: Array<Setting>, phases: Array<string>, hasCards: boolean,
/**
 * What the author says of each action that has a description.
 */
actions: { [key in string]: string }, back: Markup, strategies: Array<string>, };
export type House = { name: string, description: string | null, on: boolean, needs: Array<string>, excludes: Array<string>, };
export type Mark = { cell: string, what: string, share: number, };
export type Markup = string | MarkupElement;
export type MarkupElement = { tag: string,
/**
 * A name that begins with `--` is a style property.
 */
attributes: Array<[string, string]>, children: Array<Markup>, };
export type Move = { text: string, action: string, choices: Array<Choice>,
/**
 * For a move that names no card or place, places that stand for it: the stock, for `draw`.
 */
handles: Array<string>,
/**
 * The other player who gets its cards, if the rules say beforehand.
 */
receiver: string | null, };
export type PetitionStatus = { by: number,
/**
 * The moves that it would take back. Without any, it is for the game before.
 */
moves: number | null, awaited: Array<number>, };
/**
 * By place, each from bottom to top.
 */
export type Piles = { [key in string]: Array<Card> };
export type Player = { name: string, colour: string, facing: number, team: string | null, };
export type Preview = { move: string, marks: Array<Mark>, endings: Array<Ending>,
/**
 * The least and the most that the mover's score changes by.
 */
gain: [number, number] | null, };
export type Region = { name: string, owner: number | null, cells: Array<string>, };
/**
 * Which it is depends on the command.
 */
export type Reply = Table | { version: number, comparison: ComparisonStatus | null, } | Preview | { move: string, chance: number | null, } | { example: string, } | { file: string, } | ComparisonStatus | { drawings: { [key in string]: Markup }, } | { rulebook: Markup, } | Explanation;
export type Route = { name: string, ends: [string, string], kind: string | null, length: number,
/**
 * Its further columns, in words.
 */
details: string, colour: string | null, oneWay: boolean,
/**
 * Whether it is only the edge between two cells of a grid.
 */
edge: boolean, };
export type Rule = { name: string, phase: string | null,
/**
 * For whoever may see the source.
 */
place: string | null, };
export type SeatLink = { player: number, address: string,
/**
 * The rows of its QR code, with `1` for dark.
 */
code: Array<string>, };
export type SeatOffer = { name: string, label: string, };
export type Seating = { taken: Array<string>, offered: Array<SeatOffer>, };
export type Setting = { name: string, description: string | null, range: [number, number] | null,
/**
 * The values that it can have, if they have names.
 */
options: Array<string>, truth: boolean, value: string, };
export type Shape = "hand" | "pile" | "spread" | "column" | "front" | "supply";
export type StepKind = "turn" | "move" | "event" | "result";
export type SuitAndRank = { suit: string, index: string,
/**
 * Of the suit and of the rank.
 */
order: [number, number],
/**
 * The outline of a traditional suit's sign.
 */
sign: string | null, };
export type Table = { version: number,
/**
 * It goes up with whatever a page should hear of.
 */
revision: number,
/**
 * It goes up when the rules may be others.
 */
sitting: number, game: GameInfo, seats: Seating, invited: boolean, host: boolean, links: Array<SeatLink>, petition: PetitionStatus | null, viewer: number | null, nearest: number, remember: boolean, waiting: Waiting, toMove: number | null, status: string, winners: Array<number> | null, winningLine: Array<string>, movesShown: number, movesMade: number, canUndo: boolean, before: Frame | null, log: Array<AnimationStep>,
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
fault: string | null, notice: string | null,
/**
 * The revision that brought the notice.
 */
noticedAt: number | null, note: string | null, piles: Piles, facts: Array<Fact>, };
export type Waiting = "you" | "bot" | "friend" | "halted" | "cover" | "handover" | "over" | "review";
export type Zone = { name: string, owner: number | null, shape: Shape, idle: boolean, };
