// Starts `houserule serve` and a headless Chromium, and plays as a person would.

import assert from "node:assert/strict";
import { execFileSync, spawn } from "node:child_process";
import { once } from "node:events";
import { existsSync, mkdtempSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { delimiter, join, resolve } from "node:path";
import { after } from "node:test";
import { chromium } from "playwright-core";

const COMMAND = resolve(process.env.HOUSERULE ?? join(import.meta.dirname, "../../target/debug/houserule"));

let browser;
after(async () => (await browser)?.close());

function launch() {
  const onPath = process.env.PATH.split(delimiter).map((folder) => join(folder, "chromium"));
  const executablePath = process.env.CHROMIUM ?? onPath.find(existsSync);
  assert.ok(executablePath, "install chromium, or name a browser in CHROMIUM");
  return chromium.launch({ executablePath, args: ["--disable-gpu", "--disable-quic"] });
}

/** Runs `use` with a server that has `files` in its folder. No page may raise an error. */
export async function withServer(args, use, files = {}) {
  const server = new Server();
  for (const [name, text] of Object.entries(files)) writeFileSync(join(server.folder, name), text);
  try {
    if (args) await server.start(args);
    await use(server);
  } finally {
    await server.close();
  }
}

/** Runs `play` at a new table. */
export function withTable(args, play, { files = {}, ...options } = {}) {
  return withServer(args, async (server) => play(await server.visit(server.addresses[0], options)), files);
}

class Server {
  folder = mkdtempSync(join(tmpdir(), "houserule-"));
  /** The table's, or each seat's link. */
  addresses = [];
  tables = [];

  /** Runs another command in its folder. */
  run(...args) {
    return execFileSync(COMMAND, args, { cwd: this.folder, encoding: "utf8", maxBuffer: 1 << 28 });
  }

  async start(args) {
    this.process = spawn(COMMAND, ["serve", ...args, "--port", "0"], { cwd: this.folder });
    let printed = "";
    this.process.stdout.on("data", (text) => (printed += text));
    // The remark comes after the addresses.
    const [remark] = await once(this.process.stderr, "data");
    await new Promise(setImmediate);
    this.addresses = printed.match(/http:\S+/g);
    assert.ok(this.addresses, `the server did not start: ${remark}`);
  }

  /** Each page has a browser context of its own. */
  async newPage(options) {
    return (await (browser ??= launch())).newPage(options);
  }

  async visit(address, { pace = "0", viewport = { width: 1280, height: 720 }, hasTouch = false } = {}) {
    const origins = [{ origin: new URL(address).origin, localStorage: [{ name: "pace", value: pace }] }];
    const table = new Table(this, await this.newPage({ viewport, hasTouch, storageState: { origins } }));
    this.tables.push(table);
    await table.page.goto(address);
    await table.settle();
    return table;
  }

  async close() {
    for (const { page } of this.tables) await page.close();
    if (this.process?.kill("SIGKILL")) await once(this.process, "exit");
    rmSync(this.folder, { recursive: true });
    assert.deepEqual(
      this.tables.flatMap((table) => table.faults),
      [],
    );
  }
}

class Table {
  /** Each reply to a command, as `{ command, text }`. */
  replies = [];
  faults = [];

  constructor(server, page) {
    Object.assign(this, { page, folder: server.folder, run: server.run.bind(server) });
    page.on("pageerror", (error) => this.faults.push(error.stack));
    page.on(
      "console",
      (message) => /Content Security|Trusted/.test(message.text()) && this.faults.push(message.text()),
    );
    page.on("response", (response) => {
      const command = response.request().postDataJSON();
      if (command)
        this.replies.push(
          response
            .text()
            .catch(() => "{}")
            .then((text) => ({ command, text })),
        );
    });
  }

  /** Waits until the page is in that state. */
  async until(state) {
    await this.page.locator(`body[data-waiting="${state}"]`).waitFor();
  }

  text(selector) {
    return this.page.locator(selector).textContent();
  }

  /** Clicks whatever is on offer until a move is made. `pick` chooses among so many. */
  async playAnything(pick) {
    const made = () => this.page.locator("#moment").getAttribute("max");
    for (const before = await made(); (await made()) === before; await this.settle()) {
      const offered = this.page.locator("#felt button.lit, #options button.lit");
      const choice = offered.nth(pick(await offered.count()));
      const inner = choice.locator(".tile, .level > *").last();
      const isCard = await choice.evaluate((element) => element.matches(".slot *"));
      await ((await inner.count()) > 0 ? inner : choice).click(isCard ? { position: { x: 6, y: 24 } } : {});
    }
  }

  /** Waits until the page wants something of a person, and gives what. */
  async settle() {
    const waiting = await this.page.waitForFunction(() => {
      const { waiting } = globalThis.document.body.dataset;
      return waiting !== "busy" && waiting;
    });
    return waiting.jsonValue();
  }

  /** Clicks each card and cell in the move's text, and then its action if the page asks which is meant. */
  async play(move) {
    const [action, ...choices] = move.split(" ");
    for (const choice of choices) await (/^[a-z]/.test(choice) ? this.clickCell(choice) : this.clickCard(choice));
    if (await this.page.locator("#felt .picked").count()) await this.press(action);
    return this.settle();
  }

  /** The corner is the part of a card that a fan leaves uncovered. */
  async clickCard(name) {
    await this.page.locator(`#felt [data-name="${name}"]`).click({ position: { x: 8, y: 30 } });
    await this.settle();
  }

  async clickCell(name) {
    await this.page.locator(`[data-place="${name}"] :is(.tile, [data-spot])`).last().click();
    await this.settle();
  }

  async press(name) {
    await this.page.getByRole("button", { name, exact: true }).click();
    return this.settle();
  }

  /** The names of the cards drawn in a place, with `?` for a back. */
  cardsIn(place) {
    const cards = this.page.locator(`[data-place="${place}"] [data-spot]`);
    return cards.evaluateAll((cards) => cards.map((card) => card.dataset.name ?? "?"));
  }
}
