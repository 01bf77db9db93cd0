import type { Rule } from "../rule";
import { nodeExample } from "../shared/examples";
import { wrongTypes } from "../shared/wrong-types";

export const taintType: Rule = {
  id: "taint-type",
  severity: "error",
  summary: "A list of taints, one of its entries or a field has the wrong type.",
  explanation: `A Node's taints are a list of maps, and each field is a string. The usual slips are a forgotten dash, which makes
the list a map, and an unquoted \`true\`, \`yes\` or \`1.30\`, which YAML reads as a boolean or a number.

Other tools want \`key=value:Effect\` strings, a map of named entries, or a map from each key to \`value:Effect\`. Each refuses
the forms of the others.`,
  example: nodeExample(
    ["taints:", "  - dedicated=batch:NoSchedule"],
    ["taints:", "  - key: dedicated", "    value: batch", "    effect: NoSchedule"],
  ),
  check: (site) => wrongTypes(site, "taints"),
};
