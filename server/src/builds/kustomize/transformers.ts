// What kustomize changes in other ways than by the patches that a kustomization lists.
import { dirname, resolve } from "node:path";
import { attempt, NotChecked } from "../../base/limits";
import { fieldOf, isString, itemsAt, stringAt, valueAt, type Value } from "../../base/value";
import { REPLACED_FIELDS, TRANSFORMERS } from "../../catalog/admission";
import { findKind, KINDS } from "../../catalog/kubernetes";
import { readDocuments } from "../../lang/yaml/reader";
import { valuesIn } from "../../model/lists/by-name";
import { unreadPool } from "../../model/pools/pool";
import { mutationsInPatch } from "../../model/workloads/read-mutation";
import type { ClusterObject, PodMutation } from "../../model/workloads/workload";
import type { Project } from "../project";
import { plainName } from "./kustomization";

/** Of the `replacements` in a document, and of a transformer with the patch files that it names. */
export function clusterObjectsOfTransformers(document: Value, file: string, project: Project): ClusterObject[] {
  const replaced = valuesIn(document).flatMap((target) => {
    const paths = valueAt(target, REPLACED_FIELDS);
    return paths ? changesBy(paths, aimOf(valueAt(target, "select"))) : [];
  });
  if (!TRANSFORMERS.includes(stringAt(document, "kind") ?? "")) return replaced;
  const named = [valueAt(document, "path"), ...itemsAt(document, "paths")].filter(isString).flatMap(({ text }) => {
    const patches = attempt(() => readDocuments(project.read(resolve(dirname(file), text))));
    return patches instanceof NotChecked ? [] : patches;
  });
  const to = aimOf(valueAt(document, "target"));
  return [document, ...named].flatMap((body) => changesBy(body, to));
}

type Aim = Extract<PodMutation["to"], { resourceKind?: string }>;

/** For a change that is not a pool's own text, such as a JSON patch. What comes of the pool is unknown. */
export function changedPools(change: Value, { resourceKind, name }: Aim): ClusterObject[] {
  const isChanged = (value: Value): boolean =>
    isString(value) ? /[./](taints|labels|requirements)\b/i.test(value.text) : !!fieldOf(value, "taints");
  return resourceKind !== undefined &&
    findKind(KINDS, undefined, resourceKind)?.pool &&
    valuesIn(change).some(isChanged)
    ? [unreadPool(resourceKind, { reason: "patched-pool", at: change.origin.span }, name)]
    : [];
}

function changesBy(change: Value, to: Aim): ClusterObject[] {
  return [
    ...mutationsInPatch(change, { by: { resourceKind: "Kustomization" }, to }, "patch"),
    ...changedPools(change, to),
  ];
}

function aimOf(selector: Value | undefined): Aim {
  return { resourceKind: plainName(stringAt(selector, "kind")), name: plainName(stringAt(selector, "name")) };
}
