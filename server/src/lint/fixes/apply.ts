// Applies fixes in rounds, until none is left.
import { getOrSet, groupBy } from "../../base/collections";
import { withOverlay, type Rewrites } from "../../project/overlay";
import type { Workspace } from "../../project/workspace";
import { preferredOf, type Fix } from "../../rules/rule";
import { checkFiles, type Report } from "../check";
import type { Finding } from "../finding";
import { filesOf } from "./readers";
import { fixKey, nextBatch, verify } from "./verify";

export interface Fixed {
  readonly count: number;
  readonly rewrites: Rewrites;
}

/** For each file, the rounds that have changed it: its text before each, and the number of fixes. */
type FixHistory = Map<string, { readonly before: string; readonly fixCount: number }[]>;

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
  const history: FixHistory = new Map();
  const named = new Set(files);
  /** Files that take no more fixes, and fixes that have failed their verification on the text as it is. */
  const [closed, refused] = [new Set<string>(), new Set<string>()];
  // Settings with a mistake may have lost the line that excludes the file.
  const isClosed = (file: string): boolean => closed.has(file) || workspace.scopes.of(file).config.mistakes.length > 0;
  const isOpen = (fix: Fix): boolean =>
    (which === "all" || fix.applicability === "automatic") && !refused.has(fixKey(fix)) && !filesOf(fix).some(isClosed);
  /** Returns the files that are back at an earlier text. The fixes since have undone each other, and do not count. */
  const record = (fixes: readonly Fix[], texts: ReadonlyMap<string, string>): string[] => {
    const byFile = groupBy(fixes, (fix) => filesOf(fix)[0]);
    return [...texts].flatMap(([file, before]) => {
      const steps = [...(history.get(file) ?? []), { before, fixCount: byFile.get(file)?.length ?? 0 }];
      const undone = steps.findIndex((step) => step.before === workspace.textOf(file));
      history.set(file, undone < 0 ? steps : steps.slice(0, undone));
      return undone < 0 ? [] : file;
    });
  };

  return withOverlay(workspace, (overlay) => {
    let report = checkFiles(workspace, files, named);
    for (let round = 0; round < MOST_ROUNDS; round++) {
      const offered = files
        .flatMap((file) => report.files.get(file)?.findings ?? [])
        .flatMap((finding) => {
          const fixes = which === "all" ? [preferredOf(finding.fixes)] : finding.fixes;
          return fixes.find((fix) => fix && isOpen(fix) && allows(fix, finding)) ?? [];
        });
      const { batch } = nextBatch(underOneName(offered, workspace));
      if (batch.length === 0) break;

      const { passed: applied, untried } = which === "all" ? { passed: batch, untried: [] } : verify(workspace, batch);
      const passed = new Set(applied);
      for (const fix of batch) if (!passed.has(fix)) refused.add(fixKey(fix));
      for (const file of untried.flatMap(filesOf)) closed.add(file);
      if (applied.length === 0) continue;

      const before = new Map(applied.flatMap(filesOf).map((file) => [file, workspace.textOf(file)]));
      overlay.apply(applied.flatMap((fix) => fix.changes));
      const next = checkFiles(workspace, files, named);
      // Whatever the fixes meant, a file that no longer parses is worse than one with findings.
      const broken = [...before.keys()].filter((file) => skipsIn(next, file) > skipsIn(report, file));
      if (broken.length > 0) for (const [file, text] of before) overlay.write(file, text);
      else report = next;
      for (const file of broken.length > 0 ? broken : record(applied, before)) closed.add(file);
    }
    const count = [...history.values()].flat().reduce((sum, { fixCount }) => sum + fixCount, 0);
    return { count, rewrites: overlay.rewrites() };
  });
}

/** A file that links give several names has its findings under each, and is to be fixed once. */
function underOneName(fixes: readonly Fix[], { files }: Workspace): Fix[] {
  const names = new Map<string, string>();
  const isFirstName = (file: string): boolean => getOrSet(names, files.realPath(file), () => file) === file;
  return fixes.filter((fix) => filesOf(fix).every(isFirstName));
}

function skipsIn(report: Report, file: string): number {
  return report.files.get(file)?.skipped.length ?? 0;
}
