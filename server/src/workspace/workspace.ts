import { basename, dirname } from "node:path";
import { type Position, TextDocument } from "vscode-languageserver-textdocument";
import { mentionsList } from "../catalog/keywords";
import { ROUTES } from "../routes";
import { type Inspection, type Subject, unread } from "../routes/route";
import { notChecked } from "../rules/file-rules";
import type { Fix, Rule } from "../rules/rule";
import { attempt, NotChecked, NotCheckedElsewhere } from "../values/limits";
import { isInside } from "../values/paths";
import { fileSource } from "../values/source";
import { type Related, type Span, spanKey, type TextChange } from "../values/span";
import { leadsOut } from "./bounds";
import { Cache } from "./cache";
import { claim, loadParsers } from "./claims";
import { CONFIG_FILES } from "./config";
import { ancestors, Files, type FileSystem, VENDOR_FOLDERS } from "./files";
import { distinct, type Finding, findingOf, tighten } from "./finding";
import { Ignores } from "./ignores";
import { Placements } from "./placements";
import { type Scope, Scopes } from "./scope";
import { type Verdict, verdictOn } from "./verdict";

export interface FileReport {
  /** In the order of the text. */
  readonly findings: readonly Finding[];
  readonly skipped: readonly NotChecked[];
}

export interface Report {
  /** Each file asked for that a route reads, and any other that has a finding from the same chart or module. */
  readonly files: ReadonlyMap<string, FileReport>;
  /** What is wrong in the settings that apply. */
  readonly mistakes: readonly Related[];
  /** Faults of our own. Each costs only its file's findings. */
  readonly failures: readonly { readonly file: string; readonly error: unknown }[];
}

const UNKNOWN_KIND = "its name is not that of a YAML, JSON, Helm or Terraform file";

/** The engine under the language server and the command line. Paths are absolute. */
export class Workspace {
  private readonly cache = new Cache();
  private readonly followed = new Set<string>();
  readonly files: Files;
  readonly placements: Placements;
  readonly scopes: Scopes;

  constructor(disk: FileSystem, folders: readonly string[]) {
    this.files = new Files(disk, this.cache);
    this.scopes = new Scopes(this.files, this.cache);
    this.placements = new Placements(this.scopes, this.cache);
    this.setFolders(folders);
  }

  setFolders(folders: readonly string[]): void {
    this.scopes.setFolders(folders);
  }

  /** The files below a folder that neither `exclude` nor .gitignore leaves out. */
  filesIn(folder: string): string[] {
    // Whoever names an ignored folder wants it checked.
    const isForced = this.scopes.isGitIgnored(folder, true);
    const admits = (path: string, isDirectory: boolean): boolean =>
      !this.scopes.of(path).excludes(path, isDirectory) && (isForced || !this.scopes.isGitIgnored(path, isDirectory));
    return this.files.walk(folder, admits);
  }

  /** The same for the whole scope of a file. */
  filesAround(file: string): readonly string[] {
    const scope = this.scopes.of(file);
    return scope.deep ? scope.memo("listed", () => this.filesIn(scope.root)) : scope.find(/./);
  }

  /** Loads the parsers that these files need. After it, `check` is synchronous, so no edit can come between. */
  async prepare(files: readonly string[]): Promise<void> {
    await loadParsers(files, (file) => this.scopes.of(file));
    await this.placements.prepare(files);
  }

  /** All that is judged in the manifest, charts or root modules that a file is part of. It must be prepared. */
  inspectAround(file: string): Inspection {
    const scope = this.scopes.of(file);
    const inspect = (subject: Subject): Inspection => {
      this.followed.add(subject.id);
      return this.kept(subject, scope).inspect();
    };
    const all = attempt(() => claim(file, scope)?.subjects.map(inspect) ?? []);
    if (all instanceof NotChecked) return { sites: [], skipped: [all] };
    return { sites: all.flatMap(({ sites }) => sites), skipped: all.flatMap(({ skipped }) => skipped) };
  }

  /**
   * A `named` file is one that the user asked for or has open. It gets a finding if it cannot be checked and, where
   * the caller `isStrict`, also if it is of no kind that we read.
   */
  check(files: readonly string[], named: ReadonlySet<string> = new Set(), isStrict = false): Report {
    const verdicts = new Map<string, Verdict>();
    const verdictOf = (file: string): Verdict => {
      const verdict = verdicts.get(file) ?? { findings: [], skipped: [] };
      verdicts.set(file, verdict);
      return verdict;
    };
    const [scopes, seen] = [new Map<string, Scope>(), new Set<string>()];
    const failures: Report["failures"][number][] = [];

    for (const file of files) {
      try {
        const scope = this.scopes.of(file);
        scopes.set(scope.root, scope);
        if (CONFIG_FILES.includes(basename(file)) || scope.excludes(file)) continue;
        const subjects =
          claim(file, scope)?.subjects ?? (isStrict && named.has(file) ? [unread(file, UNKNOWN_KIND)] : undefined);
        if (subjects && !scope.shows(file)) throw leadsOut(file);
        if (subjects) verdictOf(file);
        for (const subject of subjects ?? []) {
          if (seen.has(`${scope.root}\0${subject.id}`)) continue;
          seen.add(`${scope.root}\0${subject.id}`);
          const { findings, skipped } = verdictOn(this.kept(subject, scope), file, scope, this.placements);
          for (const finding of findings) verdictOf(finding.at.file).findings.push(finding);
          for (const refusal of skipped) verdictOf(refusal.at.file).skipped.push(refusal);
        }
      } catch (error) {
        if (error instanceof NotChecked) verdictOf(error.at.file).skipped.push(error);
        else {
          verdicts.delete(file);
          failures.push({ file, error });
        }
      }
    }
    const shown = [...verdicts].filter(
      ([file]) => !this.scopes.of(file).excludes(file) && (named.has(file) || !this.isVendored(file)),
    );
    return {
      files: new Map(shown.map(([file, verdict]) => [file, this.finish(file, verdict, named.has(file))])),
      mistakes: [...scopes.values()].flatMap((scope) => scope.config.mistakes),
      failures,
    };
  }

