// Lets a person make a move: lights what can be clicked, and offers buttons for what cannot.

import { Choosing } from "./choosing.js";
import { all, button, byId, fill, html } from "./dom.js";
import { instruction } from "./instruction.js";
import { clearPreview, showPreview } from "./preview.js";
import { prompt } from "./prompt.js";
import { canLookThrough, showPile } from "./sheets.js";
import { percent, spaced, withCards } from "./words.js";

/** @import { Scene } from "./draw/felt.js" */
/** @import { Move } from "./types.js" */

/** A mouse can be trusted to hit a strip of a card as narrow as this. */
const NARROWEST = 24;

/** @param {HTMLElement} element */
const picksOf = (element) => (element.dataset.picks ?? "").split(" ");

/** Whether the click may have been meant for the card next to it. @param {HTMLElement} element @param {PointerEvent} event */
function isCrowded(element, { pointerType }) {
  const slots = all(".slot:has(+ .slot)", element.closest(".hand, .spread") ?? element);
  const least = pointerType === "touch" ? element.offsetWidth : pointerType ? NARROWEST : 0;
  return slots.some((slot) => slot.offsetWidth < least);
}

export class Chooser {
  /** The pile that was clicked last, if it can be looked through. @type {string | undefined} */
  pile;

  /** @param {Scene} scene @param {(text: string) => void} play */
  constructor(scene, play) {
    this.scene = scene;
    this.table = scene.table;
    this.play = play;
    this.choosing = new Choosing(this.table.moves);
  }

  /** @param {Choosing} choosing @param {{ asks?: boolean, pile?: string }} care */
  go(choosing, { asks = false, pile } = {}) {
    const move = choosing.settled();
    if (move && !asks) return this.play(move.text);
    [this.choosing, this.pile] = [choosing, pile];
    this.draw();
  }

  /** @param {HTMLElement} element */
  isPicked(element) {
    const marks = [...this.choosing.picks, ...(this.choosing.settled()?.handles ?? [])];
    return picksOf(element).some((pick) => marks.includes(pick));
  }

  /** Drops every pick. */
  reset() {
    this.go(new Choosing(this.table.moves));
  }

  /**
   * Gives whether the click had to do with the move. One that could have been meant otherwise only picks, and a second confirms.
   * @param {HTMLElement | null} element @param {PointerEvent} event
   */
  click(element, event) {
    const { choosing } = this;
    const place = /** @type {HTMLElement | null | undefined} */ (element?.closest(".squared"))?.dataset.place;
    const pile = place && canLookThrough(this.scene, place) ? place : undefined;
    const [isLit, isPicked] = [element?.classList.contains("lit"), element && this.isPicked(element)];
    if (!isLit && !isPicked && (pile || !choosing.isBegun)) return false;
    if (isPicked && choosing.settled()) this.go(choosing);
    else if (!element) this.reset();
    else {
      const first = choosing.isBegun ? undefined : pile;
      this.go(choosing.click(picksOf(element)), { asks: Boolean(first) || isCrowded(element, event), pile: first });
    }
    return true;
  }

  /** Shows what the move would do that a click on this would complete. @param {HTMLElement | null} element */
  hover(element) {
    const { isBegun, complete } = this.choosing;
    const move = (element && this.choosing.onward(picksOf(element))?.complete[0]) ?? (isBegun ? complete[0] : null);
    if (move) showPreview(this.table, move.text);
    else clearPreview();
  }

  /** @param {string} text @param {number | null} chance */
  suggest(text, chance) {
    this.reset();
    const move = this.table.moves.find((move) => move.text === text);
    const picks = move ? [...move.handles, ...move.choices.flatMap((choice) => choice.picks)] : [];
    for (const element of all("#felt [data-picks]")) {
      element.classList.toggle(
        "hinted",
        picksOf(element).some((pick) => picks.includes(pick)),
      );
    }
    const odds = chance === null ? "" : ` It rates your chance of winning at ${percent(chance)}.`;
    prompt(
      ["A bot would play ", html("strong", {}, ...withCards(this.table, text)), `.${odds}`],
      [button({ class: "primary" }, () => this.play(text), "Play it"), button({}, () => this.reset(), "No, thanks")],
    );
  }

