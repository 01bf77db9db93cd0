// `kubernetes_manifest`, which fits its object to the schema of its kind before it sends it.
import { listKindOf } from "../../../catalog/keywords";
import { findKind, KINDS } from "../../../catalog/kubernetes";
import { inManifest, MANIFEST } from "../../../catalog/terraform";
import { dropsStrayFields } from "../../../catalog/terraform-providers";
import { inDialect } from "../../../scheduling/locate";
import type { ProviderInForce } from "../../../scheduling/managed-list";
import { fieldAt, isListSite, type ListSite, type Site } from "../../../scheduling/site";
import { withoutBlanks } from "../../../terraform/evaluate/placeholders";
import { labelOf } from "../../../terraform/syntax/walk";
import { type Field, isNull, isString, type MapValue, type Value } from "../../../values/value";
import { identityOf, sitesOfObject } from "../../kubernetes/objects";
import { argumentOf, isLive, type Live } from "../arguments";
import { delivered } from "../documents/delivery";
import { embeddedSites, installsLocalChart } from "../documents/kubectl-manifest";
import type { Plan, Planned } from "../plan";
import { ComputedFields, type Steps } from "./computed-fields";
import { blankSites, neverEmptied } from "./manifest-blanks";

export interface Manifest extends Live {
  readonly object: MapValue;
  /** Whether its kind is in the catalog, and so has a schema that types every entry. */
  readonly hasSchema: boolean;
  /** Whether the API server itself defines its kind. It then drops what is empty, which a custom resource keeps. */
  readonly isBuiltIn: boolean;
  readonly computed: ComputedFields;
  readonly provider: ProviderInForce | undefined;
}

export function manifestsOf(plan: Plan): readonly Manifest[] {
  return plan.once(readManifests);
}

function readManifests(plan: Plan): Manifest[] {
  const instances = plan.resources(MANIFEST.provider, (type) => Object.hasOwn(MANIFEST.types, type));
  return [...instances].flatMap((planned) => readManifest(planned, plan) ?? []);
}

export function* manifestSites(plan: Plan): Iterable<Site> {
  for (const manifest of manifestsOf(plan)) {
    const { object } = manifest;
    if (installsLocalChart(manifest, plan)) continue;
    yield* embeddedSites(manifest);
    for (const found of sitesOfObject(object, plan.project.settings)) {
      const field = fieldAt(found);
      const path = field && pathTo(field, object);
      // What has no path lies inside a string, which the provider passes on as it is.
      const site = path ? fitted(found, path, manifest) : found;
      if (!path || !isListSite(site)) yield site;
      else yield* [asConverted(site, manifest, plan), ...blankSites(site, path, manifest, plan)];
    }
  }
}

function readManifest(planned: Planned, plan: Plan): Manifest | undefined {
  if (!isLive(planned)) return undefined;
  const given = argumentOf(planned, "manifest");
  // A list that is null by default is meant to be left so, and then drifts.
  const object = given && withoutBlanks(given, ({ name, value }) => isNull(value) && listKindOf(name) !== undefined);
  if (object?.kind !== "map") return undefined;
  const { group, kind = "" } = identityOf(object);
  const row = findKind(KINDS, group, kind);
  const hasSchema = group !== undefined && row !== undefined && !row.isUntyped;
  return {
    ...planned,
    object,
    hasSchema,
    isBuiltIn: hasSchema && (!group.includes(".") || group.endsWith(".k8s.io")),
    computed: new ComputedFields(planned),
    provider: plan.versions.inForce(MANIFEST, labelOf(planned.block)),
  };
}

/** A field that the schema lacks may be dropped inside an entry of any list, and fails the plan elsewhere. */
function fitted(site: Site, path: Steps, { hasSchema, provider }: Manifest): Site {
  const isInEntry = isListSite(site) || path.some((step) => typeof step === "number");
  const isDropped = isInEntry && (!provider || dropsStrayFields(provider.version));
  const fate = isDropped ? "kubernetes_manifest drops it without a word" : "every plan fails";
  return delivered(
    inDialect(site, (dialect) => inManifest(dialect, hasSchema)),
    hasSchema ? fate : "it has no effect",
  );
}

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
