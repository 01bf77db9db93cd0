// Checks the files as they were and as they are, in one workspace, so that only what differs is evaluated twice.
import { basename, dirname } from "node:path";
import { ancestors, isInside } from "../../base/paths";
import type { Span } from "../../base/span";
import { CHART_FILE } from "../../builds/helm/chart/files";
import { changesBetween, type ClusterChanges } from "../../placement/changes/changes";
import type { Deployment } from "../../placement/changes/counterparts";
import type { Fleet } from "../../placement/clusters/fleet";
import { CONFIG_FILES } from "../../project/config";
import type { OtherDisk } from "../../project/files";
import { shownNameOf } from "../../project/placement/shown-names";
import type { OnProgress } from "../../project/slices";
import type { Workspace } from "../../project/workspace";
import { checkInSlices, type FullReport } from "../check";
import type { Finding } from "../finding";
import { haveSameClusters, lacksBuilds, sideOf, type Side } from "./deployments";
import { newAmong, sightingsOf, type Renames } from "./old-findings";
import { showChanges, type ShownChange } from "./shown-changes";
import { gapsOfStranded, strandingsIn } from "./strandings";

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
    const listedBefore = new Set(own);
    const seen = [...workspace.files.asked(), ...inCharts(own), ...files.filter((file) => !listedBefore.has(file))];
    const changed = [...new Set(seen)].filter((path) => old.differsAt(path));
    if (changed.length === 0) return { report };
    const edited = filesAmong(changed, new Set([...own, ...files]), folders);
    const side = await sideOf(workspace, own, { edited, needsWorkloads: hasPools }, onProgress);
    return { report, files: own, edited, side, sightings: sightingsOf(report, workspace) };
  });
  if (!before.side) return { ...keeping(before.report, files, () => false), changes: [] };

  const hadPools = before.side.deployments.some(({ fleet }) => hasPools(fleet));
  const sideNow = ({ reached }: Side): Promise<Side> =>
    sideOf(workspace, files, { edited: reached && before.edited, reached, needsWorkloads: () => hadPools }, onProgress);
  const sideBefore = ({ reached }: Partial<Side>): Promise<Side> => {
    const wanted = { edited: reached && before.edited, reached, needsWorkloads: hasPools };
    return workspace.files.on(old, () => sideOf(workspace, before.files, wanted, onProgress));
  };
  let [was, is] = [before.side, await sideNow(before.side)];
  // A new file may take over a build that was there before, as a new overlay does with its base.
  if (is.reached && lacksBuilds(was, is)) was = await sideBefore(is);
  // An edit among workloads has turned out to reach the clusters, as one that brings a file its first pool does.
  if (before.side.reached && !(was.reached && is.reached && haveSameClusters(was, is))) {
    was = await sideBefore({});
    is = await sideNow(was);
  }
  const clusters = changesBetween(was.deployments, is.deployments);
  const strandings = strandingsIn(clusters, files, workspace);
  const report = await checkInSlices(workspace, files, named, true, onProgress, strandings);
  const sightings = sightingsOf(report, workspace);
  const fresh = newAmong(before.sightings, sightings, renamesIn(clusters, workspace), workspace);
  // The same text may have stranded another workload before. A report may have cut the end of a place.
  const startKey = ({ rule, at }: Finding): string => `${rule} ${at.start} ${at.file}`;
  const stranded = new Set(strandings.map(startKey));
  const isNew = (finding: Finding): boolean => fresh.has(finding) || stranded.has(startKey(finding));
  const repeats = gapsOfStranded(clusters, sightings, workspace);
  const distinct = withFindings(report, (finding) => !repeats.has(finding));
  return { ...keeping(distinct, files, isNew), changes: showChanges(clusters, workspace, placeOf) };
}

/** A check does not render every template, and so has not read all that a chart may. */
function inCharts(files: readonly string[]): string[] {
  const charts = new Set(files.filter((file) => basename(file) === CHART_FILE).map((file) => dirname(file)));
  return files.filter((file) => ancestors(file).some((folder) => charts.has(folder)));
}

/** Undefined unless each is a `listed` file with no say in what the others mean, or a checked folder around one. */
function filesAmong(
  changed: readonly string[],
  listed: ReadonlySet<string>,
  checked: readonly string[],
): string[] | undefined {
  const isSetting = (file: string): boolean => [...CONFIG_FILES, ".gitignore"].includes(basename(file));
  const files = changed.filter((path) => listed.has(path) && !isSetting(path));
  const folders = files.flatMap(ancestors).filter((path) => checked.some((folder) => isInside(folder, path)));
  const known = new Set([...files, ...folders]);
  return changed.every((path) => known.has(path)) ? files : undefined;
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
  const old = asked.flatMap((file) => report.files.get(file)?.findings.filter((finding) => !isNew(finding)) ?? []);
  return { report: withFindings(report, isNew), oldFindings: old.length };
}

function withFindings(report: FullReport, passes: (finding: Finding) => boolean): FullReport {
  const files = [...report.files].map(
    ([file, each]) => [file, { ...each, findings: each.findings.filter(passes) }] as const,
  );
  return { ...report, files: new Map(files) };
}
