// Everything that the page does besides taking moves.

import assert from "node:assert/strict";
import { appendFileSync, renameSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { test } from "node:test";
import { withTable } from "./table.js";

const SIEGE = `game "Siege" extends breach
example "siege" {
  given board {
    ? ?    ?
    ? (9D) ?
    . .    4C
    . .    .
    ? .    ?
    ? ?    ?
  }
  given south to play, south.hand = [7H, 5S], north.hand = [?, ?]
}
`;
const siege = (play, options = {}) =>
  withTable(["siege.rules", "--from", "siege", "--seed", "1", "--bots", "random"], play, {
    files: { "siege.rules": SIEGE },
    ...options,
  });
const places = (page, selector) =>
  page.locator(selector).evaluateAll((cells) => cells.map((cell) => cell.dataset.place).sort());

test("a card lights its cells, hovering foretells, and the phases play out with their rules", () =>
  siege(
    async (table) => {
      const { page } = table;
      await table.clickCard("5S");
      assert.deepEqual(await places(page, ".cell.lit"), ["b2"]);
      await table.clickCard("7H");
      assert.deepEqual(await places(page, ".cell.lit"), ["a3", "a4", "b2", "b3", "b4", "c3"]);
      await page.locator('[data-place="b4"] .tile').hover();
      assert.match(await page.locator(".forecast").textContent(), /c4 removed, b5 removed \d+%, b5 turned/);
      assert.deepEqual(await places(page, ".cell:has(.mark)"), ["a4", "b3", "b5", "c4"]);
      const shown = await page.evaluateHandle(() => {
        const [{ document, MutationObserver }, shown] = [globalThis, []];
        const text = (selector) => document.querySelector(selector)?.textContent;
        const cards = () => [...document.querySelectorAll(".cell [data-name]")].map((card) => card.dataset.name);
        const note = () =>
          text(".source b") && shown.push([text("[aria-current]"), text(".source b"), ...cards()].join(" "));
        new MutationObserver(note).observe(document.getElementById("options"), { childList: true });
        return shown;
      });
      await table.clickCell("b4");
      assert.deepEqual(await shown.jsonValue(), [
        "flip flip_hidden 7H 4C 9D",
        "destroy destroy_open 7H 9D",
        "sweep sweep_red",
      ]);
    },
    { pace: "0.4" },
  ));

test("the keyboard moves, asks for a hint, shows memory, undoes and steps back", () =>
  siege(async (table) => {
    const keys = async (...keys) => {
      for (const key of keys) await table.page.keyboard.press(key).then(() => table.settle());
    };
    await keys("ArrowRight", "Enter", "Enter");
    assert.deepEqual(await table.cardsIn("b2"), ["?"]);
    await keys("m");
    assert.deepEqual(await table.cardsIn("b2"), ["5S"]);
    await keys(",");
    assert.deepEqual([await table.settle(), await table.cardsIn("b2")], ["review", []]);
    await keys(".", "u", "h");
    assert.match(await table.page.locator("#message").textContent(), /^A bot would play (attack|fortify)/);
    assert.equal(await table.page.locator(".hinted").count(), 2);
    await keys("/", ..."attack 5S a3", "Enter");
    assert.match(await table.page.locator("#toast").textContent(), /`red\(card\)` does not hold/);
    assert.match(
      await table.page.locator("#toast pre").evaluate((text) => globalThis.getComputedStyle(text).fontFamily),
      /mono/,
    );
    // The second move goes into the box too, though it has letters that are shortcuts.
    await keys(..."fortify 7h b2", "Enter", ..."discard 5s", "Enter");
    assert.deepEqual([await table.cardsIn("b2"), (await table.cardsIn("discard"))[0]], [["7H"], "5S"]);
    assert.ok(await table.page.locator("#toast").isHidden());
  }));

test("the position becomes an example that passes, without the cards that lie hidden", () =>
  siege(async (table) => {
    await table.press("Example");
    const example = await table.page.locator("dialog pre").textContent();
    assert.match(example, /given south.hand = \[7H, 5S\]/);
    assert.doesNotMatch(example, /9D/);
    appendFileSync(join(table.folder, "siege.rules"), example);
    assert.match(table.run("test", "siege.rules", "--verbose"), /the position after move 0/);
  }));

test("a house rule and a setting change the game, and are compared with the base", () =>
  withTable(["breach", "--seed", "1", "--bots", "random", "--max-turns", "8"], async (table) => {
    const { page } = table;
    await page.getByRole("tab", { name: "House rules" }).click();
    await page.getByLabel("Players see their starting cards").check();
    await table.settle();
    assert.equal((await table.cardsIn("south.hand")).length, 6);
    assert.match(await page.locator("#message").textContent(), /Pick a card to arrange/);
    await page.getByLabel("cards per turn").fill("3");
    await page.keyboard.press("Enter");
    await table.settle();
    await page.locator("#testers").selectOption("Random");
    await table.press("Compare with the base game");
    const report = page.frameLocator("dialog iframe");
    await report.locator("svg").first().waitFor({ timeout: 120_000 });
    assert.match(await report.locator("body").textContent(), /arrange,cards_per_turn=3/);
  }));

test("an edited file is reloaded, a broken one is shown, and its text stays text", () =>
  siege(async (table) => {
    const { page } = table;
    const markup = "<img src=x onerror=alert(1)>";
    const save = (text) => {
      writeFileSync(join(table.folder, "draft"), text);
      renameSync(join(table.folder, "draft"), join(table.folder, "siege.rules"));
    };
    save(
      `${SIEGE.replace("Siege", markup)}house loud "${markup}" {\n  variable noise = 0\n}\neffect cry after fortify: say "${markup}"\n`,
    );
    await page.getByRole("heading", { name: markup }).waitFor();
    save(`${SIEGE}effect cry after fortfy: say "${markup}"\n`);
    await page.locator("#fault").waitFor();
    assert.match(await page.locator("#fault").textContent(), /siege.rules:13[^]*effect cry after fortfy: say "<img/);
    await table.settle();
    await table.clickCard("5S");
    await table.clickCell("b2");
    assert.ok((await page.locator("#log").textContent()).includes(markup));
    assert.equal(await page.locator("img").count(), 0);
    save(SIEGE);
    await page.locator("#fault").waitFor({ state: "hidden" });
    await table.settle();
    assert.deepEqual(await table.cardsIn("south.hand"), ["7H"]);
  }));

const RACE = `game "Race"
players ann
variable total = 0
turn: ask me to add
action add(n in 1..2) {
  total += n
  if total >= 3: win me "got there"
}
`;

test("a finished game outlasts one Enter too many, and an edit that fails", () =>
  withTable(
    ["race.rules"],
    async (table) => {
      const { page } = table;
      const presses = ["ArrowRight", ...Array(8).fill("Enter")];
      for (const key of presses) await page.keyboard.press(key).then(() => table.settle());
      assert.equal(await table.settle(), "over");
      const result = await page.locator("#message").textContent();
      writeFileSync(join(table.folder, "race.rules"), RACE.replace("+= n", "+= n / total"));
      await page.getByText("They fail at move 1").waitFor();
      assert.match(await page.locator("#fault-text").textContent(), /race.rules:6[^]*total \+= n \/ total/);
      await table.press("Undo");
      assert.equal(await page.locator("#message").textContent(), result);
      assert.match(await page.locator("#fault").textContent(), /keeps its old rules/);
    },
    { files: { "race.rules": RACE } },
  ));

test("two people share a narrow screen without seeing each other's hands", () =>
  withTable(
    ["gatewar", "--seed", "1"],
    async (table) => {
      const { page } = table;
      const areOpen = () =>
        Promise.all(
          ["red.hand", "black.hand"].map(async (hand) => (await table.cardsIn(hand)).some((card) => card !== "?")),
        );
      await page.getByRole("tab", { name: "Seats" }).click();
      await page.locator('[name="seat-1"]').selectOption("Person");
      assert.deepEqual([await table.settle(), await areOpen()], ["handover", [false, false]]);
      await table.press("I am red: show my cards");
      assert.deepEqual(await areOpen(), [true, false]);
      const [card] = await table.cardsIn("red.hand");
      assert.deepEqual([await table.play(`summon ${card} c1`), await areOpen()], ["handover", [false, false]]);
      await table.press("I am black: show my cards");
      assert.deepEqual(await areOpen(), [false, true]);
      assert.equal(await page.locator("html").evaluate((html) => html.scrollWidth), 380);
    },
    { viewport: { width: 380, height: 740 } },
  ));

test("a hand-over leaves nothing behind, and outlasts a held key and a double click", () =>
  withTable(["gatewar", "--seed", "1", "--bots", "human,human"], async (table) => {
    const { page } = table;
    await table.press("I am red: show my cards");
    const [card] = await table.cardsIn("red.hand");
    await page.locator("#typed").fill(`summon ${card} a5`);
    await page.keyboard.press("Enter");
    await page.locator("#toast.error").waitFor();
    await table.clickCard(card);
    await page.locator('[data-place="c1"]').focus();
    await page.keyboard.down("Enter");
    await table.until("handover");
    assert.deepEqual([await page.locator("#typed").inputValue(), await table.text("#toast")], ["", ""]);
    const uncover = page.getByRole("button", { name: "I am black" });
    await uncover.and(page.locator(":focus")).waitFor();
    await page.keyboard.down("Enter");
    await uncover.dispatchEvent("click", { detail: 2 });
    assert.equal(await table.settle(), "handover");
    await page.keyboard.up("Enter");
    await page.keyboard.press("Enter");
    assert.equal(await table.settle(), "you");
  }));

test("the arrows reach every choice, and a hint that is asked for during playback comes after it", () =>
  withTable(
    ["breach", "--seed", "21", "--bots", "random"],
    async (table) => {
      const { page } = table;
      await page.locator("#felt .lit").first().click();
      const [reached, count] = [
        new Set(),
        await page.locator("#felt button:is(.lit, .picked), #options button").count(),
      ];
      for (let press = 0; press < count; press++) {
        await page.keyboard.press("ArrowRight");
        reached.add(await page.locator(":focus").evaluate((choice) => choice.dataset.picks ?? choice.textContent));
      }
      assert.equal(reached.size, count);
      await page.locator(".cell.lit .tile").first().click();
      await page.keyboard.press("h");
      await page.getByText("A bot would play").waitFor();
    },
    { pace: "2" },
  ));

test("a click that could mean something else makes no move", async () => {
  await withTable(["rummy", "--seed", "1", "--bots", "random"], async (table) => {
    await table.press("draw");
    await table.playAnything(() => 0);
    while (!(await table.text("#options")).includes("take")) await table.playAnything(() => 0);
    const hand = await table.cardsIn("p1.hand");
    await table.page.locator('[data-place="discard"] .lit').click();
    await table.press("Look through");
    assert.ok((await table.page.locator("dialog .card").count()) >= 2);
    assert.deepEqual(await table.cardsIn("p1.hand"), hand);
  });
  await withTable(
    ["hearts", "--seed", "1", "--bots", "random"],
    async (table) => {
      const tap = () =>
        table.page
          .locator(".hand :is(.lit, .picked)")
          .first()
          .tap({ position: { x: 6, y: 30 } })
          .then(() => table.settle());
      await tap();
      assert.equal((await table.cardsIn("north.hand")).length, 13);
      await tap();
      assert.equal((await table.cardsIn("north.hand")).length, 12);
    },
    { viewport: { width: 380, height: 740 }, hasTouch: true },
  );
});

test("the rules can be read, an action explains itself, and the log leads to a rule's source", () =>
  siege(async (table) => {
    const { page } = table;
    assert.match(await page.locator(".term", { hasText: "attack" }).getAttribute("title"), /red/);
    await table.play("attack 7H b4");
    await page.locator("#log .rule", { hasText: "flip_hidden" }).click();
    assert.match(await table.text("dialog pre"), /^effect flip_hidden when damage/);
    await table.press("Close");
    await page.getByRole("tab", { name: "Rules", exact: true }).click();
    assert.match(await table.text("#rulebook article"), /broke through/);
  }));
