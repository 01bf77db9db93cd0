import type { Diagnostic } from "vscode-languageserver";
import { getOrSet } from "../base/collections";
import { checkFiles, checkInSlices, checkUnreadable, type FullReport, type Report } from "../lint/check";
import type { FileReport } from "../lint/file-report";
import type { Finding } from "../lint/finding";
import { withRootsNamed, type PlacementSummary } from "../placement/summary";
import { giveWay, unlessPaused, yieldToEvents, type OnProgress } from "../project/slices";
import { notChecked } from "../rules/file-rules";
import type { Client } from "./client";
import { diagnosticOf, diagnosticOfMistake } from "./convert";
import { LastFindings } from "./last-findings";
import { Cancelled, withProgress, type RequestTokens } from "./progress";
import { STATUS_CHANGED, type Status, type StatusParams } from "./protocol";

/** By URI. */
export type Diagnostics = ReadonlyMap<string, Diagnostic[]>;

const CHECKING = "taintlint: checking the workspace";

/** Files that are not open follow an edit after this pause, so that they never hold up typing. */
const BACKGROUND_PAUSE_MS = 250;

/** The status says "checking" only once a check in the background has taken this long, or it would flicker as one types. */
const STALE_AFTER_MS = 500;

/** Decides what is checked and when. Open documents are checked as soon as the edits that have arrived are applied. */
export class Checker {
  private readonly lastFindings = new LastFindings();
  private readonly logged = new Set<string>();
  private ofOpen: Diagnostics = new Map();
  /** Absent until the whole workspace is asked for. */
  private ofFolders?: Diagnostics;
  /** Whether the last check of each left a file out. There may be no diagnostic that shows it. */
  private readonly hasUnchecked = { open: false, folders: false };
  /** Of `ofFolders`. */
  private summary?: PlacementSummary;
  private shownStatus?: string;
  private isStale = false;
  /** The check of the open files has needed more than one turn. */
  private isPaused = false;
  private pending?: Promise<void>;
  private background?: NodeJS.Timeout;
  private isFollowing = false;
  /** How many checks of the folders have been asked for and are under way. */
  private asked = 0;
  private indexing?: Promise<void>;
  /** Set while there is no squiggle that an index could hold up, so that "no findings" is not said too early. */
  private awaitedIndex?: Promise<void>;

  /** `show` is called with all that is known, after each check, and `showOne` for a file that is done before the others. */
  constructor(
    private readonly client: Client,
    private readonly show: (diagnostics: Diagnostics) => void,
    private readonly showOne: (uri: string, diagnostics: Diagnostic[]) => void,
  ) {
    client.workspace.placements.defer();
  }

  /** To be called after any change to a buffer, the disk or the folders. */
  changed(): void {
    this.pending ??= this.checkOpen().catch((error: unknown) => this.fail("the open files", error));
    // A check that is under way starts over by itself.
    if (!this.ofFolders || this.isFollowing || this.asked > 0) return;
    clearTimeout(this.background);
    this.background = setTimeout(() => void this.followFolders(), BACKGROUND_PAUSE_MS).unref();
  }

  async current(): Promise<Diagnostics> {
    while (this.pending ?? this.awaitedIndex) await (this.pending ?? this.awaitedIndex);
    return this.known();
  }

  filesInFolders(): string[] {
    return [...new Set(this.client.folders.flatMap((folder) => this.client.workspace.filesIn(folder)))];
  }

  /** Takes the place of a check in the background. From now on, files that are not open are kept current too. */
  checkFolders(request: RequestTokens): Promise<FullReport> {
    return withProgress(this.client.connection, CHECKING, request, async (shown) => {
      clearTimeout(this.background);
      this.asked++;
      this.showStatus();
      try {
        return await this.checkAll(shown);
      } catch (error) {
        this.stopFollowing();
        throw error;
      } finally {
        this.asked--;
        this.showStatus();
      }
    });
  }

  private async checkAll(shown: OnProgress): Promise<FullReport> {
    const { workspace } = this.client;
    const build = async (files: readonly string[]): Promise<void> => {
      if (await workspace.placements.build(files)) this.changed();
    };
    // Building is itself a change, which would have the first run done again.
    await build(this.filesInFolders());
    const report = await workspace.retryOnChange(async (onProgress) => {
      const files = this.filesInFolders();
      await build(files);
      const all = await checkInSlices(workspace, files, new Set(), false, onProgress);
      const listed = new Set(files);
      const summary = withRootsNamed(all.summary, (root) => this.client.nameOf(root));
      return { ...all, summary, files: new Map([...all.files].filter(([file]) => listed.has(file))) };
    }, shown);
    this.ofFolders = this.diagnosticsOf(report, new Set());
    // An open file may lead to only some of the builds that read a closed one.
    const { ofFolders, client } = this;
    const open = new Set(client.openFiles.map((file) => client.uriOf(file)));
    this.ofOpen = new Map([...this.ofOpen].filter(([uri]) => open.has(uri) || !ofFolders.has(uri)));
    this.summary = report.summary;
    this.hasUnchecked.folders = notCheckedIn(report) > 0;
    if (!this.pending) this.show(this.known());
    return report;
  }

  private async followFolders(): Promise<void> {
    this.isFollowing = true;
    const timer = setTimeout(() => {
      this.isStale = true;
      this.showStatus();
    }, STALE_AFTER_MS).unref();
    try {
      await withProgress(this.client.connection, CHECKING, {}, (shown) =>
        this.checkAll((done, total) => {
          if (this.asked > 0) throw new Cancelled();
          shown(done, total);
        }),
      );
    } catch (error) {
      if (!(error instanceof Cancelled)) this.fail("the workspace", error);
      if (this.asked === 0) this.stopFollowing();
    }
    clearTimeout(timer);
    this.isFollowing = this.isStale = false;
    this.showStatus();
  }

