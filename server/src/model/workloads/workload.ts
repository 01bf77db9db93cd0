import type { DataMap, Patch } from "../../base/edit";
import type { NotChecked } from "../../base/limits";
import type { Secrets } from "../../base/secrets";
import type { Span } from "../../base/span";
import type { Field, Origin } from "../../base/value";
import type { Pool } from "../pools/pool";
import type { Requirement, Requirements } from "../requirement";
import type { Tolerations } from "./toleration";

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
  readonly install?: { readonly resourceKind: string; readonly name?: string };
  /** Its own. `Cluster` knows those that are added. */
  readonly tolerations: Tolerations;
  /** Where they are listed. */
  readonly list?: Field;
  /** Its receiver is unknown, and may add tolerations that nothing here shows. */
  readonly isPassedOn?: boolean;
  /** It shows a chart with values that real installs add to. The rules leave it alone. */
  readonly isOverridden?: boolean;
  /** It stands for whatever workloads there may be in text that cannot be read. */
  readonly isUnread?: boolean;
  /** Why that text cannot be read, if a finding may be lost by it. */
  readonly refusal?: NotChecked;
  readonly selector: Requirements;
  /** Of its required node affinity. One has to hold, unless there is none. */
  readonly terms: readonly Requirements[];
  /** With no `name`, it is unknown. */
  readonly nodeName?: Named;
  readonly runtimeClass?: Named;
  readonly hostNetwork: boolean | undefined;
  /** The extended resources that it asks for. Undefined stands for any. */
  readonly resources: readonly (string | undefined)[];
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

export interface Named {
  readonly name: string | undefined;
  readonly at: Origin;
}

/** Something that changes other objects' pods: a RuntimeClass, a patch, a mutating policy. */
export interface PodMutation {
  readonly kind: "mutation";
  /** Such as `the RuntimeClass "gvisor"`. */
  readonly by: string;
  readonly at: Span;
  /** What is left out or unknown matches any workload. Only a RuntimeClass is certain to reach one. */
  readonly to:
    | { readonly runtimeClass: string | undefined }
    | { readonly resourceKind?: string; readonly name?: string; readonly namespace?: string };
  readonly lineage?: Lineage;
  readonly tolerations: Tolerations;
  /** It is open where the grant may replace the workload's own selector. */
  readonly selector: Requirements;
  /** What its texts may hold that must not be shown. */
  readonly secrets?: Secrets;
}
