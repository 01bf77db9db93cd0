import { quote } from "../../base/display";
import { refuserOfRepeats } from "../../catalog/dialects";
import type { Entry } from "../../model/lists/entry";
import type { ListSite } from "../../model/lists/list-site";
import { safeFix, unsafeFix, type Rule } from "../rule";
import { pairOf, removal, repeats } from "../shared/entry-faults";
import { nodeExample } from "../shared/examples";

export const duplicateTaint: Rule = {
  id: "duplicate-taint",
  severity: "error",
  summary: "One node has two taints with the same key and effect.",
  explanation: `Kubernetes identifies a taint by its key and effect. It refuses a node that has a pair twice, even with two
different values. kubeadm and the kubelet accept such a configuration, and fail later as they register the node.

Lists that apply to the same nodes count together, as a Karpenter pool's \`taints\` and \`startupTaints\` do.

One key with different effects is valid.`,
  example: nodeExample(
    [
      "taints:",
      "  - { key: team, value: web, effect: NoSchedule }",
      "  - { key: team, value: data, effect: NoSchedule }",
    ],
    ["taints:", "  - { key: team, value: web, effect: NoSchedule }"],
  ),
  *check(site) {
    if (site.kind !== "taints" || !site.dialect.unique) return;
    const { dialect } = site;

    for (const { taint, first, otherList } of repeatsIn(site)) {
      const isSame = taint.value.text !== undefined && taint.value.text === first.value.text;
      const twice = otherList ? `is also in ${quote(otherList.holder.name)}, for the same nodes` : "is given twice";
      const wayOut = isSame ? "Remove the repeat." : "A different value does not help: keep one of the two.";
      yield {
        at: taint.written.origin,
        message: `The taint ${quote(pairOf(taint, dialect) ?? "")} ${twice}, and ${refuserOfRepeats(dialect)} refuses a repeated key and effect. ${wayOut}`,
        related: [{ at: first.written.origin.span, message: "First given here." }],
        // Two lists mean different things, as `taints` and `startupTaints` do, so the user chooses which keeps it.
        fixes:
          isSame && !otherList
            ? [safeFix("Remove the repeated taint", removal(taint, first))]
            : [unsafeFix("Remove this taint", removal(taint)), unsafeFix("Remove the earlier taint", removal(first))],
      };
    }
  },
};

interface Repeat {
  readonly taint: Entry;
  readonly first: Entry;
  /** Set if `first` is in another list. */
  readonly otherList?: ListSite;
}

function* repeatsIn({ entries, dialect, earlier = [] }: ListSite): Iterable<Repeat> {
  const pair = (entry: Entry): string | undefined => pairOf(entry, dialect);
  const own = new Map(repeats(entries, pair));
  const others = earlier.flatMap((otherList) => otherList.entries.map((first) => ({ first, otherList })));
  const firstWith = new Map(others.toReversed().map((other) => [pair(other.first), other]));
  for (const taint of entries) {
    const [first, other] = [own.get(taint), pair(taint) === undefined ? undefined : firstWith.get(pair(taint))];
    if (first) yield { taint, first };
    else if (other && (dialect.joint !== "merged" || differ(taint, other.first))) yield { taint, ...other };
  }
}

function differ({ value: one }: Entry, { value: other }: Entry): boolean {
  return one.text !== undefined && other.text !== undefined && one.text !== other.text;
}
