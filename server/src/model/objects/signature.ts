import { isGap } from "../gap";
import type { Workload } from "../workloads/workload";
import type { ClusterObject } from "./cluster-objects";

/** Equal for objects that are written in one place and placed alike, for the same reasons. */
export function placementSignature(object: ClusterObject): string {
  const parts =
    object.kind === "pool"
      ? [object.name, object.labels, object.taints, object.taintGaps]
      : object.kind === "workload"
        ? partsOf(object)
        : [object.to, object.namespace, object.selector, object.tolerations];
  return JSON.stringify([object.at, parts], (name, value: unknown) => {
    // It matters that a part is unknown, and not why.
    if (name === "gaps" && Array.isArray(value)) return value.length > 0;
    return name === "entry" || name === "syntax" || name === "trail" || isGap(value) ? undefined : value;
  });
}

/** Its images are left out: builds that differ only by a tag are placed alike. */
function partsOf({
  resourceKind,
  name,
  terms,
  resources,
  runtimeClass,
  selector,
  tolerations,
  traits,
}: Workload): unknown[] {
  return [resourceKind, name, terms, resources, runtimeClass, selector, tolerations, traits?.priorityClass?.name];
}
