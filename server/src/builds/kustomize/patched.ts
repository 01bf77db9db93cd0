import { isNull, type Value } from "../../base/value";
import { valuesIn } from "../../model/lists/by-name";
import type { Requirements } from "../../model/requirement";
import { tolerationData } from "../../model/workloads/toleration";
import type { Workload } from "../../model/workloads/workload";

/** Whether a merge patch deletes a selector or an affinity, which `patched` would take for one left alone. */
export function dropsSelector(patch: Value): boolean {
  return valuesIn(patch)
    .flatMap((value) => (value.kind === "map" ? value.fields : []))
    .some(({ name, value }) => /^(nodeSelector|affinity|nodeAffinity|requiredDuring)/.test(name) && isNull(value));
}

/** A merge patch replaces the tolerations and the terms of an affinity whole, and merges the node selector. */
export function patched(base: Workload, patch: Workload): Workload {
  const keys = new Set(patch.selector.known.map(({ key }) => key));
  const inherited = patch.list ? [] : base.tolerations.known.map(tolerationData);
  // A patch that replaces the list is to blame for what the base's selector then meets.
  const kept = ({ known, isOpen }: Requirements): Requirements => ({
    known: known.map((each) => ({ ...each, at: patch.list?.origin ?? each.at })),
    isOpen,
  });
  return {
    ...base,
    at: patch.at,
    ...(patch.list && { tolerations: patch.tolerations, list: patch.list }),
    selector: {
      known: [...patch.selector.known, ...kept(base.selector).known.filter(({ key }) => !keys.has(key))],
      isOpen: base.selector.isOpen || patch.selector.isOpen,
    },
    terms: patch.terms.length > 0 ? patch.terms : base.terms.map(kept),
    nodeName: patch.nodeName ?? base.nodeName,
    runtimeClass: patch.runtimeClass ?? base.runtimeClass,
    hostNetwork: patch.hostNetwork === false ? base.hostNetwork : patch.hostNetwork,
    resources: [...base.resources, ...patch.resources],
    tolerate: (entries) =>
      inherited.every((entry) => entry !== undefined) ? patch.tolerate([...inherited, ...entries]) : undefined,
  };
}
