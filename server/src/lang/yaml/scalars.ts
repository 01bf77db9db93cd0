// The type that an unquoted scalar gets, such as a boolean for `yes`.
import type { Scalar } from "../../base/value";

/**
 * Who reads the YAML. Helm and kustomize's JSON patches read it as kubectl does, by YAML 1.1. kustomize reads its
 * resources and merge patches by YAML 1.2, with dates.
 */
export type Loader = "kubectl" | "kustomize";

const NULL = /^(~|null|Null|NULL|)$/;
const BOOLEAN = /^(true|True|TRUE|false|False|FALSE)$/;
const OLD_BOOLEAN = /^(y|Y|yes|Yes|YES|on|On|ON|n|N|no|No|NO|off|Off|OFF)$/;
const DATE = /^\d{4}-(0?[1-9]|1[0-2])-(0?[1-9]|[12]\d|3[01])([Tt ]\d\d?:\d\d?:\d\d?(\.\d+)?(Z|[-+]\d\d:\d\d)?)?$/;
const RADIX_INTEGER = /^([-+]?)(0x[\da-f]+|0b[01]+|0o?[0-7]+)$/i;
const DECIMAL = /^[-+]?(\.\d+|\d+(\.\d*)?)(e[-+]?\d+)?$/i;
const NOT_FINITE = /^([-+]?\.(inf|Inf|INF)|\.(nan|NaN|NAN))$/;

/** The type of an unquoted scalar. Finding the loader can be costly, so it is asked for only where it matters. */
export function typeOfPlain(text: string, loader: () => Loader): Pick<Scalar, "type" | "number"> {
  if (NULL.test(text)) return { type: "null" };
  if (BOOLEAN.test(text)) return { type: "boolean" };
  if (OLD_BOOLEAN.test(text)) return { type: loader() === "kubectl" ? "boolean" : "string" };
  if (!/^[-+.\d]/.test(text)) return { type: "string" };
  if (DATE.test(text)) return { type: loader() === "kubectl" ? "string" : "timestamp" };
  const number = numberOf(text);
  return number === undefined ? { type: "string" } : { type: "number", number };
}

/** Whether every loader reads this, unquoted, as the same string, in block and in flow style. */
export function isSafePlain(text: string): boolean {
  const loaders: readonly Loader[] = ["kubectl", "kustomize"];
  return /^[\w/][\w./-]*$/.test(text) && loaders.every((loader) => typeOfPlain(text, () => loader).type === "string");
}

function numberOf(written: string): number | undefined {
  if (NOT_FINITE.test(written)) return NaN;
  const text = written.startsWith(".") ? written : written.replaceAll("_", "");
  const [, sign, digits] = RADIX_INTEGER.exec(text) ?? [];
  if (digits !== undefined) {
    const magnitude = BigInt(digits.replace(/^0(?=\d)/, "0o"));
    if (magnitude < 2n ** 64n) return Number(sign === "-" ? -magnitude : magnitude);
  }
  // A number too large for a double stays a string.
  return DECIMAL.test(text) && Number.isFinite(Number(text)) ? Number(text) : undefined;
}
