import {
  CodeActionKind,
  DidChangeWatchedFilesNotification,
  FileChangeType,
  MessageType,
  ShowMessageNotification,
  TextDocumentSyncKind,
  type CancellationToken,
  type ClientCapabilities,
  type Connection,
  type FileEvent,
  type InitializeParams,
  type ServerCapabilities,
  type TextDocuments,
  type WorkDoneProgressParams,
  type WorkspaceFoldersChangeEvent,
} from "vscode-languageserver";
import type { TextDocument } from "vscode-languageserver-textdocument";
import { isInside, relativePath } from "../base/paths";
import { isReadOnly, realDisk } from "../host/disk";
import type { Report } from "../lint/check";
import { fixUntilSettled } from "../lint/fixes/apply";
import { prepareReaders } from "../lint/fixes/readers";
import { Workspace } from "../project/workspace";
import { rulePage, RULES } from "../rules";
import type { Fix, Severity } from "../rules/rule";
import { Actions } from "./actions";
import { Checker, notCheckedIn } from "./checker";
import { Converter } from "./convert";
import { OpenDocuments, pathOfUri } from "./documents";
import { serveLanguageFeatures } from "./language-features";
import { Lenses } from "./lenses";
import { PlacementFeed } from "./placement-feed";
import { withProgress, type RequestTokens } from "./progress";
import { FIX_ALL_KIND, STATUS_CHANGED, type InitializationOptions, type Requests } from "./protocol";
import { Publisher, type DiagnosticMode } from "./publisher";

/** Git's own files change all the time, and none is ever read. */
const INSIDE_GIT = /\/\.git\/./;

const CHECKING = "taintlint: checking the workspace";

type ResultOf<Method extends keyof Requests> = Requests[Method]["result"];

/** One client's view of the workspace, from `initialize` on. */
export class Session {
  private readonly placement: PlacementFeed;
  private readonly capabilities: ClientCapabilities;
  private folders: readonly string[];
  private isWatching = false;
  private readonly canWatch: boolean;
  private readonly workspace: Workspace;
  private readonly documents: OpenDocuments;
  private readonly convert: Converter;
  private readonly publisher: Publisher;
  private readonly checker: Checker;
  private readonly actions: Actions;
  private readonly lenses: Lenses;

  constructor(
    private readonly connection: Connection,
    params: InitializeParams,
  ) {
    const options = (params.initializationOptions ?? {}) as InitializationOptions;
    // eslint-disable-next-line @typescript-eslint/no-deprecated -- all that a client without workspace folders sends
    const { capabilities, workspaceFolders, rootUri } = params;
    const { dataSupport, resolveSupport } = capabilities.textDocument?.codeAction ?? {};
    const log = (message: string): void => connection.console.error(message);
    this.capabilities = capabilities;
    // Helix accepts watchers, but tells only of the files that it writes itself.
    this.canWatch =
      capabilities.workspace?.didChangeWatchedFiles?.dynamicRegistration === true &&
      params.clientInfo?.name !== "helix";
    this.folders = pathsOf(workspaceFolders ?? (rootUri ? [{ uri: rootUri }] : []));
    this.workspace = new Workspace(
      realDisk((folder, cause) => log(`Could not list ${folder}: ${cause}`)),
      this.folders,
    );
    this.documents = new OpenDocuments(this.workspace, () => this.folders[0]);
    this.convert = new Converter(
      this.workspace,
      this.documents,
      capabilities.workspace?.workspaceEdit?.documentChanges ?? false,
    );
    this.lenses = new Lenses(connection, this.workspace, this.documents, capabilities.workspace, options);
    this.publisher = new Publisher(connection, this.documents, diagnosticModeFor(capabilities, options));
    this.actions = new Actions(this.workspace, this.convert, {
      explainCommand: options.explainCommand,
      resolvesEdits: dataSupport === true && resolveSupport?.properties.includes("edit") === true,
    });
    this.placement = new PlacementFeed(connection, this.workspace, this.documents, () => this.folders);
    this.checker = new Checker(this.workspace, this.documents, this.convert, {
      folders: () => this.folders,
      show: (diagnostics) => {
        this.publisher.show(diagnostics);
        this.lenses.changed();
        this.placement.changed();
      },
      showStatus: (status) => {
        if (options.wantsStatus) void connection.sendNotification(STATUS_CHANGED, { status });
      },
      inBackground: (work) => withProgress(connection, CHECKING, {}, work),
      log,
    });
  }

