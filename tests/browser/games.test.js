// Whole games, played by clicking.

import assert from "node:assert/strict";
import { join } from "node:path";
import { test } from "node:test";
import { withTable } from "./table.js";

const CARD = /\b(?:(?:10|[2-9JQKA])[CDHS]|X[RB])\b/g;
const jsonLines = (text) => text.trim().split("\n").map(JSON.parse);
const cardsNamed = (value) => JSON.stringify(value ?? "").match(CARD) ?? [];

/** Holds every reply that the browser got against what `replay --view` says that the player knew by then. */
async function assertNothingLeaked(table, player) {
  await table.press("Save");
  const lines = jsonLines(table.run("replay", "game.toml", "--view", player, "--json"));
  const moments = lines.filter((line) => line.state);
  const seenBy = moments.map((_, moves) => new Set(cardsNamed([moments.slice(0, moves), moments[moves].state])));
  let moves = 0;
  for (const { text } of await Promise.all(table.replies)) {
    const reply = JSON.parse(text);
    moves = reply.movesMade ?? moves;
    assert.deepEqual(
      cardsNamed(reply).filter((card) => !seenBy[moves].has(card)),
      [],
      text,
    );
    const { cells, zones } = moments[moves].state;
    for (const [place, pile] of Object.entries(reply.piles ?? {})) {
      const known = zones[place] ?? cells[place].map(({ card }) => card);
      pile.forEach(({ name }, height) =>
        assert.ok(name === undefined || name === known[height], `${name} in ${place}`),
      );
    }
  }
  assert.equal(moves, moments.length - 1);
}

for (const [game, player, seed] of [
  ["breach", "south", "21"],
  ["gatewar", "red", "13"],
  ["hearts", "north", "1"],
]) {
  test(`${game} is played to the end, and no reply holds a hidden card`, () =>
    withTable([game, "--seed", seed, "--bots", "random", "--record", "game.toml", "--remember"], async (table) => {
      // The bots will make the moves that they made in `run`, as long as the person does.
      const script = jsonLines(table.run("run", game, "--seed", seed, "--json"));
      for (const { move } of script.filter((line) => line.player === player)) await table.play(move);
      assert.equal(await table.settle(), "over");
      const shown = await table.text("#message .result");
      const { winners, reason } = script.at(-1);
      assert.ok(shown.startsWith(winners[0]) && shown.endsWith(reason), shown);
      await assertNothingLeaked(table, player);
    }));
}

test("a set of cards is picked in any order, and then confirmed", () =>
  withTable(["hearts", "--with", "passing", "--seed", "1", "--bots", "random"], async (table) => {
    const hand = await table.cardsIn("north.hand");
    assert.match(await table.text("#message"), /Pick 3 cards to give to east\./);
    for (const card of [9, 2, 4, 2, 0]) await table.clickCard(hand[card]);
    assert.equal(await table.page.locator(".picked").count(), 3);
    await table.press("give");
    const kept = await table.cardsIn("north.hand");
    assert.deepEqual(
      hand.filter((card) => !kept.includes(card)),
      [hand[0], hand[4], hand[9]],
    );
  }));

test("a pile or a cell stands for a move that names neither", async () => {
  await withTable(["klondike", "--seed", "1"], async (table) => {
    await table.page.locator('[data-place="stock"] .lit').click();
    await table.settle();
    assert.equal((await table.cardsIn("waste")).length, 3);
  });
  await withTable(["connect-four", "--bots", "human,human"], async (table) => {
    await table.clickCell("d1");
    await table.clickCell("d2");
    assert.deepEqual(await table.page.locator("#log .move").allTextContents(), [
      "red plays drop 4",
      "yellow plays drop 4",
    ]);
  });
});

test("a map is drawn with its routes, and a place is clicked to go there", () =>
  withTable(["outbreak", "--seed", "1", "--bots", "random"], async (table) => {
    assert.equal(await table.page.locator(".ways line.way").count(), 43);
    await table.clickCell("Oakley");
    assert.equal((await table.cardsIn("Oakley")).length, 1);
  }));

test("a wall is built by clicking an edge", () =>
  withTable([join(import.meta.dirname, "../language/walls.rules"), "--seed", "1"], async (table) => {
    const walls = table.page.locator(".ways .wall");
    assert.equal(await walls.count(), 1);
    await table.page.locator('[data-picks="a2-a3"]').click();
    await table.settle();
    assert.match(await table.page.locator("body").textContent(), /south plays build a2-a3/);
    assert.ok((await walls.count()) >= 2);
  }));

test("a pawn is promoted to the piece that is picked", () =>
  withTable(["chess", "--from", "piece of its player's choice", "--seed", "1", "--bots", "random"], async (table) => {
    await table.clickCell("b7");
    await table.clickCell("b8");
    await table.press("knight");
    assert.deepEqual(await table.cardsIn("b8"), ["knight"]);
  }));

for (const [game, ...flags] of [
  ["realm", "--max-turns", "24"],
  ["skirmish", "--max-turns", "12"],
  ["chess", "--max-turns", "40"],
  ["outbreak"],
  ["fireworks"],
]) {
  test(`${game} is played by clicking whatever is lit, until it is over`, () =>
    withTable([game, "--seed", "3", "--bots", "random", "--record", "game.toml", ...flags], async (table) => {
      let state = 1;
      while ((await table.settle()) !== "over")
        await table.playAnything((count) => (state = (state * 48271) % 2147483647) % count);
      await table.press("Save");
      const moves = jsonLines(table.run("replay", "game.toml", "--json")).filter((line) => line.move);
      assert.ok(moves.length >= 5, `${moves.length} moves`);
      assert.equal(await table.page.locator("#moment").inputValue(), String(moves.length));
      assert.equal(await table.text("#log .result"), await table.text("#message .result"));
    }));
}

test("a winning line is marked", () =>
  withTable(["tic-tac-toe", "--bots", "human,human"], async (table) => {
    for (const cell of ["a1", "a2", "b2", "a3", "c1", "b1", "c3"]) await table.clickCell(cell);
    const marked = await table.page.locator(".winning").evaluateAll((cells) => cells.map((cell) => cell.dataset.place));
    assert.deepEqual(marked, ["a1", "b2", "c3"]);
  }));
