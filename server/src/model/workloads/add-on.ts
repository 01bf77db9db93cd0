// A platform's managed add-on as a workload: what it tolerates as shipped, or as it is configured.
import type { DataMap, Patch } from "../../base/edit";
import type { Span } from "../../base/span";
import { valueAt, write, type Value } from "../../base/value";
import { ADD_ONS, kindOfAddOn, type AddOn } from "../../catalog/add-ons";
import { gapOfValue, NO_ITEMS, settingAt, unknownItems } from "../gap";
import { isBarred, type Pool } from "../pools/pool";
import type { PodMutation } from "./pod-mutation";
import { tolerationData, type Toleration } from "./toleration";
import { readWorkload, type Workload } from "./workload";

type ClusterObject = Pool | Workload | PodMutation;

/** An add-on that a cluster has, and the configuration that it is given. */
export interface InstalledAddOn {
  readonly row: AddOn;
  readonly at: Span;
  /** The document in its string, or an unknown value. Undefined if it has none. */
  readonly configuration?: Value;
  /** Writes a configuration where there is none. */
  readonly configure?: (configuration: DataMap) => Patch | undefined;
}

export function addOnWorkload({ row, at, configuration, configure }: InstalledAddOn): Workload {
  const header = { resourceKind: kindOfAddOn(row), name: row.name, namespace: "kube-system", at };
  const shipped = row.tolerations.map(({ key = "", effect = "", seconds = "" }): Toleration => {
    return { key, operator: "Exists", value: "", effect, seconds: String(seconds), addedBy: row.platform };
  });
  // A list replaces the shipped one, so a new list repeats that. An entry with no key is not worth spreading.
  const withShipped = (entries: readonly DataMap[]): DataMap[] => [
    ...shipped
      .filter(({ key }) => key)
      .map(tolerationData)
      .filter((each) => each !== undefined),
    ...entries,
  ];
  const path = row.settings ?? [];
  const settings = settingAt(configuration, path);
  if (settings?.kind === "map") {
    const own = readWorkload(settings, header);
    if (own.list && settingAt(settings, [own.list.name])) return own;
    const tolerations = { known: shipped, gaps: own.tolerations.gaps };
    return { ...own, tolerations, tolerate: (entries) => own.tolerate(withShipped(entries)) };
  }
  return {
    kind: "workload",
    ...header,
    tolerations: settings ? unknownItems(gapOfValue(settings)) : { known: shipped, gaps: [] },
    selector: NO_ITEMS,
    terms: [],
    hostNetwork: false,
    resources: [],
    tolerate(entries) {
      const [name, list] = [path[0], { tolerations: withShipped(entries) }];
      if (!configuration) return configure?.(name === undefined ? list : { [name]: list });
      const isNew = name !== undefined && !valueAt(configuration, name);
      return isNew ? write(configuration, { op: "add-field", name, value: list }) : undefined;
    },
  };
}

/** Undefined for any other workload. */
export function addOnOf({ resourceKind, name }: Workload): AddOn | undefined {
  return resourceKind.endsWith(" add-on")
    ? ADD_ONS.find((row) => row.name === name && kindOfAddOn(row) === resourceKind)
    : undefined;
}

/**
 * Which of a build's objects to keep. An add-on is of no interest beside a pool that takes any pod. Where it is kept,
 * it stands for the workload that is otherwise guessed from its configuration. A self-managed one is not kept if
 * something else `mayConfigure` it.
 */
export function addOnFilter(
  objects: readonly ClusterObject[],
  mayConfigure = (): boolean => false,
): (object: ClusterObject) => boolean {
  const isAddOn = (object: ClusterObject): object is Workload => object.kind === "workload" && !!addOnOf(object);
  const pools = objects.filter((object) => object.kind === "pool");
  if (!pools.every(isBarred)) return (object) => !isAddOn(object);
  const lists = objects.filter(isAddOn).flatMap(({ list }) => list?.origin.span ?? []);
  const isRead = ({ list }: Workload): boolean =>
    lists.some(({ file, start }) => file === list?.origin.span.file && start === list.origin.span.start);
  return (object) => {
    if (object.kind !== "workload") return true;
    return addOnOf(object)?.isSelfManaged ? !mayConfigure() : !object.unknownReceiver || !isRead(object);
  };
}
