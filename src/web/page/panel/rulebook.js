// The rules of the game on the table, which are fetched when they are first looked at.

import { ask } from "../api.js";
import { build, byId, fill } from "../dom.js";
import { complain } from "../prompt.js";

/** @import { Table } from "../types.js" */

let sitting = 0;

export function forgetRulebook() {
  sitting = 0;
}

/** @param {Table} table */
export function drawRulebook(table) {
  if (byId("rules").hidden || sitting === table.sitting) return;
  sitting = table.sitting;
  ask({ do: "rulebook" }).then(
    ({ rulebook }) => sitting === table.sitting && fill(byId("rulebook"), build(rulebook)),
    (error) => {
      forgetRulebook();
      complain(error);
    },
  );
}
