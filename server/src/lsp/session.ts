import {
  CodeActionKind,
  FileChangeType,
  MessageType,
  ShowMessageNotification,
  TextDocumentSyncKind,
  type CancellationToken,
  type FileEvent,
  type ServerCapabilities,
  type TextDocuments,
  type WorkspaceFoldersChangeEvent,
} from "vscode-languageserver";
import type { TextDocument } from "vscode-languageserver-textdocument";
import { isReadOnly } from "../host/disk";
import { fixUntilSettled } from "../lint/fixes/apply";
import { prepareReaders } from "../lint/fixes/readers";
import { rulePage, RULES } from "../rules";
import type { Fix, Severity } from "../rules/rule";
import { codeActions, resolveAction } from "./actions";
import { Checker, notCheckedIn } from "./checker";
import { Client, pathsOf } from "./client";
import { editForRewrites } from "./convert";
import { serveLanguageFeatures } from "./language-features";
import { Lenses } from "./lenses";
import { answerWhy, gridsAround } from "./placement-feed";
import { StaleNotice, withProgress, type RequestTokens } from "./progress";
import { FIX_ALL_KIND, PLACEMENT_CHANGED, type Requests } from "./protocol";
import { Publisher } from "./publisher";
import { ClientSettings } from "./settings";
import { Watcher } from "./watcher";

/** Git's own files change all the time, and none is ever read. */
const INSIDE_GIT = /\/\.git\/./;

type ResultOf<Method extends keyof Requests> = Requests[Method]["result"];
type Handler<Method extends keyof Requests> = (
  params: Requests[Method]["params"],
  request: RequestTokens,
) => ResultOf<Method> | Promise<ResultOf<Method>>;

/** One client's view of the workspace, from `initialize` on. */
export class Session {
  private readonly publisher: Publisher;
  private readonly checker: Checker;
  private readonly lenses: Lenses;
  private readonly placementNotice: StaleNotice;
  private readonly settings: ClientSettings;
  private readonly watcher: Watcher;

  constructor(private readonly client: Client) {
    this.settings = new ClientSettings(client);
    this.watcher = new Watcher(client);
    this.lenses = new Lenses(client, this.settings);
    this.publisher = new Publisher(client);
    this.placementNotice = new StaleNotice(() => void client.connection.sendNotification(PLACEMENT_CHANGED));
    this.checker = new Checker(
      client,
      (diagnostics) => {
        this.publisher.show(diagnostics);
        this.lenses.changed();
        this.placementNotice.changed();
      },
      (uri, diagnostics) => this.publisher.showOne(uri, diagnostics),
    );
  }

  /** Connects each of LSP's messages to its handler, and returns what the server therefore can do. */
  listen(buffers: TextDocuments<TextDocument>): ServerCapabilities {
    const { client, checker, publisher } = this;
    const { connection, workspace } = client;
    connection.onInitialized(() => this.start());
    connection.onDidChangeWatchedFiles(({ changes }) => this.changedOnDisk(changes));
    buffers.onDidOpen(() => this.rereadUnwatched());
    buffers.onDidSave(() => this.rereadUnwatched());
    buffers.onDidChangeContent(({ document }) => {
      client.update(document);
      checker.changed();
    });
    buffers.onDidClose(({ document }) => {
      client.close(document.uri);
      checker.changed();
    });

    connection.onCodeAction((params) => codeActions(params, client));
    connection.onCodeActionResolve((action) => {
      const resolved = resolveAction(action, workspace);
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
      await checker.checkFolders({ token });
      return publisher.workspaceReport(await checker.current(), previousResultIds);
    });

    this.handle("taintlint/checkWorkspace", (_, request) => this.checkWorkspace(request));
    this.handle("taintlint/fixAll", ({ uri }, request) => this.fixAll(uri, request));
    this.handle("taintlint/placement", ({ uri }, request) =>
      withProgress(connection, "taintlint: reading workloads", request, (shown) =>
        workspace.retryOnChange((onProgress) => gridsAround(uri, client, onProgress), shown),
      ).finally(() => this.placementNotice.answered()),
    );
    this.handle("taintlint/why", (params, request) =>
      withProgress(connection, "taintlint: reading workloads", request, (shown) =>
        workspace.retryOnChange((onProgress) => answerWhy(params, client, onProgress), shown),
      ),
    );
    this.handle("taintlint/rules", () =>
      RULES.map((rule) => ({ id: rule.id, severity: rule.severity, summary: rule.summary, markdown: rulePage(rule) })),
    );
    return {
      ...serveLanguageFeatures(client, this.lenses),
      textDocumentSync: { openClose: true, change: TextDocumentSyncKind.Incremental, save: true },
      codeActionProvider: { codeActionKinds: [CodeActionKind.QuickFix, FIX_ALL_KIND], resolveProvider: true },
      diagnosticProvider: publisher.isPushing ? undefined : { interFileDependencies: true, workspaceDiagnostics: true },
      workspace: { workspaceFolders: { supported: true, changeNotifications: true } },
    };
  }