  /** After a check that did not end, only open files are checked, since the findings of others would go stale. */
  private stopFollowing(): void {
    this.ofFolders = this.summary = undefined;
    this.changed();
  }

  /** A check that takes several turns begins again at each, and so fits the text as it is in the last. */
  private async checkOpen(): Promise<void> {
    const { client } = this;
    let report: Report | undefined;
    let answered: number | undefined;
    try {
      await yieldToEvents();
      while (!report) {
        await client.workspace.prepare(client.openFiles);
        // A file of another language may have been opened during that wait.
        await client.workspace.prepare(client.openFiles);
        const { openFiles, latest, edits } = client;
        // The file that is being typed in does not wait for a slow one beside it, nor a half-typed one for all its builds.
        const waiting =
          this.isPaused && answered !== edits && latest && openFiles.includes(latest) ? latest : undefined;
        // Both are one turn, or a request would wait for two.
        report = unlessPaused(() => {
          const { workspace } = client;
          const check = (files: readonly string[]): Report => checkFiles(workspace, files, new Set(openFiles));
          const early = waiting && (checkUnreadable(workspace, waiting) ?? (openFiles.length > 1 && check([waiting])));
          if (!early) return { report: check(openFiles) };
          this.answer(waiting, early);
          answered = edits;
          return {};
        })?.report;
        this.isPaused = !report;
        if (!report) await giveWay();
      }
    } finally {
      this.pending = undefined;
      this.isPaused = false;
    }
    const open = new Set(client.openFiles);
    this.lastFindings.keepOnly(open);
    const before = this.ofOpen;
    this.ofOpen = this.diagnosticsOf(report, open);
    this.hasUnchecked.open = notCheckedIn(report) > 0;
    const index = this.index([...open]);
    this.awaitedIndex = before.size + this.ofOpen.size === 0 ? index : undefined;
    if (!this.awaitedIndex) this.show(this.known());
    this.showStatus();
  }

  /** Shows one file's part of a report. */
  private answer(file: string, report: Report): void {
    const { client } = this;
    const [open, uri] = [new Set(client.openFiles), client.uriOf(file)];
    const diagnostics = this.diagnosticsOf(report, open).get(uri) ?? [];
    this.ofOpen = new Map([...this.ofOpen, [uri, diagnostics]]);
    this.showOne(uri, diagnostics);
  }

  private showStatus(): void {
    const params: StatusParams = { status: this.status(), summary: this.summary };
    const { connection, options } = this.client;
    const status = JSON.stringify(params);
    if (status !== this.shownStatus && options.wantsStatus) void connection.sendNotification(STATUS_CHANGED, params);
    this.shownStatus = status;
  }

  private status(): Status {
    if (this.asked > 0 || this.isStale || this.indexing) return "checking";
    // With no folder, the open files are all that there is.
    if (!this.ofFolders && this.client.folders.length > 0) return "open-files";
    const hasFindings = [...this.known().values()].some(({ length }) => length > 0);
    return hasFindings || this.hasUnchecked.open || this.hasUnchecked.folders ? "workspace" : "clean";
  }

  /** Starts to build the indexes that these files lack, and has them checked again with it. */
  private index(files: readonly string[]): Promise<void> | undefined {
    const { placements } = this.client.workspace;
    if (placements.isBuiltFor(files)) return undefined;
    this.indexing ??= placements
      .build(files)
      .catch((error: unknown) => this.fail("the pools", error))
      .then(() => {
        this.indexing = this.awaitedIndex = undefined;
        this.changed();
      });
    return this.indexing;
  }

  private known(): Diagnostics {
    const open = this.client.openFiles.map((file): [string, Diagnostic[]] => [this.client.uriOf(file), []]);
    return new Map([...(this.ofFolders ?? []), ...open, ...this.ofOpen]);
  }

  private diagnosticsOf({ files, mistakes, failures }: Report, open: ReadonlySet<string>): Diagnostics {
    for (const { file, error } of failures) this.fail(file, error);
    const { client } = this;
    const byUri = new Map<string, Diagnostic[]>();
    const shownIn = (file: string): Diagnostic[] => getOrSet(byUri, client.uriOf(file), () => []);
    for (const [file, report] of files) {
      const findings = open.has(file) ? this.whileTyping(file, report) : report.findings;
      for (const finding of findings) shownIn(file).push(diagnosticOf(finding, client));
    }
    for (const mistake of mistakes) shownIn(mistake.at.file).push(diagnosticOfMistake(mistake, client));
    return byUri;
  }

  /** Half-typed text keeps its last findings, and is no reason for a warning until it is saved. */
  private whileTyping(file: string, { findings, skipped }: FileReport): Finding[] {
    const { workspace } = this.client;
    const isHalfTyped = skipped.length > 0 && workspace.files.isUnsaved(file);
    const lowered = (finding: Finding): Finding =>
      isHalfTyped && finding.rule === notChecked.id ? { ...finding, severity: "info" } : finding;
    return this.lastFindings.update(file, workspace.textOf(file), { findings: findings.map(lowered), skipped });
  }

  /** Once for each failure, not at every keystroke. */
  private fail(what: string, error: unknown): void {
    const message = `Could not check ${what}: ${error instanceof Error ? (error.stack ?? error.message) : String(error)}`;
    if (!this.logged.has(message)) this.client.connection.console.error(message);
    this.logged.add(message);
  }
}

/** How many files were not read in full, or met with a fault of ours. */
export function notCheckedIn({ files, failures }: Report): number {
  return [...files.values()].filter(({ skipped }) => skipped.length > 0).length + failures.length;
}
