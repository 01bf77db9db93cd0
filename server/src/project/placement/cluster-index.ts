// The pools, workloads and pod mutations that a scope's files lead to. Each step is cached, and so follows every edit.
import { basename } from "node:path";
import { uniqueBy } from "../../base/collections";
import { NotChecked } from "../../base/limits";
import { memoizeByIdentity } from "../../base/memoize";
import { rethrowPause } from "../../base/pause";
import { spanKey, startOf } from "../../base/span";
import { clusterObjectsOf, type Build } from "../../builds/build";
import type { KeywordTest } from "../../builds/project";
import { mayDeploy, mentionsList } from "../../catalog/keywords";
import {
  mentionsDistribution,
  mentionsMutation,
  mentionsPool,
  mentionsWorkload,
} from "../../catalog/placement-keywords";
import type { CatalogSettings } from "../../catalog/settings";
import { mentionsTerraformPool } from "../../catalog/terraform/nodes";
import { isTerraformOrTerragruntFile } from "../../lang/hcl/modules/module";
import { gapOfNotChecked, type Gap } from "../../model/gap";
import { unreadWorkloads, type ClusterObject } from "../../model/objects/cluster-objects";
import { unreadPool } from "../../model/pools/pool";
import { findBuilds, loadParsers } from "../find-builds";
import { textOrEmpty } from "../keyword-index";
import type { Scope } from "../scope";
import { secretsOfObjects } from "../secrets";
import { inSlices, type OnProgress } from "../slices";

/** Pools and pod mutations are all that the rules need. Workloads cost far more, and are gathered only when asked for. */
export type IndexPart = "cluster" | "workloads";

export const READABLE = /\.(ya?ml|json|tf|tofu|tfvars|hcl|tpl|tftpl|tmpl|gotmpl)$|^Kustomization$/i;

export function indexedObjectsOf(build: Build, scope: Scope): readonly ClusterObject[] {
  if (build.isUnplaced) return [];
  const key = `cluster-objects:${build.id}`;
  const index = (): readonly ClusterObject[] => {
    const objects = clusterObjectsOf(build);
    // A workload in a hidden file is not listed, and is often a rendered copy of one that is.
    const listed = objects.filter(({ kind, at }) => kind !== "workload" || !scope.isHidden(at.file));
    scope.noteSecrets(key, secretsOfObjects(listed, scope));
    return objects;
  };
  return scope.readBuild(build, () => scope.memo(key, index));
}

/** Those of the manifests, charts and root modules that these files are part of. Their parsers must be loaded. */
export function clusterObjectsAround(
  files: readonly string[],
  scope: Scope,
  part: IndexPart = "workloads",
  read: typeof indexedObjectsOf = indexedObjectsOf,
): ClusterObject[] {
  return distinctObjects(files.flatMap((file) => objectsFrom(file, scope, part, read)));
}

export function clusterFiles(scope: Scope): readonly string[] {
  return scope.keywords.filter("cluster-files", READABLE, () => clusterTestOf(scope.settings), scope);
}

export function mayHave(part: IndexPart, file: string, scope: Scope): boolean {
  const test = part === "workloads" ? mayHaveWorkloads : clusterTestOf(scope.settings);
  return READABLE.test(basename(file)) && scope.keywords.passes(file, test, scope);
}

function mayHaveWorkloads(text: string): boolean {
  return mentionsWorkload(text) || mentionsList(text) || mayDeploy(text);
}

const clusterTestOf = memoizeByIdentity(
  (settings: CatalogSettings): KeywordTest =>
    (text, file) =>
      mayHavePool(text, file, settings) || mentionsMutation(text) || mentionsDistribution(text),
);

/** Fills the cache in slices, so that what is then asked synchronously is quick. */
export async function fillIndex(
  part: IndexPart,
  scope: Scope,
  files: readonly string[],
  onProgress?: OnProgress,
): Promise<void> {
  const wanted = (): string[] => files.filter((file) => mayHave(part, file, scope));
  await inSlices(files, (file) => mayHave(part, file, scope), onProgress && (() => onProgress(0, files.length)));
  await loadParsers(wanted(), () => scope);
  await inSlices(wanted(), (file) => objectsFrom(file, scope, part), onProgress);
}

/** Several files lead to one chart or module, and two finders may read one file. */
export function distinctObjects(objects: readonly ClusterObject[]): ClusterObject[] {
  return uniqueBy(new Set(objects), (object) =>
    object.kind === "workload"
      ? [spanKey(object.at), object.resourceKind, object.name, object.variant, JSON.stringify(object.provenance)].join(
          "\0",
        )
      : object,
  );
}

function objectsFrom(file: string, scope: Scope, part: IndexPart, read = indexedObjectsOf): readonly ClusterObject[] {
  try {
    const builds = findBuilds(file, scope)?.builds.filter(
      (build) => part === "workloads" || !build.hasOnlyWorkloads?.(),
    );
    return builds?.flatMap((build) => read(build, scope)) ?? [];
  } catch (error) {
    rethrowPause(error);
    // The check of that file says what went wrong. It must not cost every other file its findings.
    const [resourceKind, at] = ["file", startOf(file)];
    const gap: Gap = error instanceof NotChecked ? gapOfNotChecked(error) : { reason: "unreadable", at };
    const pools = mayHavePool(textOrEmpty(file, scope), file, scope.settings)
      ? [{ ...unreadPool(resourceKind, gap), at }]
      : [];
    return [...pools, ...unreadWorkloads(textOrEmpty(file, scope), { resourceKind, at, gap })];
  }
}

function mayHavePool(text: string, file: string, settings: CatalogSettings): boolean {
  return mentionsPool(text, settings) || (isTerraformOrTerragruntFile(basename(file)) && mentionsTerraformPool(text));
}
