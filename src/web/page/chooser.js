// Lets a person make a move: lights what can be clicked, and offers buttons for what cannot.

import { Choosing } from "./choosing.js";
import { all, button, byId, fill, html } from "./dom.js";
import { clearPreview, showPreview } from "./preview.js";
import { prompt } from "./prompt.js";
import { percent, spaced, withCards } from "./words.js";

/** @import { Move, Table } from "./types.js" */

/** @param {HTMLElement} element */
const picksOf = (element) => (element.dataset.picks ?? "").split(" ");

export class Chooser {
  /** @param {Table} table @param {(text: string) => void} play */
  constructor(table, play) {
    this.table = table;
    this.play = play;
    this.choosing = new Choosing(table.moves);
  }

  /** @param {Choosing} choosing */
  go(choosing) {
    const move = choosing.settled();
    if (move) return this.play(move.text);
    this.choosing = choosing;
    this.draw();
  }

  /** Drops every pick. */
  reset() {
    this.go(new Choosing(this.table.moves));
  }

  /** Whether the click had to do with the move. @param {HTMLElement | null} element */
  click(element) {
    const isForMove = this.choosing.picks.length > 0 || element?.classList.contains("lit");
    if (isForMove) this.go(this.choosing.click(element ? picksOf(element) : []));
    return isForMove;
  }

  /** Shows what the move would do that a click on this would complete. @param {HTMLElement | null} element */
  hover(element) {
    const { picks, complete } = this.choosing;
    const move =
      (element && this.choosing.onward(picksOf(element))?.complete[0]) ?? (picks.length > 0 ? complete[0] : null);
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

  /** @param {Move | undefined} move @param {() => void} act @param {string} text */
  option(move, act, text) {
    const made = button({ class: "primary lit" }, act, ...withCards(this.table, spaced(text)));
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
        return this.option(onward.complete[0], () => this.go(onward), word.slice(1));
      });
      const heading = [
        action,
        ...this.choosing.picks.filter((pick) => pick.startsWith("=")).map((pick) => pick.slice(1)),
      ];
      return words.length > 0 ? html("span", { class: "words" }, spaced(heading.join(" ")), ...buttons) : [];
    });
  }

  /** What to click, by the names of the actions that want it. */
  instruction() {
    const { open, picks } = this.choosing;
    const wanting = open.filter(({ next }) => next.some((pick) => !pick.startsWith("=")));
    const actions = [...new Set(wanting.map(({ move }) => spaced(move.action)))];
    // The move of a choice on the spot begins with a noun, and its question has said what it is for.
    const aim = this.table.question
      ? ""
      : ` to ${new Intl.ListFormat("en-GB", { type: "disjunction" }).format(actions)}`;
    const choice = wanting[0]?.choice;
    if (!choice) return picks.length === 0 ? "" : open.length === 1 ? "Confirm the move." : "Choose one.";
    if (choice.several) return `Pick ${picks.length > 0 ? "more cards" : "the cards"}${aim}.`;
    const noun = (/** @type {string} */ pick) =>
      pick.includes("-") ? "a route" : pick.includes("/") ? "a card" : "a place";
    const things = new Set(wanting.map(({ next }) => noun(next[0])));
    return `Pick ${[...things].sort().join(" or ")}${aim}.`;
  }

  draw() {
    const { table, choosing } = this;
    clearPreview();
    for (const element of all("#felt [data-picks]")) {
      const isPicked = picksOf(element).some((pick) => choosing.picks.includes(pick));
      const isLit = choosing.onward(picksOf(element)) !== null;
      element.classList.remove("hinted");
      element.classList.toggle("lit", isLit);
      element.classList.toggle("picked", isPicked);
      element.tabIndex = (isLit || isPicked) && element instanceof HTMLButtonElement ? 0 : -1;
    }
    const finishes = choosing.complete.map((move) => this.option(move, () => this.play(move.text), move.action));
    const isBegun = choosing.picks.length > 0;
    const options = [...finishes, ...this.wordButtons(), isBegun && button({}, () => this.reset(), "Cancel")];
    const people = table.seats.taken.filter((seat) => seat === "human").length;
    const whose = people > 1 ? `${table.game.players[table.toMove ?? 0].name}, your move. ` : "Your move. ";
    const overflow =
      table.moveCount > table.moves.length ? " There are too many moves to light them all: type any other." : "";
    const lastPicked = all("#felt .picked").find((element) => picksOf(element).includes(choosing.picks.at(-1) ?? ""));
    const isMenu = lastPicked && finishes.length > 1 && choosing.next.size === 0;
    const question = table.question && html("strong", {}, `${table.question} `);
    prompt([question || (!isBegun && html("strong", {}, whose)), this.instruction(), overflow], isMenu ? [] : options);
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
