import type { DataMap, Patch } from "../../base/edit";
import type { Secrets } from "../../base/secrets";
import type { Span } from "../../base/span";
import type { Field, Origin } from "../../base/value";
import { joined, type Answer, type Gap } from "../gap";
import { openPool, type Pool } from "../pools/pool";
import type { Requirement, Requirements } from "../requirement";
import type { ObjectName, Tolerations } from "./toleration";

/** What a scope has that decides where pods run. */
export type ClusterObject = Pool | Workload | PodMutation;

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
  readonly nodeName?: Named;
  readonly runtimeClass?: Named;
  readonly hostNetwork: Answer;
  /** The extended resources that it asks for. A gap stands for any. */
  readonly resources: readonly (string | Gap)[];
  /** What its texts may hold that must not be shown. */
  readonly secrets?: Secrets;
  /** Writes more tolerations, given with Kubernetes' field names, where its author would. */
  tolerate(entries: readonly DataMap[]): Patch | undefined;
}

/** The same object, which for these reasons may have more tolerations, or more labels and taints. */
export function withGaps(object: ClusterObject, gaps: readonly Gap[]): ClusterObject {
  if (object.kind === "pool") return openPool(object, gaps);
  return gaps.length === 0 ? object : { ...object, tolerations: joined([object.tolerations, { known: [], gaps }]) };
}

/** All that its selector and its affinity ask for. */
export function selectionOf({ selector, terms }: Workload): Requirement[] {
  return [selector, ...terms].flatMap(({ known }) => known);
}

/** The kustomization that applies a patch, and then those that it builds on. */
export type Lineage = readonly string[];

export interface Named {
  readonly name: string | Gap;
  readonly at: Origin;
}

/** Something that changes other objects' pods: a RuntimeClass, a patch, a mutating policy. */
export interface PodMutation {
  readonly kind: "mutation";
  /** The object that it is, or is written in. */
  readonly by: ObjectName;
  readonly at: Span;
  /** What is left out or unknown matches any workload. Only a RuntimeClass is certain to reach one. */
  readonly to:
    | { readonly runtimeClass: string | undefined }
    | { readonly resourceKind?: string; readonly name?: string; readonly namespace?: string };
  readonly lineage?: Lineage;
  readonly tolerations: Tolerations;
  /** It has a gap where it may replace the workload's own selector. */
  readonly selector: Requirements;
  /** What its texts may hold that must not be shown. */
  readonly secrets?: Secrets;
}
