// Reads the two sides of Helm's `--set NAME=VALUE`.
import type { Origin, Scalar, Value } from "../../../base/value";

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
  const print = (step: SetStep): string =>
    typeof step === "number" ? `[${step}]` : `.${step.replace(/[\\.[,=]/g, "\\$&")}`;
  return path.map(print).join("").slice(1);
}

/**
 * Reads a value as it reaches Helm, after any escaping by the tool that calls it. `isString` is for `--set-string`.
 * A bare comma would start another assignment, and makes it unknown.
 */
export function parseSetValue(text: string, isString: boolean, origin: Origin): Value {
  const scalar = (part: string): Scalar => ({ kind: "scalar", ...typeOfSetValue(unescape(part), isString), origin });
  if (SCALAR.test(text)) return scalar(text);
  if (!LIST.test(text)) return { kind: "unknown", origin };
  const items = [...text.slice(1).matchAll(ITEM)].map(([, item = ""]) => ({
    ...scalar(item),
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
