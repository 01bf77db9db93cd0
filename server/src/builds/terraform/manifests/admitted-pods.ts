// Bare Pods, in blocks or in a manifest, with what makes admission add tolerations to them.
import { dirname } from "node:path";
import {
  fieldOf,
  isNull,
  isString,
  itemsAt,
  stringAt,
  valueAt,
  write,
  type Field,
  type Value,
} from "../../../base/value";
import { isExtendedResource, TOLERATING_SERVICES } from "../../../catalog/admission";
import { POD_TOLERATIONS } from "../../../catalog/dialects";
import { inManifest, type TerraformResource } from "../../../catalog/terraform/resources";
import { addBlocks } from "../../../lang/hcl/edit/resources";
import { isDeclared } from "../../../lang/hcl/evaluate/restrictions";
import { moduleSourceOf } from "../../../lang/hcl/modules/module";
import type { Block } from "../../../lang/hcl/syntax/ast";
import { labelOf, spanOf } from "../../../lang/hcl/syntax/walk";
import type { AdmittedPod, RuntimeClass } from "../../../model/facts/drift";
import { readEntry } from "../../../model/lists/entry";
import { identityOf } from "../../../model/objects/lists";
import { givenArgument, isLive, nestedIn } from "../arguments";
import { entryBlocksOf, ignoreChangesFor } from "../blocks/block-lists";
import { readKubectlManifests, type AppliedObject } from "../documents/documents";
import type { Plan, PlannedInstance } from "../plan";
import { configurationOf, isSameCluster } from "../provider-configuration";
import { computedFieldsFor, manifestResources, mayBeComputed, writtenText, type Manifest } from "./manifest-resource";

const AMOUNTS = ["limits", "requests"];
const IN_MANIFEST = inManifest(POD_TOLERATIONS, true);

export function admittedTypedPod(planned: PlannedInstance, row: TerraformResource, plan: Plan): AdmittedPod[] {
  if (row.workload?.holder !== "pod") return [];
  const { block } = planned;
  const [place] = row.lists;
  const [spec] = isLive(planned) ? nestedIn(planned, "spec") : [];
  const provider = plan.versions.inForce(row, labelOf(block));
  if (!place || !spec || !provider) return [];
  const amounts = ["container", "init_container"]
    .flatMap((type) => nestedIn(spec, type))
    .flatMap((container) => nestedIn(container, "resources"))
    .flatMap((resources) => AMOUNTS.flatMap((name) => givenArgument(resources, name) ?? []));
  const causes = causesOf(givenArgument(spec, "runtime_class_name"), amounts, planned, plan);
  const exemption = ignoreChangesFor(block, place.path);
  if (exemption.ignored === "all" || (!causes.runtimeClass && causes.resources.length === 0)) return [];

  const name = place.path.at(-1) ?? "";
  const { entries, isComplete } = entryBlocksOf(planned);
  if (!isComplete) return [];
  const append: AdmittedPod["append"] = (added) => addBlocks(spec.block, name, added);
  return [{ kind: "pod", form: "blocks", provider, dialect: place.dialect, entries, ...causes, exemption, append }];
}

/** None if the manifest has no list, since Terraform then compares none. An empty list is reported as a blank. */
export function* admittedManifestPod(manifest: Manifest, plan: Plan): Iterable<AdmittedPod> {
  const { object, provider } = manifest;
  const { group, kind } = identityOf(object);
  const [spec, path] = [valueAt(object, "spec"), ["spec", "tolerations"]];
  const holder = fieldOf(spec, "tolerations");
  if (group !== "" || kind !== "Pod" || !provider || holder?.value.kind !== "list") return;
  const { items, partial } = holder.value;
  if (partial || items.length === 0 || mayBeComputed(path, manifest)) return;

  const amounts = ["containers", "initContainers"]
    .flatMap((name) => itemsAt(spec, name))
    .flatMap((container) => AMOUNTS.flatMap((name) => valueAt(container, "resources", name) ?? []));
  // A type would give the new entries a null for each field that they leave out, or refuse them.
  const isTyped = items.some((item) => item.kind === "map" && item.fields.some(({ value }) => isDeclared(value)));
  yield {
    kind: "pod",
    form: "manifest",
    provider,
    dialect: IN_MANIFEST,
    entries: items.map((item) => readEntry(item, IN_MANIFEST)),
    list: holder.origin,
    ...causesOf(valueAt(spec, "runtimeClassName"), amounts, manifest, plan),
    exemption: computedFieldsFor(path, manifest),
    append: (entries) => (isTyped ? undefined : write(holder.value, { op: "append", entries })),
  };
}