  /** Connects each of LSP's messages to its handler, and returns what the server therefore can do. */
  listen(buffers: TextDocuments<TextDocument>): ServerCapabilities {
    const { connection, workspace, documents, checker, publisher } = this;
    connection.onInitialized(() => this.start());
    connection.onDidChangeWatchedFiles(({ changes }) => this.changedOnDisk(changes));
    buffers.onDidOpen(() => this.rereadUnwatched());
    buffers.onDidSave(() => this.rereadUnwatched());
    buffers.onDidChangeContent(({ document }) => {
      documents.update(document);
      checker.changed();
    });
    buffers.onDidClose(({ document }) => {
      documents.close(document.uri);
      checker.changed();
    });

    connection.onCodeAction(async (params) => {
      const file = documents.fileOf(params.textDocument.uri);
      if (file === undefined) return [];
      await workspace.prepare([file]);
      // The lightbulb asks for every kind, at each move of the cursor, and verifies nothing.
      if (params.context.only) await prepareReaders([file], workspace);
      return this.actions.at(file, params);
    });
    connection.onCodeActionResolve((action) => {
      const resolved = this.actions.resolve(action);
      if (resolved) return resolved;
      const message = "The text has changed since this fix was offered, so it was not applied. Ask for it again.";
      void connection.sendNotification(ShowMessageNotification.type, { type: MessageType.Info, message });
      checker.changed();
      return action;
    });
    connection.languages.diagnostics.on(async ({ textDocument, previousResultId }) =>
      publisher.documentReport(await checker.current(), textDocument.uri, previousResultId),
    );
    connection.languages.diagnostics.onWorkspace(async ({ previousResultIds }, token) => {
      await this.checkFolders({ token });
      return publisher.workspaceReport(await checker.current(), previousResultIds);
    });

    this.handle("taintlint/checkWorkspace", (_, request) => this.checkWorkspace(request));
    this.handle("taintlint/fixAll", ({ uri }, request) => this.fixAll(uri, request));
    this.handle("taintlint/placement", ({ uri }, request) => this.placement.answer(uri, request));
    this.handle("taintlint/rules", () =>
      RULES.map((rule) => ({ id: rule.id, severity: rule.severity, summary: rule.summary, markdown: rulePage(rule) })),
    );
    const isPushing = publisher.mode === "push";
    return {
      ...serveLanguageFeatures(connection, workspace, documents, this.convert, this.lenses, this.capabilities),
      textDocumentSync: { openClose: true, change: TextDocumentSyncKind.Incremental, save: true },
      codeActionProvider: { codeActionKinds: [CodeActionKind.QuickFix, FIX_ALL_KIND], resolveProvider: true },
      diagnosticProvider: isPushing ? undefined : { interFileDependencies: true, workspaceDiagnostics: true },
      workspace: { workspaceFolders: { supported: true, changeNotifications: true } },
    };
  }

  private handle<Method extends keyof Requests>(
    method: Method,
    handler: (
      params: Requests[Method]["params"],
      request: RequestTokens,
    ) => ResultOf<Method> | Promise<ResultOf<Method>>,
  ): void {
    this.connection.onRequest<unknown, never>(
      method,
      (params: Requests[Method]["params"] & WorkDoneProgressParams, token?: CancellationToken) =>
        handler(params, { token, workDoneToken: (params as typeof params | null)?.workDoneToken }),
    );
  }

  private start(): void {
    const { connection, capabilities } = this;
    this.lenses.start();
    this.checker.changed();
    if (capabilities.workspace?.workspaceFolders) {
      connection.workspace.onDidChangeWorkspaceFolders((event) => this.foldersChanged(event));
    }
    if (!this.canWatch) return;
    // A template can read a file of any name, and a deleted folder is one event with the folder's name.
    connection.client.register(DidChangeWatchedFilesNotification.type, { watchers: [{ globPattern: "**/*" }] }).then(
      () => (this.isWatching = true),
      (error: unknown) => connection.console.warn(`Changes on disk are seen only on open and save: ${String(error)}`),
    );
  }

