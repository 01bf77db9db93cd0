// The `kubernetes_manifest` resources of a plan, each with its object.
import { isNull, type MapValue } from "../../../base/value";
import { listKindOf } from "../../../catalog/keywords";
import { findKind, KINDS } from "../../../catalog/kubernetes";
import { MANIFEST } from "../../../catalog/terraform/resources";
import { withoutBlanks } from "../../../lang/hcl/evaluate/placeholders";
import { labelOf } from "../../../lang/hcl/syntax/walk";
import type { ProviderInForce } from "../../../model/facts/managed-list";
import { identityOf } from "../../../model/objects/lists";
import { argumentOf, isLive, type Live } from "../arguments";
import type { Plan, Planned } from "../plan";
import { ComputedFields } from "./computed-fields";

export interface Manifest extends Live {
  readonly object: MapValue;
  /** Whether its kind is in the catalog, and so has a schema that types every entry. */
  readonly hasSchema: boolean;
  /** Whether the API server itself defines its kind. It then drops what is empty, which a custom resource keeps. */
  readonly isBuiltIn: boolean;
  readonly computed: ComputedFields;
  readonly provider: ProviderInForce | undefined;
}

export function manifestResources(plan: Plan): Manifest[] {
  const instances = plan.resources(MANIFEST.provider, (type) => Object.hasOwn(MANIFEST.types, type));
  return [...instances].flatMap((planned) => readManifest(planned, plan) ?? []);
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
