import { allDefined } from "../../base/collections";
import type { Data, Patch } from "../../base/edit";
import { dataOf, itemsAt, write, type Value } from "../../base/value";
import { RETIRED_ANNOTATION } from "../../catalog/kubernetes";
import { showPath } from "../../catalog/row";
import { Coverage, mayBeForKey, toleratedBy } from "../../model/lists/coverage";
import { fieldNames, readEntry } from "../../model/lists/entry";
import type { ExpectedLocation } from "../../model/lists/list-site";
import { unsafeFix, type Rule } from "../rule";

const HEAD = "apiVersion: v1\nkind: Pod\nmetadata:\n  name: web\n";
const SPEC = "spec:\n  containers:\n    - name: app\n      image: web\n";

export const legacyAnnotation: Rule = {
  id: "legacy-annotation",
  severity: "warning",
  summary: "Tolerations are in the retired scheduler annotation, where they do nothing.",
  explanation: `Before Kubernetes 1.6, tolerations were JSON in the annotation \`${RETIRED_ANNOTATION}\`. The API server still
accepts it, but the scheduler reads only \`tolerations\` in the pod's spec. The annotation is not reported once the spec
tolerates all that it lists.`,
  example: {
    file: "pod.yaml",
    faulty: `${HEAD}  annotations:\n    ${RETIRED_ANNOTATION}: '[{"key": "spot"}]'\n${SPEC}`,
    repaired: `${HEAD}${SPEC}  tolerations:\n    - key: spot\n`,
  },
  *check(site) {
    if (site.kind !== "annotation" || site.list?.kind !== "list") return;
    const { field, expected, list } = site;
    const present = itemsAt(expected.occupant).map((item) => readEntry(item, expected.dialect));
    if (expected.occupant?.kind === "unknown") return;
    const unclear = present.filter((entry) => !toleratedBy(entry));

    const coverage = new Coverage(present);
    const lacking = list.items.filter((item) => {
      const entry = readEntry(item, expected.dialect);
      if (unclear.some((other) => mayBeForKey(other, entry.key.text ?? ""))) return false;
      const tolerated = toleratedBy(entry);
      return !tolerated || coverage.covering(tolerated).length === 0;
    });
    if (lacking.length === 0) return;

    const names = fieldNames(expected.dialect);
    const hasOwnFields = (item: Value): boolean =>
      item.kind === "map" && item.fields.every(({ name }) => names.includes(name));
    const entries = lacking.every(hasOwnFields) ? allDefined(lacking.map(dataOf)) : undefined;
    const [path, addition] = [showPath(expected.path), entries && addTo(expected, entries)];
    yield {
      at: field.origin,
      message: `The scheduler has ignored this annotation since Kubernetes 1.6, so its tolerations do nothing. Move them to ${path}.`,
      fixes: [unsafeFix(`Move the tolerations to ${path}`, write(field, { op: "remove" }), addition)],
    };
  },
};

function addTo({ occupant, parent, missing, path }: ExpectedLocation, entries: readonly Data[]): Patch | undefined {
  if (occupant) return write(occupant, { op: "append", entries });
  return missing.length > 0 ? undefined : write(parent, { op: "add-field", name: path.at(-1) ?? "", value: entries });
}
