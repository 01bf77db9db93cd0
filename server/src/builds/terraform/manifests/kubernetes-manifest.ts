// `kubernetes_manifest`, which fits its object to the schema of its kind before it sends it.
import gte from "semver/functions/gte";
import { isString, type Field, type Value } from "../../../base/value";
import type { UnknownFieldFate } from "../../../catalog/dialects";
import { DROPS_UNKNOWN_FIELDS_SINCE } from "../../../catalog/terraform/providers";
import { inManifest } from "../../../catalog/terraform/resources";
import type { ListSite } from "../../../model/lists/list-site";
import { inDialect } from "../../../model/lists/locate";
import { clusterObjectsIn } from "../../../model/objects/cluster-objects";
import { sitesOfObject } from "../../../model/objects/lists";
import { fieldAt, isListSite, type Site } from "../../../model/site";
import { embeddedSites, installsLocalChart } from "../documents/documents";
import { delivered } from "../entries";
import type { Plan, PlannedObject } from "../plan";
import { admittedManifestPod } from "./admitted-pods";
import { blankSites, neverEmptied } from "./blank-fields";
import { manifestResources, type Manifest, type Steps } from "./manifest-resource";

export function readKubernetesManifests(plan: Plan): PlannedObject[] {
  return plan.once(manifestResources).map((manifest) => ({
    resource: manifest,
    sites: () => [...sitesOf(manifest, plan), ...admittedManifestPod(manifest, plan)],
    clusterObjects: () => clusterObjectsIn(manifest.object, plan.project.settings),
  }));
}

function* sitesOf(manifest: Manifest, plan: Plan): Iterable<Site> {
  const { object } = manifest;
  if (installsLocalChart(object, plan)) return;
  yield* embeddedSites(object, manifest, plan);
  for (const found of sitesOfObject(object, plan.project.settings)) {
    const field = fieldAt(found);
    const path = field && pathTo(field, object);
    // What has no path lies inside a string, which the provider passes on as it is.
    const site = path ? fitted(found, path, manifest) : found;
    if (!path || !isListSite(site)) yield site;
    else yield* [asConverted(site, manifest, plan), ...blankSites(site, path, manifest, plan)];
  }
}

/** A field that the schema lacks may be dropped inside an entry of any list, and fails the plan elsewhere. */
function fitted(site: Site, path: Steps, { hasSchema, provider }: Manifest): Site {
  const isInEntry = isListSite(site) || path.some((step) => typeof step === "number");
  const isDropped = isInEntry && (!provider || gte(provider.version, DROPS_UNKNOWN_FIELDS_SINCE));
  const fate: UnknownFieldFate = isDropped ? { is: "dropped", by: "kubernetes_manifest" } : { is: "fails-plan" };
  const converted = inDialect(site, (dialect) => inManifest(dialect, hasSchema));
  return delivered(converted, hasSchema ? fate : { is: "no-effect" });
}

/** The list as the provider reads it. */
function asConverted(site: ListSite, { isBuiltIn }: Manifest, { project }: Plan): ListSite {
  const entries = site.entries.map((entry) => {
    // The provider reads any string that spells a whole number, such as "3e2".
    const { mistyped, field } = entry.seconds;
    const text = mistyped && isString(field?.value) ? field.value.text : "";
    const isWhole = /^[-+]?[\d.]+(e[-+]?\d+)?$/i.test(text) && Number.isSafeInteger(Number(text));
    return isWhole ? { ...entry, seconds: { text: String(Number(text)), field } } : entry;
  });
  return isBuiltIn ? neverEmptied({ ...site, entries }, project) : { ...site, entries };
}

function pathTo(wanted: Field, value: Value): Steps | undefined {
  if (value.kind === "list") {
    for (const [index, item] of value.items.entries()) {
      const rest = pathTo(wanted, item);
      if (rest) return [value.partial ? NaN : index, ...rest];
    }
  }
  for (const field of value.kind === "map" ? value.fields : []) {
    const rest = field === wanted ? [] : pathTo(wanted, field.value);
    if (rest) return [field.name, ...rest];
  }
  return undefined;
}
