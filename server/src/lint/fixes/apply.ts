// Applies fixes in rounds, until none is left.
import { withOverlay, type Rewrites } from "../../project/overlay";
import type { Workspace } from "../../project/workspace";
import { preferredOf, type Fix } from "../../rules/rule";
import { checkFiles, type Report } from "../check";
import type { Finding } from "../finding";
import { filesOf } from "./readers";
import { Batch, fixKey, verify } from "./verify";

export interface Fixed {
  readonly count: number;
  readonly rewrites: Rewrites;
}

/** A repair can bring the next fault to light, but no chain of them is this long. */
const MOST_ROUNDS = 50;

/**
 * Applies a `safe` fix of each finding in these files, or with `all` its preferred one, again and again until nothing
 * changes. The workspace is left as it was, and the caller writes the result.
 */
export function fixUntilSettled(
  workspace: Workspace,
  files: readonly string[],
  which: "safe" | "all",
  allows: (fix: Fix, finding: Finding) => boolean = () => true,
): Fixed {
  const counter = new FixCounter(workspace);
  const named = new Set(files);
  /** Files that take no more fixes, and fixes that have failed their verification on the text as it is. */
  const [closed, refused] = [new Set<string>(), new Set<string>()];
  // Settings with a mistake may have lost the line that excludes the file.
  const isClosed = (file: string): boolean => closed.has(file) || workspace.scopes.of(file).config.mistakes.length > 0;
  const isOpen = (fix: Fix): boolean =>
    (which === "all" || fix.applicability === "automatic") && !refused.has(fixKey(fix)) && !filesOf(fix).some(isClosed);
  return withOverlay(workspace, (overlay) => {
    let report = checkFiles(workspace, files, named);
    for (let round = 0; round < MOST_ROUNDS; round++) {
      const offered = files
        .flatMap((file) => report.files.get(file)?.findings ?? [])
        .flatMap((finding) => {
          const fixes = which === "all" ? [preferredOf(finding.fixes)] : finding.fixes;
          return fixes.find((fix) => fix && isOpen(fix) && allows(fix, finding)) ?? [];
        });
      const batch = new Batch(underOneName(offered, workspace));
      if (batch.fixes.length === 0) break;

      const { passed: applied, untried } =
        which === "all" ? { passed: batch.fixes, untried: [] } : verify(workspace, batch.fixes);
      const passed = new Set(applied);
      for (const fix of batch.fixes) if (!passed.has(fix)) refused.add(fixKey(fix));
      for (const file of untried.flatMap(filesOf)) closed.add(file);
      if (applied.length === 0) continue;

      const before = new Map(applied.flatMap(filesOf).map((file) => [file, workspace.textOf(file)]));
      overlay.apply(applied.flatMap((fix) => fix.changes));
      const next = checkFiles(workspace, files, named);
      // Whatever the fixes meant, a file that no longer parses is worse than one with findings.
      const broken = [...before.keys()].filter((file) => skipsIn(next, file) > skipsIn(report, file));
      if (broken.length > 0) for (const [file, text] of before) overlay.write(file, text);
      else report = next;
      for (const file of broken.length > 0 ? broken : counter.add(applied, before)) closed.add(file);
    }
    return { count: counter.count, rewrites: overlay.rewrites() };
  });
}

/** A file that links give several names has its findings under each, and is to be fixed once. */
function underOneName(fixes: readonly Fix[], { files }: Workspace): Fix[] {
  const names = new Map<string, string>();
  const isFirstName = (file: string): boolean => {
    const real = files.realPath(file);
    if (!names.has(real)) names.set(real, file);
    return names.get(real) === file;
  };
  return fixes.filter((fix) => filesOf(fix).every(isFirstName));
}

function skipsIn(report: Report, file: string): number {
  return report.files.get(file)?.skipped.length ?? 0;
}

/** Counts the fixes, less those that have undone each other. */
class FixCounter {
  /** By file, the fixes so far; and by file and text, how many there were when it had that text. */
  private readonly counts = new Map<string, number>();
  private readonly countsAt = new Map<string, Map<string, number>>();

  constructor(private readonly workspace: Workspace) {}

  get count(): number {
    return [...this.counts.values()].reduce((sum, count) => sum + count, 0);
  }

  /** Returns the files that are back at a text which they had before. */
  add(fixes: readonly Fix[], before: ReadonlyMap<string, string>): string[] {
    const { counts, countsAt } = this;
    for (const [file, text] of before)
      countsAt.set(file, (countsAt.get(file) ?? new Map<string, number>()).set(text, counts.get(file) ?? 0));
    for (const [file = ""] of fixes.map(filesOf)) counts.set(file, (counts.get(file) ?? 0) + 1);
    return [...before.keys()].filter((file) => {
      const earlier = countsAt.get(file)?.get(this.workspace.textOf(file));
      if (earlier !== undefined) counts.set(file, earlier);
      return earlier !== undefined;
    });
  }
}
