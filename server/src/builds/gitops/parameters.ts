// A `{name, value}` entry in YAML that a tool hands to Helm as `--set`.
import type { Edit, Patch } from "../../base/edit";
import { stringAt, valueAt, write, type Value } from "../../base/value";
import { parsePath, parseValue, typeOfSetValue } from "../helm/set-syntax";
import type { Assignment } from "../helm/set-values";

/** How one tool passes one entry on. */
export interface Passing {
  /** As `--set-string`. */
  readonly isString: boolean;
  /** What the user does to have it passed so, as the start of a sentence. */
  readonly stringBy: string;
  readonly escape: (text: string) => string;
  /** Gives the entry this value, to be passed the other way. */
  readonly retype: (text: string) => Patch | undefined;
}

/** Undefined if the entry's name is unknown, or is no path. */
export function assignmentOf(entry: Value, list: Value, value: Value): Assignment | undefined {
  const [name, path] = [valueAt(entry, "name"), parsePath(stringAt(entry, "name") ?? "")];
  const add = (name: string, value: string): Patch | undefined =>
    write(list, { op: "append", entries: [{ name, value }] });
  return name && path && { path, value, name, origin: entry.origin, add };
}

/** What Helm makes of the text of a scalar. Its type in the YAML is lost on the way. */
export function passedValue(written: Value, { isString, stringBy, escape, retype }: Passing): Value {
  const { span, trail } = written.origin;
  if (written.kind !== "scalar") return { kind: "unknown", origin: { span } };
  const edit = (edit: Edit): Patch | undefined => {
    if (edit.op !== "set" || (typeof edit.to !== "string" && typeof edit.to !== "number")) return undefined;
    const text = String(edit.to);
    // Helm would read these as syntax.
    if (/[\\,{}]/.test(text)) return undefined;
    return typeOfSetValue(text, isString).type === typeof edit.to
      ? write(written, { op: "set", to: text })
      : retype(text);
  };
  const text = written.type === "null" ? "" : escape(written.text);
  const value = parseValue(text, isString, { span, trail, syntax: { write: edit } });
  return value.kind === "scalar" ? { ...value, stringBy } : value;
}

/** For a value that is read from a file. */
export function unknownAt({ origin }: Value): Value {
  return { kind: "unknown", origin: { span: origin.span } };
}
