import {
  CodeActionKind,
  type Connection,
  type InitializeResult,
  TextDocuments,
  TextDocumentSyncKind,
} from "vscode-languageserver";
import { TextDocument } from "vscode-languageserver-textdocument";
import { version } from "../../../package.json";
import { RULES } from "../rules";
import { rulePage } from "../rules/page";
import { FIX_ALL_KIND, type Requests } from "./protocol";
import { Session } from "./session";

/** Connects LSP's messages to a session. */
export function serve(connection: Connection): void {
  const buffers = new TextDocuments(TextDocument);
  connection.onInitialize((params): InitializeResult => {
    const session = new Session(connection, params);
    route(connection, buffers, session);
    return {
      serverInfo: { name: "taintlint", version },
      capabilities: {
        ...session.features.capabilities,
        textDocumentSync: { openClose: true, change: TextDocumentSyncKind.Incremental, save: true },
        codeActionProvider: { codeActionKinds: [CodeActionKind.QuickFix, FIX_ALL_KIND] },
        diagnosticProvider: session.isPushing ? undefined : { interFileDependencies: true, workspaceDiagnostics: true },
        workspace: { workspaceFolders: { supported: true, changeNotifications: true } },
      },
    };
  });
  buffers.listen(connection);
  connection.listen();
}

function route(connection: Connection, buffers: TextDocuments<TextDocument>, session: Session): void {
  connection.onInitialized(() => session.start());
  buffers.onDidOpen(() => session.rereadUnwatched());
  buffers.onDidSave(() => session.rereadUnwatched());
  buffers.onDidChangeContent(({ document }) => session.edited(document));
  buffers.onDidClose(({ document }) => session.closed(document.uri));
  connection.onDidChangeWatchedFiles(({ changes }) => session.changedOnDisk(changes));
  session.features.listen(connection);
  connection.onCodeAction((params) => session.codeActions(params));
  connection.languages.diagnostics.on((params) => session.pullDocument(params));
  connection.languages.diagnostics.onWorkspace((params) => session.pullWorkspace(params));

  const handle = <Method extends keyof Requests>(
    method: Method,
    handler: (params: Requests[Method]["params"]) => Requests[Method]["result"] | Promise<Requests[Method]["result"]>,
  ): unknown => connection.onRequest<unknown, never>(method, handler);
  handle("taintlint/checkWorkspace", () => session.checkWorkspace());
  handle("taintlint/fixAll", ({ uri }) => session.fixAll(uri));
  handle("taintlint/placement", ({ uri }) => session.placement.answer(uri));
  handle("taintlint/rules", () =>
    RULES.map((rule) => ({ id: rule.id, severity: rule.severity, summary: rule.summary, markdown: rulePage(rule) })),
  );
}