  /** The edit that adds an ignore comment for a finding; undefined in JSON, which has no comments. */
  ignoreEdit({ rule, at: { file, start } }: Finding, reach: "line" | "file"): TextChange | undefined {
    if (/\.json$/i.test(file)) return undefined;
    const scope = this.scopes.of(file);
    const route = claim(file, scope)?.route;
    const toComment = (text: string, above: string): string =>
      route?.comment?.(file, text, above, scope) ?? `# ${text}`;
    return new Ignores(fileSource(file, this.textOf(file))).addition(
      rule,
      reach === "line" ? start : undefined,
      toComment,
    );
  }

  /** Empty for a file that cannot be read. */
  textOf(file: string): string {
    const source = attempt(() => this.scopes.of(file).read(file));
    return source instanceof NotChecked ? "" : (source?.text ?? "");
  }

  /** Lines and UTF-16 columns, from 0. */
  rangeOf({ file, start, end }: Span): { start: Position; end: Position } {
    const document = this.documentOf(file);
    return { start: document.positionAt(start), end: document.positionAt(end) };
  }

  offsetOf(file: string, position: Position): number {
    return this.documentOf(file).offsetAt(position);
  }

  isVendored(file: string): boolean {
    const scope = this.scopes.of(file);
    const { root } = scope;
    if (ROUTES.some((route) => route.isVendored?.(file, scope))) return true;
    return ancestors(dirname(file)).some(
      (folder) => VENDOR_FOLDERS.has(basename(folder)) && folder !== root && isInside(root, folder),
    );
  }

  /** An inspection is large. It is kept only once the editor has asked for it, and then serves the rules too. */
  private kept(subject: Subject, scope: Scope): Subject {
    if (!this.followed.has(subject.id)) return subject;
    return { ...subject, inspect: () => scope.memo(`inspection:${subject.id}`, () => subject.inspect()) };
  }

  private documentOf(file: string): TextDocument {
    return this.cache.get(`lines\0${file}`, () => TextDocument.create(file, "", 0, this.textOf(file)));
  }

  /** Applies the user's settings and ignore comments to what the rules found in one file. */
  private finish(file: string, verdict: Verdict, isNamed: boolean): FileReport {
    const content = attempt(() => this.files.read(file));
    const text = typeof content === "string" ? content : "";
    const scope = this.scopes.of(file);
    const { rules } = scope.config;
    const ignores = new Ignores(fileSource(file, text));
    const isShown = (finding: Finding): boolean => rules[finding.rule] !== "off" && !ignores.hides(finding);

    const matters = verdict.skipped.length > 0 && (content instanceof NotChecked || mentionsList(text));
    const relevant = verdict.skipped.filter((refusal) => matters || refusal instanceof NotCheckedElsewhere);
    const refusals = [...new Map(relevant.map((each) => [spanKey(each.at), each])).values()];
    const skipped = refusals.filter((refusal) => isShown(notCheckedFinding(refusal)));
    const found = distinct(verdict.findings).filter(isShown);
    const hasRun = ({ id, check, checkPlacement }: Rule): boolean =>
      rules[id] !== "off" && (checkPlacement ? this.placements.isBuilt(scope) : check !== undefined);
    const unused = verdict.skipped.length > 0 ? [] : ignores.unused(hasRun);
    const findings = [
      ...found,
      ...(rules["unused-ignore"] === "off" ? [] : unused),
      ...(isNamed ? skipped.map(notCheckedFinding) : []),
    ];

    const editable = new Map<string, boolean>();
    const isEditable = (path: string): boolean => {
      if (!editable.has(path)) editable.set(path, !this.isVendored(path) && !this.scopes.of(path).excludes(path));
      return editable.get(path) === true;
    };
    const isOurs = ({ changes }: Fix): boolean => changes.every((change) => isEditable(change.file));
    const finished = findings.map((finding) => {
      const level = rules[finding.rule];
      const severity = level === undefined || level === "off" ? finding.severity : level;
      return { ...finding, severity, at: tighten(finding.at, text), fixes: finding.fixes.filter(isOurs) };
    });
    return { findings: finished.sort((a, b) => a.at.start - b.at.start || a.at.end - b.at.end), skipped };
  }
}

function notCheckedFinding({ at, message }: NotChecked): Finding {
  return findingOf(notChecked, { at: { span: at }, message: `Not checked: ${message}.` });
}
