// The `kubernetes_manifest` resources of a plan, each with its object and its `computed_fields`.
import type { Patch } from "../../../base/edit";
import type { Span } from "../../../base/span";
import { isNull, isString, write, type MapValue, type Value } from "../../../base/value";
import { listKindOf } from "../../../catalog/keywords";
import { findKind, KINDS } from "../../../catalog/kubernetes";
import { DEFAULT_COMPUTED_FIELDS, MANIFEST } from "../../../catalog/terraform/resources";
import { setArgument } from "../../../lang/hcl/edit/resources";
import { withoutBlanks } from "../../../lang/hcl/evaluate/placeholders";
import { isWhollyKnown } from "../../../lang/hcl/evaluate/values";
import { isOverridden } from "../../../lang/hcl/modules/module";
import { labelOf } from "../../../lang/hcl/syntax/walk";
import type { Exemption, ProviderInForce } from "../../../model/facts/drift";
import { identityOf } from "../../../model/objects/lists";
import type { Project } from "../../project";
import { argumentOf, givenArgument, isLive, type LiveInstance } from "../arguments";
import { readSpan } from "../files/edits";
import type { Plan } from "../plan";

export interface Manifest extends LiveInstance {
  readonly object: MapValue;
  /** Whether its kind is in the catalog, and so has a schema that types every entry. */
  readonly hasSchema: boolean;
  /** Whether the API server itself defines its kind. It then drops what is empty, which a custom resource keeps. */
  readonly isBuiltIn: boolean;
  /** Its `computed_fields`: the parts of the object that the cluster may change. */
  readonly computed: Value | undefined;
  readonly provider: ProviderInForce | undefined;
}

export function manifestResources(plan: Plan): Manifest[] {
  const instances = plan.resources(Object.keys(MANIFEST.types), MANIFEST.provider);
  return instances.filter(isLive).flatMap((planned) => readManifest(planned, plan) ?? []);
}

function readManifest(planned: LiveInstance, plan: Plan): Manifest | undefined {
  const given = argumentOf(planned, "manifest");
  // A list that is null by default is meant to stay so. It is kept as null, since that drifts.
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
    computed: givenArgument(planned, "computed_fields"),
    provider: plan.versions.inForce(MANIFEST, labelOf(planned.block)),
  };
}

/** Field names and indexes. An index that is unknown is NaN. */
export type Steps = readonly (string | number)[];

/** Whether the place, or one around it, may be listed. With a schema, `["name"]` is a key of a map and never a field. */
export function mayBeComputed(place: Steps, { computed, hasSchema }: Manifest): boolean {
  if (!computed) return false;
  if (computed.kind !== "list" || !isWhollyKnown(computed)) return true;
  return computed.items.filter(isString).some(({ text }) => {
    const steps = (hasSchema ? text : text.replace(/\["(.*?)"\]/g, ".$1")).match(/\[.*?\]|[^.[\s]+/g) ?? [];
    return steps.length <= place.length && steps.every((step, index) => mayName(step, place[index]));
  });
}

export function computedFieldsFor(list: Steps, { block, computed }: Manifest): Exemption {
  const steps = list.map((step) => (typeof step === "number" ? `[${step}]` : `.${step}`));
  const [setting, address] = ["computed_fields", steps.join("").slice(1)] as const;
  const add = (): Patch | undefined => {
    if (computed) return write(computed, { op: "append", entries: [address] });
    return isOverridden(block) ? undefined : setArgument(block, setting, [...DEFAULT_COMPUTED_FIELDS, address]);
  };
  return { setting, address, add };
}

function mayName(written: string, step: string | number | undefined): boolean {
  if (typeof step !== "number") return written === step;
  return Number.isNaN(step) ? written.startsWith("[") : written === `[${step}]`;
}

const COMMENT = /\/\*[^]*?\*\/|(#|\/\/).*/g;

/** The text of a span that holds no string, less its comments. */
export function writtenText(span: Span, project: Project): string {
  return readSpan(span, project).replace(COMMENT, "");
}
