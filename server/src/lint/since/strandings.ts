// The findings for workloads that lose their last pool with a change.
import { join } from "node:path";
import { allSecrets, NO_SECRETS, type Secrets } from "../../base/secrets";
import { spanKey, startOf, type Span } from "../../base/span";
import { CHART_FILE } from "../../builds/helm/chart/files";
import { chainOf, provenanceOf } from "../../model/provenance";
import type { ClusterChanges } from "../../placement/changes/changes";
import { maskOf } from "../../project/mask";
import { spansOf } from "../../project/placement/listed-workloads";
import { shownBuildName, shownNameOf } from "../../project/placement/shown-names";
import type { Scope } from "../../project/scope";
import { secretsOfCluster, secretsOfObjects } from "../../project/secrets";
import type { Workspace } from "../../project/workspace";
import { daemonsetGap } from "../../rules/placement/daemonset-gap";
import { lastPoolLost } from "../../rules/placement/last-pool";
import { untoleratedTaint } from "../../rules/placement/untolerated-taint";
import { findingOf, type Finding } from "../finding";
import { showable } from "../lint-build";
import type { Sighting } from "./old-findings";

/** Each is placed in one of `files`. */
export function strandingsIn(
  clusters: readonly ClusterChanges[],
  files: readonly string[],
  workspace: Workspace,
): Finding[] {
  const asked = new Set(files);
  const isReported = ({ file }: Span): boolean => asked.has(file) && !workspace.isVendored(file);
  const isTracked = ({ file }: Span): boolean => !workspace.isHidden(file);
  return clusters.flatMap((each) => {
    const { fleet, cluster } = each.after;
    const scope = workspace.scopes.at(fleet.evidence.root);
    const stranded = each.changes.flatMap(({ effects }) => effects.filter(({ isStranded }) => isStranded));
    const secrets = stranded.length > 0 ? secretsOfChanges(each, scope) : NO_SECRETS;
    return stranded.flatMap((effect) => {
      const { workload } = effect;
      const provenance = provenanceOf(workload);
      const judge = fleet.judgeOf(provenance, cluster) ?? cluster;
      const problem = lastPoolLost(effect, judge);
      if (!problem) return [];
      const finding = findingOf(untoleratedTaint, problem);
      const places = [finding.at, ...spansOf(workload), ...finding.related.map(({ at }) => at)];
      // A packed chart or a downloaded module is written in none of the user's files.
      const install = chainOf(provenance)
        .flatMap(({ inputs = [], path }) => [...inputs, path, join(path, CHART_FILE)])
        .find((file) => asked.has(file));
      const at = places.find(isReported) ?? (install === undefined ? undefined : startOf(install));
      if (!at) return [];
      const label = shownBuildName(workload.provenance, scope);
      const name = fleet.clusters().length > 1 ? shownNameOf(judge, scope) : undefined;
      const placed = {
        ...finding,
        at,
        related: finding.related.filter((place) => isTracked(place.at)),
        holdsIn: [{ build: label && maskOf(secrets).prose(label), cluster: name && maskOf(secrets).data(name) }],
      };
      return showable([placed], () => secrets, scope);
    });
  });
}

/** One fault gives one finding: a DaemonSet that is left with no pool has no gap as well. */
export function gapsOfStranded(
  clusters: readonly ClusterChanges[],
  sightings: readonly Sighting[],
  { scopes }: Workspace,
): Set<Finding> {
  const keyOf = (cluster: string, at: Span): string => `${cluster}\0${spanKey(at)}`;
  const stranded = new Set(
    clusters.flatMap(({ after: { cluster, fleet }, changes }) =>
      changes
        .flatMap(({ effects }) => effects.filter(({ isStranded }) => isStranded))
        .map(({ workload }) => keyOf(shownNameOf(cluster, scopes.at(fleet.evidence.root)) ?? "", workload.at)),
    ),
  );
  const isStranded = ({ finding, clusters: names }: Sighting): boolean =>
    names.length > 0 &&
    [finding, ...finding.related].some(({ at }) => names.every((name) => stranded.has(keyOf(name, at))));
  const gaps = sightings.filter(({ finding }) => finding.rule === daemonsetGap.id);
  return new Set(gaps.filter(isStranded).map(({ finding }) => finding));
}

/** Those of both sides, since a value may be marked sensitive on only one. */
export function secretsOfChanges({ before, after, changes }: ClusterChanges, scope: Scope): Secrets {
  const workloads = changes.flatMap(({ effects }) => effects).flatMap(({ old, workload }) => [old, workload]);
  const ofClusters = [before, after].map(({ cluster }) => secretsOfCluster(cluster, scope));
  return allSecrets([secretsOfObjects(workloads, scope), ...ofClusters]);
}
