// What `--diff` prints. It is a patch for `git apply`, and may also end up in a public log.
import { formatPatch, structuredPatch, type StructuredPatchHunk } from "diff";
import { reachable } from "../base/collections";
import { counted } from "../base/display";
import { indentationAt } from "../base/lines";
import { bomOf } from "../host/write";
import type { Report } from "../lint/check";
import type { Rewrite } from "../project/overlay";
import type { Edits } from "./outcome";
import { foreignValueIn, hasCredential, isCrowded, withoutComment } from "./sensitive-lines";
import { displayName, type Targets } from "./targets";
import { printable, printError } from "./terminal";

/** `git apply` wants a line after each change, and no more than that. */
const CONTEXT = { context: 1 };

/** As `resources: {cpu: 1}`, which tells no more than it would on two lines. The flags of a command may be anything. */
const SMALL_FIELD = /^(?!.*--)\s*[\w"./-]+\s*[:=]\s*[{[].{0,80}[}\]],?\s*$/;
const SECRET_OBJECT = /^[ \t-]*"?kind"?: *["']?Secret\b["']?,?\s*$/m;

/** Whether a sensitive value is written on a line of the old text, counted from 1. */
type IsSensitive = (line: number) => boolean;

/** `report` is that of the files as they are. */
export function printDiff({ rewrites, fixed, ignored }: Edits, report: Report, targets: Targets): void {
  const places = new Map(targets.files.map((file, index) => [file, index]));
  const inOrder = [...rewrites].sort(([a], [b]) => (places.get(a) ?? places.size) - (places.get(b) ?? places.size));
  const patches = new Map(inOrder.map(([file, texts]) => [file, patchOf(file, texts, targets)]));
  const exposing = [...patches.keys()].filter((file) => patches.get(file) === undefined);
  const leftOut = new Set(exposing.flatMap((file) => [...reachable(file, (each) => fixedWith(each, report))]));
  for (const [file, patch] of patches) {
    if (patch === undefined || leftOut.has(file)) {
      const name = displayName(file, targets);
      const reason = patch === undefined ? "its lines may hold a secret" : "its fix also edits a file that is left out";
      printError(`${name}: left out of the diff, since ${reason}. Run without --diff to change it.`);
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
function patchOf(file: string, { before, after }: Rewrite, targets: Targets): string | undefined {
  const { workspace } = targets;
  const [name, bom] = [displayName(file, targets), targets.piped.has(file) ? "" : bomOf(file)];
  const patch = structuredPatch(`a/${name}`, `b/${name}`, bom + before, bom + after, undefined, undefined, CONTEXT);
  const secrets = workspace.secretSpansIn(file).map((span) => workspace.rangeOf(span));
  const isSensitive: IsSensitive = (line) =>
    secrets.some(({ start, end }) => start.line < line && line <= end.line + 1);
  const hunks = patch.hunks.map((hunk) => withoutForeignLead(hunk, isSensitive));
  const hasSecretObject = SECRET_OBJECT.test(before);
  if (workspace.isHidden(file) || hunks.some((hunk) => exposes(hunk, isSensitive, hasSecretObject))) return undefined;
  const text = formatPatch({ ...patch, hunks });
  return text.slice(text.indexOf("--- "));
}

/** The line before a change only helps the reader, so it stays only if it opens the list or is part of it. */
function withoutForeignLead(hunk: StructuredPatchHunk, isSensitive: IsSensitive): StructuredPatchHunk {
  const { oldStart, oldLines, newStart, newLines } = hunk;
  const [first = "", ...lines] = hunk.lines;
  if (!first.startsWith(" ") || oldLines === 1) return hunk;
  const lead = first.slice(1);
  const isDeeper = indentationAt(lead, 0).length > indentationAt(lines[0]?.slice(1) ?? "", 0).length;
  const isOwn = /[:={]/.test(lead) && !/#|\/\//.test(lead) && foreignValueIn(lead) === undefined && !isDeeper;
  if ((isOwn || lead.trim() === "") && !isSensitive(oldStart) && !isCrowded(lead) && !hasCredential(lead)) return hunk;
  return { oldStart: oldStart + 1, oldLines: oldLines - 1, newStart: newStart + 1, newLines: newLines - 1, lines };
}

/** A fix adds no sensitive value but one that it also removes, so the old lines tell where those are. */
function exposes(hunk: StructuredPatchHunk, isSensitive: IsSensitive, hasSecretObject: boolean): boolean {
  const numbers = Array.from({ length: hunk.oldLines }, (_, index) => hunk.oldStart + index);
  const mayHoldSecret = (line: string): boolean => {
    const text = line.slice(1);
    if (line.startsWith("+")) return false;
    if (hasCredential(text) || (hasSecretObject && foreignValueIn(text) !== undefined)) return true;
    const code = withoutComment(text);
    return isCrowded(code) && !(line.startsWith(" ") && SMALL_FIELD.test(code));
  };
  return numbers.some(isSensitive) || hunk.lines.some(mayHoldSecret);
}
