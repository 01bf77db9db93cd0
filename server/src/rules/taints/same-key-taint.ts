import { quote } from "../../base/display";
import type { Entry } from "../../model/lists/entry";
import { unsafeFix, type Rule } from "../rule";
import { pairOf, removal, repeats } from "../shared/entry-faults";

const example = (...effects: readonly string[]): string => `resource "kubernetes_node_taint" "worker" {
  metadata {
    name = "worker"
  }
${effects.map((effect) => `  taint {\n    key    = "team"\n    value  = "web"\n    effect = "${effect}"\n  }\n`).join("")}}
`;

export const sameKeyTaint: Rule = {
  id: "same-key-taint",
  severity: "error",
  summary: "One `kubernetes_node_taint` resource has one key with two effects.",
  explanation: `Kubernetes lets a node have one key with several effects. Terraform's \`kubernetes_node_taint\` does not: it wants
each key once. Keep the effect that you need, or give the other one a key of its own.`,
  example: { file: "main.tf", faulty: example("NoSchedule", "NoExecute"), repaired: example("NoSchedule") },
  *check(site) {
    if (site.kind !== "taints" || site.dialect.unique !== "key") return;
    const pair = (entry: Entry): string | undefined => pairOf(entry, site.dialect);
    const keyOf = (entry: Entry): string | undefined => pair(entry) && entry.key.text;
    // A repeat of key and effect is duplicate-taint's.
    const duplicates = new Set([...repeats(site.entries, pair)].map(([entry]) => entry));

    for (const [taint, first] of repeats(site.entries, keyOf)) {
      if (duplicates.has(taint)) continue;
      const [earlier = "", later = ""] = [first.effect.text, taint.effect.text];
      yield {
        at: taint.written.origin,
        message: `The key ${quote(taint.key.text ?? "")} has the effects ${earlier} and ${later}. Kubernetes allows that, but ${site.resourceKind} refuses a repeated key: keep one, or use two keys.`,
        related: [{ at: first.written.origin.span, message: "First given here." }],
        fixes: [
          unsafeFix(`Remove the ${later} taint`, removal(taint)),
          unsafeFix(`Remove the ${earlier} taint`, removal(first)),
        ],
      };
    }
  },
};
