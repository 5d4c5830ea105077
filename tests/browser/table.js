// Starts `houserule serve` and a headless Chromium, and plays as a person would.

import assert from "node:assert/strict";
import { execFileSync, spawn } from "node:child_process";
import { once } from "node:events";
import { existsSync, mkdtempSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { delimiter, join, resolve } from "node:path";
import { createInterface } from "node:readline";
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

/** Runs `play` at a new table, with `files` in its folder. The page must raise no error. */
export async function withTable(args, play, { files = {}, ...options } = {}) {
  const table = new Table();
  for (const [name, text] of Object.entries(files)) writeFileSync(join(table.folder, name), text);
  try {
    await table.open(await (browser ??= launch()), args, options);
    await play(table);
  } finally {
    await table.close();
  }
}

class Table {
  folder = mkdtempSync(join(tmpdir(), "houserule-"));
  /** Each reply to a command, as `{ command, text }`. */
  replies = [];
  faults = [];

  /** Runs another command in the table's folder. */
  run(...args) {
    return execFileSync(COMMAND, args, { cwd: this.folder, encoding: "utf8", maxBuffer: 1 << 28 });
  }

  async open(browser, args, { pace = "0", viewport = { width: 1280, height: 720 } }) {
    this.server = spawn(COMMAND, ["serve", ...args, "--port", "0"], {
      cwd: this.folder,
      stdio: ["ignore", "pipe", "ignore"],
    });
    const lines = createInterface({ input: this.server.stdout })[Symbol.asyncIterator]();
    const address = (await lines.next()).value?.match(/http:\S+$/)?.[0];
    assert.ok(address, "the server did not start");
    const origins = [{ origin: new URL(address).origin, localStorage: [{ name: "pace", value: pace }] }];
    this.page = await browser.newPage({ viewport, storageState: { origins } });
    this.page.on("pageerror", (error) => this.faults.push(error.stack));
    this.page.on(
      "console",
      (message) => /Content Security|Trusted/.test(message.text()) && this.faults.push(message.text()),
    );
    this.page.on("response", (response) => {
      const command = response.request().postDataJSON();
      if (command)
        this.replies.push(
          response.text().then(
            (text) => ({ command, text }),
            () => ({ command, text: "{}" }),
          ),
        );
    });
    await this.page.goto(address);
    await this.settle();
  }

  async close() {
    await this.page?.close();
    if (this.server?.kill("SIGKILL")) await once(this.server, "exit");
    rmSync(this.folder, { recursive: true });
    assert.deepEqual(this.faults, []);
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
