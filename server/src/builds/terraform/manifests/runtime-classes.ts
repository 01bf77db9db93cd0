// The RuntimeClasses that a configuration defines, and which of them a Pod names.
import { dirname } from "node:path";
import { fieldOf, isString, stringAt, valueAt, type Value } from "../../../base/value";
import { POD_TOLERATIONS } from "../../../catalog/dialects";
import { inManifest } from "../../../catalog/terraform/resources";
import { labelOf } from "../../../lang/hcl/syntax/walk";
import type { RuntimeClass } from "../../../model/facts/managed-list";
import { readEntry } from "../../../model/lists/entry";
import { identityOf } from "../../../model/objects/lists";
import { kubectlObjects, type Applied } from "../documents/text-resources";
import type { Plan, Planned } from "../plan";
import { configurationOf, isSameCluster } from "../provider-configuration";
import { manifestResources } from "./read-manifests";
import { writtenText } from "./written-text";

/** A resource's type and name, and then the attribute that holds the name of its object. */
const NAME_REFERENCE = /^(\w+)\.([\w-]+)(?:\[[^\]]*\])?\.(?:(?:manifest|object)\.metadata\.)?name$/;

/** Undefined unless exactly one definition fits, and its whole list is known. */
export function runtimeClassNamed(name: Value, pod: Planned, plan: Plan): RuntimeClass | undefined {
  const [definition, ...others] = plan.once(classesOf).filter((each) => isNamed(each, name, pod, plan));
  const holder = fieldOf(valueAt(definition?.object, "scheduling"), "tolerations");
  if (!definition || others.length > 0 || holder?.value.kind !== "list" || holder.value.partial) return undefined;
  return {
    name: stringAt(definition.object, "metadata", "name") ?? labelOf(definition.block, 1),
    entries: holder.value.items.map((item) => readEntry(item, inManifest(POD_TOLERATIONS, true))),
    at: holder.origin.span,
  };
}

function classesOf(plan: Plan): readonly Applied[] {
  return [...plan.once(manifestResources), ...kubectlObjects(plan)].filter(isClass);
}

function isClass({ object }: Applied): boolean {
  const { group, kind } = identityOf(object);
  return group === "node.k8s.io" && kind === "RuntimeClass";
}

function isNamed(definition: Applied, name: Value, pod: Planned, { project }: Plan): boolean {
  const { block, module, object, isCertain } = definition;
  if (!isSameCluster(configurationOf(definition), configurationOf(pod))) return false;
  if (isString(name)) return isCertain && stringAt(object, "metadata", "name") === name.text;
  // What a resource exports is unknown, but keeps the place of the reference through locals and variables.
  const { span } = name.origin;
  const [, type, label] = NAME_REFERENCE.exec(writtenText(span, project)) ?? [];
  return type === labelOf(block) && label === labelOf(block, 1) && dirname(span.file) === module.module.folder;
}
