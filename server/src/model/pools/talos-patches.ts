// A patch for Talos seldom says what kind of machine it is for. Whoever applies it does: Cluster API, or Terraform.
import { orUndefined } from "../../base/limits";
import { fieldOf, isString, itemsAt, stringAt, valueAt, type Field, type MapValue, type Value } from "../../base/value";
import { TALOS_PATCHERS, TALOS_WORKER } from "../../catalog/pools/bootstrap";
import { TALOS } from "../../catalog/pools/kindless";
import { embeddedSource } from "../../lang/yaml/embedded";
import { readDocuments } from "../../lang/yaml/reader";
import type { IneffectiveSite } from "../facts/ineffective";
import { valuesIn } from "../lists/by-name";
import { ineffectiveIn } from "./read-pools";

/** For an object of Cluster API's bootstrap provider. */
export function lostInTalosConfig(object: MapValue, kind: string): IneffectiveSite[] {
  const path = TALOS_PATCHERS.get(kind);
  const spec = path && valueAt(object, ...path);
  if (!spec) return [];
  const documents = itemsAt(spec, "strategicPatches").flatMap((text) => {
    const source = embeddedSource(text);
    return (source && orUndefined(() => readDocuments(source))) ?? [undefined];
  });
  return lostInPatches(valueAt(spec, "generateType"), [...documents, ...itemsAt(spec, "configPatches")]);
}

/** `patches` are all that a machine of this type gets. One that cannot be read is undefined. */
export function lostInPatches(type: Value | undefined, patches: readonly (Value | undefined)[]): IneffectiveSite[] {
  if (!isString(type) || !TALOS_WORKER.test(type.text)) return [];
  const documents = patches
    .flatMap((patch): readonly (Value | undefined)[] => (patch?.kind === "list" ? patch.items : [patch]))
    .map(asDocument);
  const registering = documents.filter(mayRegisterTaints);
  return documents.flatMap((document) => {
    const machine = fieldOf(document, "machine");
    if (!document || machine?.value.kind !== "map" || registering.some((other) => other !== document)) return [];
    const given = fieldOf(machine.value, "type") ? [] : [{ name: "type", value: type, origin: type.origin }];
    const typed = { ...machine, value: { ...machine.value, fields: [...machine.value.fields, ...given] } };
    return ineffectiveIn({ ...document, fields: [typed] }, TALOS, TALOS.name);
  });
}

function mayRegisterTaints(document: MapValue | undefined): boolean {
  const kubelet = valueAt(document, "machine", "kubelet");
  const mayHold = (value: Value): boolean =>
    value.kind === "map" && value.fields.some(({ name }) => /^register-?with-?taints$/i.test(name));
  const isOpen = (value: Value | undefined): boolean =>
    value?.kind === "unknown" || (value?.kind === "map" && value.partial === true);
  const way = [
    document,
    valueAt(document, "machine"),
    kubelet,
    valueAt(kubelet, "extraConfig"),
    valueAt(kubelet, "extraArgs"),
  ];
  return !document || way.some(isOpen) || (kubelet !== undefined && valuesIn(kubelet).some(mayHold));
}

/** One operation of a JSON patch becomes the maps that it fills. Those have no text to edit. */
function asDocument(patch: Value | undefined): MapValue | undefined {
  if (patch?.kind !== "map") return undefined;
  const [path, value] = [valueAt(patch, "path"), valueAt(patch, "value")];
  if (!stringAt(patch, "op") || !value) return patch;
  if (!isString(path)) return undefined;
  const origin = { span: path.origin.span, trail: path.origin.trail };
  const names = path.text.split("/").slice(1);
  const document = names.reduceRight((inner, step): Value => {
    const field: Field = { name: step.replaceAll("~1", "/").replaceAll("~0", "~"), value: inner, origin };
    return { kind: "map", fields: [field], origin };
  }, value);
  return document.kind === "map" ? document : undefined;
}
