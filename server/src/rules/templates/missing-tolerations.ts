import { quote } from "../../base/display";
import type { TolerationsBlock } from "../../model/facts/templates";
import { safeFix, type Rule } from "../rule";
import { chartExample } from "../shared/examples";

const EXAMPLE = chartExample([], ["{{- with .Values.tolerations }}", "tolerations: {{ toJson . }}", "{{- end }}"]);

export const missingTolerations: Rule = {
  id: "missing-tolerations",
  severity: "info",
  summary: "A chart offers one list of tolerations, and one of its workloads or hooks takes none.",
  explanation: `Users take a chart's only \`tolerations\` value to cover all of its pods. Where every node is tainted, the workload that
was left out stays Pending, and if it is a hook the install or upgrade hangs until it times out.

Templates under \`tests/\` are not reported, and nor are charts with several such values.`,
  example: {
    ...EXAMPLE,
    beside: { ...EXAMPLE.beside, "templates/worker.yaml": EXAMPLE.repaired.replace("name: web", "name: worker") },
  },
  *check(site) {
    if (site.kind !== "missing-tolerations") return;
    const { at, resourceKind, name, repair } = site;
    yield {
      at,
      message: `Unlike the chart's other workloads, this ${resourceKind} does not get ${quote(name)}, so it cannot run where every node is tainted. Print the list here too.`,
      fixes: [repair && safeFix(tolerationsBlockTitle(repair.edit), repair.patch)],
    };
  },
};

export function tolerationsBlockTitle({ name, resourceKinds }: TolerationsBlock): string {
  const workloads = resourceKinds.length === 1 ? resourceKinds.join() : `${resourceKinds.length} workloads`;
  return `Give the ${workloads} the chart's ${name}`;
}
