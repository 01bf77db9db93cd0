// Each scope's cluster and workloads, awaited by the grid and the editor's features, and read at once by the rules.
// Each step is cached like any other result, and so follows every edit.
import { basename } from "node:path";
import { uniqueBy } from "../../base/collections";
import { NotChecked } from "../../base/limits";
import { memoizeByIdentity } from "../../base/memoize";
import { rethrowPause } from "../../base/pause";
import type { Secrets } from "../../base/secrets";
import { spanKey, startOf } from "../../base/span";
import { clusterObjectsOf, type Build } from "../../builds/build";
import { keptKeysOf } from "../../builds/manifest/distribution";
import type { KeywordTest } from "../../builds/project";
import { mentionsList } from "../../catalog/keywords";
import {
  mentionsDistribution,
  mentionsMutation,
  mentionsPool,
  mentionsWorkload,
} from "../../catalog/placement-keywords";
import type { CatalogSettings } from "../../catalog/settings";
import { hasPoolInput, mentionsTerraformPool } from "../../catalog/terraform/nodes";
import { isTerraformFile, TERRAGRUNT_FILE } from "../../lang/hcl/modules/module";
import { gapOfNotChecked, type Gap } from "../../model/gap";
import { unreadWorkloads, type ClusterObject } from "../../model/objects/cluster-objects";
import { unreadPool } from "../../model/pools/pool";
import type { Workload } from "../../model/workloads/workload";
import { Cluster } from "../../placement/cluster";
import type { Cache } from "../cache";
import { findBuilds, loadParsers } from "../find-builds";
import { textOrEmpty } from "../keyword-index";
import type { Scope } from "../scope";
import type { Scopes } from "../scopes";
import { secretsOfCluster, secretsOfObjects } from "../secrets";
import { inSlices, inTurns, yieldToEvents, type OnProgress } from "../slices";

/** Pools and pod mutations are all that the rules need. Workloads cost far more, and are gathered only when asked for. */
type IndexPart = "cluster" | "workloads";

const READABLE = /\.(ya?ml|json|tf|tofu|tfvars|tpl|tftpl|tmpl|gotmpl)$|^Kustomization$/i;

/** The cluster and the workloads of one scope. */
export interface Placement {
  readonly root: string;
  readonly cluster: Cluster;
  readonly workloads: readonly Workload[];
}

export class Placements {
  /** Set where nothing may wait for a scope's index. Has the roots of the scopes whose index is built. */
  private built?: Set<string>;

  constructor(
    private readonly scopes: Scopes,
    private readonly cache: Cache,
  ) {}

  /** From now on, the rules that need an index are left out until `build` has made it. */
  defer(): void {
    this.built ??= new Set();
  }

  isBuilt(scope: Scope): boolean {
    return this.cache.get(this.cache.table("built"), scope.root, () => this.built?.has(scope.root) ?? true, "data");
  }

  isBuiltFor(files: readonly string[]): boolean {
    return this.scopes.ofAll(files).every((scope) => this.isBuilt(scope));
  }

  /** Builds, in slices, what the rules need for these files. Returns whether any of it was missing. */
  async build(files: readonly string[]): Promise<boolean> {
    const missing = this.scopes.ofAll(files).filter((scope) => !this.isBuilt(scope));
    for (const scope of missing) {
      // After a failure too, or it would be tried without end.
      await gatherCluster(scope).finally(() => {
        this.built?.add(scope.root);
        this.cache.expire(this.cache.table("built"), [scope.root]);
      });
    }
    return missing.length > 0;
  }

  /** Loads the parsers that the built indexes of these files need, since a pool may have come in a new language. */
  async prepare(files: readonly string[]): Promise<void> {
    for (const scope of this.scopes.ofAll(files))
      if (this.isBuilt(scope)) await loadParsers(clusterFiles(scope), () => scope);
  }

  /**
   * The pools of a scope, and the workloads that these of its files lead to. Piped text counts too. The result is
   * up to date when the promise settles.
   */
  async among(scope: Scope, files: readonly string[], onProgress?: OnProgress): Promise<Placement> {
    await fillIndex("workloads", scope, files, onProgress);
    await gatherCluster(scope);
    const wanted = files.filter((file) => mayHave("workloads", file, scope) || mayHave("cluster", file, scope));
    const own = clusterObjectsAround(wanted, scope);
    const workloads = own.filter((object) => object.kind === "workload");
    return { root: scope.root, cluster: clusterWith(own, scope), workloads };
  }

  /** The same without the workloads. */
  async clusterAround(file: string): Promise<Cluster> {
    const scope = this.scopes.of(file);
    await (this.built?.has(scope.root) ? this.prepare([file]) : gatherCluster(scope));
    return inTurns(() => clusterSeenFrom(file, scope));
  }

