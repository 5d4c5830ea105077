// Wires the page's controls to a session.

import { all, byId } from "./dom.js";
import { fit } from "./draw/fit.js";
import { listenToKeys, refocus } from "./keys.js";
import { listenForNews } from "./news.js";
import { showComparison } from "./panel/comparison.js";
import { drawRulebook } from "./panel/rulebook.js";
import { skip } from "./playback.js";
import { openSheet, prompt, sheet, toast } from "./prompt.js";
import { Session } from "./session.js";
import { canLookThrough, showExample, showPile } from "./sheets.js";
import { listenForZoom } from "./zoom.js";

const session = new Session();

/** @param {string} id @param {string} event @param {(event: Event) => void} act */
const on = (id, event, act) => byId(id).addEventListener(event, act);

/** @param {Event} event @param {string} selector @returns {HTMLElement | null} */
const within = (event, selector) => /** @type {Element} */ (event.target).closest(selector);

/** @param {number} moves */
const review = (moves) => session.send({ do: "review", moves });

const redraw = () => session.pending === 0 && session.draw();

on("undo", "click", () => session.send({ do: "undo" }));
on("deal", "click", () => session.send({ do: "deal" }));
on("save", "click", () => session.enqueue({ do: "save" }, ({ file }) => toast(`Saved as ${file}`)));
on("example", "click", () => session.enqueue({ do: "example" }, ({ example }) => showExample(example)));
on("hint", "click", () =>
  session.onMyMove(() => {
    prompt(["Thinking…"]);
    session.enqueue({ do: "hint" }, ({ move, chance }) => session.chooser?.suggest(move, chance));
  }),
);
on("more", "click", () => {
  all("#tabs button")[1].click();
  byId("tabs").scrollIntoView();
});
on("enlarge", "click", () => openSheet("Rules", ...all("#rulebook > *").map((book) => book.cloneNode(true))));
on("working", "change", redraw);
on("remember", "change", () => session.send({ do: "remember", on: byId("remember").checked }));
on("moment", "change", () => review(byId("moment").valueAsNumber));
on("back", "click", () => review(Math.max(0, --byId("moment").valueAsNumber)));
on("forward", "click", () => review(++byId("moment").valueAsNumber));
// It waits its turn behind any switch that has just been changed.
on("compare", "click", () => session.enqueue({ do: "compare", bots: byId("testers").value }, showComparison));
on("close", "click", () => sheet().close());
on("typing", "submit", (event) => {
  event.preventDefault();
  const [box, move] = [byId("typed"), byId("typed").value.trim()];
  if (box.readOnly) all("#options button")[0]?.focus();
  if (box.readOnly || move === "") return;
  box.value = "";
  const giveBack = () => {
    box.value ||= move;
    if (box.value === move) box.select();
  };
  session.onMyMove(() => session.send({ do: "play", move }, giveBack));
});
on("tabs", "click", (event) => {
  const chosen = within(event, "button");
  for (const tab of chosen ? all("#tabs button") : []) {
    tab.ariaSelected = String(tab === chosen);
    byId(tab.getAttribute("aria-controls") ?? "").hidden = tab !== chosen;
  }
  if (session.scene) drawRulebook(session.scene.table);
});

on("felt", "click", (event) => {
  const [place, { scene }] = [within(event, ".cell, .zone:not(.hand, .supply)")?.dataset.place, session];
  if (session.pending > 0) return skip();
  const isForMove = session.chooser?.click(within(event, "[data-picks]"), /** @type {PointerEvent} */ (event));
  if (!isForMove && scene && place && canLookThrough(scene, place)) showPile(scene, place);
});
for (const event of ["pointerover", "focusin"])
  on("felt", event, (over) => session.chooser?.hover(within(over, ".lit")));
addEventListener("click", refocus);
// The prompt and the banners take their room from the felt.
new ResizeObserver(() => session.scene && fit(session.scene.table)).observe(byId("felt"), { box: "border-box" });
listenForZoom();
listenToKeys(() => {
  skip();
  session.chooser?.reset();
  refocus();
});

for (const id of ["pace", "order"]) {
  byId(id).value = localStorage.getItem(id) ?? byId(id).value;
  on(id, "change", () => {
    localStorage.setItem(id, byId(id).value);
    redraw();
  });
}

session.send({ do: "look" });
listenForNews(session);
