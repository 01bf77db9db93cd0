// Faults that a variable's type causes on the way to a dynamic block.
import type { Dialect } from "../../catalog/dialects";
import { readEntry } from "../../scheduling/entry";
import type { InputSite, ListSite } from "../../scheduling/site";
import { replace } from "../../terraform/edit/members";
import { patchOf } from "../../terraform/edit/patch";
import { enclose, isIdentifier } from "../../terraform/edit/print";
import { ItemsSyntax } from "../../terraform/edit/syntax";
import { readType } from "../../terraform/evaluate/types";
import { discardedFrom, list, map, unlessRefused } from "../../terraform/evaluate/values";
import { iteratorOf } from "../../terraform/modules/expansion";
import type { Module } from "../../terraform/modules/module";
import type { Block, Expression } from "../../terraform/syntax/ast";
import { attributeOf, blocksOf, isDynamic, spanOf, stepsOf, stringOf, textOf } from "../../terraform/syntax/walk";
import type { Patch } from "../../values/edit";
import { spanKey } from "../../values/span";
import { nearest } from "../../values/spelling";
import { fieldOf, type MapValue } from "../../values/value";
import { isEntryBlock } from "./entry-block";

/** Variables whose entries are declared as plain values, while a dynamic block reads fields off them. */
export function declaredTypeSites({ holder, dialect }: ListSite, module: Module): InputSite[] {
  const { syntax } = holder.origin;
  const items = syntax instanceof ItemsSyntax ? syntax.items : [];
  return items.flatMap((item) => (item.kind === "block" && isDynamic(item) ? declaredType(item, dialect, module) : []));
}

function declaredType(dynamic: Block, dialect: Dialect, module: Module): InputSite[] {
  const collection = attributeOf(dynamic, "for_each")?.value;
  if (collection?.kind !== "access" || collection.of.kind !== "name" || collection.of.name !== "var") return [];
  const name = stringOf(collection.key) ?? "";
  const variable = module.block("variable", name);
  const written = attributeOf(variable, "type")?.value;
  const type = written && unlessRefused(() => readType(written));
  const read = fieldsReadBy(dynamic);
  if (!variable || !written || (type?.kind !== "map" && type?.kind !== "list" && type?.kind !== "set")) return [];
  if (read.length === 0 || !["string", "number", "bool"].includes(type.of.kind)) return [];

  const declaration = {
    origin: { span: spanOf(written) },
    ...(type.kind === "map"
      ? ({ of: "list", says: textOf(written) } as const)
      : ({ of: "entries", says: type.of.kind } as const)),
    enforcer: "Terraform",
    repair: redeclare(variable, written, read),
  };
  const trail = [{ at: spanOf(collection), message: `Each entry is read as an object with ${read.join(", ")}.` }];
  const shared = module.otherUsers(collection.of).length > 0;
  return [{ kind: "input", dialect, name, trail, values: [], declarations: [declaration], shared }];
}

/** The fields that the content takes from each element with no way round, as `try` would give. */
function fieldsReadBy(dynamic: Block): string[] {
  const [content] = blocksOf(dynamic, "content");
  const names = (content?.items ?? []).flatMap((item) => {
    const value = item.kind === "attribute" ? item.value : undefined;
    const [of, key] =
      value?.kind === "access"
        ? [value.of, value.key]
        : value?.kind === "call" && value.name === "lookup"
          ? value.args
          : [];
    return of && stepsOf(of)?.join(".") === `${iteratorOf(dynamic)}.value` ? (stringOf(key) ?? []) : [];
  });
  return [...new Set(names)].filter(isIdentifier);
}

function redeclare(variable: Block, type: Expression, fields: readonly string[]): Patch | undefined {
  const fallback = attributeOf(variable, "default")?.value;
  const isEmpty = fallback === undefined || /^(null|\{\s*\}|\[\s*\])$/.test(textOf(fallback));
  if (!isEmpty || (fallback && fallback.file !== type.file)) return undefined;
  const object = enclose(
    "list(object({",
    fields.map((name) => `${name} = optional(string)`),
    "}))",
  );
  return patchOf(type.file, [replace(type, object), ...(fallback?.kind === "object" ? [replace(fallback, "[]")] : [])]);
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
  const unknownFieldFate = "the variable's type discards it without a word";
  return { ...dialect, fields: Object.fromEntries(names), unknownFieldFate };
}

/** A field that was not written has no place of its own. */
function isOmitted(object: MapValue, name: string): boolean {
  const field = fieldOf(object, name);
  return field !== undefined && spanKey(field.origin.span) === spanKey(object.origin.span);
}
