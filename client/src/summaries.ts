// The sentences that the status item and the commands show.
import type { Requests } from "../../server/src/lsp/protocol";
import { counted } from "../../server/src/values/counted";

type CheckResult = Requests["taintlint/checkWorkspace"]["result"];
export type Counts = Pick<CheckResult, "errors" | "warnings" | "infos">;

export function total({ errors, warnings, infos }: Counts): number {
  return errors + warnings + infos;
}

export function describeCounts({ errors, warnings, infos }: Counts): string {
  const parts = [
    [errors, "error"],
    [warnings, "warning"],
    [infos, "info"],
  ] as const;
  const found = parts.filter(([count]) => count > 0).map(([count, noun]) => counted(count, noun));
  return found.join(", ") || "no findings";
}

export function describeCheck(result: CheckResult): string {
  const checked = `taintlint checked ${counted(result.files, "file")}: ${describeCounts(result)}.`;
  return result.notChecked === 0 ? checked : `${checked} ${counted(result.notChecked, "file")} could not be checked.`;
}

export function describeFixes(fixed: number): string {
  return fixed === 0
    ? "taintlint has no safe fix to apply. A fix that needs your decision is in the finding's lightbulb menu."
    : `taintlint applied ${counted(fixed, "fix", "fixes")}.`;
}
