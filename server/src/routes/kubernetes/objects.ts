import { ANNOTATION_TOLERATIONS } from "../../catalog/dialects";
import { ANY_KIND, findKind, groupOf, isLookAlike, KINDS, RETIRED_ANNOTATION } from "../../catalog/kubernetes";
import type { Resource } from "../../catalog/resource";
import type { CatalogSettings } from "../../catalog/settings";
import { homeOf, listSite, locate, locateByShape, mapsAt } from "../../scheduling/locate";
import type { Site } from "../../scheduling/site";
import { attempt, NotChecked } from "../../values/limits";
import { fieldOf, isString, itemsAt, type MapValue, stringAt, type Value } from "../../values/value";
import { embeddedSource } from "../../yaml/embedded";
import { readDocument } from "../../yaml/reader";

/** The owner of a list in a document that has no kind. */
export const KINDLESS = "object";

/** What an object is, where that is said outside it: by a typed list, or the target of a patch. */
export interface Identity {
  readonly group?: string;
  readonly kind?: string;
}

export function identityOf(object: Value): Identity {
  const apiVersion = stringAt(object, "apiVersion");
  return { group: apiVersion === undefined ? undefined : groupOf(apiVersion), kind: stringAt(object, "kind") };
}

/** The sites of one document, or of each item of a List. */
export function sitesOfObject(object: Value, settings: CatalogSettings, identity = identityOf(object)): Site[] {
  const { group, kind = "" } = identity;
  if (kind.endsWith("List") && fieldOf(object, "items")) {
    const typed = { group, kind: kind.slice(0, -"List".length) };
    return itemsAt(object, "items").flatMap((item) =>
      sitesOfObject(item, settings, fieldOf(item, "kind") ? identityOf(item) : typed),
    );
  }
  const custom = findKind(settings.resources, group, kind);
  if (!custom && group !== undefined && isLookAlike(group)) return [];
  const resource = custom ?? findKind(KINDS, group, kind);
  if (!resource || object.kind !== "map" || isValuesFile(object, resource))
    return locateByShape(object, kind || KINDLESS);

  // With no apiVersion this may be another project's kind of the same name, which may have lists elsewhere.
  const sites = locate(object, group === undefined ? { ...resource, complete: false } : resource, kind);
  return [...sites, ...annotationSites(object, resource, kind)];
}

/** The sites of a patch, which is of its target's kind whatever it calls itself. */
export function sitesOfPatch(patch: Value, target: Identity, settings: CatalogSettings): Site[] {
  if (target.kind !== undefined) return sitesOfObject(patch, settings, target);
  return patch.kind === "map" ? locate(patch, ANY_KIND, "workload") : [];
}

/** Charts let their users choose `kind: DaemonSet`, in values that are no DaemonSet. */
function isValuesFile(object: MapValue, { pods }: Resource): boolean {
  return pods !== undefined && !["metadata", "spec", "template"].some((name) => fieldOf(object, name));
}

function annotationSites(object: MapValue, { pods = [], lists: [place] }: Resource, owner: string): Site[] {
  const annotations = pods.flatMap((pod) => mapsAt(object, [...pod, "metadata", "annotations"]));
  return annotations.flatMap((map): Site[] => {
    const field = fieldOf(map, RETIRED_ANNOTATION);
    const source = field && isString(field.value) ? embeddedSource(field.value) : undefined;
    const list = source && attempt(() => readDocument(source));
    if (!field || !place || !list || list instanceof NotChecked) return [];
    // The API server still validates the list, though nothing acts on it.
    const validated = listSite(undefined, { ...field, value: list }, ANNOTATION_TOLERATIONS, owner);
    return [{ kind: "annotation", field, list, home: homeOf(object, place) }, validated];
  });
}
