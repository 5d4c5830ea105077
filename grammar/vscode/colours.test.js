// The grammar, as read by the library that VS Code itself uses.

const assert = require("node:assert/strict");
const { readFileSync } = require("node:fs");
const { test } = require("node:test");
const oniguruma = require("vscode-oniguruma");
const { Registry } = require("vscode-textmate");

async function coloured(line) {
  await oniguruma.loadWASM(readFileSync(require.resolve("vscode-oniguruma/release/onig.wasm")));
  const registry = new Registry({
    onigLib: oniguruma,
    loadGrammar: async () => require("./houserule.tmLanguage.json"),
  });
  const { tokens } = (await registry.loadGrammar("source.houserule")).tokenizeLine(line, null);
  const marked = tokens.filter(({ scopes }) => scopes.length > 1);
  return marked.map((token) => `${line.slice(token.startIndex, token.endIndex)}:${token.scopes.at(-1).split(".")[0]}`);
}

test("a word is a keyword only where it begins a line or a body", async () => {
  assert.deepEqual(await coloured("replace turn: deal 2 from deck to me.hand # draw"), [
    "replace:keyword",
    "turn:keyword",
    "deal:keyword",
    "2:constant",
    "me:constant",
    "# draw:comment",
  ]);
  assert.deepEqual(await coloured("  score += 1"), ["1:constant"]);
});

test("a text ends with its line, and has no comment in it", async () => {
  assert.deepEqual(await coloured('say "{me} is #1'), ["say:keyword", '":string', "{me}:variable", " is #1:string"]);
});
