// Starts `houserule lsp` for rule files.

const { window, workspace } = require("vscode");
const { LanguageClient } = require("vscode-languageclient/node");

/** @param {import("vscode").ExtensionContext} context */
exports.activate = async function (context) {
  const command = workspace.getConfiguration("houserule").get("command", "houserule");
  const fileEvents = workspace.createFileSystemWatcher("**/*.{rules,csv,tsv,txt,xlsx,ods}");
  const documentSelector = ["file", "untitled"].map((scheme) => ({ scheme, language: "houserule" }));
  const client = new LanguageClient(
    "houserule",
    "houserule",
    { command, args: ["lsp"] },
    { documentSelector, synchronize: { fileEvents } },
  );
  context.subscriptions.push(fileEvents, client);
  await client.start().catch(() => {
    window.showErrorMessage(`Cannot run "${command} lsp". Install houserule, or give its path in houserule.command.`);
  });
};
