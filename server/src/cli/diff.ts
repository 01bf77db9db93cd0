// What `--diff` prints. It is a patch for `git apply`, and may also end up in a public log.
import { formatPatch, structuredPatch, type StructuredPatchHunk } from "diff";
import { reachable } from "../base/collections";
import { counted } from "../base/display";
import { indentationAt } from "../base/lines";
import { bomOf } from "../host/write";
import type { Report } from "../lint/check";
import type { Rewrites } from "../project/overlay";
import type { Workspace } from "../project/workspace";
import { foreignValueIn, hasCredential, isCrowded, withoutComment } from "./sensitive-lines";
import type { EditCounts } from "./outcome";
import { displayName, type Targets } from "./targets";
import { printError, printable } from "./terminal";

/** `git apply` wants a line after each change, and no more than that. */
const CONTEXT = 1;

/** As `resources: {cpu: 1}`, which tells no more than it would on two lines. The flags of a command may be anything. */
const SMALL_FIELD = /^(?!.*--)\s*[\w"./-]+\s*[:=]\s*[{[].{0,80}[}\]],?\s*$/;
const SECRET_OBJECT = /^[ \t-]*"?kind"?: *["']?Secret\b["']?,?\s*$/m;

/** `report` is that of the files as they are. */
export function printDiff(
  { rewrites, fixed, ignored }: EditCounts & { readonly rewrites: Rewrites },
  report: Report,
  workspace: Workspace,
  targets: Targets,
): void {
  const patches = new Map([...rewrites].map(([file, texts]) => [file, patchOf(file, texts, workspace, targets)]));
  const exposing = [...patches.keys()].filter((file) => patches.get(file) === undefined);
  const leftOut = new Set(exposing.flatMap((file) => [...reachable(file, (each) => fixedWith(each, report))]));
  for (const [file, patch] of patches) {
    if (patch === undefined || leftOut.has(file)) {
      const reason = patch === undefined ? "its lines may hold a secret" : "its fix also edits a file that is left out";
      printError(
        `${displayName(file, targets)}: left out of the diff, since ${reason}. Run without --diff to change it.`,
      );
    }
    // Piped to `git apply`, it has to keep every byte.
    else process.stdout.write(process.stdout.isTTY ? patch.split(/\r?\n/).map(printable).join("\n") : patch);
  }
  const causes = [
    ...(fixed === undefined ? [] : [counted(fixed, "fix", "fixes")]),
    ...(ignored === undefined ? [] : [counted(ignored, "ignored finding")]),
  ];
  process.stderr.write(`${causes.join(" and ")} would change ${counted(rewrites.size, "file")}.\n`);
}

/** Half of a fix is worse than none, so these files stay out of the patch along with it. */
function fixedWith(file: string, report: Report): string[] {
  return [...report.files.values()]
    .flatMap(({ findings }) => findings.flatMap(({ fixes }) => fixes))
    .map(({ changes }) => changes.map((change) => change.file))
    .filter((files) => files.includes(file))
    .flat();
}

/** Undefined if it cannot do without a line that is not to be shown. */
function patchOf(
  file: string,
  { before, after }: { readonly before: string; readonly after: string },
  workspace: Workspace,
  targets: Targets,
): string | undefined {
  const [name, bom] = [displayName(file, targets), targets.piped.has(file) ? "" : bomOf(file)];
  const patch = structuredPatch(`a/${name}`, `b/${name}`, bom + before, bom + after, undefined, undefined, {
    context: CONTEXT,
  });
  const secrets = workspace.secretSpansIn(file).map((span) => workspace.rangeOf(span));
  const isSensitive = (line: number): boolean =>
    secrets.some(({ start, end }) => start.line < line && line <= end.line + 1);
  const hunks = patch.hunks.map((hunk) => withoutForeignLead(hunk, isSensitive));
  const hasSecretObject = SECRET_OBJECT.test(before);
  if (workspace.isHidden(file) || hunks.some((hunk) => exposes(hunk, isSensitive, hasSecretObject))) return undefined;
  const text = formatPatch({ ...patch, hunks });
  return text.slice(text.indexOf("--- "));
}

/** The line before a change only helps the reader, so it stays only if it opens the list or is part of it. */
function withoutForeignLead(hunk: StructuredPatchHunk, isSensitive: (line: number) => boolean): StructuredPatchHunk {
  const { oldStart, oldLines, newStart, newLines, lines } = hunk;
  const [first = "", second = ""] = lines;
  if (!first.startsWith(" ") || oldLines === 1) return hunk;
  const lead = first.slice(1);
  const isDeeper = indentationAt(lead, 0).length > indentationAt(second.slice(1), 0).length;
  const isOwn = /[:={]/.test(lead) && !/#|\/\//.test(lead) && foreignValueIn(lead) === undefined && !isDeeper;
  if ((isOwn || lead.trim() === "") && !isSensitive(oldStart) && !isCrowded(lead) && !hasCredential(lead)) return hunk;
  return {
    oldStart: oldStart + 1,
    oldLines: oldLines - 1,
    newStart: newStart + 1,
    newLines: newLines - 1,
    lines: lines.slice(1),
  };
}

/** A fix adds no sensitive value but one that it also removes, so the old lines tell where those are. */
function exposes(
  { oldStart, oldLines, lines }: StructuredPatchHunk,
  isSensitive: (line: number) => boolean,
  hasSecretObject: boolean,
): boolean {
  const numbers = Array.from({ length: oldLines }, (_, index) => oldStart + index);
  const mayHoldSecret = (line: string): boolean => {
    const text = line.slice(1);
    if (line.startsWith("+")) return false;
    if (hasCredential(text) || (hasSecretObject && foreignValueIn(text) !== undefined)) return true;
    const code = withoutComment(text);
    return isCrowded(code) && !(line.startsWith(" ") && SMALL_FIELD.test(code));
  };
  return numbers.some(isSensitive) || lines.some(mayHoldSecret);
}
