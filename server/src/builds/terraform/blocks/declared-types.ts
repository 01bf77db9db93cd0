// Faults that a variable's type causes on the way to a dynamic block.
import { spanKey } from "../../../base/span";
import { nearest } from "../../../base/spelling";
import { fieldOf, type MapValue } from "../../../base/value";
import type { Dialect } from "../../../catalog/dialects";
import type { Type } from "../../../lang/hcl/evaluate/types";
import { readType } from "../../../lang/hcl/evaluate/convert";
import { discardedFrom, list, map, unlessInvalid } from "../../../lang/hcl/evaluate/values";
import type { ModuleInstance } from "../../../lang/hcl/modules/instance";
import type { Block, Expression } from "../../../lang/hcl/syntax/ast";
import { attributeOf, spanOf, stringLiteralOf, textOf } from "../../../lang/hcl/syntax/walk";
import { readEntry } from "../../../model/lists/entry";
import type { ListSite } from "../../../model/lists/list-site";
import type { Declaration, InputSite } from "../../../model/site";
import { trailStep } from "../../../model/trail";
import { certainFields } from "./element-reads";
import { isEntryBlock } from "./entry-block";
import { redeclare } from "./redeclare";

/** A variable whose elements are declared as plain values, while the dynamic block reads fields off them. */
export function declaredTypeSite(dynamic: Block, dialect: Dialect, instance: ModuleInstance): InputSite | undefined {
  const collection = attributeOf(dynamic, "for_each")?.value;
  if (collection?.kind !== "access" || collection.of.kind !== "name" || collection.of.name !== "var") return undefined;
  const name = stringLiteralOf(collection.key) ?? "";
  const variable = instance.module.block("variable", name);
  const written = attributeOf(variable, "type")?.value;
  const type = written && unlessInvalid(() => readType(written));
  const fault = type && faultOf(type, written);
  const read = certainFields(dynamic);
  if (!fault || read.length === 0) return undefined;

  const others = instance.otherUsers(collection.of);
  const values = [attributeOf(variable, "default"), ...instance.argumentsFor(name)].flatMap(
    (given) => given?.value ?? [],
  );
  const repair = redeclare({ type, written, values, users: [collection.of, ...others] });
  const declaration = { origin: { span: spanOf(written) }, ...fault, enforcer: "Terraform", repair };
  const trail = [trailStep("read-as-object", spanOf(collection), ...read)];
  const shared = others.length > 0 || instance.mayBeSetUnseen(name);
  return { kind: "input", dialect, name, trail, values: [], declarations: [declaration], shared };
}

function faultOf(type: Type, written: Expression): Pick<Declaration, "of" | "types"> | undefined {
  const isPlain = ({ kind }: Type): boolean => ["string", "number", "bool"].includes(kind);
  switch (type.kind) {
    case "object":
      // A loop over an object takes each attribute as an element.
      return type.attributes.some((each) => isPlain(each.type)) ? { of: "list" } : undefined;
    case "map":
      return isPlain(type.of) ? { of: "list", types: [textOf(written)] } : undefined;
    case "list":
    case "set":
      return isPlain(type.of) ? { of: "entries", types: [type.of.kind] } : undefined;
    default:
      return undefined;
  }
}

/** Fields that an object type drops, because it declares them in another spelling. */
export function discardedFieldSites(site: ListSite): ListSite[] {
  return site.entries.flatMap(({ written }) => {
    const object = isEntryBlock(written) ? written.instance.element?.value : undefined;
    if (object?.kind !== "map" || discardedFrom(object).length === 0) return [];
    const dialect = dialectOfType(object, site.dialect);
    const omitted = Object.values(dialect.fields).filter((name) => isOmitted(object, name));
    const lost = discardedFrom(object).filter(({ name }) => nearest(name, omitted) !== undefined);
    if (lost.length === 0) return [];
    const entry = map(lost, object.origin, true);
    const holder = { ...site.holder, value: list([entry], site.holder.origin, true) };
    return [{ ...site, dialect, holder, entries: [readEntry(entry, dialect)] }];
  });
}

function dialectOfType({ fields }: MapValue, dialect: Dialect): Dialect {
  const declared = fields.map(({ name }) => name);
  const names = Object.entries(dialect.fields).flatMap(([role, name]) => {
    const spelt = nearest(name, declared);
    return spelt === undefined ? [] : [[role, spelt] as const];
  });
  return { ...dialect, fields: Object.fromEntries(names), unknownFieldFate: { is: "dropped-by-type" } };
}

/** A field that was not written has no place of its own. */
function isOmitted(object: MapValue, name: string): boolean {
  const field = fieldOf(object, name);
  return field !== undefined && spanKey(field.origin.span) === spanKey(object.origin.span);
}
