import { valueAt, type MapValue, type Value } from "../../base/value";
import { DEFAULT_TOLERATIONS_ANNOTATION, MUTATING_POLICIES, NAMESPACE_MAKERS } from "../../catalog/admission";
import { gapOfValue } from "../gap";
import { visitFields } from "../lists/locate";
import { settingAt } from "../reading";
import { labelsIn, scalarText } from "../requirement";
import { mutationsInPatch, namespaceDefaults } from "../workloads/read-mutation";
import { listIn, tolerationsOf, type ObjectHeader } from "../workloads/read-workload";
import type { PodMutation } from "../workloads/workload";

/** What an object adds to the pods of others. */
export function mutationsOf(
  object: MapValue,
  group: string | undefined,
  { resourceKind, name, at }: ObjectHeader,
): PodMutation[] {
  const by = { resourceKind, name };
  if (resourceKind === "RuntimeClass") {
    const scheduling = settingAt(object, ["scheduling"]);
    const tolerations =
      scheduling?.kind === "map"
        ? tolerationsOf(listIn(scheduling))
        : { known: [], gaps: scheduling ? [gapOfValue(scheduling)] : [] };
    const selector = labelsIn(settingAt(scheduling, ["nodeSelector"]));
    return [{ kind: "mutation", by, at, to: { runtimeClass: name }, tolerations, selector }];
  }
  const field = MUTATING_POLICIES[`${group ?? ""}/${resourceKind}`];
  const bodies: Value[] = [];
  if (field !== undefined) visitFields(object, (each) => each.name !== field || !bodies.push(each.value));
  return bodies.flatMap((body) => mutationsInPatch(body, { by, to: {} }, "policy"));
}

/** The default tolerations of the namespace that an object makes. */
export function namespaceMutationsOf(object: MapValue, { resourceKind, at }: ObjectHeader): PodMutation[] {
  const maker = NAMESPACE_MAKERS.get(resourceKind);
  return maker && valueAt(object, ...maker.annotations, DEFAULT_TOLERATIONS_ANNOTATION)
    ? [namespaceDefaults(scalarText(valueAt(object, ...maker.name)), at)]
    : [];
}
