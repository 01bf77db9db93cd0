// The syntax that Kubernetes allows for a key, a value and a taint string.
import { fold } from "../../base/spelling";

const NAME = /^[A-Za-z0-9]([-A-Za-z0-9_.]*[A-Za-z0-9])?$/;
const DNS_LABEL = /^[a-z0-9]([-a-z0-9]*[a-z0-9])?$/;
const LONGEST_NAME = 63;
const LONGEST_PREFIX = 253;
const NAME_FORM = 'may hold only letters, digits, "-", "_" and ".", and must begin and end with a letter or digit';

/** Why Kubernetes refuses this as a key, or undefined if it takes it. */
export function keyFault(key: string): string | undefined {
  const parts = key.split("/");
  if (parts.length > 2) return 'a key may hold only one "/"';
  const name = parts.pop() ?? "";
  const [prefix] = parts;
  if (prefix !== undefined) {
    if (prefix.length > LONGEST_PREFIX) return tooLong("its prefix", prefix, LONGEST_PREFIX);
    if (!prefix.split(".").every((label) => DNS_LABEL.test(label))) {
      return 'the prefix before "/" must be a DNS name in lower case';
    }
  }
  return nameFault(prefix === undefined ? "a key" : 'the name after "/"', name);
}

export function valueFault(value: string): string | undefined {
  return value === "" ? undefined : nameFault("a value", value);
}

function nameFault(subject: string, name: string): string | undefined {
  if (name.length > LONGEST_NAME) return tooLong(subject, name, LONGEST_NAME);
  return NAME.test(name) ? undefined : `${subject} ${NAME_FORM}`;
}

function tooLong(subject: string, text: string, limit: number): string {
  return `${subject} may have ${limit} characters, and this has ${text.length}`;
}

export interface TaintString {
  readonly key: string;
  readonly value?: string;
  readonly effect?: string;
}

/** Reads `key=value:Effect`, with the value or the effect left out, if each part is valid. The effect is respelt. */
export function parseTaintString(text: string, effects: readonly string[]): TaintString | undefined {
  const [, key, value, written] = /^([^=:]+)(?:=([^=:]*))?(?::([^=:]+))?$/.exec(text) ?? [];
  if (key === undefined || keyFault(key) || valueFault(value ?? "")) return undefined;
  // With a dash at its end, it is how kubectl removes a taint.
  const effect = effects.find((each) => fold(each) === fold(written ?? "") && !text.endsWith("-"));
  if (written !== undefined && effect === undefined) return undefined;
  return { key, ...(value && { value }), ...(effect && { effect }) };
}

export function printTaintString({ key, value, effect }: TaintString): string {
  return `${key}${value ? `=${value}` : ""}${effect ? `:${effect}` : ""}`;
}
