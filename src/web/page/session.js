// Keeps the page in step with the server: sends commands one at a time, and shows each reply.

import { ask, Refused, STATUS } from "./api.js";
import { Chooser } from "./chooser.js";
import { all, button, byId, fill, html } from "./dom.js";
import { fetchDrawings } from "./draw/drawings.js";
import { drawFelt } from "./draw/felt.js";
import { refocus } from "./keys.js";
import { drawLog } from "./panel/log.js";
import { forgetSwitches } from "./panel/switches.js";
import { playOut, skip } from "./playback.js";
import { clearPreview } from "./preview.js";
import { clearComplaint, clearToast, complain, prompt, sheet } from "./prompt.js";
import { drawSurroundings } from "./surroundings.js";
import { hideZoom } from "./zoom.js";

/** @import { Command } from "./api.js" */
/** @import { Table } from "./types.js" */
/** @import { Scene } from "./draw/felt.js" */

/** These make sense only at the position that the page shows. */
const OF_THE_MOMENT = ["play", "advance", "uncover", "hint"];
/** These go on by themselves, and so leave an error where it is. */
const UNBIDDEN = ["look", "follow", "advance"];
/** For so long after a hand-over begins, no click or key can end it. */
const HAND_OVER_MS = 700;

export class Session {
  /** @type {Scene | null} */
  scene = null;
  /** @type {Chooser | null} */
  chooser = null;
  queue = Promise.resolve();
  pending = 0;
  /** The latest revision that the server has announced. */
  announced = 0;
  /** What the person asked for while it was not yet their move. @type {(() => void) | null} */
  deferred = null;
  handedOverAt = 0;
  isShutOut = false;

  /** Sends a command that changes the table. @param {Command} command */
  send(command, refused = () => {}) {
    if (command.do !== "follow") {
      this.chooser = null;
      clearPreview();
      for (const element of all("#felt .lit")) element.classList.remove("lit");
    }
    this.enqueue(command, (table) => this.show(table), refused);
  }

  /** @param {Command} command @param {(reply: any) => void | Promise<void>} take */
  enqueue(command, take, refused = () => {}) {
    const version = OF_THE_MOMENT.includes(command.do) ? this.scene?.table.version : undefined;
    if (!UNBIDDEN.includes(command.do)) clearComplaint();
    if (this.pending++ > 0) skip();
    document.body.dataset.waiting = "busy";
    this.queue = this.queue.then(async () => {
      const isDone = await ask({ ...command, version })
        .then(take)
        .then(
          () => true,
          (error) => (refused(), this.recover(error)),
        );
      if (--this.pending === 0) this.proceed(isDone);
    });
  }

  /** Does it now if it is the person's move, or else as soon as it is. @param {() => void} act */
  onMyMove(act) {
    if (this.pending === 0 && this.scene?.table.waiting === "you") return act();
    this.deferred = act;
    skip();
  }

  /** @param {number} revision */
  hear(revision) {
    this.announced = revision;
    if (this.pending === 0 && revision !== this.scene?.table.revision) this.send({ do: "follow" });
  }

  /** Says what went wrong, and gives whether the game can go on by itself. @param {unknown} error */
  async recover(error) {
    const status = error instanceof Refused ? error.status : null;
    if (status === STATUS.gone) return this.shutOut();
    if (status !== STATUS.stale) complain(error);
    forgetSwitches();
    this.chooser = null;
    await ask({ do: "look" }).then(
      (table) => this.show(table),
      () => {},
    );
    return status === STATUS.stale;
  }

  shutOut() {
    this.scene = this.chooser = null;
    this.isShutOut = true;
    this.vacate();
    for (const id of ["felt", "log", "legal", "rulebook", "petition", "links"]) fill(byId(id));
    prompt(["This link no longer works. Ask the host for a new one."]);
    return false;
  }

  /** Takes away whatever the last person left on the screen. */
  vacate() {
    this.deferred = null;
    byId("typed").value = "";
    clearToast();
    hideZoom();
    sheet().close();
    fill(byId("sheet-body"));
  }

  /** Has the next bot move, hides the cards from the next person, or does what has been waiting. @param {boolean} mayGoOn */
  proceed(mayGoOn) {
    const table = this.scene?.table;
    const isAutomatic = !table?.invited && (table?.waiting === "bot" || table?.waiting === "cover");
    if (isAutomatic && mayGoOn) return this.send({ do: "advance" });
    if (table && this.announced > table.revision && mayGoOn) return this.send({ do: "follow" });
    if (isAutomatic || table?.waiting === "halted")
      prompt(["The game has halted."], [button({ class: "primary" }, () => this.send({ do: "advance" }), "Try again")]);
    document.body.dataset.waiting = table?.waiting ?? "gone";
    refocus();
    const { deferred } = this;
    if (table?.waiting !== "bot" && table?.waiting !== "friend") this.deferred = null;
    if (table?.waiting === "you") deferred?.();
  }

  /** @param {Table} table */
  async show(table) {
    const before = this.scene?.table;
    if (table.waiting === "handover" && before?.waiting !== "handover") {
      this.vacate();
      this.handedOverAt = performance.now();
    }
    drawSurroundings(table, before, (command) => this.send(command));
    // News that leaves the game as it is must not drop a half-made move.
    if (this.chooser && this.scene && table.version === before?.version && table.waiting === "you") {
      this.scene.table = table;
      return;
    }
    this.chooser = null;
    await fetchDrawings(table);
    if (this.pending === 1) await playOut(table);
    this.scene = { table, piles: table.piles, facts: table.facts, log: table.log, settled: true };
    if (table.waiting === "you") this.chooser = new Chooser(this.scene, (move) => this.send({ do: "play", move }));
    this.draw();
    drawLog(table, table.log);
  }

  draw() {
    if (!this.scene) return;
    drawFelt(this.scene);
    if (this.chooser) return this.chooser.draw();
    for (const element of all("#felt button")) element.tabIndex = -1;
    const { game, waiting, toMove, status, movesShown, movesMade, host } = this.scene.table;
    const name = toMove === null ? "" : game.players[toMove].name;
    const offer = (/** @type {string} */ text, /** @type {Command} */ command, isFirst = true) =>
      button({ class: isFirst && "primary" }, () => this.send(command), text);
    if (waiting === "over")
      prompt([html("strong", { class: "result" }, status)], [host && offer("New game", { do: "deal" })]);
    else if (waiting === "handover") prompt([`Pass the screen to ${name}.`], [this.uncoverer(name)]);
    else if (waiting === "review") {
      const options = [
        offer("Back to the game", { do: "review" }),
        host && offer("Play on from here", { do: "branch" }, false),
      ];
      prompt([html("strong", {}, `After move ${movesShown} of ${movesMade}. `), status], options);
    } else prompt([waiting === "bot" && `${name} is thinking…`, waiting === "friend" && `Waiting for ${name}.`]);
  }

  /** The second half of a double click must not press it. @param {string} name */
  uncoverer(name) {
    const wait = this.handedOverAt + HAND_OVER_MS - performance.now();
    const made = html("button", { class: "primary", disabled: wait > 0 }, `I am ${name}: show my cards`);
    made.addEventListener("click", ({ detail }) => detail <= 1 && this.send({ do: "uncover" }));
    setTimeout(() => {
      made.disabled = false;
      refocus();
    }, wait);
    return made;
  }
}
