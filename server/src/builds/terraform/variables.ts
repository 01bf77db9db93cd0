// Lists that go wrong as they are given to a variable, before anything reads them.
import { fieldOf, itemsAt, type Field, type MapValue, type Value } from "../../base/value";
import { POD_TOLERATIONS, POOL_TAINTS, type Dialect } from "../../catalog/dialects";
import { listKindOf, mentionsList } from "../../catalog/keywords";
import type { Type } from "../../lang/hcl/evaluate/types";
import { unknown } from "../../lang/hcl/evaluate/values";
import type { Block } from "../../lang/hcl/syntax/ast";
import { attributeOf, labelOf, textOf } from "../../lang/hcl/syntax/walk";
import { looksLikeEntry } from "../../model/lists/entry";
import { listSite } from "../../model/lists/list-site";
import type { Site } from "../../model/site";
import type { Plan, PlannedObject } from "./plan";

const DIALECTS: Readonly<Record<string, Dialect>> = {
  tolerations: { ...POD_TOLERATIONS, decoder: "Terraform" },
  taints: { ...POOL_TAINTS, decoder: "Terraform" },
};

/** Lists that go wrong as they are given to a variable, before anything reads them. */
export function readVariables(plan: Plan): PlannedObject[] {
  return plan.liveModules().map((module) => ({
    sites: () => module.typedInputs(mayTakeList).flatMap(({ field, type }) => sitesAt(field, type, undefined)),
  }));
}

/** By its name or its type. */
function mayTakeList(variable: Block): boolean {
  const type = attributeOf(variable, "type")?.value;
  return type !== undefined && mentionsList(`${labelOf(variable)} ${textOf(type)}`);
}

function sitesAt(field: Field, type: Type, parent: MapValue | undefined): Site[] {
  const { name, value } = field;
  const dialect = DIALECTS[listKindOf(name) ?? ""];
  if (!dialect || (type.kind !== "list" && type.kind !== "set")) return sitesBelow(value, type);
  const keyOnly = listSite(parent, { ...field, value: unknown(value.origin) }, dialect, "variable");
  const repeated = keyOnly.repeats.length > 0 ? [keyOnly] : [];
  if (!["object", "map", "any"].includes(type.of.kind) || !looksLikeEntry(value, dialect)) return repeated;
  const values = [{ holder: field, latent: false }];
  return [...repeated, { kind: "input", dialect, name, trail: [], values, declarations: [], shared: false }];
}

function sitesBelow(value: Value, type: Type): Site[] {
  if (type.kind === "list" || type.kind === "set") return itemsAt(value).flatMap((item) => sitesBelow(item, type.of));
  if (value.kind !== "map") return [];
  if (type.kind === "map") return value.fields.flatMap((field) => sitesBelow(field.value, type.of));
  return (type.kind === "object" ? type.attributes : []).flatMap((attribute) => {
    const field = fieldOf(value, attribute.name);
    return field ? sitesAt(field, attribute.type, value) : [];
  });
}
