import type { DataMap, Patch } from "../../base/edit";
import {
  fieldOf,
  isNull,
  isPartial,
  isTrue,
  itemsAt,
  sizeOf,
  valueAt,
  write,
  type MapValue,
  type Value,
} from "../../base/value";
import { isExtendedResource } from "../../catalog/admission";
import { POD_TOLERATIONS } from "../../catalog/dialects";
import type { ListSite } from "../lists/list-site";
import { locate } from "../lists/locate";
import { isUnknownAlong, isWhole, settingAt } from "../reading";
import { expressionsIn, joined, labelsIn, scalarText, UNKNOWN_REQUIREMENTS, type Requirements } from "../requirement";
import { isListSite, type Site } from "../site";
import { heldBy, type Tolerations } from "./toleration";
import type { Named, Workload } from "./workload";

const LIST = "tolerations";
const OWN_LIST = { lists: [{ path: [LIST], dialect: POD_TOLERATIONS }], complete: false };
const TERMS = ["nodeAffinity", "requiredDuringSchedulingIgnoredDuringExecution", "nodeSelectorTerms"];

/** A node's name, which `matchFields` can ask for, is taken for a label that no pool can be without. */
export const NODE_NAME = "metadata.name";

export type About = Pick<Workload, "resourceKind" | "name" | "namespace" | "at">;

/** From a pod's `spec`. `sites` are its list, and any that has lost its way to there. */
export function readWorkload(spec: MapValue, about: About, sites: readonly Site[] = listIn(spec)): Workload {
  const hostNetwork = settingAt(spec, ["hostNetwork"]);
  const list = sites.find(isListSite);
  const tolerations = tolerationsOf(sites);
  return {
    kind: "workload",
    ...about,
    tolerations: list || !spec.partial ? tolerations : { ...tolerations, isOpen: true },
    list: list?.holder,
    selector: labelsIn(settingAt(spec, ["nodeSelector"])),
    terms: termsOf(settingAt(spec, ["affinity"])),
    nodeName: namedIn(spec, "nodeName"),
    runtimeClass: namedIn(spec, "runtimeClassName"),
    hostNetwork: hostNetwork ? (hostNetwork.kind === "scalar" ? isTrue(hostNetwork) : undefined) : false,
    resources: ["containers", "initContainers"].flatMap((name) => resourcesIn(settingAt(spec, [name]))),
    tolerate: (entries) => addEntries(spec, list?.holder.name ?? LIST, entries),
  };
}

/** The `tolerations` of a map, also if they are misspelt. */
export function listIn(holder: MapValue): Site[] {
  return locate(holder, OWN_LIST, "");
}

export function tolerationsOf(sites: readonly Site[]): Tolerations {
  const lists: ListSite[] = sites.filter(isListSite);
  return {
    known: lists.flatMap(({ entries }) => entries.map(heldBy)),
    isOpen: lists.length < sites.length || !lists.every(isWhole),
  };
}

/** Adds to the list under a name, or starts it. */
export function addEntries(holder: Value, name: string, entries: readonly DataMap[]): Patch | undefined {
  const list = valueAt(holder, name);
  if (!list) return write(holder, { op: "add-field", name, value: entries });
  if (list.kind === "list") return write(list, { op: "append", entries });
  return isNull(list) || (list.kind === "map" && sizeOf(list) === 0)
    ? write(list, { op: "set", to: entries })
    : undefined;
}

/** The required terms of the `nodeAffinity` in a map. */
export function termsOf(affinity: Value | undefined): Requirements[] {
  const terms = settingAt(affinity, TERMS);
  if (!terms) return [];
  const known = itemsAt(terms).map((term) => {
    const parts = ["matchExpressions", "matchFields"].map((name) => expressionsIn(settingAt(term, [name])));
    const whole = joined(parts);
    // A term with nothing in it matches no node. It is a mistake, or waits for a template's values.
    return whole.known.length > 0 ? whole : UNKNOWN_REQUIREMENTS;
  });
  return terms.kind === "list" && !terms.partial ? known : [...known, UNKNOWN_REQUIREMENTS];
}

function namedIn(spec: MapValue, name: string): Named | undefined {
  const field = fieldOf(spec, name);
  const text = scalarText(field?.value);
  return !field || isNull(field.value) || text === "" ? undefined : { name: text, at: field.value.origin };
}

function resourcesIn(containers: Value | undefined): (string | undefined)[] {
  const amounts = itemsAt(containers).flatMap((container) =>
    ["limits", "requests"].flatMap((name) => settingAt(container, ["resources", name]) ?? []),
  );
  const names = amounts.flatMap((each) => (each.kind === "map" ? each.fields.map(({ name }) => name) : []));
  const isOpen = isUnknownAlong(containers, ["[]"]) || amounts.some((each) => each.kind !== "map" || isPartial(each));
  return [...new Set(names.filter(isExtendedResource)), ...(isOpen ? [undefined] : [])];
}
