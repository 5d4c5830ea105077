// What the felt looks like, and what a printout does.

import assert from "node:assert/strict";
import { readdirSync } from "node:fs";
import { join } from "node:path";
import { test } from "node:test";
import { pathToFileURL } from "node:url";
import { withServer, withTable } from "./table.js";

const SIZES = [
  [1280, 720],
  [820, 1100],
  [380, 740],
  [844, 390],
];
const GAMES = readdirSync(join(import.meta.dirname, "../../rules")).flatMap(
  (name) => name.match(/.*(?=\.rules$)/) ?? [],
);

/** The narrowest cell, the narrowest strip of a card in one's own hand, and whether all of that hand is on the screen. */
function measure() {
  const { document, innerWidth, innerHeight } = globalThis;
  const boxes = (selector) => [...document.querySelectorAll(selector)].map((one) => one.getBoundingClientRect());
  const [felt] = boxes("#felt");
  const isInside = ({ left, right, top, bottom }) =>
    left >= 0 && right <= innerWidth && top >= felt.top && bottom <= Math.min(felt.bottom, innerHeight);
  const narrowest = (selector) => Math.min(99, ...boxes(selector).map(({ width }) => width));
  return {
    cell: narrowest(".cell"),
    strip: narrowest(".near .hand .slot:not(.closed)"),
    isWhole: boxes(".near .hand .card").every(isInside),
  };
}

async function resize(page, [width, height]) {
  await page.setViewportSize({ width, height });
  await page.evaluate(
    () => new Promise((done) => globalThis.requestAnimationFrame(() => globalThis.requestAnimationFrame(done))),
  );
}

test("every shipped game shows its board and the whole hand, at four sizes", async () => {
  for (const game of GAMES)
    await withTable([game, "--seed", "1", "--bots", "random"], async ({ page }) => {
      for (const size of SIZES) {
        await resize(page, size);
        const { cell, strip, isWhole } = await page.evaluate(measure);
        assert.ok(cell >= 24 && strip >= 15 && isWhole, `${game} at ${size}: ${[cell, strip, isWhole]}`);
      }
    });
});

const CROWDED = `game "Crowded"
players south facing up, north facing down
board 5 by 5
cards pool {
  name, cost, might, text, art
  Ant,  1,    2,     Carries ten times its weight., ant.png
  Bee,  2,    1,     Stings once.,
}
"A bite makes it mightier."
face creature = cost, might, text, picture art
stat might
zone hand per player, seen by owner, holds 2 of pool
zone grave per player, open, holds 8 of Bee
zone tokens per player, open, holds 12 of Ant
zone deck per player, hidden, holds 9 of Bee
variable marks per card = 0
setup: first(south.tokens).marks = 3
turn: ask me to place
action place(card in me.hand, cell in board where empty(cell)) {
  put card on cell
  card.might += 5 until my next turn
}
`;
const PIXEL = Buffer.from(
  "iVBORw0KGgoAAAANSUhEUgAAAAEAAAABCAYAAAAfFcSJAAAADUlEQVR42mP8z8DwHwAFBQIAX8jx0gAAAABJRU5ErkJggg==",
  "base64",
);
const files = { "crowded.rules": CROWDED, "ant.png": PIXEL };

test("beside a board and many zones a hand can be read, and a card enlarges with its text, picture and present stats", () =>
  withTable(
    ["crowded.rules", "--bots", "human,random"],
    async (table) => {
      const { page } = table;
      for (const size of SIZES) {
        await resize(page, size);
        assert.ok((await page.evaluate(measure)).strip >= 40, String(size));
      }
      await resize(page, SIZES[0]);
      await page.locator('.near .hand [data-name="Ant"]').first().click();
      await page.locator('[data-place="c3"] .tile').click();
      await table.settle();
      await page.locator('[data-place="c3"] .card').hover();
      await page.locator("#zoom .text").waitFor();
      assert.match(await table.text("#zoom .text"), /Carries ten times its weight\./);
      const picture = await page.locator("#zoom .full image").getAttribute("href");
      assert.equal((await page.request.get(new URL(picture, page.url()).href)).headers()["content-type"], "image/png");
    },
    { files },
  ));

test("a run is drawn in order, and a stat as it stands", async () => {
  const rules = `game "Run" extends rummy
example "run" {
  given p1.hand = [5H, 6H, 7H, 4H, 9C, 9D], p2.hand = [2C], stock = [KS, KD], the rest in discard
}
`;
  await withTable(
    ["run.rules", "--from", "run", "--bots", "human,human"],
    async (table) => {
      await table.press("I am p1: show my cards");
      for (const move of ["draw", "meld 5H+6H+7H"]) {
        await table.page.locator("#typed").fill(move);
        await table.page.keyboard.press("Enter");
        await table.settle();
      }
      const offer = await table.page
        .locator('#legal option[value*="4H"]:not([value^="discard"])')
        .getAttribute("value");
      await table.page.locator("#typed").fill(offer);
      await table.page.keyboard.press("Enter");
      await table.settle();
      assert.deepEqual(await table.cardsIn("table[1]"), ["4H", "5H", "6H", "7H"]);
    },
    { files: { "run.rules": rules } },
  );
  await withTable(
    ["crowded.rules", "--bots", "human,human"],
    async (table) => {
      await table.press("I am south: show my cards");
      await table.page.locator("#typed").fill("place Ant c3");
      await table.page.keyboard.press("Enter");
      await table.until("handover");
      assert.equal(await table.text('[data-place="c3"] .brief .raised'), "7");
    },
    { files },
  );
});

for (const [paper, size] of [
  ["a4", /MediaBox \[0 0 59[45]\.\d+ 84[12]\./],
  ["letter", /MediaBox \[0 0 612 792\]/],
]) {
  test(`a printout on ${paper} has cards of true size, whose text stays on them, and a page for each sheet`, () =>
    withServer(null, async (server) => {
      const { sheets, cards } = JSON.parse(
        server.run("print", "skirmish", "--paper", paper, "--html", "cards.html", "--json"),
      );
      const page = await server.newPage();
      await page.goto(pathToFileURL(join(server.folder, "cards.html")).href);
      const faces = await page.locator("[data-card]").evaluateAll((faces) =>
        faces.map((face) => {
          const border = face.querySelector(".border").getBoundingClientRect();
          const isInside = ({ left, right, top, bottom }) =>
            left >= border.left && right <= border.right && top >= border.top && bottom <= border.bottom;
          const texts = [...face.querySelectorAll("text")].map((text) => text.getBoundingClientRect());
          return `${Math.round((border.width / 0.92 / 96) * 25.4)} mm, ${texts.every(isInside)}`;
        }),
      );
      assert.deepEqual(faces, Array(cards).fill("63 mm, true"));
      const pdf = (await page.pdf({ preferCSSPageSize: true })).toString("latin1");
      assert.equal(pdf.match(/\/Type \/Page\b/g).length, sheets);
      assert.match(pdf, size);
      await page.close();
    }));
}
