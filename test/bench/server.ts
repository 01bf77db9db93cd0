import { spawn } from "node:child_process";
import { once } from "node:events";
import { readFileSync } from "node:fs";
import { dirname, join } from "node:path";
import { pathToFileURL } from "node:url";
import { createMessageConnection, ResponseError, type Diagnostic, type Range } from "vscode-languageserver/node";

/** The path of the built command line, filled in by scripts/measure.mjs. */
declare const TAINTLINT_CLI: string;

export const CLI = TAINTLINT_CLI;
export const SERVER = join(dirname(CLI), "server.js");

const PATIENCE_MS = 60_000;

/** A language server on this Node, with one document open. */
export class Server {
  readonly connection;
  private readonly child;
  private readonly uri;
  private version = 1;
  private onDiagnostics?: (diagnostics: Diagnostic[]) => void;

  constructor(script: string, file: string, settings: Record<string, object> = {}) {
    this.uri = pathToFileURL(file).href;
    this.child = spawn(process.execPath, [script, "--stdio"], { stdio: ["pipe", "pipe", "inherit"] });
    this.child.on("exit", (status) => {
      if (status !== null) throw new Error(`${script} ended with status ${status}.`);
    });
    this.connection = createMessageConnection(this.child.stdout, this.child.stdin);
    this.connection.onNotification("textDocument/publishDiagnostics", ({ uri, diagnostics }) => {
      if (uri === this.uri) this.onDiagnostics?.(diagnostics);
    });
    this.connection.onRequest("workspace/configuration", ({ items }) =>
      items.map(({ section }) => settings[section] ?? null),
    );
    this.connection.onRequest("vscode/content", () => new ResponseError(-32603, "Nothing is downloaded."));
    this.connection.onRequest(() => null);
    this.connection.listen();
  }

  async open(root: string, text: string) {
    await this.start(root);
    this.openText(text);
  }

  async start(root: string) {
    const rootUri = pathToFileURL(root).href;
    await this.connection.sendRequest("initialize", {
      processId: process.pid,
      rootUri,
      workspaceFolders: [{ uri: rootUri, name: "root" }],
      capabilities: {
        workspace: {
          configuration: true,
          workspaceFolders: true,
          didChangeWatchedFiles: { dynamicRegistration: true },
        },
        textDocument: { publishDiagnostics: {} },
      },
    });
    // yaml-language-server then asks us for a remote schema, and does not fetch it.
    this.notify("yaml/registerContentRequest", {});
    this.notify("initialized", {});
  }

  openText(text: string, uri = this.uri) {
    this.notify("textDocument/didOpen", { textDocument: { uri, languageId: "yaml", version: 1, text } });
  }

  type(range: Range, text: string) {
    const textDocument = { uri: this.uri, version: ++this.version };
    this.notify("textDocument/didChange", { textDocument, contentChanges: [{ range, text }] });
  }

  diagnostics(accepts: (diagnostics: Diagnostic[]) => boolean = () => true) {
    return new Promise<void>((resolve, reject) => {
      let last: Diagnostic[] | undefined;
      const giveUp = () => reject(new Error(`The awaited diagnostics did not come. The last: ${JSON.stringify(last)}`));
      const timer = setTimeout(giveUp, PATIENCE_MS);
      this.onDiagnostics = (diagnostics) => {
        if (!accepts((last = diagnostics))) return;
        clearTimeout(timer);
        resolve();
      };
    });
  }

  get peakMegabytes() {
    return Number(/VmHWM:\s+(\d+)/.exec(readFileSync(`/proc/${this.child.pid}/status`, "utf8"))?.[1]) / 1024;
  }

  async stop() {
    this.connection.dispose();
    this.child.kill();
    await once(this.child, "exit");
  }

  private notify(method: string, params: object) {
    void this.connection.sendNotification(method, params);
  }
}