  /** @param {string} action @param {Move | undefined} move @param {() => void} act @param {string} text */
  option(action, move, act, text) {
    const title = Object.hasOwn(this.table.game.actions, action) && this.table.game.actions[action];
    const made = button({ class: "primary lit", title }, act, ...withCards(this.table, spaced(text)));
    for (const event of ["pointerenter", "focus"])
      made.addEventListener(event, () => move && showPreview(this.table, move.text));
    return made;
  }

  /** A row of buttons for each action whose next choice is a word or a number. */
  wordButtons() {
    const { open } = this.choosing;
    return [...new Set(open.map(({ move }) => move.action))].flatMap((action) => {
      const own = open.filter(({ move }) => move.action === action);
      const words = [...new Set(own.flatMap(({ next }) => next.filter((pick) => pick.startsWith("="))))];
      words.sort((a, b) => a.localeCompare(b, "en", { numeric: true }));
      const buttons = words.map((word) => {
        const onward = this.choosing.with(word, action);
        return this.option(action, onward.complete[0], () => this.go(onward), word.slice(1));
      });
      const heading = [
        action,
        ...this.choosing.picks.filter((pick) => pick.startsWith("=")).map((pick) => pick.slice(1)),
      ];
      return words.length > 0 ? html("span", { class: "words" }, spaced(heading.join(" ")), ...buttons) : [];
    });
  }

  draw() {
    const { table, choosing } = this;
    clearPreview();
    for (const element of all("#felt [data-picks]")) {
      const isPicked = this.isPicked(element);
      const isLit = choosing.onward(picksOf(element)) !== null;
      element.classList.remove("hinted");
      element.classList.toggle("lit", isLit);
      element.classList.toggle("picked", isPicked);
      element.tabIndex = (isLit || isPicked) && element instanceof HTMLButtonElement ? 0 : -1;
    }
    const finishes = choosing.complete.map((move) =>
      this.option(move.action, move, () => this.play(move.text), move.action),
    );
    const [{ isBegun }, { pile }] = [choosing, this];
    const look = () => {
      this.reset();
      showPile(this.scene, pile ?? "");
    };
    const options = [
      ...finishes,
      ...this.wordButtons(),
      pile !== undefined && button({}, look, "Look through"),
      isBegun && button({}, () => this.reset(), "Cancel"),
    ];
    const people = table.seats.taken.filter((seat) => seat === "human").length;
    const whose =
      people > 1 && !table.invited ? `${table.game.players[table.toMove ?? 0].name}, your move. ` : "Your move. ";
    const overflow =
      table.moveCount > table.moves.length ? " There are too many moves to light them all: type any other." : "";
    const lastPicked = all("#felt .picked").find((element) => picksOf(element).includes(choosing.picks.at(-1) ?? ""));
    const isMenu = lastPicked && finishes.length > 1 && choosing.next.size === 0;
    const question = table.question && html("strong", {}, `${table.question} `);
    prompt(
      [question || (!isBegun && html("strong", {}, whose)), ...instruction(table, choosing), overflow],
      isMenu ? [] : options,
    );
    if (isMenu) drawMenu(lastPicked, options);
  }
}

/** The last question about a move is asked where the pointer is. @param {HTMLElement} anchor @param {(HTMLElement | false)[]} options */
function drawMenu(anchor, options) {
  const menu = html("div", { class: "menu" }, ...options);
  fill(byId("options"), menu);
  const [beside, own] = [anchor.getBoundingClientRect(), menu.getBoundingClientRect()];
  const left = beside.left + (beside.width - own.width) / 2;
  menu.style.left = `${Math.max(8, Math.min(left, innerWidth - own.width - 8))}px`;
  menu.style.top = `${Math.max(8, beside.top + (beside.height - own.height) / 2)}px`;
}
