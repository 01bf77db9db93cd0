import { causeOf } from "../host/disk";
import { encodeLike, replaceFiles } from "../host/write";
import { checkInSlices, type FullReport, type Report } from "../lint/check";
import { isAtLeast, type Finding } from "../lint/finding";
import { fixUntilSettled } from "../lint/fixes/apply";
import { prepareReaders } from "../lint/fixes/readers";
import { safeAmong } from "../lint/fixes/verify";
import { ignoreAll } from "../lint/ignores/add-comments";
import { tooLarge } from "../project/files";
import { linkedNamesOf } from "../project/workspace";
import type { Fix, Severity } from "../rules/rule";
import { checkAgainst } from "./base";
import { printDiff } from "./diff";
import { FORMATS, WITH_FIXES } from "./formats";
import { outcomeOf, refuseBadSettings, reportFailures, type Edits, type VerifiedFixes } from "./outcome";
import { displayName, openTargets, type Targets } from "./targets";
import { EXIT, printError, UsageError, withProgressLine } from "./terminal";

export interface CheckOptions {
  readonly format: keyof typeof FORMATS;
  readonly failOn: Severity;
  readonly with?: readonly string[];
  readonly base?: string;
  readonly fix?: boolean;
  readonly unsafeFixes?: boolean;
  readonly addIgnores?: boolean;
  readonly diff?: boolean;
}

/** Returns the exit code. */
export async function check(paths: readonly string[], options: CheckOptions): Promise<number> {
  const { format, base, diff = false } = options;
  if (diff && format !== "text") throw new UsageError(`--diff prints a diff, so it cannot go with --format ${format}`);

  // A check prints no stack, and the YAML library makes an error for each line of a template.
  Error.stackTraceLimit = 0;
  const isEditing = options.fix ?? options.unsafeFixes ?? options.addIgnores ?? diff;
  if (base !== undefined && isEditing)
    throw new UsageError("--base only reports, so it cannot go with --fix, --unsafe-fixes, --add-ignores or --diff");
  if (base !== undefined && paths.includes("-"))
    throw new UsageError(`--base compares files with a commit, so it cannot check standard input`);
  const targets = await openTargets(paths, { with: options.with, isOneOff: !isEditing && base === undefined });
  for (const { name, bytes } of isEditing ? targets.piped.values() : [])
    if (!bytes)
      throw new UsageError(
        `${name}: not checked: ${tooLarge(name).message}. Such a list can be checked, but not edited`,
      );
  const { workspace, files, named } = targets;
  const checkAll = (): Promise<FullReport> =>
    withProgressLine("Checked", (onProgress) => checkInSlices(workspace, files, named, true, onProgress));
  const compared = base === undefined ? undefined : await checkAgainst(base, targets);
  let report = compared?.report ?? (await checkAll());
  refuseBadSettings(report.mistakes, targets);

  const faulty = [...report.files].flatMap(([file, { findings }]) => (findings.length > 0 ? file : []));
  await prepareReaders(faulty, workspace);
  const edits = edit(options, targets);
  const unwritten = edits?.unwritten ?? new Set<string>();
  if (edits && !diff) report = await checkAll();
  const fixes = !diff && WITH_FIXES.includes(format) ? verifiedFixes(report, targets, unwritten) : undefined;
  const outcome = { ...outcomeOf(report, targets, fixes, diff ? undefined : edits), since: compared?.since };
  if (edits && diff) printDiff(edits, report, targets);
  else if (edits && targets.piped.size > 0) {
    // As a filter, it prints the repaired text, and the findings have to go elsewhere.
    for (const [file, { bytes = Buffer.alloc(0) }] of targets.piped) {
      const after = edits.rewrites.get(file)?.after;
      process.stdout.write(after === undefined ? bytes : encodeLike(bytes, after));
    }
    process.stderr.write(FORMATS[format](outcome));
  } else process.stdout.write(FORMATS[format](outcome));

  if (reportFailures(report, targets) || unwritten.size > 0) return EXIT.failed;
  return outcome.findings.some(({ severity }) => isAtLeast(severity, options.failOn)) ? EXIT.findings : EXIT.clean;
}

/** The output calls a fix safe only if `--fix` would apply it, and offers none that could not be written. */
function verifiedFixes(report: Report, { workspace, files }: Targets, unwritten: ReadonlySet<string>): VerifiedFixes {
  const asked = files.flatMap((file) => report.files.get(file)?.findings ?? []);
  const offered = ({ fixes }: Finding): Fix[] => fixes.filter(avoids(unwritten));
  const safe = safeAmong(workspace, asked.flatMap(offered));
  return (finding) =>
    offered(finding).map((fix) => {
      const { title, applicability, changes } = fix;
      return { title, applicability, changes, safe: safe.has(fix) };
    });
}

/**
 * Makes the edits that are asked for, if any, and without `--diff` writes them. Where a file cannot be written, they
 * are worked out anew without it, so that a fix reaches all of its files or none.
 */
export function edit(options: CheckOptions, targets: Targets): Edits | undefined {
  const { workspace } = targets;
  const unwritten = new Set<string>();
  for (;;) {
    const edits = editsFor(options, targets, unwritten);
    if (!edits || options.diff) return edits;
    const rewrites = [...edits.rewrites].filter(([file]) => !targets.piped.has(file));
    const errors = replaceFiles(rewrites, (file) => workspace.files.isUnsteady(file));
    for (const [file, error] of errors) {
      printError(`${displayName(file, targets)}: not fixed: ${causeOf(error)}`);
      for (const name of linkedNamesOf(file, workspace)) unwritten.add(name);
    }
    if (errors.size > 0) continue;
    for (const [file, { after }] of edits.rewrites)
      for (const name of linkedNamesOf(file, workspace)) workspace.files.setText(name, after);
    return edits;
  }
}

function editsFor(options: CheckOptions, { workspace, files }: Targets, unwritten: Set<string>): Edits | undefined {
  const { unsafeFixes = false, addIgnores = false, diff = false, fix = unsafeFixes || (diff && !addIgnores) } = options;
  const writable = files.filter((file) => !unwritten.has(file));
  const fixed = fix ? fixUntilSettled(workspace, files, unsafeFixes ? "all" : "safe", avoids(unwritten)) : undefined;
  const ignored = addIgnores ? ignoreAll(workspace, writable, fixed?.rewrites) : undefined;
  const last = ignored ?? fixed;
  return last && { rewrites: last.rewrites, fixed: fixed?.count, ignored: ignored?.count, unwritten };
}

function avoids(files: ReadonlySet<string>): (fix: Fix) => boolean {
  return ({ changes }) => !changes.some(({ file }) => files.has(file));
}
