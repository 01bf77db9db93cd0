// `check --base`: finds the repository and the commit to compare with.
import { dirname } from "node:path";
import { ancestors, gitRootAmong, isInside } from "../base/paths";
import { OldDisk } from "../host/git/old-disk";
import { GitError, Repository } from "../host/git/repository";
import type { FullReport } from "../lint/check";
import { checkSince } from "../lint/since/check-since";
import { letHeapGrow } from "../lsp/tuning";
import { placeOf, type Since } from "./outcome";
import { displayName, type Targets } from "./targets";
import { UsageError, withProgressLine } from "./terminal";

/** The report has only the new findings. */
export async function checkAgainst(ref: string, targets: Targets): Promise<{ report: FullReport; since: Since }> {
  const { workspace, disk, files, named, folders } = targets;
  const [pipe] = targets.piped.values();
  if (pipe) throw new UsageError(`${pipe.name}: --base compares files with a commit, so it cannot check a pipe`);
  const real = (path: string): string => workspace.files.realPath(path);
  const repository = new Repository(topOf(targets));
  const given = workspace.scopes.companions.given.map(real);
  const checked = [...folders, ...named].map(real);
  letHeapGrow();
  try {
    const commit = repository.mergeBase(ref);
    const old = new OldDisk(disk, repository, commit, { checked, given });
    const { report, ...since } = await withProgressLine("Checked", (onProgress) =>
      checkSince(workspace, old, { files, named, folders }, (span) => placeOf(span, targets), onProgress),
    );
    if (old.failure) throw old.failure;
    return { report, since: { commit, ...since } };
  } catch (error) {
    throw error instanceof GitError ? new UsageError(`--base: ${error.message}`) : error;
  }
}

/** Of the one repository that holds all paths, with their links followed. */
function topOf(targets: Targets): string {
  const { files } = targets.workspace;
  const tops = [...targets.folders, ...[...targets.named].map((file) => dirname(file))].map((folder) => {
    const top = gitRootAmong(ancestors(files.realPath(folder)), files);
    if (top !== undefined) return top;
    throw new UsageError(
      `--base: the folder ${displayName(folder, targets)} is in no git repository. Check a clone, or leave out --base`,
    );
  });
  const outermost = tops.find((top) => tops.every((other) => isInside(top, other)));
  if (outermost !== undefined) return outermost;
  throw new UsageError("--base: the paths are in several git repositories. Check one, and name the others with --with");
}