type Causes = Pick<AdmittedPod, "runtimeClass" | "resources" | "cluster">;

function causesOf(className: Value | undefined, amounts: readonly Value[], pod: PlannedInstance, plan: Plan): Causes {
  // An amount that is unknown may be null.
  const isAskedFor = ({ name, value }: Field): boolean =>
    isExtendedResource(name) && value.kind === "scalar" && !isNull(value);
  const resources = amounts.flatMap((map) => (map.kind === "map" ? map.fields.filter(isAskedFor) : []));
  const hasClass = className && !isNull(className) && !(isString(className) && className.text === "");
  return {
    runtimeClass: hasClass ? { at: className.origin, defined: runtimeClassNamed(className, pod, plan) } : undefined,
    resources,
    cluster: resources.length > 0 ? toleratingCluster(plan) : undefined,
  };
}

/** A cluster in the configuration that adds tolerations for extended resources. */
function toleratingCluster(plan: Plan): AdmittedPod["cluster"] {
  const [block] = ["resource", "data", "module"].flatMap((type) => plan.declarations(type, isTolerating));
  const service = block && toleratingServiceOf(block);
  return service === undefined || !block ? undefined : { service, at: spanOf(block, block.labels[0]) };
}

function isTolerating(block: Block): boolean {
  return toleratingServiceOf(block) !== undefined;
}

function toleratingServiceOf(block: Block): string | undefined {
  return TOLERATING_SERVICES.find(({ types, module }) =>
    block.type === "module" ? module.test(moduleSourceOf(block) ?? "") : types.includes(labelOf(block)),
  )?.name;
}

/** A resource's type and name, and then the attribute that holds the name of its object. */
const NAME_REFERENCE = /^(\w+)\.([\w-]+)(?:\[[^\]]*\])?\.(?:(?:manifest|object)\.metadata\.)?name$/;

/** The RuntimeClass that a Pod names. Undefined unless exactly one in the plan fits, and its whole list is known. */
function runtimeClassNamed(name: Value, pod: PlannedInstance, plan: Plan): RuntimeClass | undefined {
  const [definition, ...others] = plan.once(classesOf).filter((each) => isNamed(each, name, pod, plan));
  const holder = fieldOf(valueAt(definition?.object, "scheduling"), "tolerations");
  if (!definition || others.length > 0 || holder?.value.kind !== "list" || holder.value.partial) return undefined;
  return {
    name: stringAt(definition.object, "metadata", "name") ?? labelOf(definition.block, 1),
    entries: holder.value.items.map((item) => readEntry(item, IN_MANIFEST)),
    at: holder.origin.span,
  };
}

function classesOf(plan: Plan): readonly AppliedObject[] {
  const manifests = plan.once(manifestResources);
  const ofKubectl = plan.once(readKubectlManifests).flatMap(({ applied }) => applied() ?? []);
  return [...manifests, ...ofKubectl].filter(({ object }) => {
    const { group, kind } = identityOf(object);
    return group === "node.k8s.io" && kind === "RuntimeClass";
  });
}

function isNamed(definition: AppliedObject, name: Value, pod: PlannedInstance, { project }: Plan): boolean {
  const { block, module, object, isCertain } = definition;
  if (!isSameCluster(configurationOf(definition), configurationOf(pod))) return false;
  if (isString(name)) return isCertain && stringAt(object, "metadata", "name") === name.text;
  // What a resource exports is unknown, but keeps the place of the reference through locals and variables.
  const { span } = name.origin;
  const [, type, label] = NAME_REFERENCE.exec(writtenText(span, project)) ?? [];
  return type === labelOf(block) && label === labelOf(block, 1) && dirname(span.file) === module.module.folder;
}
