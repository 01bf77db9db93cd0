// The pools, workloads and grants in one object, whichever language it came from.
import { fieldOf, valueAt, type MapValue, type Value } from "../../base/value";
import { KINDLESS_DOCUMENTS } from "../../catalog/pools/kindless";
import { isLookAlike } from "../../catalog/kubernetes";
import type { Resource } from "../../catalog/resource";
import { isPoolLikeKind } from "../../catalog/placement-keywords";
import type { CatalogSettings } from "../../catalog/settings";
import { rootsOf } from "../lists/by-name";
import { locate, mapsAt } from "../lists/locate";
import { unreadPool } from "../pools/pool";
import { poolsIn } from "../pools/read-pools";
import { scalarText } from "../requirement";
import { clusterObjectsInValues } from "../workloads/passed-on";
import { listIn, readWorkload, type ObjectHeader } from "../workloads/read-workload";
import type { ClusterObject, Workload } from "../workloads/workload";
import { identityOf, itemsOfList, resourceOf } from "./lists";
import { mutationsOf, namespaceMutationsOf } from "./mutations";

/** The owner of tolerations in a document with no kind, which is nearly always the values of some chart. */
const VALUES = "values";

export function clusterObjectsIn(
  object: Value,
  settings: CatalogSettings,
  identity = identityOf(object),
): ClusterObject[] {
  const { group, kind = "" } = identity;
  const items = itemsOfList(object, identity);
  if (items) return items.flatMap(([item, own]) => clusterObjectsIn(item, settings, own));
  if (object.kind !== "map") return [];
  if (!kind) {
    const pools = KINDLESS_DOCUMENTS.flatMap((row) =>
      rootsOf(object, row).flatMap((root) => poolsIn(root, row, row.name)),
    );
    const header = headerOf(object, VALUES);
    return [...pools, ...clusterObjectsInValues(object, header, { reason: "unknown-receiver", at: header.at })];
  }
  const [resource, about] = [resourceOf(identity, settings), headerOf(object, kind)];
  const mutations = mutationsOf(object, group, about);
  if (mutations.length > 0 || (!resource && isLookAlike(group ?? ""))) return mutations;
  if (!resource && isPoolLikeKind(kind))
    return [unreadPool(kind, { reason: "unknown-pool-kind", at: about.at }, about.name)];
  const workloads = resource ? workloadsOf(object, resource, about) : [];
  const isOperated = workloads.length === 0 && !resource?.complete;
  return [
    ...namespaceMutationsOf(object, about),
    ...(resource ? poolsIn(object, resource, kind) : []),
    ...(isOperated ? clusterObjectsInValues(object, about, { reason: "operator", at: about.at }) : workloads),
  ];
}

export function headerOf(object: Value, resourceKind: string): ObjectHeader {
  const name = fieldOf(valueAt(object, "metadata"), "name") ?? fieldOf(valueAt(object, "metadata"), "generateName");
  // A name may be written far away, in a variable or a chart's helper. The kind is where the object is.
  const { span: at } = (fieldOf(object, "kind") ?? object).origin;
  return {
    resourceKind,
    name: scalarText(name?.value),
    namespace: scalarText(valueAt(object, "metadata", "namespace")),
    at,
  };
}

function workloadsOf(object: MapValue, resource: Resource, about: ObjectHeader): Workload[] {
  const { pods = [], podSettings = [] } = resource;
  const specs = [...pods.map((pod) => [...pod, "spec"]), ...podSettings].flatMap((path) => mapsAt(object, path));
  const strays =
    specs.length > 0 ? locate(object, resource, about.resourceKind).filter(({ kind }) => kind === "misplaced") : [];
  return specs.map((spec) => readWorkload(spec, about, [...listIn(spec), ...strays]));
}
