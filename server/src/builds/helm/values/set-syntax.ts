// Reads the two sides of Helm's `--set NAME=VALUE`, and the `{name, value}` entries that other tools pass on as that.
import type { Edit, Patch } from "../../../base/edit";
import { stringAt, valueAt, write, type Origin, type Scalar, type Value } from "../../../base/value";
import type { Gap } from "../../../model/gap";
import type { Assignment } from "./set-values";

/** The name of a field, or the index of an entry. */
export type SetStep = string | number;

/** Helm's own limits. */
const MOST_NAMES = 31;
const LAST_INDEX = 65_536;

const NAME = String.raw`(?:\\.|[^\\.[,=])+`;
const PATH = new RegExp(String.raw`^${NAME}(?:\.${NAME}|\[\d+\])*$`, "s");
const STEP = new RegExp(String.raw`\[(\d+)\]|${NAME}`, "gs");
const SCALAR = /^(?!\{)(?:\\.|[^\\,])*$/s;
const LIST = /^\{(?:\\.|[^\\}])*\}$/s;
const ITEM = /((?:\\.|[^\\,}])*)[,}]/gs;

/** Reads `a.b\.c[0].d`. Undefined for a name that Helm refuses. */
export function parseSetPath(name: string): SetStep[] | undefined {
  if (!PATH.test(name)) return undefined;
  const steps = [...name.matchAll(STEP)].map(([whole, index]) => (index === undefined ? unescape(whole) : +index));
  const indexes = steps.filter((step) => typeof step === "number");
  return steps.length - indexes.length > MOST_NAMES || indexes.some((index) => index > LAST_INDEX) ? undefined : steps;
}

export function printSetPath(path: readonly SetStep[]): string {
  const printed = path.map((step) =>
    typeof step === "number" ? `[${step}]` : `.${step.replace(/[\\.[,=]/g, "\\$&")}`,
  );
  return printed.join("").slice(1);
}

/**
 * Reads a value as it reaches Helm, after any escaping by the tool that calls it. `isString` is for `--set-string`.
 * A bare comma would start another assignment, and makes it unknown.
 */
export function parseSetValue(text: string, isString: boolean, origin: Origin): Value {
  if (SCALAR.test(text)) return { kind: "scalar", ...typeOfSetValue(unescape(text), isString), origin };
  if (!LIST.test(text)) return { kind: "unknown", origin };
  const items = [...text.slice(1).matchAll(ITEM)].map(([, item = ""]): Value => ({
    kind: "scalar",
    ...typeOfSetValue(unescape(item), isString),
    origin: { span: origin.span },
  }));
  return { kind: "list", items, origin };
}

/** Unlike YAML, `--set` leaves `yes`, `1.5` and `007` as strings. */
export function typeOfSetValue(text: string, isString: boolean): Pick<Scalar, "type" | "text" | "number"> {
  if (isString) return { type: "string", text };
  if (/^(true|false)$/i.test(text)) return { type: "boolean", text };
  if (/^null$/i.test(text)) return { type: "null", text };
  const isInteger = /^(0|[1-9]\d*|[-+]\d+)$/.test(text) && BigInt.asIntN(64, BigInt(text)) === BigInt(text);
  return isInteger ? { type: "number", text, number: Number(text) } : { type: "string", text };
}

function unescape(text: string): string {
  return text.replace(/\\(.)/gs, "$1");
}

/** How one tool passes one entry on. */
export interface SetEntry {
  /** As `--set-string`. */
  readonly isString: boolean;
  /** What the user does to have it passed so, as the start of a sentence. */
  readonly stringBy: string;
  readonly escape: (text: string) => string;
  /** Gives the entry this value, to be passed the other way. */
  readonly retype: (text: string) => Patch | undefined;
}

/** A gap if the entry's name is unknown, or is no path. */
export function assignmentOf(entry: Value, list: Value, value: Value): Assignment | Gap {
  const [name, path] = [valueAt(entry, "name"), parseSetPath(stringAt(entry, "name") ?? "")];
  const add = (name: string, value: string): Patch | undefined =>
    write(list, { op: "append", entries: [{ name, value }] });
  return name && path ? { path, value, name, origin: entry.origin, add } : unknownAssignment(name ?? entry);
}

export function unknownAssignment({ origin }: Value): Gap {
  return { reason: "unseen-values", at: origin.span };
}

/** What Helm makes of the text of a scalar. Its type in the YAML is lost on the way. */
export function valueOfSetEntry(written: Value, { isString, stringBy, escape, retype }: SetEntry): Value {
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
  const value = parseSetValue(text, isString, { span, trail, syntax: { write: edit } });
  return value.kind === "scalar" ? { ...value, stringBy } : value;
}

/** An unknown value in the place of this one, as for one that Helm reads from a file. */
export function unknownAt({ origin }: Value): Value {
  return { kind: "unknown", origin: { span: origin.span } };
}
