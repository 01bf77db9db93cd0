import { either, quote } from "../../base/display";
import { showPath } from "../../catalog/resource";
import type { Rule } from "../rule";
import { chartExample } from "../shared/examples";
import { moveToExpected } from "../shared/fixes";
import { fixOf, wayOut } from "../shared/repairs";
import { showLocation, unreadValue } from "../shared/wording";

const READER = chartExample([], ["{{- with .Values.web.tolerations }}", "tolerations: {{ toJson . }}", "{{- end }}"]);

export const unusedValue: Rule = {
  id: "unused-value",
  severity: "warning",
  summary: "A list in a chart's values is read by no template.",
  explanation: `Helm takes any value and says nothing about one that it never uses, so the pods come up without the tolerations and
stay Pending. Most often an override has the list at the top while the chart reads it further down, or the chart offers a
value that its templates forgot.

It is reported only if nothing could read the list under any values. A list counts as read if a YAML alias of it is read,
if a map around it is printed whole, or if it goes to a dependency or helper that is not on disk.`,
  example: {
    file: "values.yaml",
    faulty: "tolerations:\n  - key: dedicated\n",
    repaired: "web:\n  tolerations:\n    - key: dedicated\n",
    beside: { [READER.file]: READER.repaired },
  },
  *check(site) {
    if (site.kind !== "unread" || site.isMisspelt) return;
    const { field, name, candidates, repair } = site;
    const moves = candidates.map((expected) => {
      const fix = moveToExpected(field, expected);
      return fix && { ...fix, title: `Move the list to ${showLocation(expected.path)}`, safe: false };
    });
    const places = candidates.map(({ path }) => showLocation(path, quote(showPath(path))));
    const moving = `Move it to ${either(places)}, which the chart reads.`;
    const advice = candidates.length > 0 && !repair ? moving : wayOut(repair, "print it in a template, or remove it");
    yield {
      at: field.origin,
      message: `${unreadValue(name)} ${advice}`,
      fixes: [fixOf(repair), ...moves],
    };
  },
};
