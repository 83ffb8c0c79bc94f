// Starts `keylint lsp`. VS Code reaches a language server only through an extension.
const vscode = require("vscode");
const { LanguageClient } = require("vscode-languageclient/node");
const { activationEvents } = require("./package.json");

let client;

exports.activate = () => {
  const [command, ...args] = vscode.workspace.getConfiguration("keylint").get("command");
  const documentSelector = activationEvents.map((event) => ({ scheme: "file", language: event.split(":")[1] }));
  client = new LanguageClient("keylint", "keylint", { command, args }, { documentSelector });
  return client.start();
};

exports.deactivate = () => client?.stop();
