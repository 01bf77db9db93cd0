import { encodeLike } from "../host/write";
import { checkInSlices, type Report } from "../lint/check";
import { isAtLeast, type Finding } from "../lint/finding";
import { prepareReaders } from "../lint/fixes/readers";
import { withVerifiedFixes, type VerifiedFix } from "../lint/fixes/verify";
import { Workspace } from "../project/workspace";
import type { Severity } from "../rules/rule";
import { printDiff } from "./diff";
import { avoids, edit, type EditOptions } from "./edits";
import { FORMATS, WITH_FIXES } from "./formats";
import { outcomeOf, refuseBadSettings, reportFailures } from "./outcome";
import { openTargets, type Targets } from "./targets";
import { EXIT, UsageError, withProgressLine } from "./terminal";

export interface CheckOptions extends EditOptions {
  readonly format: keyof typeof FORMATS;
  readonly failOn: Severity;
}

/** Returns the exit code. */
export async function check(paths: readonly string[], options: CheckOptions): Promise<number> {
  const { format, diff = false } = options;
  if (diff && format !== "text") throw new UsageError(`--diff prints a diff, so it cannot go with --format ${format}`);

  const { workspace, targets } = await openTargets(paths);
  const checkAll = (): Promise<Report> =>
    withProgressLine("Checked", (onProgress) =>
      checkInSlices(workspace, targets.files, targets.named, true, onProgress),
    );
  let report = await checkAll();
  refuseBadSettings(report.mistakes, workspace, targets);

  await prepareReaders(
    [...report.files].flatMap(([file, { findings }]) => (findings.length > 0 ? file : [])),
    workspace,
  );
  const edits = edit(options, workspace, targets);
  const unwritten = edits?.unwritten ?? new Set<string>();
  if (edits && !diff) report = await checkAll();
  const fixes = !diff && WITH_FIXES.includes(format) ? verifiedFixes(report, workspace, targets, unwritten) : undefined;
  const outcome = outcomeOf(report, workspace, targets, fixes, diff ? undefined : edits);
  if (edits && diff) printDiff(edits, report, workspace, targets);
  else if (edits && targets.piped.size > 0) {
    // As a filter, it prints the repaired text, and the findings have to go elsewhere.
    for (const [file, { bytes }] of targets.piped) {
      const after = edits.rewrites.get(file)?.after;
      process.stdout.write(after === undefined ? bytes : encodeLike(bytes, after));
    }
    process.stderr.write(FORMATS[format](outcome));
  } else process.stdout.write(FORMATS[format](outcome));

  if (reportFailures(report, targets) || unwritten.size > 0) return EXIT.failed;
  return outcome.findings.some(({ severity }) => isAtLeast(severity, options.failOn)) ? EXIT.findings : EXIT.clean;
}

/** The output calls a fix safe only if `--fix` would apply it, and offers none that could not be written. */
function verifiedFixes(
  report: Report,
  workspace: Workspace,
  targets: Targets,
  unwritten: ReadonlySet<string>,
): Map<Finding, readonly VerifiedFix[]> {
  const asked = targets.files.flatMap((file) => report.files.get(file)?.findings ?? []);
  const offered = asked.map((finding) => ({ ...finding, fixes: finding.fixes.filter(avoids(unwritten)) }));
  const verified = withVerifiedFixes(workspace, offered);
  return new Map(asked.map((finding, index) => [finding, verified[index]?.fixes ?? []]));
}
