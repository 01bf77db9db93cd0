// A conversion gives a scalar its type whatever quotes it has, so the repair for a wrong one lies with the conversion.
import type { Edit, Patch } from "../../../base/edit";
import type { Value } from "../../../base/value";
import { replace } from "../edit/items";
import { patchOf } from "../edit/patch";
import type { Expression } from "../syntax/ast";
import { spanOf } from "../syntax/walk";
import type { Type } from "./type-of";

const DECLARATIONS = new WeakMap<Type, Expression>();

export function declaredAt(type: Type, written: Expression | undefined): Type {
  if (written) DECLARATIONS.set(type, written);
  return type;
}

/** For a scalar that has been converted to this type. */
export function heldTo(type: Type, value: Value): Value {
  if (value.kind !== "scalar" || (value.type === "string" && !/^-?\d+$/.test(value.text))) return value;
  const written = DECLARATIONS.get(type);
  // Whatever else reads the variable gets the new type too.
  const redeclare = (edit: Edit): Patch | undefined => {
    const patch = written && edit.op === "set" ? patchOf(written.file, [replace(written, typeof edit.to)]) : undefined;
    return patch && { ...patch, risky: true };
  };
  const trail = written ? [{ at: spanOf(written), message: "The value's type is declared here." }] : [];
  const way = (name: string): string =>
    written
      ? `Change its declared type to ${name}`
      : `Terraform has converted it, so pass it through to${name} where it is used`;
  const typedBy = {
    span: value.origin.span,
    trail: [...(value.origin.trail ?? []), ...trail],
    syntax: { write: redeclare },
  };
  return { ...value, typedBy, stringBy: way("string"), numberBy: way("number") };
}
