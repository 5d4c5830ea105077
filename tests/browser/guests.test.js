// A table with invitations, with a browser for each seat.

import assert from "node:assert/strict";
import { test } from "node:test";
import { withServer } from "./table.js";

const CARD = /\b(?:10|[2-9JQKA])[CDHS]\b/g;
const PHONE = { viewport: { width: 380, height: 740 } };

test("three friends and a bot play Hearts on their own screens, and nobody is sent another's card", () =>
  withServer(
    ["hearts", "--invite", "--bots", "human,human,random,human", "--seed", "1", "--record", "game.toml"],
    async (server) => {
      const names = ["north", "east", "west"];
      const tables = await Promise.all(server.addresses.map((link, at) => server.visit(link, at === 1 ? PHONE : {})));
      assert.equal(tables.length, 3);
      for (let move = 0; move < 12; move++) {
        const isMine = (table) => table.page.locator('body[data-waiting="you"]').count();
        let mover = -1;
        while (mover < 0) mover = (await Promise.all(tables.map(isMine))).indexOf(1);
        await tables[mover].playAnything(() => 0);
        if (move === 5) await tables[1].page.reload();
      }
      await tables[0].settle();
      await tables[0].press("Save");
      for (const [at, name] of names.entries()) {
        const known = new Set(server.run("replay", "game.toml", "--view", name, "--json").match(CARD));
        const sent = (await Promise.all(tables[at].replies))
          .map(({ text }) => text.replace(/"(d|sign|address)":"[^"]*"|\["d","[^"]*"\]/g, ""))
          .join()
          .match(CARD);
        assert.ok(sent.length > 50);
        assert.deepEqual(
          sent.filter((card) => !known.has(card)),
          [],
        );
        assert.equal((await tables[at].cardsIn(`${name}.hand`)).filter((card) => card !== "?").length, 9);
      }
    },
  ));

test("going back takes consent, only the host has the controls, and a new link shuts the old one out", () =>
  withServer(["tic-tac-toe", "--invite"], async (server) => {
    const [host, guest] = await Promise.all(server.addresses.map((link) => server.visit(link)));
    await host.clickCell("b2");
    await guest.until("you");
    await guest.clickCell("a1");
    await host.until("you");
    await guest.press("Undo");
    await host.press("Refuse");
    await guest.page.getByText("x does not agree").waitFor();
    await guest.press("Undo");
    await host.press("Agree");
    await guest.until("you");
    assert.deepEqual(
      [await guest.cardsIn("a1"), await host.cardsIn("a1"), await host.cardsIn("b2")],
      [[], [], ["mark"]],
    );

    assert.equal(await guest.page.getByRole("button", { name: /^(Save|New game|Example)$/ }).count(), 0);
    await host.page.getByRole("tab", { name: "Seats" }).click();
    await host.press("Invite o");
    assert.equal(await host.text("dialog pre"), server.addresses[1]);
    await host.press("New link");
    await guest.until("gone");
    assert.equal(await guest.text("#felt"), "");
    await host.press("Invite o");
    const newcomer = await server.visit(await host.text("dialog pre"));
    assert.deepEqual([await newcomer.settle(), await newcomer.cardsIn("b2")], ["you", ["mark"]]);
  }));
