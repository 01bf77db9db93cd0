// A document is read as Kubernetes would read it. Where Terraform's decoders differ from that, the value is unknown.
import { isString, type Field, type Scalar, type Value } from "../../../../base/value";
import { untyped } from "../type-of";
import { unknown } from "../values";

const PLAIN_NUMBER = /^-?(0|[1-9]\d*)(\.\d+)?$/;
const DATE = /^\d{4}-\d\d?-\d\d?([Tt ]\d|$)/;

/** Terraform types a bare key as it does a value, and then prints it: `on` becomes "true", and `08` becomes "8". */
const RETYPED_KEY = /^(y|n|yes|no|on|off|true|false|null|~|[-+]?\.(inf|nan)|[-+.\d][-+.\da-fox_]*)?$/i;
const STABLE_KEY = /^(true|false|0|-?[1-9]\d*|\d+(\.\d+){2,})$/;

export function asDecoded(read: Value, format: "yaml" | "json"): Value {
  // What was encoded had a type, which its text has not.
  const value = untyped(read);
  if (value.kind === "list") return { ...value, items: value.items.map((item) => asDecoded(item, format)) };
  if (value.kind === "map") {
    const fields = value.fields
      .filter((field) => format === "json" || keepsItsName(field))
      .map((field) => ({ ...field, name: field.name.normalize(), value: asDecoded(field.value, format) }));
    return { ...value, fields, partial: value.partial === true || fields.length < value.fields.length };
  }
  if (value.kind === "scalar" && format === "yaml" && dependsOnMore(value)) return unknown(value.origin);
  return isString(value) ? { ...value, text: value.text.normalize() } : value;
}

function keepsItsName({ name }: Field): boolean {
  return STABLE_KEY.test(name) || !(RETYPED_KEY.test(name) || DATE.test(name));
}

function dependsOnMore({ type, text }: Scalar): boolean {
  return type === "number" ? !PLAIN_NUMBER.test(text) : DATE.test(text);
}
