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
    this.page = await browser.newPage({ viewport });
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
    await this.page.addInitScript((pace) => globalThis.localStorage.setItem("pace", pace), pace);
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

  /** Clicks something that is lit, at a point where no other card covers it. */
  async clickLit(number) {
    const { x, y } = await this.page.evaluate((number) => {
      const { document } = globalThis;
      const lit = [...document.querySelectorAll(document.querySelector(".menu") ? ".menu .lit" : "main .lit")];
      const target = lit[number % lit.length];
      target.scrollIntoView({ block: "nearest" });
      const box = target.getBoundingClientRect();
      const points = [
        [0.5, 0.5],
        [0.1, 0.5],
        [0.5, 0.1],
        [0.03, 0.5],
      ].map(([x, y]) => ({ x: box.x + x * box.width, y: box.y + y * box.height }));
      return points.find(({ x, y }) => target.contains(document.elementFromPoint(x, y)));
    }, number);
    await this.page.mouse.click(x, y);
  }

  /** Clicks until the game is over, or for so many clicks. The same clicks are made every time. */
  async play(clicks = 2000) {
    let state = 1;
    for (let click = 0; click < clicks && (await this.settle()) === "you"; click++) {
      state = (state * 48271) % 2147483647;
      await this.clickLit(state >> 8);
    }
    return this.settle();
  }

  /** The corner is the part of a card that a fan leaves uncovered. */
  async clickCard(name) {
    await this.page.locator(`[data-name="${name}"]`).click({ position: { x: 8, y: 30 } });
    await this.settle();
  }

  async clickCell(name) {
    await this.page.locator(`[data-place="${name}"] .tile`).click({ position: { x: 5, y: 20 } });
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
