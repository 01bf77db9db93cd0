// Each scope's cluster and workloads, awaited by the grid and the editor's features, and read at once by the rules.
import type { ClusterObject } from "../../model/objects/cluster-objects";
import type { Workload } from "../../model/workloads/workload";
import { Cluster } from "../../placement/cluster";
import type { Cache } from "../cache";
import { loadParsers } from "../find-builds";
import type { Scope } from "../scope";
import type { Scopes } from "../scopes";
import { yieldToEvents, type OnProgress } from "../slices";
import {
  clusterFiles,
  clusterObjectsAround,
  distinctObjects,
  fillIndex,
  keptKeys,
  mayHave,
  READABLE,
  terragruntPools,
} from "./cluster-index";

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
    return this.cache.get(`built\0${scope.root}`, () => this.built?.has(scope.root) ?? true, true);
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
        this.cache.expire([`built\0${scope.root}`]);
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
    const own = clusterObjectsAround(
      files.filter((file) => mayHave("workloads", file, scope) || mayHave("cluster", file, scope)),
      scope,
    );
    return { root: scope.root, cluster: clusterWith(own, scope), workloads: workloadsIn(own) };
  }

  /** The same without the workloads. */
  async clusterAround(file: string): Promise<Cluster> {
    const scope = this.scopes.of(file);
    await gatherCluster(scope);
    return clusterSeenFrom(file, scope);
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
  const isListed = scope.memo("readable", () => new Set(scope.find(READABLE))).has(file);
  const joins = !isListed && mayHave("cluster", file, scope);
  return joins ? clusterWith(clusterObjectsAround([file], scope), scope) : clusterOf(scope);
}

function clusterOf(scope: Scope): Cluster {
  return scope.memo(
    "cluster",
    () =>
      new Cluster([...clusterObjectsAround(clusterFiles(scope), scope), ...terragruntPools(scope)], keptKeys(scope)),
  );
}

function clusterWith(others: readonly ClusterObject[], scope: Scope): Cluster {
  const cluster = clusterOf(scope);
  return new Cluster(distinctObjects([...cluster.pools, ...cluster.mutations, ...others]), cluster.keptKeys);
}

function workloadsIn(objects: readonly ClusterObject[]): Workload[] {
  return objects.filter((object) => object.kind === "workload");
}
