import { quote } from "../../base/spelling";
import { valueAt, type MapValue, type Value } from "../../base/value";
import { DEFAULT_TOLERATIONS_ANNOTATION, MUTATING_POLICIES, NAMESPACE_MAKERS } from "../../catalog/mutators";
import { visitFields } from "../lists/locate";
import { settingAt } from "../reading";
import { labelsIn, scalarText } from "../requirement";
import { amendmentIn, namespaceDefaults } from "../workloads/read-mutation";
import { listIn, tolerationsOf, type About } from "../workloads/read-workload";
import type { Grant } from "../workloads/workload";

/** What an object adds to the pods of others. */
export function grantsOf(object: MapValue, group: string | undefined, { owner, name, at }: About): Grant[] {
  const by = name === undefined ? `a ${owner}` : `the ${owner} ${quote(name)}`;
  if (owner === "RuntimeClass") {
    const scheduling = settingAt(object, ["scheduling"]);
    const tolerations =
      scheduling?.kind === "map" ? tolerationsOf(listIn(scheduling)) : { known: [], isOpen: !!scheduling };
    const selector = labelsIn(settingAt(scheduling, ["nodeSelector"]));
    return [{ kind: "grant", by, at, to: { runtimeClass: name }, tolerations, selector }];
  }
  const field = MUTATING_POLICIES[`${group ?? ""}/${owner}`];
  const bodies: Value[] = [];
  if (field !== undefined) visitFields(object, (each) => each.name !== field || !bodies.push(each.value));
  return bodies.flatMap((body) => amendmentIn(body, { by, to: {} }));
}

/** The default tolerations of the namespace that an object makes. */
export function namespaceGrantsOf(object: MapValue, { owner, at }: About): Grant[] {
  const maker = NAMESPACE_MAKERS.get(owner);
  return maker && valueAt(object, ...maker.annotations, DEFAULT_TOLERATIONS_ANNOTATION)
    ? [namespaceDefaults(scalarText(valueAt(object, ...maker.name)), at)]
    : [];
}
