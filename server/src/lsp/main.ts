// The language server's entry point. It connects LSP's messages to a session.
import {
  CodeActionKind,
  TextDocuments,
  TextDocumentSyncKind,
  type CancellationToken,
  type Connection,
  type InitializeResult,
  type WorkDoneProgressParams,
} from "vscode-languageserver";
import { TextDocument } from "vscode-languageserver-textdocument";
import { createConnection, ProposedFeatures } from "vscode-languageserver/node";
import { version } from "../../../package.json";
import { rulePage, RULES } from "../rules";
import type { RequestTokens } from "./progress";
import { FIX_ALL_KIND, type Requests } from "./protocol";
import { Session } from "./session";
import { tuneRuntime } from "./tuning";

function serve(connection: Connection): void {
  const buffers = new TextDocuments(TextDocument);
  connection.onInitialize((params): InitializeResult => {
    const session = new Session(connection, params);
    listen(connection, buffers, session);
    return {
      serverInfo: { name: "taintlint", version },
      capabilities: {
        ...session.features.capabilities,
        textDocumentSync: { openClose: true, change: TextDocumentSyncKind.Incremental, save: true },
        codeActionProvider: { codeActionKinds: [CodeActionKind.QuickFix, FIX_ALL_KIND], resolveProvider: true },
        diagnosticProvider: session.isPushing ? undefined : { interFileDependencies: true, workspaceDiagnostics: true },
        workspace: { workspaceFolders: { supported: true, changeNotifications: true } },
      },
    };
  });
  buffers.listen(connection);
  connection.listen();
}

function listen(connection: Connection, buffers: TextDocuments<TextDocument>, session: Session): void {
  connection.onInitialized(() => session.start());
  buffers.onDidOpen(() => session.rereadUnwatched());
  buffers.onDidSave(() => session.rereadUnwatched());
  buffers.onDidChangeContent(({ document }) => session.edited(document));
  buffers.onDidClose(({ document }) => session.closed(document.uri));
  connection.onDidChangeWatchedFiles(({ changes }) => session.changedOnDisk(changes));
  session.features.listen(connection);
  connection.onCodeAction((params) => session.codeActions(params));
  connection.onCodeActionResolve((action) => session.resolveAction(action));
  connection.languages.diagnostics.on((params) => session.pullDocument(params));
  connection.languages.diagnostics.onWorkspace((params, token) => session.pullWorkspace(params, { token }));

  const handle = <Method extends keyof Requests>(
    method: Method,
    handler: (
      params: Requests[Method]["params"],
      request: RequestTokens,
    ) => Requests[Method]["result"] | Promise<Requests[Method]["result"]>,
  ): unknown =>
    connection.onRequest<unknown, never>(
      method,
      (params: Requests[Method]["params"] & WorkDoneProgressParams, token?: CancellationToken) =>
        handler(params, { token, workDoneToken: (params as typeof params | null)?.workDoneToken }),
    );
  handle("taintlint/checkWorkspace", (_, request) => session.checkWorkspace(request));
  handle("taintlint/fixAll", ({ uri }, request) => session.fixAll(uri, request));
  handle("taintlint/placement", ({ uri }, request) => session.placement.answer(uri, request));
  handle("taintlint/rules", () =>
    RULES.map((rule) => ({ id: rule.id, severity: rule.severity, summary: rule.summary, markdown: rulePage(rule) })),
  );
}

if (!process.argv.some((argument) => /^--(stdio|node-ipc|socket|pipe)\b/.test(argument))) process.argv.push("--stdio");

tuneRuntime();
serve(createConnection(ProposedFeatures.all));
