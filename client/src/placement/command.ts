import { commands, type Disposable, Uri, ViewColumn, window } from "vscode";
import { COMMANDS } from "../command-ids";
import { isCheckable } from "../documents";
import type { LanguageServer } from "../language-server";
import { PlacementPanel, type Wish } from "./panel";

/** There is at most one view. */
export function registerPlacementView(server: LanguageServer, extension: Uri): Disposable {
  const bundles = Uri.joinPath(extension, "dist");
  let view: PlacementPanel | undefined;

  const create = (): PlacementPanel => {
    const column = window.activeTextEditor ? ViewColumn.Beside : ViewColumn.Active;
    const panel = window.createWebviewPanel("taintlint.placement", "Placement", column, {
      enableScripts: true,
      enableForms: false,
      localResourceRoots: [bundles],
      retainContextWhenHidden: true,
    });
    panel.onDidDispose(() => (view = undefined));
    return new PlacementPanel(panel, server, bundles);
  };

  return commands.registerCommand(COMMANDS.showPlacement, (argument: unknown) => {
    const wish = wishIn(argument);
    (view ??= create()).show(wish);
  });
}

/** Any extension or key binding can give the argument. One that names a file asks for its scope, unfiltered. */
function wishIn(argument: unknown): Wish {
  const { uri, filter } = (argument ?? {}) as Record<string, unknown>;
  const named = typeof uri === "string" || uri instanceof Uri ? uri.toString() : undefined;
  const active = window.activeTextEditor?.document;
  return {
    uri: named ?? (active && isCheckable(active) ? active.uri.toString() : undefined),
    filter: typeof filter === "string" ? filter : named && "",
  };
}
