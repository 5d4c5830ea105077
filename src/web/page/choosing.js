// A move in the making: what has been picked, and what may be picked next.

/** @import { Choice, Move } from "./types.js" */

/** @typedef {{ move: Move, choice?: Choice, next: string[] }} Progress Without a `choice`, the move is complete. */

/**
 * Choices are made in order, and the cards of a set in any order.
 * @param {Move} move @param {string[]} picks
 * @returns {Progress | null}
 */
function progress(move, picks) {
  let rest = picks;
  for (const choice of move.choices) {
    const made = rest.slice(0, choice.picks.length);
    if (!made.every((pick) => choice.picks.includes(pick))) return null;
    const next = choice.picks.filter((pick) => !made.includes(pick));
    if (next.length > 0) return { move, choice, next };
    rest = rest.slice(made.length);
  }
  return rest.length === 0 ? { move, next: [] } : null;
}

export class Choosing {
  /** @param {Move[]} moves @param {string[]} picks @param {string | null} action Set once a button has named one. */
  constructor(moves, picks = [], action = null) {
    this.moves = moves;
    this.picks = picks;
    this.action = action;
    this.isBegun = picks.length > 0 || action !== null;
    this.open = moves.flatMap((move) => ((action ?? move.action) === move.action && progress(move, picks)) || []);
    this.next = new Set(this.open.flatMap(({ next }) => next));
    /** The moves that need nothing more. */
    this.complete = this.open.filter(({ choice }) => !choice).map(({ move }) => move);
  }

  /** @param {string} pick @param {string | null} action */
  with(pick, action = this.action) {
    return new Choosing(this.moves, [...this.picks, pick], action);
  }

  /**
   * Where a click on a thing that stands for these picks leads, if it can add to the move.
   * @param {string[]} picks
   */
  onward(picks) {
    const pick = picks.find((pick) => this.next.has(pick));
    if (pick) return this.with(pick);
    const handled = !this.isBegun && this.moves.find((move) => move.handles.some((place) => picks.includes(place)));
    return handled
      ? new Choosing(
          this.moves,
          handled.choices.flatMap((choice) => choice.picks),
          handled.action,
        )
      : null;
  }

  /**
   * Any other click takes a pick back, or begins again with another.
   * @param {string[]} picks
   */
  click(picks) {
    const [onward, fresh] = [this.onward(picks), new Choosing(this.moves)];
    if (onward) return onward;
    if (this.picks.some((pick) => picks.includes(pick))) {
      const fewer = new Choosing(
        this.moves,
        this.picks.filter((pick) => !picks.includes(pick)),
      );
      return fewer.open.length > 0 ? fewer : fresh;
    }
    // A click that only meant to drop the old pick must not make a move.
    const other = fresh.onward(picks);
    return other && !other.settled() ? other : fresh;
  }

  /** The move to make without asking. One that is just a set of cards waits to be confirmed. */
  settled() {
    const move = this.open.length === 1 ? this.complete.at(0) : undefined;
    return move && this.isBegun && !(move.choices.length === 1 && move.choices[0].several) ? move : null;
  }
}
