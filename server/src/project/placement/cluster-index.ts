// Finds the pools, workloads and pod mutations of a scope. Each step is cached like any other result, and so follows every edit.
import { basename } from "node:path";
import { uniqueBy } from "../../base/collections";
import { NotChecked } from "../../base/limits";
import { spanKey, startOf } from "../../base/span";
import { clusterObjectsOf, type Build } from "../../builds/build";
import { keptKeysOf } from "../../builds/manifest/distribution";
import { mentionsList } from "../../catalog/keywords";
import {
  mentionsDistribution,
  mentionsMutation,
  mentionsPool,
  mentionsWorkload,
} from "../../catalog/placement-keywords";
import { hasPoolInput, mentionsTerraformPool } from "../../catalog/terraform/nodes";
import { isTerraformFile, TERRAGRUNT_FILE } from "../../lang/hcl/modules/module";
import { gapOfNotChecked, type Gap } from "../../model/gap";
import type { ClusterObject } from "../../model/objects/cluster-objects";
import { unreadWorkloads } from "../../model/objects/unread";
import { unreadPool } from "../../model/pools/pool";
import { findBuilds, loadParsers } from "../find-builds";
import type { Scope } from "../scope";
import { secretsOfObjects } from "../secrets";
import { inSlices, type OnProgress } from "../slices";

/** Pools and pod mutations are all that the rules need. Workloads cost far more, and are gathered only when asked for. */
type IndexPart = "cluster" | "workloads";

export const READABLE = /\.(ya?ml|json|tf|tofu|tfvars|tpl|tftpl|tmpl|gotmpl)$|^Kustomization$/i;

export function indexedObjectsOf(build: Build, scope: Scope): readonly ClusterObject[] {
  const key = `cluster-objects:${build.id}`;
  const read = (): readonly ClusterObject[] => {
    const objects = clusterObjectsOf(build);
    // A workload in a hidden file is not listed, and is often a rendered copy of one that is.
    const listed = objects.filter(({ kind, at }) => kind !== "workload" || !scope.isHidden(at.file));
    scope.noteSecrets(key, secretsOfObjects(listed, scope));
    return objects;
  };
  return build.isUnplaced ? [] : scope.memo(key, read);
}

/** Those of the manifests, charts and root modules that these files are part of. Their parsers must be loaded. */
export function clusterObjectsAround(files: readonly string[], scope: Scope): ClusterObject[] {
  return distinctObjects(files.flatMap((file) => objectsFrom(file, scope)));
}

export function clusterFiles(scope: Scope): readonly string[] {
  const find = (): string[] => scope.find(READABLE).filter((file) => mayHave("cluster", file, scope));
  return scope.memoData("cluster-files", find);
}

export function mayHave(part: IndexPart, file: string, scope: Scope): boolean {
  const test = (): boolean => {
    const text = textOf(file, scope);
    if (part === "workloads") return mentionsWorkload(text) || mentionsList(text);
    return mayHavePool(file, scope) || mentionsMutation(text) || mentionsDistribution(text);
  };
  return READABLE.test(basename(file)) && scope.memoData(`has-${part}:${file}`, test);
}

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
  await inSlices(wanted(), (file) => objectsFrom(file, scope), onProgress);
}

/** Several files lead to one chart or module, and two finders may read one file. */
export function distinctObjects(objects: readonly ClusterObject[]): ClusterObject[] {
  return uniqueBy(new Set(objects), (object) =>
    object.kind === "workload"
      ? [spanKey(object.at), object.resourceKind, object.name, object.variant].join("\0")
      : object,
  );
}

function objectsFrom(file: string, scope: Scope): readonly ClusterObject[] {
  try {
    return findBuilds(file, scope)?.builds.flatMap((build) => indexedObjectsOf(build, scope)) ?? [];
  } catch (error) {
    // The check of that file says what went wrong. It must not cost every other file its findings.
    const [resourceKind, at] = ["file", startOf(file)];
    const gap: Gap = error instanceof NotChecked ? gapOfNotChecked(error) : { reason: "unreadable", at };
    const pools = mayHavePool(file, scope) ? [{ ...unreadPool(resourceKind, gap), at }] : [];
    return [...pools, ...unreadWorkloads(textOf(file, scope), { resourceKind, at, gap })];
  }
}

/** The retired taint keys that the distribution of a scope's cluster still sets. */
export function keptKeys(scope: Scope): string[] {
  const inFile = (file: string): string[] => scope.memoData(`kept-keys:${file}`, () => keptKeysOf(file, scope));
  return [...new Set(clusterFiles(scope).flatMap(inFile))];
}

/** Terragrunt is not evaluated, so a file with inputs for pools stands for any. */
export function terragruntPools(scope: Scope): ClusterObject[] {
  const files = scope.find(TERRAGRUNT_FILE).filter((file) => hasPoolInput(textOf(file, scope)));
  return files.map((file) => unreadPool("Terragrunt inputs", { reason: "terragrunt", at: startOf(file) }));
}

function mayHavePool(file: string, scope: Scope): boolean {
  const text = textOf(file, scope);
  return mentionsPool(text, scope.settings) || (isTerraformFile(basename(file)) && mentionsTerraformPool(text));
}

function textOf(file: string, scope: Scope): string {
  try {
    return scope.read(file)?.text ?? "";
  } catch {
    // The check of that file says why it cannot be read.
    return "";
  }
}
