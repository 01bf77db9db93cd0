import { quote } from "../values/spelling";
import { pairOf, removal, repeats } from "./entry-faults";
import { nodeExample } from "./examples";
import { type Rule, safeFix, unsafeFix } from "./rule";

export const duplicateTaint: Rule = {
  id: "duplicate-taint",
  severity: "error",
  summary: "One node has two taints with the same key and effect.",
  explanation: `Kubernetes identifies a taint by its key and effect. It refuses a node that has a pair twice, even with two
different values. kubeadm and the kubelet accept such a configuration, and fail later as they register the node.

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

    for (const [taint, first] of repeats(site.entries, (entry) => pairOf(entry, dialect))) {
      const isSame = taint.value.text !== undefined && taint.value.text === first.value.text;
      const wayOut = isSame ? "Remove the repeat." : "A different value does not help: keep one of the two.";
      yield {
        at: taint.written.origin,
        message: `The taint ${quote(pairOf(taint, dialect) ?? "")} is given twice, and ${dialect.validator} refuses a repeated key and effect. ${wayOut}`,
        related: [{ at: first.written.origin.span, message: "First given here." }],
        fixes: isSame
          ? [safeFix("Remove the repeated taint", removal(taint, first))]
          : [unsafeFix("Remove this taint", removal(taint)), unsafeFix("Remove the earlier taint", removal(first))],
      };
    }
  },
};
