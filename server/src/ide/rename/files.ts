// The files from which every use of a key can be reached.
import { dirname, join } from "node:path";
import { uniqueBy } from "../../base/collections";
import { orUndefined } from "../../base/limits";
import { ancestors } from "../../base/paths";
import { archiveOf } from "../../builds/project";
import { mentionsList } from "../../catalog/keywords";
import { downloadsFolderOf } from "../../lang/hcl/modules/downloads";
import { CONFIGURATION_FILE, VARIABLE_FILE } from "../../lang/hcl/modules/module";
import type { Cluster } from "../../placement/cluster";
import { inSlices } from "../../project/slices";
import type { Workspace } from "../../project/workspace";
import { poolTaintsOf } from "../entries";
import { filesWhere, inspectAll, mayInterpolate, mentionsOf } from "../mentions";

interface RenameFiles {
  /** Their builds are in the cache. The first is where the user is. */
  readonly files: readonly string[];
  /** The templates and defaults of packed charts that spell the key. */
  readonly packed: readonly string[];
}

const TEMPLATES_AND_DEFAULTS = /[\\/]templates[\\/]|[\\/]values\.yaml$/;

export async function renameFilesOf(
  key: string,
  near: string,
  cluster: Cluster,
  workspace: Workspace,
): Promise<RenameFiles> {
  const scope = workspace.scopes.of(near);
  const spells = (file: string, text = workspace.textOf(file)): boolean => mentionsOf(key, file, text).length > 0;
  const isInReach = (file: string): boolean =>
    workspace.scopes.of(file).root === scope.root &&
    (!workspace.isHidden(file) || VARIABLE_FILE.test(file) || !isBuildOutput(dirname(file), workspace));
  const spelling = await filesWhere(
    workspace,
    near,
    (file, text) => (spells(file, text) || (mentionsList(text) && mayInterpolate(key, text))) && isInReach(file),
  );
  // A pool may put the key together from parts that lie anywhere.
  const pooled = poolTaintsOf(cluster).flatMap(({ pool, taint }) => (taint.key === key ? pool.at.file : []));

  const modules = new Map(uniqueBy(scope.find(CONFIGURATION_FILE), dirname).map((file) => [dirname(file), file]));
  // A variable file is often kept in a folder below its module.
  const given = spelling
    .filter((file) => VARIABLE_FILE.test(file))
    .flatMap((file) =>
      ancestors(dirname(file))
        .flatMap((folder) => modules.get(folder) ?? [])
        .slice(0, 1),
    );

  const [importing, packed]: [string[], string[]] = [[], []];
  await inSlices([...modules.values()], (file) => {
    const downloaded = filesBelow(downloadsFolderOf(dirname(file)), /\.(tf|tofu)$/, workspace);
    if (downloaded.some((each) => spells(each))) importing.push(file);
  });
  await inSlices(scope.find(/\.tgz$/).filter(archiveOf), (archive) =>
    packed.push(...filesBelow(archive, TEMPLATES_AND_DEFAULTS, workspace).filter((file) => spells(file))),
  );
  const files = [...new Set([...spelling, ...pooled, ...given, ...importing])].filter(
    (file) => file === near || isInReach(file),
  );
  await inspectAll(workspace, files);
  return { files, packed };
}

/** A folder that git ignores is taken for what a tool has made of the other files. */
export function isBuildOutput(folder: string, workspace: Workspace): boolean {
  return workspace.isHidden(join(folder, "any"));
}

/** Whether the file lies in a folder below the scope of `near` that has its own settings and its own pools. */
export async function isOtherCluster(file: string, near: string, { scopes, placements }: Workspace): Promise<boolean> {
  return scopes.of(file).root !== scopes.of(near).root && (await placements.clusterAround(file)).pools.length > 0;
}

function filesBelow(folder: string, path: RegExp, { files }: Workspace): string[] {
  return orUndefined(() => files.walk(folder, (each, isDirectory) => isDirectory || path.test(each))) ?? [];
}