  /** The client watches only its folders, if it watches at all. */
  private rereadUnwatched(): void {
    this.workspace.files.forget((path) => !this.isWatching || !this.folders.some((folder) => isInside(folder, path)));
    this.checker.changed();
  }

  private changedOnDisk(events: readonly FileEvent[]): void {
    const relevant = events.filter(({ uri }) => !INSIDE_GIT.test(uri));
    if (relevant.length === 0) return;
    const moved = relevant.filter(({ type }) => type !== FileChangeType.Changed);
    this.workspace.files.contentChanged(pathsOf(relevant));
    if (moved.length > 0) this.workspace.files.createdOrDeleted(pathsOf(moved));
    this.checker.changed();
  }

  private async checkWorkspace(request: RequestTokens): Promise<ResultOf<"taintlint/checkWorkspace">> {
    this.rereadAll();
    const report = await this.checkFolders(request);
    const mistakes = report.mistakes.map(
      ({ at, message }) => `${this.nameOf(at.file)}:${this.workspace.rangeOf(at).start.line + 1}: ${message}`,
    );
    await this.checker.current();
    const reports = [...report.files.values()];
    const findings = reports.flatMap((each) => each.findings);
    const count = (severity: Severity): number => findings.filter((finding) => finding.severity === severity).length;
    return {
      files: reports.filter(({ skipped }) => skipped.length === 0).length,
      errors: count("error") + mistakes.length,
      warnings: count("warning"),
      infos: count("info"),
      notChecked: notCheckedIn(report),
      mistakes,
    };
  }

  private async fixAll(uri: string | undefined, request: RequestTokens): Promise<ResultOf<"taintlint/fixAll">> {
    if (uri === undefined) {
      this.rereadAll();
      // Fixing is one step, which is short once all is checked.
      await this.checkFolders(request);
      this.rereadAll();
    }
    const files = uri === undefined ? this.checker.filesInFolders() : [this.documents.fileOf(uri) ?? []].flat();
    await this.workspace.prepare(files);
    await prepareReaders(files, this.workspace);
    const [mistake] = this.workspace.scopes.ofAll(files).flatMap(({ config }) => config.mistakes);
    let obstacle = mistake && `${this.nameOf(mistake.at.file)} has a mistake`;
    const isWritable = ({ changes }: Fix): boolean => {
      const locked = changes.find(({ file }) => isReadOnly(file));
      if (locked) obstacle ??= `${this.nameOf(locked.file)} is read-only`;
      return !locked;
    };
    const fixed = fixUntilSettled(this.workspace, files, "safe", isWritable);
    if (fixed.rewrites.size === 0) return { fixed: 0, obstacle };
    const { applied, failureReason = "the editor did not take the edit" } = await this.connection.workspace.applyEdit({
      label: "taintlint fixes",
      edit: this.convert.rewrite(fixed),
    });
    return applied ? { fixed: fixed.count, obstacle } : { fixed: 0, obstacle: failureReason };
  }

  /** The way from its workspace folder, or else its whole path. */
  private nameOf(file: string): string {
    const folder = this.folders.find((each) => isInside(each, file));
    return folder === undefined ? file : relativePath(folder, file);
  }

  private checkFolders(request: RequestTokens): Promise<Report> {
    return withProgress(this.connection, CHECKING, request, (onProgress) => this.checker.checkFolders(onProgress));
  }

  /** A command on the whole workspace must not depend on the watcher having caught up. */
  private rereadAll(): void {
    this.workspace.files.forget(() => true);
    this.checker.changed();
  }

  private foldersChanged({ added, removed }: WorkspaceFoldersChangeEvent): void {
    const gone = pathsOf(removed);
    this.folders = [...this.folders.filter((folder) => !gone.includes(folder)), ...pathsOf(added)];
    this.workspace.scopes.setFolders(this.folders);
    this.workspace.files.createdOrDeleted(pathsOf(added));
    this.checker.changed();
  }
}

function diagnosticModeFor(
  { textDocument, workspace }: ClientCapabilities,
  { pushDiagnostics }: InitializationOptions,
): DiagnosticMode {
  if (pushDiagnostics || !textDocument?.diagnostic) return "push";
  return workspace?.diagnostics?.refreshSupport ? "pull-with-refresh" : "pull";
}

function pathsOf(items: readonly { readonly uri: string }[]): string[] {
  return items.flatMap(({ uri }) => pathOfUri(uri) ?? []);
}
