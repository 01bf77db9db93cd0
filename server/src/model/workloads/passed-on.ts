// Workloads and pools that are known only by their settings: the values of a remote chart, the fields of an operator's kind.
import { fieldOf, stringAt, type Field, type MapValue, type Value } from "../../base/value";
import { isPoolLikeKind } from "../../catalog/placement-keywords";
import type { Gap } from "../gap";
import { valuesIn } from "../lists/by-name";
import { locateByShape, visitFields } from "../lists/locate";
import { unreadPool } from "../pools/pool";
import { readWorkload, termsOf, type ObjectHeader } from "./read-workload";
import type { ClusterObject, Workload } from "./workload";

/** Names that say nothing about which pods are meant. */
const WRAPPERS = new Set([
  "spec",
  "template",
  "values",
  "valuesObject",
  "helm",
  "source",
  "sources",
  "podTemplate",
  "pod",
]);

/** `receiver` says who gets the values and makes the real objects. */
export function clusterObjectsInValues(root: Value, about: ObjectHeader, receiver: Gap): ClusterObject[] {
  return [...workloadsIn(root, about, receiver), ...poolsBelow(root, receiver)];
}

/** Whole objects among the settings, as a Composition or a chart of raw resources has them. The receiver may change them. */
function poolsBelow(root: Value, { reason }: Gap): ClusterObject[] {
  return valuesIn(root).flatMap((value) => {
    const kind = stringAt(value, "kind");
    const isPool = value !== root && kind !== undefined && isPoolLikeKind(kind) && fieldOf(value, "spec");
    return isPool ? unreadPool(kind, { reason, at: value.origin.span }, stringAt(value, "metadata", "name")) : [];
  });
}

/** One for each list of tolerations, with the selector beside it. Its variant is the way to it, such as `controller`. */
function workloadsIn(root: Value, about: ObjectHeader, unknownReceiver: Gap): Workload[] {
  const sites = locateByShape(root, about.resourceKind);
  if (sites.length === 0) return [];
  const [ways, parents] = [new Map<Value, readonly string[]>(), new Map<Field, MapValue>()];
  visitFields(root, (field, parent) => {
    const way = [...(ways.get(parent) ?? []), field.name];
    for (const inner of field.value.kind === "list" ? field.value.items : [field.value]) ways.set(inner, way);
    parents.set(field, parent);
    return true;
  });
  return sites.flatMap(({ holder }) => {
    const parent = parents.get(holder);
    if (!parent || fieldOf(parent, holder.name) !== holder) return [];
    const variant = (ways.get(parent) ?? []).filter((name) => !WRAPPERS.has(name)).join(".") || undefined;
    const workload = readWorkload(parent, { ...about, at: holder.origin.span });
    // Operators such as CloudNativePG and Rook keep `nodeAffinity` right beside the list.
    const terms = fieldOf(parent, "nodeAffinity") && workload.terms.length === 0 ? termsOf(parent) : workload.terms;
    return { ...workload, terms, variant, unknownReceiver };
  });
}
