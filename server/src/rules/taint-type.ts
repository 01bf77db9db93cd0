import { nodeExample } from "./examples";
import type { Rule } from "./rule";
import { wrongTypes } from "./wrong-types";

export const taintType: Rule = {
  id: "taint-type",
  severity: "error",
  summary: "A list of taints, one of its entries or a field has the wrong type.",
  explanation: `Taints are a list of maps, and each field is a string. The usual slips are a forgotten dash, which makes the
list a map; the \`key=value:Effect\` form, which only \`kubectl taint\` and the kubelet's flag take; and an unquoted
\`true\`, \`yes\` or \`1.30\`, which YAML reads as a boolean or a number.`,
  example: nodeExample(
    ["taints:", "  - dedicated=batch:NoSchedule"],
    ["taints:", "  - key: dedicated", "    value: batch", "    effect: NoSchedule"],
  ),
  check: (site) => wrongTypes(site, "taints"),
};
