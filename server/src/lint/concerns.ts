// Asks the rules about placement what they report of a workload, so that the grid and the lenses agree with the findings.
import { memoizeByIdentity, memoizeByText } from "../base/memoize";
import { fileSource } from "../base/source";
import { provenanceOf } from "../model/provenance";
import { copiesAmong, daemonGapOf } from "../placement/daemon-gap";
import { NO_CONCERNS } from "../placement/grid";
import { strandingOf } from "../placement/mismatch";
import { copiesRunning } from "../project/placement/daemons";
import type { ConcernJudge } from "../project/placement/make-grids";
import type { Workspace } from "../project/workspace";
import { daemonsetGap } from "../rules/placement/daemonset-gap";
import { nearMissToleration } from "../rules/placement/near-miss-toleration";
import { untoleratedTaint } from "../rules/placement/untolerated-taint";
import type { Rule } from "../rules/rule";
import { findingOf, placementContextOf, type Finding } from "./finding";
import { IgnoreComments } from "./ignores/comments";

/** Good for one state of the files. */
export function concernJudgeFor(workspace: Workspace): ConcernJudge {
  const ignoresIn = memoizeByText((file) => new IgnoreComments(fileSource(file, workspace.textOf(file))), Infinity);
  const isShown = (finding: Finding): boolean =>
    workspace.scopes.of(finding.at.file).config.rules[finding.rule] !== "off" &&
    !ignoresIn(finding.at.file).hides(finding);
  const byProgram = memoizeByIdentity(copiesAmong);

  return (workload, { root, cluster, fleet, workloads }, pools) => {
    const judged = fleet.judgeOf(provenanceOf(workload), cluster);
    if (!judged) return NO_CONCERNS;
    const context = placementContextOf(workload, judged, fleet, (program) => [
      ...(byProgram(workloads).get(program) ?? []),
      ...copiesRunning(program, workspace.scopes.at(root)),
    ]);
    // A toleration that nearly matches is reported in place of either rule.
    const isReported = (own: Rule): boolean =>
      [own, nearMissToleration].some((rule) =>
        [...(rule.checkPlacement?.(workload, judged, context) ?? [])].some((each) => isShown(findingOf(rule, each))),
      );
    if (strandingOf(workload, judged)) return { ...NO_CONCERNS, isStranded: isReported(untoleratedTaint) };
    const gap = daemonGapOf(workload, judged, () => context.copiesIn(judged));
    if (!gap || !isReported(daemonsetGap)) return NO_CONCERNS;
    const missed = new Set(gap.pools.map(({ pool }) => pool));
    const missedPools = pools.flatMap((pool, index) => (missed.has(pool) ? index : []));
    return { isStranded: false, missedPools, isForEveryNode: missedPools.length > 0 && gap.evidence !== undefined };
  };
}
