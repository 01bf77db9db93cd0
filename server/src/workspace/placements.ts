// Each scope's cluster and workloads, for those who can wait for them and for those who cannot.
import { setImmediate } from "node:timers/promises";
import { Cluster } from "../placement/cluster";
import type { Member, Workload } from "../placement/workload";
import { uniqueBy } from "../values/group";
import type { Cache } from "./cache";
import { loadParsers } from "./claims";
import {
  distinctMembers,
  filesWith,
  gather,
  mayHave,
  membersAround,
  type Part,
  READABLE,
  terragruntPools,
} from "./member-index";
import type { Scope, Scopes } from "./scope";

/** Of one scope. */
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
    return this.scopesOf(files).every((scope) => this.isBuilt(scope));
  }

  /** Builds, in slices, what the rules need for these files. Returns whether any of it was missing. */
  async build(files: readonly string[]): Promise<boolean> {
    const missing = this.scopesOf(files).filter((scope) => !this.isBuilt(scope));
    for (const scope of missing) {
      // After a failure too, or it would be tried without end.
      await gatherAll(["cluster"], scope).finally(() => {
        this.built?.add(scope.root);
        this.cache.expire([`built\0${scope.root}`]);
      });
    }
    return missing.length > 0;
  }

  /** Loads the parsers that the built indexes of these files need, since a pool may have come in a new language. */
  async prepare(files: readonly string[]): Promise<void> {
    for (const scope of this.scopesOf(files))
      if (this.isBuilt(scope)) await loadParsers(filesWith("cluster", scope), () => scope);
  }

  /** The whole placement of a file's scope. It fits the text as it is when the promise settles. */
  async of(file: string): Promise<Placement> {
    const scope = this.scopes.of(file);
    await gatherAll(["cluster", "workloads"], scope);
    const workloads = scope.memo("workloads", () => workloadsIn(membersAround(filesWith("workloads", scope), scope)));
    return { root: scope.root, cluster: clusterOf(scope), workloads };
  }

  /** The same with just the workloads that these files of one scope lead to. Piped text joins in. */
  async among(files: readonly string[]): Promise<Placement | undefined> {
    const [scope] = this.scopesOf(files.slice(0, 1));
    if (!scope) return undefined;
    await gather("workloads", scope, files);
    await gatherAll(["cluster"], scope);
    const own = membersAround(
      files.filter((file) => mayHave("workloads", file, scope) || mayHave("cluster", file, scope)),
      scope,
    );
    return { root: scope.root, cluster: clusterWith(own, scope), workloads: workloadsIn(own) };
  }

  /** The same without the workloads. */
  async clusterAround(file: string): Promise<Cluster> {
    const scope = this.scopes.of(file);
    await gatherAll(["cluster"], scope);
    return clusterOf(scope);
  }

  /** Those of the manifest, charts or root modules that a file is part of. Its parser must be loaded. */
  membersAround(file: string): Member[] {
    return membersAround([file], this.scopes.of(file));
  }

  /** Undefined while it is deferred. Text that is not in the scope's folders, as piped text is not, joins in. */
  clusterFor(file: string, scope: Scope): Cluster | undefined {
    if (!this.isBuilt(scope)) return undefined;
    const isListed = scope.memo("readable", () => new Set(scope.find(READABLE))).has(file);
    const joins = !isListed && mayHave("cluster", file, scope);
    return joins ? clusterWith(membersAround([file], scope), scope) : clusterOf(scope);
  }

  private scopesOf(files: readonly string[]): Scope[] {
    return uniqueBy(
      files.map((file) => this.scopes.of(file)),
      ({ root }) => root,
    );
  }
}

async function gatherAll(parts: readonly Part[], scope: Scope): Promise<void> {
  // What is already waiting, such as the first squiggle, goes first.
  await setImmediate();
  for (const part of parts) await gather(part, scope);
  // A file of another language may have come meanwhile.
  await loadParsers(
    parts.flatMap((part) => filesWith(part, scope)),
    () => scope,
  );
}

function clusterOf(scope: Scope): Cluster {
  return scope.memo(
    "cluster",
    () => new Cluster([...membersAround(filesWith("cluster", scope), scope), ...terragruntPools(scope)]),
  );
}

function clusterWith(others: readonly Member[], scope: Scope): Cluster {
  const { pools, grants } = clusterOf(scope);
  return new Cluster(distinctMembers([...pools, ...grants, ...others]));
}

function workloadsIn(members: readonly Member[]): Workload[] {
  return members.filter((member) => member.kind === "workload");
}
