// What keeps a command from doing its job.
import { isInside } from "../base/paths";
import type { Related } from "../base/span";
import type { Report } from "../lint/check";
import type { Workspace } from "../project/workspace";
import { placeName, placeOf } from "./outcome";
import { displayName, type Targets } from "./targets";
import { complain, UsageError } from "./terminal";

export function refuseBadSettings(mistakes: readonly Related[], workspace: Workspace, targets: Targets): void {
  const lines = mistakes.map(({ at, message }) => `${placeName(placeOf(at, workspace, targets))}: ${message}`);
  if (lines.length > 0) throw new UsageError(...lines);
}

/** Names the folders that could not be listed and have no finding, and faults of our own. Returns whether the job is left undone. */
export function complainOfFaults(report: Report, unlistable: ReadonlyMap<string, string>, targets: Targets): boolean {
  const closed = [...unlistable].filter(
    ([folder]) => !report.files.has(folder) && targets.folders.some((target) => isInside(target, folder)),
  );
  for (const [folder, cause] of closed) complain(`${displayName(folder, targets)}: ${cause}`);
  for (const { file, error } of report.failures)
    complain(`${displayName(file, targets)}: internal error: ${String(error)}`);
  return (
    [...targets.named].some((file) => report.files.get(file)?.skipped.length) ||
    targets.folders.some((folder) => unlistable.has(folder)) ||
    report.failures.length > 0
  );
}
