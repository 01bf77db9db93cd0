import { createTwoFilesPatch } from "diff";
import { causeOf, realDisk } from "../disk/disk";
import { bomOf, replaceFile } from "../disk/write";
import type { Severity } from "../rules/rule";
import { counted } from "../values/counted";
import { isAtLeast } from "../workspace/finding";
import { firstSafeFix, type Fixed, fixUntilSettled } from "../workspace/fixing";
import { type Report, Workspace } from "../workspace/workspace";
import { FORMATS } from "./formats";
import { summaryOf } from "./formats/text";
import { outcomeOf } from "./outcome";
import { withProgress } from "./progress";
import { displayName, resolveTargets, type Targets } from "./targets";
import { complain, EXIT, printable, UsageError } from "./terminal";
import { complainOfFaults, refuseBadSettings } from "./troubles";

export interface CheckOptions {
  readonly format: keyof typeof FORMATS;
  readonly fix?: boolean;
  readonly unsafeFixes?: boolean;
  readonly diff?: boolean;
  readonly failOn: Severity;
}

/** Returns the exit code. */
export async function check(paths: readonly string[], options: CheckOptions): Promise<number> {
  const { format, diff = false, unsafeFixes = false, fix = unsafeFixes } = options;
  if (diff && format !== "text") throw new UsageError(`--diff prints a diff, so it cannot go with --format ${format}`);

  const unlistable = new Map<string, string>();
  const workspace = new Workspace(
    realDisk((folder, cause) => unlistable.set(folder, cause)),
    [process.cwd()],
  );
  const targets = await resolveTargets(paths, workspace);
  const checkAll = (): Promise<Report> =>
    withProgress("Checked", (watcher) => workspace.checkInSlices(targets.files, targets.named, true, watcher));
  let report = await checkAll();
  refuseBadSettings(report.mistakes, workspace, targets);

  const fixed =
    fix || diff
      ? fixUntilSettled(workspace, targets.files, unsafeFixes ? ({ fixes }) => fixes[0] : firstSafeFix)
      : undefined;
  const unwritten = fixed && !diff ? writeFixes(fixed, workspace, targets) : 0;
  if (fixed && !diff) report = await checkAll();
  const outcome = outcomeOf(report, workspace, targets, diff || unwritten > 0 ? undefined : fixed?.count);

  if (fixed && diff) printDiff(fixed, targets);
  else if (fixed && targets.piped.size > 0) {
    // As a filter, it prints the repaired text, and the findings have to go elsewhere.
    for (const file of targets.piped.keys()) process.stdout.write(workspace.textOf(file));
    process.stderr.write(FORMATS[format](outcome));
  } else process.stdout.write(FORMATS[format](outcome));
  if (format !== "text" && outcome.skipped.length > 0) process.stderr.write(summaryOf(outcome));

  if (complainOfFaults(report, unlistable, targets) || unwritten > 0) return EXIT.failed;
  return outcome.findings.some(({ severity }) => isAtLeast(severity, options.failOn)) ? EXIT.findings : EXIT.clean;
}

/** Returns how many files could not be written. */
function writeFixes({ rewrites }: Fixed, workspace: Workspace, targets: Targets): number {
  let unwritten = 0;
  for (const [file, { before, after }] of rewrites) {
    try {
      if (!targets.piped.has(file)) replaceFile(file, before, after);
      workspace.files.setBuffer(file, after);
    } catch (error) {
      complain(`${displayName(file, targets)}: not fixed: ${causeOf(error)}`);
      unwritten++;
    }
  }
  return unwritten;
}

function printDiff({ rewrites, count }: Fixed, targets: Targets): void {
  for (const [file, { before, after }] of rewrites) {
    const [name, bom] = [displayName(file, targets), targets.piped.has(file) ? "" : bomOf(file)];
    const patch = createTwoFilesPatch(`a/${name}`, `b/${name}`, bom + before, bom + after, undefined, undefined, {
      context: 3,
    });
    const fromHeader = patch.slice(patch.indexOf("--- "));
    // Piped to `git apply`, it has to keep every byte.
    process.stdout.write(process.stdout.isTTY ? fromHeader.split(/\r?\n/).map(printable).join("\n") : fromHeader);
  }
  process.stderr.write(`${counted(count, "fix", "fixes")} would change ${counted(rewrites.size, "file")}.\n`);
}
