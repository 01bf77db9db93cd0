// Places a chart with the values in its own folder. Nothing says that these are installed as they are, so a pod that
// may get more tolerations elsewhere is marked, and the rules leave it alone.
import { basename, dirname } from "node:path";
import { orUndefined } from "../../base/limits";
import { startOf } from "../../base/span";
import { mentionsClusterObject, mentionsPool } from "../../catalog/placement-keywords";
import { isGap } from "../../model/gap";
import type { ClusterObject } from "../../model/objects/cluster-objects";
import { openPool, unreadPool } from "../../model/pools/pool";
import { selectionOf, type Workload } from "../../model/workloads/workload";
import type { BuiltObject } from "../build";
import { linksToChart } from "../gitops/search";
import { fileText, type Project } from "../project";
import { loadChart, manifestsOf } from "./chart/chart";
import { dependentsOf } from "./chart/dependencies";
import { parentOf } from "./chart/files";
import { evaluateReleases } from "./evaluate";
import { standInObject } from "./objects";
import { defaultRelease, type ReleaseSpec } from "./release";
import { mayGetOtherLists } from "./values/values-files";

/** The objects of the chart with its defaults, and with each of `variants` as far as that makes a difference. */
export function placeUninstalled(folder: string, variants: readonly ReleaseSpec[], project: Project): BuiltObject[] {
  // A subchart is placed with its parent, and a chart that is installed with its installs.
  if (parentOf(folder, project) !== undefined) return [];
  const objectsOf = (spec: ReleaseSpec): BuiltObject[] =>
    mapClusterObjects(evaluateReleases([spec], "placement", project).objects, (same) => same);
  const byDefault = objectsOf(defaultRelease(folder));
  const defaults = byDefault.flatMap((object) => object.clusterObjects());
  const known = new Set(defaults.map(signatureOf));
  const ofVariants = placedAmong(variants, project).flatMap((spec) => orUndefined(() => objectsOf(spec)) ?? []);
  const differing = mapClusterObjects(ofVariants, (object) => (known.has(signatureOf(object)) ? [] : object));
  const others = differing.flatMap((object) => object.clusterObjects());
  const byVariants = mapClusterObjects(differing, (object) =>
    object.kind === "workload" && lacksAddOn(object, others, defaults) ? { ...object, isOverridden: true } : object,
  );
  if (linksToChart(folder, project).length > 0) return byVariants;

  const mayGetOthers = (): boolean => mayGetOtherLists(folder, project);
  const isOverridden = (workload: Workload): boolean =>
    dependentsOf(folder, project).length > 0 ||
    namesakesOf(workload, others).some((other) => toleratesMore(other, workload)) ||
    (selectionOf(workload).length > 0 && mayGetOthers());
  const marked = mapClusterObjects(byDefault, (object) => {
    if (object.kind === "workload") return { ...object, isOverridden: isOverridden(object) };
    if (object.kind !== "pool" || !mayGetOthers()) return object;
    return openPool(object, [{ reason: "unseen-values", at: object.at }]);
  });
  const hasPool = [...defaults, ...others].some(({ kind }) => kind === "pool");
  return [...marked, ...byVariants, ...(hasPool ? [] : unlistedPools(folder, project))];
}

/** A chart may have dozens of test values in `ci/`, and few are about placement. */
export function placedAmong(variants: readonly ReleaseSpec[], project: Project): ReleaseSpec[] {
  const mayChangePlacement = (file: string): boolean =>
    basename(dirname(file)) !== "ci" ||
    project.memoData(`about-placement:${file}`, () => mentionsClusterObject(fileText(file, project), project.settings));
  return variants.filter(({ files }) => files.some(mayChangePlacement));
}

/** It reads them at once, so that the objects that it gives read no file later. */
function mapClusterObjects(
  objects: readonly BuiltObject[],
  change: (object: ClusterObject) => ClusterObject | [],
): BuiltObject[] {
  return objects.map((object) => {
    const changed = object.clusterObjects().flatMap(change);
    return { ...object, clusterObjects: () => changed };
  });
}

/** A values file that brings tolerations and selects nothing is an add-on, to be given along with any other file. */
function lacksAddOn(workload: Workload, variants: ClusterObject[], defaults: ClusterObject[]): boolean {
  const hasAddOn = (variant: Workload): boolean =>
    namesakesOf(variant, defaults).some(
      (plain) => toleratesMore(variant, plain) && selectionOf(variant).length === selectionOf(plain).length,
    );
  return namesakesOf(workload, variants).some(hasAddOn) && !hasAddOn(workload);
}

function namesakesOf({ name }: Workload, objects: readonly ClusterObject[]): Workload[] {
  return objects.filter((object) => object.kind === "workload").filter((other) => other.name === name);
}

function toleratesMore(one: Workload, other: Workload): boolean {
  return one.tolerations.known.length > other.tolerations.known.length;
}

/** A chart that prints a pool for each entry of a value, and is given none here, gets them from somewhere else. */
function unlistedPools(folder: string, project: Project): BuiltObject[] {
  return manifestsOf(loadChart(folder, project)).flatMap((file) => {
    const [, repeated = ""] = /\{\{-?\s*range\b(.*)/s.exec(fileText(file, project)) ?? [];
    if (!mentionsPool(repeated, project.settings)) return [];
    const pool = unreadPool("template", { reason: "unseen-values", at: startOf(file) });
    return standInObject(`${folder} pools ${file}`, [pool]);
  });
}

/** Equal for objects that are placed alike, and for the same reasons. */
function signatureOf(object: ClusterObject): string {
  const ofWorkload = object.kind === "workload" && [object.name, object.terms, object.resources, object.runtimeClass];
  const parts =
    object.kind === "pool"
      ? [object.name, object.labels.known, object.taints]
      : [ofWorkload, object.selector, object.tolerations];
  return JSON.stringify([object.at, parts], (name, value: unknown) => {
    // It matters that a part is unknown, and not why.
    if (name === "gaps" && Array.isArray(value)) return value.length > 0;
    return isGap(value) || name === "entry" || name === "syntax" || name === "trail" ? undefined : value;
  });
}
