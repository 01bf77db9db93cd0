// Turns a report into what the commands print: findings with lines and columns, mistakes in the settings, failures.
import { once } from "../base/memoize";
import { isInside } from "../base/paths";
import type { Range, Related, Span } from "../base/span";
import type { FullReport, Report } from "../lint/check";
import type { FileReport } from "../lint/file-report";
import type { Finding } from "../lint/finding";
import type { VerifiedFix } from "../lint/fixes/verify";
import type { ShownChange } from "../lint/since/shown-changes";
import { withRootsNamed, type PlacementSummary } from "../placement/summary";
import type { Rewrites } from "../project/overlay";
import { Workspace } from "../project/workspace";
import { notChecked } from "../rules/file-rules";
import type { Severity } from "../rules/rule";
import { lineHashesOf, type LineHashes } from "./line-hashes";
import { excerptOf, type SourceLine } from "./sensitive-lines";
import { displayName, type Targets } from "./targets";
import { printError, UsageError } from "./terminal";

/** From 1. */
interface Point {
  readonly line: number;
  readonly column: number;
}

export interface Place {
  readonly file: string;
  readonly start: Point;
  readonly end: Point;
}

/** What JSON has for the fields of a missing place. */
export const NOWHERE = { file: null, start: null, end: null };

export interface PrintedFinding extends Place {
  readonly rule: string;
  readonly severity: Severity;
  readonly message: string;
  readonly related: readonly (Place & { readonly message: string })[];
  readonly fixes: readonly VerifiedFix[];
  /** Of its first line. Asked for only by a format that shows it, since finding the secrets takes time. */
  readonly excerpt: () => SourceLine | undefined;
  readonly lineHash: () => string | undefined;
}

/** How many fixes were applied, and how many findings got a comment. Each is absent if it was not asked for. */
interface EditCounts {
  readonly fixed?: number;
  readonly ignored?: number;
}

export interface Edits extends EditCounts {
  readonly rewrites: Rewrites;
  /** The files that could not be written. */
  readonly unwritten: ReadonlySet<string>;
}

/** What `--base` has compared the files with. */
export interface Since {
  readonly commit: string;
  /** How many findings are left out, as that commit has them too. */
  readonly oldFindings: number;
  readonly changes: readonly ShownChange<Place>[];
}

/** All that a format may print. */
export interface Outcome extends EditCounts {
  readonly findings: readonly PrintedFinding[];
  readonly checkedFiles: number;
  /** Those with a `not-checked` finding. */
  readonly skippedFiles: number;
  readonly summary: PlacementSummary;
  readonly since?: Since;
}

export type VerifiedFixes = (finding: Finding) => readonly VerifiedFix[];

/** Only the `verified` fixes are listed. */
export function outcomeOf(
  report: FullReport,
  targets: Targets,
  verified?: VerifiedFixes,
  edits: EditCounts = {},
): Outcome {
  const { workspace } = targets;
  const asked = targets.files.flatMap((file) => {
    const found = report.files.get(file);
    return found ? [{ file, ...found }] : [];
  });
  const reports = [...asked, ...unreadInputs(report, targets)];
  const findings = reports.flatMap(({ file, findings }) => {
    const secrets = once(() => workspace.inStep([file], () => workspace.secretSpansIn(file)));
    const lineHashes = once(() => lineHashesIn(file, workspace, secrets()));
    const print = (finding: Finding): PrintedFinding => {
      const { at, rule, severity, message, related } = finding;
      // In text that could not be parsed, nothing tells where a secret is.
      const isQuotable = rule !== notChecked.id && !workspace.isHidden(file) && at.end > 0;
      const { file: name, start, end } = placeOf(at, targets);
      return {
        file: name,
        start,
        end,
        rule,
        severity,
        message,
        related: related.map((each) => ({ ...placeOf(each.at, targets), message: each.message })),
        fixes: verified?.(finding) ?? [],
        excerpt: () => (isQuotable ? excerptAt(at, workspace, secrets()) : undefined),
        lineHash: () => (isQuotable ? lineHashes()?.(start.line) : undefined),
      };
    };
    return workspace.inStep([file], () => findings.map(print));
  });
  const skippedFiles = reports.filter(({ skipped }) => skipped.length > 0).length;
  const summary = withRootsNamed(report.summary, (root) => displayName(root, targets));
  return { ...edits, findings, checkedFiles: reports.length - skippedFiles, skippedFiles, summary };
}

function excerptAt(at: Span, workspace: Workspace, secrets: readonly Span[]): SourceLine {
  const { text, offset } = workspace.passageAt(at);
  const within = ({ start, end }: Range): Range => ({ start: start - offset, end: end - offset });
  return excerptOf(text, within(at), secrets.map(within));
}

/** None for a long List, which is never held as a whole. To GitHub, a byte order mark is text. */
function lineHashesIn(file: string, workspace: Workspace, secrets: readonly Range[]): LineHashes | undefined {
  if (workspace.files.longLists.passageAt(file, 0)) return undefined;
  const mark = workspace.files.bomLengthOf(file);
  const shifted = secrets.map(({ start, end }) => ({ start: start + mark, end: end + mark }));
  return lineHashesOf("\uFEFF".repeat(mark) + workspace.textOf(file), shifted);
}

/** A template whose values cannot be read is not checked either, so that is said though nobody asked for the values. */
function unreadInputs(report: Report, targets: Targets): (FileReport & { readonly file: string })[] {
  const asked = new Set(targets.files);
  return [...report.files].flatMap(([file, { findings, skipped }]) =>
    asked.has(file) || skipped.length === 0
      ? []
      : { file, skipped, findings: findings.filter(({ rule }) => rule === notChecked.id) },
  );
}

export function placeOf(span: Span, targets: Targets): Place {
  const { start, end } = targets.workspace.rangeOf(span);
  const point = ({ line, character }: typeof start): Point => ({ line: line + 1, column: character + 1 });
  return { file: displayName(span.file, targets), start: point(start), end: point(end) };
}

export function placeName({ file, start }: Place): string {
  // GitHub Actions takes a line that begins with two colons for a command.
  return `${/^\s*::/.test(file) ? "./" : ""}${file}:${start.line}:${start.column}`;
}

export function refuseBadSettings(mistakes: readonly Related[], targets: Targets): void {
  const lines = mistakes.map(({ at, message }) => `${placeName(placeOf(at, targets))}: ${message}`);
  if (lines.length > 0) throw new UsageError(...lines);
}

/** Names the folders that could not be listed and have no finding, and faults of our own. Returns whether the job is left undone. */
export function reportFailures(report: Report, targets: Targets): boolean {
  const { unlistable } = targets;
  for (const [folder, cause] of unlistable)
    if (!report.files.has(folder) && targets.folders.some((target) => isInside(target, folder)))
      printError(`${displayName(folder, targets)}: ${cause}`);
  for (const { file, error } of report.failures)
    printError(`${displayName(file, targets)}: internal error: ${String(error)}`);
  return (
    [...targets.named].some((file) => report.files.get(file)?.skipped.length) ||
    targets.folders.some((folder) => unlistable.has(folder)) ||
    report.failures.length > 0
  );
}
