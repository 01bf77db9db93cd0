import type { DataMap, Patch } from "../../base/edit";
import type { Secrets } from "../../base/secrets";
import type { Span } from "../../base/span";
import {
  fieldOf,
  isNull,
  isTrue,
  itemsAt,
  sizeOf,
  valueAt,
  write,
  type Field,
  type MapValue,
  type Origin,
  type Value,
} from "../../base/value";
import { isExtendedResource } from "../../catalog/admission";
import { POD_TOLERATIONS } from "../../catalog/dialects";
import { EACH } from "../../catalog/resource";
import { gapOfValue, joined, type Answer, type Gap } from "../gap";
import { locate } from "../lists/locate";
import { gapsAlong, gapsOfSites, settingAt } from "../find-gaps";
import {
  expressionsIn,
  labelsIn,
  scalarText,
  textOrGap,
  unknownRequirements,
  type Requirement,
  type Requirements,
} from "../requirement";
import { isListSite, type Site } from "../site";
import { readToleration, type ObjectName, type Tolerations } from "./toleration";

/** Pods that select nodes and tolerate taints alike. */
export interface Workload {
  readonly kind: "workload";
  /** Its kind, such as Deployment, whatever the language. */
  readonly resourceKind: string;
  readonly name: string | undefined;
  readonly namespace: string | undefined;
  readonly at: Span;
  /** Tells apart the uses of one template, as the name of a values file does. */
  readonly variant?: string;
  readonly lineage?: Lineage;
  /** The object that installs its chart. A patch to that may change the values. */
  readonly install?: ObjectName;
  /** Its own. `Cluster` knows those that are added. */
  readonly tolerations: Tolerations;
  /** Where they are listed. */
  readonly list?: Field;
  /** Set if its pods are made by something that is not evaluated, such as a remote chart, and may get more tolerations. */
  readonly unknownReceiver?: Gap;
  /** It shows a chart with values that real installs add to. The rules leave it alone. */
  readonly isOverridden?: boolean;
  /** Set if it stands for whatever workloads there may be in text that cannot be read. */
  readonly unread?: Gap;
  readonly selector: Requirements;
  /** Of its required node affinity. One has to hold, unless there is none. */
  readonly terms: readonly Requirements[];
  readonly nodeName?: NameReference;
  readonly runtimeClass?: NameReference;
  readonly hostNetwork: Answer;
  /** The extended resources that it asks for. A gap stands for any. */
  readonly resources: readonly (string | Gap)[];
  /** What its texts may hold that must not be shown. */
  readonly secrets?: Secrets;
  /** Writes more tolerations, given with Kubernetes' field names, where its author would. */
  tolerate(entries: readonly DataMap[]): Patch | undefined;
}

/** All that its selector and its affinity ask for. */
export function selectionOf({ selector, terms }: Workload): Requirement[] {
  return [selector, ...terms].flatMap(({ known }) => known);
}

/** The kustomization that applies a patch, and then those that it builds on. */
export type Lineage = readonly string[];

export interface NameReference {
  readonly name: string | Gap;
  readonly at: Origin;
}

const LIST = "tolerations";
const OWN_LIST = { lists: [{ path: [LIST], dialect: POD_TOLERATIONS }], complete: false };
const TERMS = ["nodeAffinity", "requiredDuringSchedulingIgnoredDuringExecution", "nodeSelectorTerms"];

/** A node's name, which `matchFields` can ask for, is taken for a label that no pool can be without. */
export const NODE_NAME = "metadata.name";

export type ObjectHeader = Pick<Workload, "resourceKind" | "name" | "namespace" | "at">;

/** From a pod's `spec`. `sites` are its list, and any that has lost its way to there. */
export function readWorkload(spec: MapValue, about: ObjectHeader, sites: readonly Site[] = listIn(spec)): Workload {
  const hostNetwork = settingAt(spec, ["hostNetwork"]);
  const list = sites.find(isListSite);
  const tolerations = tolerationsOf(sites);
  return {
    kind: "workload",
    ...about,
    tolerations:
      list || !spec.partial ? tolerations : { ...tolerations, gaps: [...tolerations.gaps, gapOfValue(spec)] },
    list: list?.holder,
    selector: labelsIn(settingAt(spec, ["nodeSelector"])),
    terms: termsOf(settingAt(spec, ["affinity"])),
    nodeName: namedIn(spec, "nodeName"),
    runtimeClass: namedIn(spec, "runtimeClassName"),
    hostNetwork: hostNetwork
      ? hostNetwork.kind === "scalar"
        ? isTrue(hostNetwork)
        : [gapOfValue(hostNetwork)]
      : false,
    resources: ["containers", "initContainers"].flatMap((name) => resourcesIn(settingAt(spec, [name]))),
    tolerate: (entries) => addEntries(spec, list?.holder.name ?? LIST, entries),
  };
}

/** The `tolerations` of a map, also if they are misspelt. */
export function listIn(holder: MapValue): Site[] {
  return locate(holder, OWN_LIST, "");
}

export function tolerationsOf(sites: readonly Site[]): Tolerations {
  const known = sites.filter(isListSite).flatMap(({ entries }) => entries.map(readToleration));
  return { known, gaps: gapsOfSites(sites) };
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
    return whole.known.length > 0
      ? whole
      : unknownRequirements(whole.gaps[0] ?? { reason: "empty", at: term.origin.span });
  });
  return terms.kind === "list" && !terms.partial ? known : [...known, unknownRequirements(gapOfValue(terms))];
}

function namedIn(spec: MapValue, name: string): NameReference | undefined {
  const field = fieldOf(spec, name);
  return !field || isNull(field.value) || scalarText(field.value) === ""
    ? undefined
    : { name: textOrGap(field.value), at: field.value.origin };
}

function resourcesIn(containers: Value | undefined): (string | Gap)[] {
  const amounts = itemsAt(containers).flatMap((container) =>
    ["limits", "requests"].flatMap((name) => settingAt(container, ["resources", name]) ?? []),
  );
  const names = amounts.flatMap((each) => (each.kind === "map" ? each.fields.map(({ name }) => name) : []));
  const unread = amounts.filter((each) => each.kind !== "map" || each.partial).map(gapOfValue);
  return [...new Set(names.filter(isExtendedResource)), ...[...gapsAlong(containers, [EACH]), ...unread].slice(0, 1)];
}
