// The workloads that the grid, the hover and the lenses all show and count.
import type { Span } from "../../base/span";
import { selectionOf, type Workload } from "../../model/workloads/workload";
import type { Scope } from "../scope";
import type { OnProgress } from "../slices";
import type { Workspace } from "../workspace";
import type { Placement } from "./placements";

/** An `outside` file lies in an archive or out of the scope, and cannot be opened. */
export type FileOwner = "own" | "vendored" | "outside";

/**
 * The workloads in some files of one scope, with all its pools. A values file has those that it places, and a chart or
 * module those that it brings in from elsewhere.
 */
export async function placementIn(
  workspace: Workspace,
  scope: Scope,
  files: readonly string[],
  onProgress?: OnProgress,
): Promise<Placement> {
  const placement = await workspace.placements.among(scope, files, onProgress);
  return { ...placement, workloads: placement.workloads.filter(isListedAmong(files, scope, workspace)) };
}

export function isListedAmong(
  files: readonly string[],
  scope: Scope,
  workspace: Workspace,
): (workload: Workload) => boolean {
  const listed = new Set(files);
  return (workload) => {
    const { file } = workload.at;
    if (workspace.scopes.of(file).excludes(file)) return false;
    return spansOf(workload).some((at) => listed.has(at.file)) || ownerOfFile(file, scope.root, workspace) !== "own";
  };
}

/** The same for the whole scope of a file. */
export function placementAround(workspace: Workspace, file: string): Promise<Placement> {
  const scope = workspace.scopes.of(file);
  const others = workspace.filesAround(file).filter((each) => workspace.scopes.of(each).root === scope.root);
  return placementIn(workspace, scope, [file, ...others]);
}

export function ownerOfFile(file: string, root: string, workspace: Workspace): FileOwner {
  const canBeOpened = workspace.scopes.at(root).canShow(file) && workspace.files.exists(file);
  return !canBeOpened ? "outside" : workspace.isVendored(file) ? "vendored" : "own";
}

/** Where it is declared, and all that says where it may run. */
export function spansOf(workload: Workload): Span[] {
  const tolerations = workload.tolerations.known.flatMap(({ at }) => at ?? []);
  return [workload.at, ...tolerations, ...selectionOf(workload).map(({ at }) => at.span)];
}
