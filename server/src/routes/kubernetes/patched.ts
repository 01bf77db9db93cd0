import { tolerationData } from "../../placement/toleration";
import type { Workload } from "../../placement/workload";

/** A merge patch replaces the tolerations and the terms of an affinity whole, and merges the node selector. */
export function patched(base: Workload, patch: Workload): Workload {
  const keys = new Set(patch.selector.known.map(({ key }) => key));
  const inherited = patch.list ? [] : base.tolerations.known.map(tolerationData);
  return {
    ...base,
    at: patch.at,
    ...(patch.list && { tolerations: patch.tolerations, list: patch.list }),
    selector: {
      known: [...patch.selector.known, ...base.selector.known.filter(({ key }) => !keys.has(key))],
      isOpen: base.selector.isOpen || patch.selector.isOpen,
    },
    terms: patch.terms.length > 0 ? patch.terms : base.terms,
    nodeName: patch.nodeName ?? base.nodeName,
    runtimeClass: patch.runtimeClass ?? base.runtimeClass,
    hostNetwork: patch.hostNetwork === false ? base.hostNetwork : patch.hostNetwork,
    resources: [...base.resources, ...patch.resources],
    tolerate: (entries) =>
      inherited.every((entry) => entry !== undefined) ? patch.tolerate([...inherited, ...entries]) : undefined,
  };
}