  private handle<Method extends keyof Requests>(method: Method, handler: Handler<Method>): void {
    this.client.connection.onRequest<unknown, never>(
      method,
      (params: Requests[Method]["params"] & RequestTokens, token?: CancellationToken) =>
        this.settings.loaded.then(() =>
          handler(params, { token, workDoneToken: (params as typeof params | null)?.workDoneToken }),
        ),
    );
  }

  private start(): void {
    const { connection, capabilities } = this.client;
    this.settings.start(() => {
      this.lenses.changed();
      this.setCompanions();
    });
    this.setCompanions();
    if (capabilities.workspace?.workspaceFolders)
      connection.workspace.onDidChangeWorkspaceFolders((event) => this.foldersChanged(event));
    this.watcher.watchFolders();
  }

  private setCompanions(): void {
    const { workspace, folders } = this.client;
    const given = this.settings.companionPaths.filter((path) => !folders.includes(path));
    workspace.scopes.companions.set({ given, peers: folders });
    workspace.files.createdOrDeleted(given);
    this.watcher.watchOthers(given);
    this.checker.changed();
  }

  private rereadUnwatched(): void {
    this.client.workspace.files.forget((path) => !this.watcher.isWatched(path));
    this.checker.changed();
  }

  private changedOnDisk(events: readonly FileEvent[]): void {
    const relevant = events.filter(({ uri }) => !INSIDE_GIT.test(uri));
    if (relevant.length === 0) return;
    const moved = relevant.filter(({ type }) => type !== FileChangeType.Changed);
    this.client.workspace.files.contentChanged(pathsOf(relevant));
    if (moved.length > 0) this.client.workspace.files.createdOrDeleted(pathsOf(moved));
    this.checker.changed();
  }

  private async checkWorkspace(request: RequestTokens): Promise<ResultOf<"taintlint/checkWorkspace">> {
    this.rereadAll();
    const report = await this.checker.checkFolders(request);
    const { workspace } = this.client;
    const mistakes = report.mistakes.map(
      ({ at, message }) => `${this.client.nameOf(at.file)}:${workspace.rangeOf(at).start.line + 1}: ${message}`,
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
      summary: report.summary,
    };
  }

  private async fixAll(uri: string | undefined, request: RequestTokens): Promise<ResultOf<"taintlint/fixAll">> {
    const { client } = this;
    const { connection, workspace } = client;
    if (uri === undefined) {
      this.rereadAll();
      // Fixing is one step, which is short once all is checked.
      await this.checker.checkFolders(request);
      this.rereadAll();
    }
    const files = uri === undefined ? this.checker.filesInFolders() : [client.fileOf(uri) ?? []].flat();
    await workspace.prepare(files);
    await prepareReaders(files, workspace);
    const [mistake] = workspace.scopes.ofAll(files).flatMap(({ config }) => config.mistakes);
    let obstacle = mistake && `${this.client.nameOf(mistake.at.file)} has a mistake`;
    const isWritable = ({ changes }: Fix): boolean => {
      const locked = changes.find(({ file }) => isReadOnly(file));
      if (locked) obstacle ??= `${this.client.nameOf(locked.file)} is read-only`;
      return !locked;
    };
    const fixed = fixUntilSettled(workspace, files, "safe", isWritable);
    if (fixed.rewrites.size === 0) return { fixed: 0, obstacle };
    const edit = { label: "taintlint fixes", edit: editForRewrites(fixed.rewrites, client) };
    const { applied, failureReason = "the editor did not take the edit" } = await connection.workspace.applyEdit(edit);
    return applied ? { fixed: fixed.count, obstacle } : { fixed: 0, obstacle: failureReason };
  }

  /** A command on the whole workspace must not depend on the watcher having caught up. */
  private rereadAll(): void {
    this.client.workspace.files.forget(() => true);
    this.checker.changed();
  }

  private foldersChanged({ added, removed }: WorkspaceFoldersChangeEvent): void {
    const { client } = this;
    client.folders = [...client.folders.filter((folder) => !pathsOf(removed).includes(folder)), ...pathsOf(added)];
    client.workspace.scopes.setFolders(client.folders);
    client.workspace.files.createdOrDeleted(pathsOf(added));
    this.setCompanions();
  }
}
