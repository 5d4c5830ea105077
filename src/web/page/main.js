// Wires the page's controls to a session.

import { ask } from "./api.js";
import { all, byId } from "./dom.js";
import { listenToKeys, refocus } from "./keys.js";
import { compare } from "./panel/comparison.js";
import { skip } from "./playback.js";
import { prompt, sheet, toast } from "./prompt.js";
import { Session } from "./session.js";
import { showExample, showPile } from "./sheets.js";

/** How often to ask whether the rule file, or another window, has changed the table. */
const POLL_MS = 500;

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
on("hint", "click", () => {
  prompt(["Thinking…"]);
  session.enqueue({ do: "hint" }, ({ move, chance }) => session.chooser?.suggest(move, chance));
});
on("remember", "change", () => session.send({ do: "remember", on: byId("remember").checked }));
on("moment", "change", () => review(byId("moment").valueAsNumber));
on("back", "click", () => review(Math.max(0, --byId("moment").valueAsNumber)));
on("forward", "click", () => review(++byId("moment").valueAsNumber));
on("compare", "click", compare);
on("close", "click", () => sheet().close());
on("typing", "submit", (event) => {
  event.preventDefault();
  session.send({ do: "play", move: byId("typed").value });
  byId("typed").value = "";
});
on("tabs", "click", (event) => {
  const chosen = within(event, "button");
  for (const tab of chosen ? all("#tabs button") : []) {
    tab.ariaSelected = String(tab === chosen);
    byId(tab.getAttribute("aria-controls") ?? "").hidden = tab !== chosen;
  }
});

on("felt", "click", (event) => {
  const place = within(event, ".cell, .zone:not(.hand)")?.dataset.place;
  if (session.pending > 0) skip();
  else if (!session.chooser?.click(within(event, "[data-picks]")) && session.scene && place)
    showPile(session.scene, place);
});
for (const event of ["pointerover", "focusin"])
  on("felt", event, (over) => session.chooser?.hover(within(over, ".lit")));
addEventListener("click", refocus);
addEventListener("resize", redraw);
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

/** A server that was out of reach may be a new one, whose versions start again. */
async function poll(wasLost = false) {
  const news = await ask({ do: "poll" }).catch(() => null);
  const isBehind = news && (wasLost || news.version !== session.scene?.table.version);
  if (isBehind && session.pending === 0) session.send({ do: "look" });
  setTimeout(poll, POLL_MS, !news);
}

session.send({ do: "look" });
setTimeout(poll, POLL_MS);
