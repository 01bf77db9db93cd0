// The index of what decides where pods run. It is cached like any other result, and so follows every edit.
import { basename } from "node:path";
import { setImmediate } from "node:timers/promises";
import { mentionsList } from "../catalog/keywords";
import { mentionsGrant, mentionsPool, mentionsWorkload } from "../catalog/member-keywords";
import { mentionsTerraformPool } from "../catalog/terraform-nodes";
import { Cluster } from "../placement/cluster";
import { unreadPool } from "../placement/pool";
import type { Member, Workload } from "../placement/workload";
import type { Subject } from "../routes/route";
import { isTerraformFile } from "../terraform/modules/file-names";
import { uniqueBy } from "../values/group";
import { spanKey, startOf } from "../values/span";
import type { Cache } from "./cache";
import { claim, loadParsers } from "./claims";
import type { Scope, Scopes } from "./scope";

/** All of one scope. */
export interface Placement {
  readonly root: string;
  readonly cluster: Cluster;
  readonly workloads: readonly Workload[];
}

/** Pools and grants are all that the rules need. Workloads cost far more, and are gathered only when asked for. */
type Part = "cluster" | "workloads";

const READABLE = /\.(ya?ml|json|tf|tofu|tfvars|tpl|tftpl|tmpl|gotmpl)$|^Kustomization$/i;

/** Background work gives way to waiting messages this often. */
const SLICE_MS = 8;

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
      await this.gather("cluster", scope).finally(() => {
        this.built?.add(scope.root);
        this.cache.expire([`built\0${scope.root}`]);
      });
    }
    return missing.length > 0;
  }

  /** Loads the parsers that the built indexes of these files need, since a pool may have come in a new language. */
  async prepare(files: readonly string[]): Promise<void> {
    for (const scope of this.scopesOf(files))
      if (this.isBuilt(scope)) await loadParsers(this.filesWith("cluster", scope), () => scope);
  }

  /** The whole placement of a file's scope, gathered in slices. It fits the text as it is when the promise settles. */
  async of(file: string): Promise<Placement> {
    const scope = this.scopes.of(file);
    await this.gather("cluster", scope);
    await this.gather("workloads", scope);
    const workloads = scope.memo("workloads", () =>
      this.membersWith("workloads", scope).filter((member) => member.kind === "workload"),
    );
    return { root: scope.root, cluster: this.clusterOf(scope), workloads };
  }

  /** The same with just the workloads that these files of one scope lead to. Piped text joins in. */
  async among(files: readonly string[]): Promise<Placement | undefined> {
    const [scope] = this.scopesOf(files.slice(0, 1));
    if (!scope) return undefined;
    const readable = files.filter((file) => READABLE.test(basename(file)));
    const placing = (): string[] => readable.filter((file) => this.has("workloads", file, scope));
    await this.gather("cluster", scope);
    await inSlices(readable, (file) => this.has("workloads", file, scope));
    await loadParsers(placing(), () => scope);
    await inSlices(placing(), (file) => this.membersFrom(file, scope));
    await loadParsers([...this.filesWith("cluster", scope), ...placing()], () => scope);
    const own = readable
      .filter((file) => this.has("workloads", file, scope) || this.has("cluster", file, scope))
      .flatMap((file) => this.membersFrom(file, scope));
    const { pools, grants } = this.clusterOf(scope);
    const members = distinct([...pools, ...grants, ...own]);
    const workloads = members.filter((member) => member.kind === "workload");
    return { root: scope.root, cluster: new Cluster(members), workloads };
  }

  /** The same without the workloads. */
  async clusterAround(file: string): Promise<Cluster> {
    const scope = this.scopes.of(file);
    await this.gather("cluster", scope);
    return this.clusterOf(scope);
  }

  /** Those of the manifest, charts or root modules that a file is part of. Its parser must be loaded. */
  membersAround(file: string): Member[] {
    const scope = this.scopes.of(file);
    return distinct(this.membersFrom(file, scope));
  }

  /** Undefined while it is deferred. Text that is not in the scope's folders, as piped text is not, joins in. */
  clusterFor(file: string, scope: Scope): Cluster | undefined {
    if (!this.isBuilt(scope)) return undefined;
    const cluster = this.clusterOf(scope);
    const isListed = scope.memo("readable", () => new Set(scope.find(READABLE))).has(file);
    const own = isListed || !this.has("cluster", file, scope) ? [] : this.membersFrom(file, scope);
    return own.length === 0 ? cluster : new Cluster(distinct([...cluster.pools, ...cluster.grants, ...own]));
  }

  membersOf(subject: Subject, scope: Scope): readonly Member[] {
    return subject.members ? scope.memo(`members:${subject.id}`, subject.members) : [];
  }

  private clusterOf(scope: Scope): Cluster {
    return scope.memo("cluster", () => new Cluster(this.membersWith("cluster", scope)));
  }

  private membersWith(part: Part, scope: Scope): Member[] {
    return distinct(this.filesWith(part, scope).flatMap((file) => this.membersFrom(file, scope)));
  }

  private membersFrom(file: string, scope: Scope): readonly Member[] {
    try {
      return claim(file, scope)?.subjects.flatMap((subject) => this.membersOf(subject, scope)) ?? [];
    } catch {
      // The check of that file says what went wrong. It must not cost every other file its findings.
      return mayHavePool(file, scope) ? [unreadPool("file", startOf(file))] : [];
    }
  }

  private filesWith(part: Part, scope: Scope): readonly string[] {
    const find = (): string[] => scope.find(READABLE).filter((file) => this.has(part, file, scope));
    return scope.memo(`files-with:${part}`, find, { comparable: true });
  }

  private has(part: Part, file: string, scope: Scope): boolean {
    const test = (): boolean => {
      const text = textOf(file, scope);
      if (part === "workloads") return mentionsWorkload(text) || mentionsList(text);
      return mayHavePool(file, scope) || mentionsGrant(text);
    };
    return scope.memo(`has-${part}:${file}`, test, { comparable: true });
  }

  /** Fills the cache, so that what is then asked synchronously is quick. */
  private async gather(part: Part, scope: Scope): Promise<void> {
    // What is already waiting, such as the first squiggle, goes first.
    await setImmediate();
    await inSlices(scope.find(READABLE), (file) => this.has(part, file, scope));
    await loadParsers(this.filesWith(part, scope), () => scope);
    await inSlices(this.filesWith(part, scope), (file) => this.membersFrom(file, scope));
    await loadParsers(this.filesWith(part, scope), () => scope);
  }

  private scopesOf(files: readonly string[]): Scope[] {
    return uniqueBy(
      files.map((file) => this.scopes.of(file)),
      ({ root }) => root,
    );
  }
}

export async function inSlices(files: readonly string[], work: (file: string) => unknown): Promise<void> {
  let since = performance.now();
  for (const file of files) {
    work(file);
    if (performance.now() - since < SLICE_MS) continue;
    await setImmediate();
    since = performance.now();
  }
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

/** Several files lead to one chart or module, and two routes may read one file. */
function distinct(members: readonly Member[]): Member[] {
  return uniqueBy(new Set(members), (member) =>
    member.kind === "workload" ? [spanKey(member.at), member.owner, member.name, member.variant].join("\0") : member,
  );
}
