// Goes over the workloads of some files and keeps only those that are wanted, so that a whole cluster's pods can pass through.
import { isInside } from "../../base/paths";
import type { Build } from "../../builds/build";
import { NO_ITEMS } from "../../model/gap";
import type { ClusterObject } from "../../model/objects/cluster-objects";
import { isLivePod, type Workload } from "../../model/workloads/workload";
import { mayConcern } from "../../placement/names";
import { loadParsers } from "../find-builds";
import { clusterObjectsAround, distinctObjects, indexedObjectsOf, mayHave, READABLE } from "../placement/cluster-index";
import { fleetWith, byHost } from "../placement/fleets";
import { isListedAmong } from "../placement/listed-workloads";
import type { Placement } from "../placement/placements";
import type { Scope } from "../scope";
import { inSlices, type OnProgress } from "../slices";
import type { Workspace } from "../workspace";
import { absentChartsIn } from "./absent-charts";

export type IsWanted = (workload: Workload, scope: Scope) => boolean;

interface Host {
  readonly scope: Scope;
  readonly files: readonly string[];
  readonly base: Placement;
  readonly objects: ClusterObject[];
}

export class Search {
  private readonly hosts: Host[] = [];
  private readonly done = new Set<string>();
  hasSkipped = false;

  constructor(
    private readonly workspace: Workspace,
    private readonly isWanted: IsWanted,
    /** The name that is asked for, by which most releases and most of a long List can be passed over. */
    private readonly keyword: string | undefined,
    private readonly onProgress?: OnProgress,
  ) {}

  /** These files, and the single files that are read beside them, as the output of kubectl is. */
  async read(files: readonly string[]): Promise<void> {
    const { workspace } = this;
    for (const { host: scope, own } of byHost(files, workspace.scopes)) {
      const host = { scope, files: own, base: await workspace.placements.among(scope, []), objects: [] };
      this.hosts.push(host);
      await this.scan(host, scope, own, isListedAmong(own, scope, workspace));
    }
    await this.readCompanions(false);
  }

  /** A folder is mostly there for its pools, and its workloads may take long. */
  async readCompanions(withFolders = true): Promise<void> {
    for (const host of this.hosts) {
      for (const { path, scope, files } of this.workspace.scopes.companionsOf(host.scope)) {
        // One inside the scope leaves its files to that.
        const own = [...files(READABLE), ...host.scope.find(READABLE).filter((file) => isInside(path, file))];
        if (withFolders || own[0] === path) await this.scan(host, scope, own, ({ at }) => !scope.isHidden(at.file));
      }
    }
  }

  /** Adds a stand-in for each release of that name whose chart is not on disk. */
  async readAbsentCharts(name: string): Promise<void> {
    for (const { scope, files, objects } of this.hosts) {
      const releases = await absentChartsIn(files, name, scope);
      objects.push(...releases.filter((each) => mayConcern(name, each) && !scope.isHidden(each.at.file)));
    }
  }

  /** One for each scope. Live nodes count in them all, wherever their file lies. */
  placements(): Placement[] {
    const live = this.hosts.flatMap(({ objects }) => objects.filter((each) => each.kind === "pool" && each.isLive));
    return this.hosts.map(({ base, objects }) => {
      const all = distinctObjects([...objects, ...live]);
      const fleet = fleetWith(all, base.fleet);
      return { ...base, fleet, cluster: fleet.whole, workloads: all.filter((each) => each.kind === "workload") };
    });
  }

  private async scan(host: Host, scope: Scope, files: readonly string[], isListed: IsWanted): Promise<void> {
    const { workspace, onProgress, done, keyword } = this;
    const wanted: string[] = [];
    const test = (file: string): unknown =>
      !done.has(file) && (mayHave("workloads", file, scope) || mayHave("cluster", file, scope)) && wanted.push(file);
    await inSlices(files, test, onProgress && (() => onProgress(0, files.length)));
    await loadParsers(wanted, () => scope);
    const keep = (objects: readonly ClusterObject[]): void => {
      for (const object of objects)
        if (object.kind !== "workload" || (isListed(object, scope) && this.isWanted(object, scope)))
          host.objects.push(object.kind === "workload" ? lightened(object) : object);
    };
    const seen = new Set<string>();
    const take = (build: Build): [] => {
      if (seen.has(build.id)) return [];
      if (keyword !== undefined && build.mayName?.(keyword) === false) this.hasSkipped = true;
      else keep(indexedObjectsOf(build, scope));
      seen.add(build.id);
      workspace.nextStep(build);
      return [];
    };
    // What it gives stands for a file that cannot be read.
    const read = (file: string): void => keep(clusterObjectsAround([file], scope, "workloads", take));
    await inSlices(wanted, (file) => workspace.inStep([file], () => read(file)), onProgress);
    for (const file of files) done.add(file);
  }
}

/** Of a bound pod only its names are told. The rest would hold on to the tree of its part of the List. */
function lightened(pod: Workload): Workload {
  const { nodeName } = pod;
  if (!nodeName || !isLivePod(pod)) return pod;
  const nothing = { tolerations: NO_ITEMS, selector: NO_ITEMS, terms: [], list: undefined, runtimeClass: undefined };
  return { ...pod, ...nothing, nodeName: { ...nodeName, at: { span: nodeName.at.span } }, tolerate: nowhere };
}

const nowhere = (): undefined => undefined;
