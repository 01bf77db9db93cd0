import type { Severity } from "../rules/rule";
import { lineEnd } from "../values/lines";
import type { Span } from "../values/span";
import type { Report, Workspace } from "../workspace/workspace";
import { displayName, type Targets } from "./targets";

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

export interface PrintedFinding extends Place {
  readonly rule: string;
  readonly severity: Severity;
  readonly message: string;
  readonly related: readonly (Place & { readonly message: string })[];
  readonly fixes: readonly { readonly title: string; readonly safe: boolean }[];
  /** The text of its first line. */
  readonly sourceLine: string;
}

/** How many fixes were applied, and how many findings got a comment. Each is absent if it was not asked for. */
export interface Tally {
  readonly fixed?: number;
  readonly ignored?: number;
}

/** All that a format may print. */
export interface Outcome extends Tally {
  readonly findings: readonly PrintedFinding[];
  readonly checkedFiles: number;
  /** One reason for each file in a folder that was not checked. A named file has a finding instead. */
  readonly skipped: readonly (Place & { readonly message: string })[];
}

export function outcomeOf(report: Report, workspace: Workspace, targets: Targets, tally: Tally = {}): Outcome {
  const place = (span: Span): Place => placeOf(span, workspace, targets);
  const reports = targets.files.flatMap((file) => {
    const found = report.files.get(file);
    return found ? [{ file, ...found }] : [];
  });
  const findings = reports.flatMap(({ file, findings }) =>
    findings.map(({ at, rule, severity, message, related, fixes }) => {
      const [text, own] = [workspace.textOf(file), place(at)];
      return {
        ...own,
        rule,
        severity,
        message,
        related: related.map((each) => ({ ...place(each.at), message: each.message })),
        fixes: fixes.map(({ title, safe }) => ({ title, safe })),
        sourceLine: text.slice(at.start - (own.start.column - 1), lineEnd(text, at.start)),
      };
    }),
  );
  const skipped = reports.flatMap(({ file, skipped: [first] }) =>
    first && !targets.named.has(file) ? [{ ...place(first.at), message: first.message }] : [],
  );
  return {
    findings,
    checkedFiles: reports.length - skipped.length,
    skipped,
    fixed: tally.fixed,
    ignored: tally.ignored,
  };
}

export function placeOf(span: Span, workspace: Workspace, targets: Targets): Place {
  const { start, end } = workspace.rangeOf(span);
  const point = ({ line, character }: typeof start): Point => ({ line: line + 1, column: character + 1 });
  return { file: displayName(span.file, targets), start: point(start), end: point(end) };
}

export function placeName({ file, start }: Place): string {
  // GitHub Actions takes a line that begins with two colons for a command.
  return `${/^\s*::/.test(file) ? "./" : ""}${file}:${start.line}:${start.column}`;
}
