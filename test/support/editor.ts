import { spawn } from "node:child_process";
import { once } from "node:events";
import { join } from "node:path";
import { expect, onTestFinished } from "vitest";
import { TextDocument } from "vscode-languageserver-textdocument";
import {
  createMessageConnection,
  type CodeAction,
  type Diagnostic,
  type Position,
  type WorkspaceEdit,
} from "vscode-languageserver/node";
import { URI } from "vscode-uri";
import { DIST } from "./folder";

export const eventually = <T>(read: () => T) => expect.poll(read, { timeout: 20_000, interval: 10 });

/** Spelt as VS Code and the server spell it, which on Windows is not as Node does. */
export const uriOf = (path: string) => URI.file(path).toString();

const WORKSPACE = {
  workspaceFolders: true,
  workspaceEdit: { documentChanges: true },
  didChangeWatchedFiles: { dynamicRegistration: true },
  diagnostics: { refreshSupport: true },
};

/** A small LSP client, talking to the built server. */
export class Editor {
  readonly pushed = new Map<string, Diagnostic[]>();
  readonly documents = new Map<string, TextDocument>();
  readonly requests: string[] = [];
  readonly connection;
  readonly server;
  /** The section `taintlint` of the editor's settings. */
  settings: object | null = null;

  private constructor(command: readonly string[], nodeFlags: readonly string[]) {
    const server = spawn(process.execPath, [...nodeFlags, join(DIST, command[0] ?? ""), ...command.slice(1)], {
      stdio: ["pipe", "pipe", "inherit", "ipc"],
    });
    this.server = server;
    this.connection = createMessageConnection(server.stdout, server.stdin);
    this.connection.onNotification(
      "textDocument/publishDiagnostics",
      ({ uri, diagnostics }) => void this.pushed.set(uri, diagnostics),
    );
    this.connection.onRequest((method, params) => {
      this.requests.push(method);
      if (method === "workspace/configuration") return [this.settings];
      if (method !== "workspace/applyEdit") return null;
      this.apply((params as { edit: WorkspaceEdit }).edit);
      return { applied: true };
    });
    this.connection.listen();
    onTestFinished(async () => {
      await this.connection.sendRequest("shutdown");
      await Promise.all([once(server, "exit"), this.connection.sendNotification("exit")]);
      this.connection.dispose();
    });
  }

  static async start(
    folders: readonly string[],
    {
      pulls = false,
      workspace = WORKSPACE as object,
      textDocument = {},
      window = {},
      options = {},
      name = "test",
      nodeFlags = [] as string[],
      command = ["server.js", "--stdio"],
    } = {},
  ) {
    const editor = new Editor(command, nodeFlags);
    await editor.connection.sendRequest("initialize", {
      processId: null,
      clientInfo: { name },
      rootUri: null,
      workspaceFolders: folders.map((folder) => ({ uri: uriOf(folder), name: folder })),
      capabilities: { workspace, window, textDocument: { ...textDocument, ...(pulls && { diagnostic: {} }) } },
      initializationOptions: options,
    });
    editor.notify("initialized", {});
    return editor;
  }

  notify(method: string, params: object) {
    void this.connection.sendNotification(method, params);
  }

  open(uri: string, text: string, languageId = "plaintext") {
    this.documents.set(uri, TextDocument.create(uri, languageId, 1, text));
    this.notify("textDocument/didOpen", { textDocument: { uri, languageId, version: 1, text } });
  }

  close(uri: string) {
    this.documents.delete(uri);
    this.notify("textDocument/didClose", { textDocument: { uri } });
  }

  text(uri: string) {
    return this.document(uri).getText();
  }

  /** Replaces the first occurrence, as an incremental change. */
  type(uri: string, old: string, text: string) {
    const document = this.document(uri);
    const start = document.getText().indexOf(old);
    if (start < 0) throw new Error(`${old} is not in ${uri}`);
    this.change(uri, [
      { range: { start: document.positionAt(start), end: document.positionAt(start + old.length) }, text },
    ]);
  }

  /** Refuses an edit for another version, as a real editor does. */
  apply({ documentChanges = [] }: WorkspaceEdit = {}) {
    for (const change of documentChanges) {
      if (!("textDocument" in change)) throw new Error("Only text is edited.");
      const { uri, version } = change.textDocument;
      if (version !== this.document(uri).version) throw new Error(`The edit is for version ${version} of ${uri}`);
      this.change(
        uri,
        change.edits.toReversed().map((edit) => ({ range: edit.range, text: "newText" in edit ? edit.newText : "" })),
      );
    }
  }

  actions(uri: string, at: Position = { line: 0, character: 0 }, only?: readonly string[]): Promise<CodeAction[]> {
    const params = { textDocument: { uri }, range: { start: at, end: at }, context: { diagnostics: [], only } };
    return this.connection.sendRequest("textDocument/codeAction", params);
  }

  pull(uri: string, previousResultId?: string): Promise<{ kind: string; resultId: string; items: Diagnostic[] }> {
    return this.connection.sendRequest("textDocument/diagnostic", { textDocument: { uri }, previousResultId });
  }

  /** What was last pushed for a file, as `line rule`. */
  shown(uri: string) {
    return this.pushed.get(uri)?.map(({ range, code }) => `${range.start.line + 1} ${code}`);
  }

  private document(uri: string) {
    const document = this.documents.get(uri);
    if (!document) throw new Error(`${uri} is not open`);
    return document;
  }

  change(uri: string, contentChanges: Parameters<typeof TextDocument.update>[1]) {
    const { version } = TextDocument.update(this.document(uri), contentChanges, this.document(uri).version + 1);
    this.notify("textDocument/didChange", { textDocument: { uri, version }, contentChanges });
  }
}
