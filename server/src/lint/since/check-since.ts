// Checks the files as they were and as they are, in one workspace, so that only what differs is evaluated twice.
import { groupsOf } from "../../base/collections";
import type { Span } from "../../base/span";
import { changesBetween, type ClusterChanges } from "../../placement/changes/changes";
import type { Deployment } from "../../placement/changes/counterparts";
import type { Fleet } from "../../placement/clusters/fleet";
import type { OtherDisk } from "../../project/files";
import { deploymentsOf } from "../../project/placement/by-cluster";
import { hostOf } from "../../project/placement/fleets";
import { placementIn } from "../../project/placement/listed-workloads";
import { shownNameOf } from "../../project/placement/shown-names";
import type { Scope } from "../../project/scope";
import type { OnProgress } from "../../project/slices";
import type { Workspace } from "../../project/workspace";
import { checkInSlices, type FullReport } from "../check";
import type { Finding } from "../finding";
import { newAmong, sightingsOf, type Renames } from "./old-findings";
import { showChanges, type ShownChange } from "./shown-changes";
import { strandingsIn } from "./strandings";

export interface Paths {
  /** Those that are named, and those that the folders have now. */
  readonly files: readonly string[];
  readonly named: ReadonlySet<string>;
  readonly folders: readonly string[];
}

export interface ReportSince<Place> {
  /** With only the new findings. */
  readonly report: FullReport;
  readonly oldFindings: number;
  readonly changes: readonly ShownChange<Place>[];
}

export async function checkSince<Place>(
  workspace: Workspace,
  old: OtherDisk,
  { files, named, folders }: Paths,
  placeOf: (span: Span) => Place,
  onProgress: OnProgress,
): Promise<ReportSince<Place>> {
  const before = await workspace.files.on(old, async () => {
    const existing = [...named].filter((file) => workspace.files.exists(file));
    const own = [...new Set([...existing, ...folders.flatMap((folder) => workspace.filesIn(folder))])];
    const report = await checkInSlices(workspace, own, new Set(existing), true, onProgress);
    if (![...workspace.files.asked()].some((path) => old.differsAt(path))) return { report };
    const deployments = await deploymentsIn(workspace, own, hasPools, onProgress);
    return { report, sightings: sightingsOf(report, workspace), deployments };
  });
  if (!before.sightings) return { ...keeping(before.report, files, () => false), changes: [] };

  const hadWorkloads = before.deployments.some(({ workloads }) => workloads.length > 0);
  const clusters = changesBetween(
    before.deployments,
    await deploymentsIn(workspace, files, () => hadWorkloads, onProgress),
  );
  const strandings = strandingsIn(clusters, files, workspace);
  const report = await checkInSlices(workspace, files, named, true, onProgress, strandings);
  const fresh = newAmong(before.sightings, sightingsOf(report, workspace), renamesIn(clusters, workspace), workspace);
  // The same text may have stranded another workload before. A report may have cut the end of a place.
  const startKey = ({ rule, at }: Finding): string => `${rule} ${at.start} ${at.file}`;
  const stranded = new Set(strandings.map(startKey));
  const isNew = (finding: Finding): boolean => fresh.has(finding) || stranded.has(startKey(finding));
  return { ...keeping(report, files, isNew), changes: showChanges(clusters, workspace, placeOf) };
}

/** Every workload, also of the charts that a check does not render, since any can lose a pool. */
async function deploymentsIn(
  workspace: Workspace,
  files: readonly string[],
  needsWorkloads: (fleet: Fleet) => boolean,
  onProgress: OnProgress,
): Promise<Deployment[]> {
  const hostIn = (file: string): Scope => hostOf(file, workspace.scopes.of(file), workspace.scopes);
  const deployments: Deployment[] = [];
  for (const own of groupsOf(files, (file) => hostIn(file).root)) {
    const host = hostIn(own[0]);
    const bare = await placementIn(workspace, host, [], onProgress);
    const { fleet, workloads } = needsWorkloads(bare.fleet)
      ? await placementIn(workspace, host, own, onProgress)
      : bare;
    deployments.push(
      ...deploymentsOf(
        fleet,
        workloads.filter(({ at }) => !workspace.isHidden(at.file)),
      ),
    );
  }
  return deployments;
}

/** With none, no workload has a verdict that could change. */
function hasPools({ whole }: Fleet): boolean {
  return whole.pools.length > 0;
}

function renamesIn(changes: readonly ClusterChanges[], { scopes }: Workspace): Renames {
  const nameOf = ({ cluster, fleet }: Deployment): string => shownNameOf(cluster, scopes.at(fleet.evidence.root)) ?? "";
  const pools = changes.flatMap((each) => each.pools);
  return {
    clusters: changes.map(({ before, after }) => [nameOf(before), nameOf(after)]),
    pools: pools.flatMap(({ old, pool }) => (old?.name && pool.name ? [[old.name, pool.name] as const] : [])),
  };
}

/** Only the findings of the `asked` files are counted, as only those are printed. */
function keeping(
  report: FullReport,
  asked: readonly string[],
  isNew: (finding: Finding) => boolean,
): Omit<ReportSince<never>, "changes"> {
  const files = [...report.files].map(
    ([file, each]) => [file, { ...each, findings: each.findings.filter(isNew) }] as const,
  );
  const old = asked.flatMap((file) => report.files.get(file)?.findings.filter((finding) => !isNew(finding)) ?? []);
  return { report: { ...report, files: new Map(files) }, oldFindings: old.length };
}
