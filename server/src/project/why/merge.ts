import { groupsOf } from "../../base/collections";
import type { Outcome, Why } from "../../placement/why";
import { inOrder } from "../placement/make-grids";

const WORST_FIRST: readonly Outcome[] = ["no-fit", "unknown", "fits", "bound"];

/** Answers that differ only by their cluster, or by the build of one text, become one. What needs attention comes first. */
export function merged<Place>(answers: readonly Why<Place>[]): Why<Place>[] {
  const textOf = ({ workload, pods }: Why<Place>): string =>
    JSON.stringify([{ ...workload, variant: undefined }, pods[0]]);
  const all = groupsOf(answers, textOf).flatMap((copies) => {
    const groups = groupsOf(copies, (why) => JSON.stringify({ ...why, clusters: undefined, workload: undefined }));
    return groups.map((like): Why<Place> => {
      const [first] = like;
      const clusters = [...new Set(like.flatMap((each) => each.clusters))].sort(inOrder);
      const isElsewhere = (other: Why<Place>): boolean => other.clusters.some((name) => !clusters.includes(name));
      const isOnlyOneThere = copies.every((other) => like.includes(other) || isElsewhere(other));
      const variant = variantOf(
        like.map(({ workload }) => workload?.variant ?? ""),
        isOnlyOneThere,
      );
      return { ...first, clusters, workload: first.workload && { ...first.workload, variant } };
    });
  });
  return all.sort(
    (a, b) =>
      Number(b.isAssigned) - Number(a.isAssigned) ||
      WORST_FIRST.indexOf(a.outcome) - WORST_FIRST.indexOf(b.outcome) ||
      inOrder(a.clusters[0] ?? "", b.clusters[0] ?? ""),
  );
}

/** Where no other build has to be told from them, what they have in common is enough. */
function variantOf(variants: readonly string[], isCommonEnough: boolean): string | undefined {
  const [first = [], ...others] = variants.map((variant) => variant.split(", "));
  const common = first.filter((part) => others.every((other) => other.includes(part))).join(", ");
  return (isCommonEnough ? common : [...new Set(variants)].filter(Boolean).sort(inOrder).join("; ")) || undefined;
}
