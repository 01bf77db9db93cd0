// Taints that are known by a name alone, whatever kind of document they are in.
import { fieldOf, isString, stringAt, valueAt, type Field, type MapValue, type Value } from "../../base/value";
import { KUBELET_FLAG_TAINTS, TAINTS_FLAG } from "../../catalog/dialects";
import { KINDLESS_DOCUMENTS, identifyingPaths, type KindlessDocument } from "../../catalog/pools/kindless";
import { isListSite } from "../site";
import { autoscalerTagSites } from "./autoscaler-tag";
import { kubeletFlagSites } from "./kubelet-flag";
import type { ListSite } from "./list-site";
import { listSite, locate } from "./locate";

/** Fields that only speak of settings, and one in which CloudFormation cuts a script into bits. */
const PASSED_OVER = new Set(["description", "annotations", "status", "managedFields", "Fn::Join"]);

/** The kubelet's flag and extra argument, and the autoscaler's tags, anywhere in a value. */
export function locateByName(root: Value, resourceKind: string): ListSite[] {
  return valuesIn(root).flatMap((value) => {
    if (value.kind !== "map") return kubeletFlagSites(value, resourceKind);
    const argument = extraArgument(value, TAINTS_FLAG);
    const given = argument ? [listSite(value, argument, KUBELET_FLAG_TAINTS, resourceKind)] : [];
    return [...given, ...autoscalerTagSites(value, resourceKind)];
  });
}

/** A value and all that it holds, less what is passed over. */
export function valuesIn(root: Value): Value[] {
  const values = [root];
  for (const value of values) {
    if (value.kind === "list") for (const item of value.items) values.push(item);
    if (value.kind === "map")
      for (const field of value.fields) if (!PASSED_OVER.has(field.name)) values.push(field.value);
  }
  return values;
}

/** A flag in a map of extra arguments, or as the `name` and `value` that kubeadm has taken since v1beta4. */
export function extraArgument(map: MapValue, name: string): Field | undefined {
  const field = stringAt(map, "name") === name ? fieldOf(map, "value") : fieldOf(map, name);
  // Any other type belongs to a tool that makes the flag of it.
  return isString(field?.value) || field?.value.kind === "unknown" ? { ...field, name } : undefined;
}

/** The lists of a document that has no kind, and that only their own names give away. */
export function locateKindless(document: MapValue): ListSite[] {
  return KINDLESS_DOCUMENTS.flatMap((row) =>
    rootsOf(document, row)
      .flatMap((root) => locate(root, row, row.name))
      .filter(isListSite),
  );
}

/** The maps of a document at which the row's paths start. None if it is no such document. */
export function rootsOf(document: MapValue, row: KindlessDocument): MapValue[] {
  const isTold = (root: MapValue): boolean => identifyingPaths(row).some((path) => valueAt(root, ...path));
  if (!row.variables) return isTold(document) ? [document] : [];
  if (!row.variables.test(document.origin.span.file)) return [];
  const isStrings = (list: Value | undefined): boolean =>
    !list || list.kind === "unknown" || (list.kind === "list" && list.items.every(({ kind }) => kind !== "map"));
  return valuesIn(document)
    .filter((value) => value.kind === "map")
    .filter((map) => isTold(map) && row.lists.every(({ path }) => isStrings(valueAt(map, ...path))));
}
