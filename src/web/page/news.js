// Hears of changes that this page did not make: to the rule file, or by another page.

import { ask } from "./api.js";
import { forgetDrawings } from "./draw/drawings.js";
import { forgetRulebook } from "./panel/rulebook.js";
import { clearComplaint } from "./prompt.js";

/** @import { Session } from "./session.js" */

const POLL_MS = 500;
const RECONNECT_MS = 2000;

/** A server that was out of reach may be a new one, whose numbers start again. @param {Session} session */
async function poll(session, wasLost = false) {
  const news = await ask({ do: "poll" }).catch(() => null);
  if (news && wasLost) [clearComplaint, forgetDrawings, forgetRulebook].forEach((forget) => forget());
  const isBehind = news && (wasLost || news.version !== session.scene?.table.version);
  if (isBehind && session.pending === 0) session.send({ do: "look" });
  setTimeout(poll, POLL_MS, session, !news);
}

/** The first event of each stream gives the present revision, so nothing is missed while there is none. @param {Session} session */
function subscribe(session, wasLost = false) {
  const events = new EventSource("events");
  events.addEventListener("open", () => wasLost && clearComplaint());
  events.addEventListener("message", ({ data }) => session.hear(Number(data)));
  events.addEventListener("error", () => {
    events.close();
    if (session.isShutOut) return;
    // This finds out whether the link has been taken away.
    if (session.pending === 0) session.send({ do: "follow" });
    setTimeout(subscribe, RECONNECT_MS, session, true);
  });
}

/** @param {Session} session */
export function listenForNews(session) {
  if (location.pathname.startsWith("/seat/")) subscribe(session);
  else setTimeout(poll, POLL_MS, session);
}
