import { type ExtensionContext, window } from "vscode";
import { registerCommands } from "./commands";
import { onceServerIsNeeded } from "./documents";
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
    // Plain text activates the extension too, as that is what a .tf file is without a Terraform extension.
    onceServerIsNeeded(() => server.start()),
  );
}

export async function deactivate(): Promise<void> {
  await running?.stop();
}
