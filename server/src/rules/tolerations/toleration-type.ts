import type { Rule } from "../rule";
import { podExample } from "../shared/examples";
import { wrongTypes } from "../shared/wrong-types";

export const tolerationType: Rule = {
  id: "toleration-type",
  severity: "error",
  summary: "A list of tolerations, one of its entries or a field has the wrong type.",
  explanation: `Tolerations are a list of maps. \`tolerationSeconds\` is a whole number, and every other field is a string.
The API server converts nothing: it refuses \`{}\` for the list, \`true\` for a value and \`"300"\` for the seconds.

The type of an unquoted value depends on the tool that reads it. kubectl and Helm read \`yes\`, \`no\`, \`on\`, \`off\`, \`y\`
and \`n\` as booleans. kustomize reads those as strings, but turns \`2024-01-15\` into a timestamp.

In a Helm chart the finding is on the value that the template prints, and on its type in \`values.schema.json\`. It is
only a warning where an \`if\` or \`with\` skips an empty \`{}\`: the chart works today, and misleads whoever fills it in.`,
  example: podExample(
    ["tolerations:", "  - key: spot", "    value: true"],
    ["tolerations:", "  - key: spot", '    value: "true"'],
  ),
  check: (site) => wrongTypes(site, "tolerations"),
};
