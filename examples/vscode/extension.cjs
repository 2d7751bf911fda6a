// Starts `quern lsp` for the C files that VS Code opens.
const { workspace } = require("vscode");
const { LanguageClient } = require("vscode-languageclient/node");

exports.activate = ({ subscriptions }) => {
  const server = { command: workspace.getConfiguration("quern").get("path"), args: ["lsp"] };
  const documentSelector = [{ scheme: "file", language: "c" }];
  const client = new LanguageClient("quern", "Quern", server, { documentSelector });
  subscriptions.push(client);
  return client.start();
};
