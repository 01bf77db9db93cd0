import { window, type ExtensionContext } from "vscode";
import { registerCommands } from "./commands";
import { onceServerIsNeeded } from "./documents";
import { registerExamples } from "./examples";
import { LanguageServer } from "./language-server";
import { registerPlacementView } from "./placement/command";
import { registerRulePages } from "./rule-pages";
import { createStatusItem } from "./status-item";

let running: LanguageServer | undefined;

export function activate(context: ExtensionContext): void {
  const output = window.createOutputChannel("taintlint", { log: true });
  const server = new LanguageServer(context.asAbsolutePath("dist/server.js"), output);
  running = server;
  context.subscriptions.push(
    output,
    createStatusItem(server),
    registerRulePages(server),
    registerPlacementView(server, context.extensionUri),
    registerCommands(server, output),
    registerExamples(context.asAbsolutePath("examples")),
    // Every window activates the extension, since no event tells of a .tf file that opens as plain text.
    onceServerIsNeeded(() => server.start()),
  );
}

export async function deactivate(): Promise<void> {
  await running?.stop();
}
