// Withholds the edits of a value that a type constraint or a function on its way would refuse or undo.
import { withWriter, type Data, type Edit, type Patch } from "../../../base/edit";
import { withTrail, type Field, type Origin, type Value } from "../../../base/value";
import { replace } from "../edit/items";
import { patchOf } from "../edit/patch";
import { spanOf } from "../syntax/walk";
import type { Type } from "./types";

/** For a value in whose place a null would be refused, or give way to a default. */
export function neverNull(value: Value): Value {
  return without(value, (edit) => edit.op === "set" && edit.to === null);
}

/** For a value whose type requires one scalar or one map, so that it cannot become a list. */
export function sameShape(value: Value): Value {
  const isCollection = (data: Data): boolean => typeof data === "object" && data !== null;
  return without(value, (edit) => edit.op === "wrap" || (edit.op === "set" && isCollection(edit.to)));
}

/** For an attribute of an object type. It cannot be left out: the type refuses that, or puts a null in its place. */
export function asDeclared(value: Value): Value & { readonly isDeclared: true } {
  return { ...value, isDeclared: true };
}

export function isDeclared(value: Value): boolean {
  return "isDeclared" in value;
}

/** An object type drops a field under any other name, and refuses an object that lacks one which it requires. */
export function declaredField(field: Field, isOptional = false): Field {
  return without(field, ({ op }) => op === "rename" || op === "move" || (op === "remove" && !isOptional));
}

export function onlyFields(object: Value, names: readonly string[]): Value {
  return without(object, (edit) => edit.op === "add-field" && !names.includes(edit.name));
}

function without<Part extends Value | Field>(value: Part, isBarred: (edit: Edit) => boolean): Part {
  const { syntax } = value.origin;
  if (!syntax) return value;
  const write = (edit: Edit): Patch | undefined => (isBarred(edit) ? undefined : syntax.write(edit));
  return { ...value, origin: { ...value.origin, syntax: withWriter(value.origin.syntax, write) } };
}

/** A converted scalar has its type whatever quotes it has, so the fix for a wrong type is in the declaration. */
export function markConverted(type: Type, value: Value): Value {
  if (value.kind !== "scalar" || (value.type === "string" && !/^-?\d+$/.test(value.text))) return value;
  const written = "declaredAt" in type ? type.declaredAt : undefined;
  // Whatever else reads the variable gets the new type too.
  const redeclare = (edit: Edit): Patch | undefined => {
    const patch = written && edit.op === "set" ? patchOf(written.file, [replace(written, typeof edit.to)]) : undefined;
    return patch && { ...patch, risky: true };
  };
  const trail = written ? [{ at: spanOf(written), message: "The value's type is declared here." }] : [];
  const typedBy = { ...withTrail(uneditable(value.origin), trail), syntax: { write: redeclare } };
  return { ...value, typedBy, retypedBy: written ? "declared-type" : "conversion" };
}

/** For what is made from a value, such as a part of a string: it has that value's place, but no text to edit. */
export function uneditable({ span, trail }: Origin): Origin {
  return { span, trail };
}