  /** Those of the manifest, charts or root modules that a file is part of. Its parser must be loaded. */
  clusterObjectsAround(file: string): ClusterObject[] {
    return clusterObjectsAround([file], this.scopes.of(file));
  }

  /** Undefined while it is deferred. */
  clusterFor(file: string, scope: Scope): Cluster | undefined {
    return this.isBuilt(scope) ? clusterSeenFrom(file, scope) : undefined;
  }
}

async function gatherCluster(scope: Scope): Promise<void> {
  // What is already waiting, such as the first squiggle, goes first.
  await yieldToEvents();
  await fillIndex("cluster", scope, scope.find(READABLE));
  // A file of another language may have come meanwhile.
  await loadParsers(clusterFiles(scope), () => scope);
}

/** With the file's own pools, if it is not in the scope's folders: piped text, or an untitled buffer. */
function clusterSeenFrom(file: string, scope: Scope): Cluster {
  if (!joinsCluster(file, scope)) return clusterOf(scope);
  return scope.memo(`cluster:${file}:joined`, () => clusterWith(clusterObjectsAround([file], scope, "cluster"), scope));
}

function joinsCluster(file: string, scope: Scope): boolean {
  return !scope.memo("readable", () => new Set(scope.find(READABLE))).has(file) && mayHave("cluster", file, scope);
}

/** Of the cluster that `clusterFor` gives. Finding them goes over every pool, and so is not done for each build. */
export function secretsAround(file: string, scope: Scope): Secrets {
  const key = joinsCluster(file, scope) ? `cluster-secrets:${file}:joined` : "cluster-secrets";
  return scope.memoByMeaning(key, () => secretsOfCluster(clusterSeenFrom(file, scope), scope), "data");
}

function clusterOf(scope: Scope): Cluster {
  const meaning = (): symbol => scope.memoByMeaning("cluster-meaning", () => (readCluster(scope), Symbol()), "data");
  return scope.readByMeaning(meaning, () => {
    const cluster = scope.memo("cluster", () => readCluster(scope));
    // Nearly every build needs it, and it takes many builds to make.
    scope.keep("cluster");
    return cluster;
  });
}

function readCluster(scope: Scope): Cluster {
  const files = clusterFiles(scope);
  const objects = clusterObjectsAround(files, scope, "cluster");
  // Terragrunt is not evaluated, so a file with inputs for pools stands for any.
  const terragrunt = scope.find(TERRAGRUNT_FILE).filter((file) => hasPoolInput(textOrEmpty(file, scope)));
  const unread = terragrunt.map((file) => unreadPool("Terragrunt inputs", { reason: "terragrunt", at: startOf(file) }));
  const keptKeys = files.flatMap((file) => scope.memoData(`kept-keys:${file}`, () => keptKeysOf(file, scope)));
  return new Cluster([...objects, ...unread], [...new Set(keptKeys)]);
}

function clusterWith(others: readonly ClusterObject[], scope: Scope): Cluster {
  const cluster = clusterOf(scope);
  return new Cluster(distinctObjects([...cluster.pools, ...cluster.mutations, ...others]), cluster.keptKeys);
}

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
function clusterObjectsAround(files: readonly string[], scope: Scope, part: IndexPart = "workloads"): ClusterObject[] {
  return distinctObjects(files.flatMap((file) => objectsFrom(file, scope, part)));
}

function clusterFiles(scope: Scope): readonly string[] {
  return scope.keywords.filter("cluster-files", READABLE, () => clusterTestOf(scope.settings), scope);
}

function mayHave(part: IndexPart, file: string, scope: Scope): boolean {
  const test = part === "workloads" ? mayHaveWorkloads : clusterTestOf(scope.settings);
  return READABLE.test(basename(file)) && scope.keywords.passes(file, test, scope);
}

function mayHaveWorkloads(text: string): boolean {
  return mentionsWorkload(text) || mentionsList(text);
}

const clusterTestOf = memoizeByIdentity(
  (settings: CatalogSettings): KeywordTest =>
    (text, file) =>
      mayHavePool(text, file, settings) || mentionsMutation(text) || mentionsDistribution(text),
);

/** Fills the cache in slices, so that what is then asked synchronously is quick. */
async function fillIndex(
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
function distinctObjects(objects: readonly ClusterObject[]): ClusterObject[] {
  return uniqueBy(new Set(objects), (object) =>
    object.kind === "workload"
      ? [spanKey(object.at), object.resourceKind, object.name, object.variant].join("\0")
      : object,
  );
}

function objectsFrom(file: string, scope: Scope, part: IndexPart): readonly ClusterObject[] {
  try {
    const builds = findBuilds(file, scope)?.builds.filter(
      (build) => part === "workloads" || !build.hasOnlyWorkloads?.(),
    );
    return builds?.flatMap((build) => indexedObjectsOf(build, scope)) ?? [];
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
  return mentionsPool(text, settings) || (isTerraformFile(basename(file)) && mentionsTerraformPool(text));
}
