// The pools, workloads and grants in one object, whichever language it came from.
import { KINDLESS_DOCUMENTS } from "../../catalog/kindless";
import type { CatalogSettings } from "../../catalog/settings";
import { poolsIn } from "../../placement/read-pools";
import { type About, listIn, readWorkload, tolerationsOf } from "../../placement/read-workload";
import { settingAt } from "../../placement/reading";
import { labelsIn, scalarText } from "../../placement/requirement";
import type { Grant, Member, Workload } from "../../placement/workload";
import { rootsOf } from "../../scheduling/by-name";
import { locate, mapsAt } from "../../scheduling/locate";
import { quote } from "../../values/spelling";
import { fieldOf, itemsAt, type MapValue, type Value, valueAt } from "../../values/value";
import { identityOf, resourceOf } from "./objects";

export function membersOfObject(object: Value, settings: CatalogSettings, identity = identityOf(object)): Member[] {
  const { group, kind = "" } = identity;
  if (kind.endsWith("List") && fieldOf(object, "items")) {
    const typed = { group, kind: kind.slice(0, -"List".length) };
    return itemsAt(object, "items").flatMap((item) =>
      membersOfObject(item, settings, fieldOf(item, "kind") ? identityOf(item) : typed),
    );
  }
  if (!kind && object.kind === "map")
    return KINDLESS_DOCUMENTS.flatMap((row) => rootsOf(object, row).flatMap((root) => poolsIn(root, row, row.name)));
  const resource = resourceOf(identity, settings);
  if (!resource || object.kind !== "map") return [];
  if (kind === "RuntimeClass") return [runtimeClassOf(object)];
  const strays = locate(object, resource, kind).filter(({ kind }) => kind === "misplaced");
  const workloads = (resource.pods ?? [])
    .flatMap((pod) => mapsAt(object, [...pod, "spec"]))
    .map((spec): Workload => readWorkload(spec, aboutOf(object, kind), [...listIn(spec), ...strays]));
  return [...poolsIn(object, resource, kind), ...workloads];
}

export function aboutOf(object: Value, owner: string): About {
  const name = valueAt(object, "metadata", "name") ?? valueAt(object, "metadata", "generateName");
  const { span: at } = (name ?? valueAt(object, "kind") ?? object).origin;
  return { owner, name: scalarText(name), namespace: scalarText(valueAt(object, "metadata", "namespace")), at };
}

function runtimeClassOf(object: MapValue): Grant {
  const { name, at } = aboutOf(object, "RuntimeClass");
  const scheduling = settingAt(object, ["scheduling"]);
  return {
    kind: "grant",
    by: name === undefined ? "a RuntimeClass" : `the RuntimeClass ${quote(name)}`,
    at,
    to: { runtimeClass: name },
    tolerations: scheduling?.kind === "map" ? tolerationsOf(listIn(scheduling)) : { known: [], isOpen: !!scheduling },
    selector: labelsIn(settingAt(scheduling, ["nodeSelector"])),
  };
}
