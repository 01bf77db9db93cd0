// The tolerations that the API server adds to a Pod, and drops from it, on admission.
import { DEFAULT_TOLERATIONS } from "../catalog/admission";
import type { Entry } from "./lists/entry";

const PARTS = ["key", "operator", "value", "effect", "seconds"] as const;

/** As the API server gets it. What is left out is "", and what is unknown is undefined. */
export type TolerationFields = Readonly<Record<(typeof PARTS)[number], string | undefined>>;

export function tolerationFieldsOf({ key, operator, value, effect, seconds }: Entry): TolerationFields {
  return { key: key.text, operator: operator.text, value: value.text, effect: effect.text, seconds: seconds.text };
}

export function isKnown(toleration: TolerationFields): boolean {
  return PARTS.every((part) => toleration[part] !== undefined);
}

export function mayEqual(one: TolerationFields, other: TolerationFields): boolean {
  return PARTS.every((part) => mayBe(one[part], other[part]));
}

/** Whether the key and effect of `wide` may cover those of the other. An empty one covers any. */
export function mayReach(wide: TolerationFields, { key, effect }: TolerationFields): boolean {
  return mayBe(wide.key, key, "") && mayBe(wide.effect, effect, "");
}

/** The default tolerations that are sure to be added. An entry with that key and effect prevents one, whatever its value. */
export function missingDefaults(declared: readonly TolerationFields[]): TolerationFields[] {
  const { keys, effect, seconds } = DEFAULT_TOLERATIONS;
  return keys
    .map((key) => ({ key, operator: "Exists", value: "", effect, seconds }))
    .filter((added) => !declared.some((own) => mayReach(own, added)));
}

/** For an extended resource. It is added unless the Pod has exactly this one: a wider one does not count. */
export function resourceToleration(key: string): TolerationFields {
  return { key, operator: "Exists", value: "", effect: "NoSchedule", seconds: "" };
}

/** The Pod's tolerations and then its RuntimeClass's, less each that another covers. Of two equal ones the first stays. */
export function mergeWithClass(
  declared: readonly TolerationFields[],
  added: readonly TolerationFields[],
): TolerationFields[] {
  const all = [...declared, ...added];
  const kept: TolerationFields[] = [];
  for (const [index, toleration] of all.entries()) {
    const later = all.slice(index + 1).filter((other) => !mayEqual(other, toleration));
    if (![...kept, ...later].some((other) => covers(other, toleration))) kept.push(toleration);
  }
  return kept;
}

/** The API server's test, in which an operator that is left out covers Equal, but Equal does not cover it. */
export function covers(wide: TolerationFields, narrow: TolerationFields): boolean {
  if (mayEqual(wide, narrow)) return true;
  const lasts = !wide.seconds || (!!narrow.seconds && Number(narrow.seconds) <= Number(wide.seconds));
  const takesValue = wide.operator === "Exists" || (narrow.operator === "Equal" && narrow.value === wide.value);
  return mayReach(wide, narrow) && lasts && takesValue;
}

/** Whether a text may be one of the choices. Undefined is unknown, and may be anything. */
export function mayBe(text: string | undefined, ...choices: readonly (string | undefined)[]): boolean {
  return text === undefined || choices.includes(undefined) || choices.includes(text);
}
