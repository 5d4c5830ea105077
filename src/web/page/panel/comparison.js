// Runs a comparison with the base game, and shows the lab's report.

import { ask } from "../api.js";
import { button, byId, fill, html } from "../dom.js";
import { complain, openSheet, sheet } from "../prompt.js";

/** @import { ComparisonStatus, Table } from "../types.js" */

const TITLE = "Compared with the base game";
const POLL_MS = 200;

const TESTERS = [
  ["random", "Random"],
  ["ismcts:200", "Searching bot"],
  ["expert:0", "Expert (learns first)"],
];

/** The bots that a comparison can be played by. @param {Table} table */
export function drawTesters({ game }) {
  const [select, strategies] = [
    byId("testers"),
    game.strategies.map((name) => [`strategy:${name}`, `Strategy ${name}`]),
  ];
  const chosen = select.value;
  fill(
    select,
    ...[...TESTERS, ...strategies].map(([value, label]) =>
      html("option", { value, selected: value === chosen }, label),
    ),
  );
}

/** @param {ComparisonStatus} progress */
async function follow(progress) {
  const stop = () => void ask({ do: "cancel" }).catch(() => {});
  const [bar, count] = [html("progress"), html("p", { class: "note", role: "status" })];
  const method = html("p", {}, "Bots are playing each variant on the same deals.");
  openSheet(TITLE, method, bar, count, button({}, stop, "Cancel"));
  while (progress.running) {
    if (!bar.isConnected || !sheet().open) return stop();
    Object.assign(bar, { max: progress.expected || 1, value: progress.done });
    count.textContent = `${progress.done.toLocaleString("en")} of ${progress.expected.toLocaleString("en")} games`;
    await new Promise((resolve) => setTimeout(resolve, POLL_MS));
    progress = (await ask({ do: "poll" })).comparison;
  }
  if (!bar.isConnected || !sheet().open) return;
  openSheet(
    TITLE,
    progress.error ? html("pre", {}, progress.error) : html("iframe", { src: "report", sandbox: true, title: TITLE }),
  );
}

/** Shows a comparison that has just been started. @param {ComparisonStatus} progress */
export function showComparison(progress) {
  follow(progress).catch((error) => {
    sheet().close();
    complain(error);
  });
}
