// Sets up the language client. This file is loaded only once the server is needed.
import { CancellationTokenSource, type LogOutputChannel } from "vscode";
import { LanguageClient, RevealOutputChannelOn, State, TransportKind } from "vscode-languageclient/node";
import { DIAGNOSTIC_SOURCE, type InitializationOptions } from "../../server/src/lsp/protocol";
import { COMMANDS } from "./command-ids";
import { narrowingMiddleware } from "./completions";
import { DOCUMENT_SELECTOR } from "./documents";
import { applyWhole } from "./edits";

export type ServerState = "starting" | "running" | "stopped";

/** .vscode/launch.json attaches to this port. */
const DEBUG_PORT = 6009;

export function createClient(module: string, outputChannel: LogOutputChannel): LanguageClient {
  const run = { module, transport: TransportKind.ipc };
  const debug = { ...run, options: { execArgv: ["--nolazy", `--inspect=${DEBUG_PORT}`] } };
  // Pushed diagnostics also reach files that are not open, such as a chart's schema.
  const initializationOptions: InitializationOptions = {
    pushDiagnostics: true,
    wantsStatus: true,
    explainCommand: COMMANDS.explainRule,
    placementCommand: COMMANDS.showPlacement,
    whyCommand: COMMANDS.why,
  };
  return new LanguageClient(
    "taintlint",
    "taintlint",
    { run, debug },
    {
      documentSelector: DOCUMENT_SELECTOR,
      diagnosticCollectionName: DIAGNOSTIC_SOURCE,
      initializationOptions,
      middleware: {
        provideCompletionItem: narrowingMiddleware(),
        workspace: {
          handleApplyEdit: (params, next) =>
            applyWhole(params, async () => {
              const result = await next(params, new CancellationTokenSource().token);
              if (result instanceof Error) throw result;
              return result;
            }),
        },
      },
      outputChannel,
      revealOutputChannelOn: RevealOutputChannelOn.Never,
    },
  );
}

export function toServerState(state: State): ServerState {
  if (state === State.Running) return "running";
  return state === State.Starting ? "starting" : "stopped";
}
