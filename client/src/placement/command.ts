import { commands, Disposable, Uri, ViewColumn, window, type WebviewPanel } from "vscode";
import { COMMANDS } from "../command-ids";
import { isCheckable } from "../documents";
import type { LanguageServer } from "../language-server";
import type { Remembered } from "./messages";
import { PlacementPanel, type Wish } from "./panel";
import type { Location } from "./sources";

/** package.json names it too, so that a restored view activates the extension. */
const VIEW_TYPE = "taintlint.placement";

/** There is at most one view. */
export function registerPlacementView(server: LanguageServer, extension: Uri): Disposable {
  const bundles = Uri.joinPath(extension, "dist");
  let view: PlacementPanel | undefined;

  const adopt = (panel: WebviewPanel, uri?: string): PlacementPanel => {
    panel.onDidDispose(() => (view = undefined));
    return new PlacementPanel(panel, server, bundles, uri);
  };
  const create = (): WebviewPanel => {
    const column = window.activeTextEditor ? ViewColumn.Beside : ViewColumn.Active;
    return window.createWebviewPanel(VIEW_TYPE, "Placement", column, { retainContextWhenHidden: true });
  };

  return Disposable.from(
    commands.registerCommand(COMMANDS.showPlacement, (argument: unknown) => {
      const wish = wishIn(argument);
      (view ??= adopt(create())).show(wish);
    }),
    commands.registerCommand(COMMANDS.why, (argument: unknown) => {
      const wish = wishIn(argument);
      if (wish.uri === undefined) {
        void window.showInformationMessage("Open the file of a workload, and put the cursor in it.");
        return;
      }
      const at = { uri: wish.uri, range: linesMeant(argument) };
      (view ??= adopt(create())).show({ ...wish, filter: wish.filter ?? "", question: { at } });
    }),
    window.registerWebviewPanelSerializer(VIEW_TYPE, {
      deserializeWebviewPanel(panel, state: Remembered | undefined) {
        // A tab is restored only when it comes into sight, and by then the user may have opened a new view.
        if (view) {
          panel.dispose();
          view.show({});
        } else view = adopt(panel, state?.uri);
        return Promise.resolve();
      },
    }),
  );
}

/** The line of a lens, or else the selection. */
function linesMeant(argument: unknown): Location["range"] {
  const { line } = (argument ?? {}) as Record<string, unknown>;
  const { start, end } = window.activeTextEditor?.selection ?? {};
  const [first = 0, last = 0] = typeof line === "number" ? [line, line] : [start?.line, end?.line];
  return { start: { line: first, character: 0 }, end: { line: last, character: 0 } };
}

/** Any extension or key binding can give the argument. One that names a file asks for its scope, unfiltered. */
function wishIn(argument: unknown): Wish {
  const { uri, filter, cluster } = (argument ?? {}) as Record<string, unknown>;
  const named = typeof uri === "string" || uri instanceof Uri ? uri.toString() : undefined;
  const active = window.activeTextEditor?.document;
  return {
    uri: named ?? (active && isCheckable(active) ? active.uri.toString() : undefined),
    filter: typeof filter === "string" ? filter : named && "",
    cluster: typeof cluster === "string" ? cluster : undefined,
  };
}
