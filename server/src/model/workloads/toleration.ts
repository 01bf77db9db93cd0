// A pod's tolerations, and whether they match a taint.
import type { DataMap } from "../../base/edit";
import type { Span } from "../../base/span";
import { EFFECTS } from "../../catalog/dialects";
import { COMPARISON_OPERATORS } from "../../catalog/kubernetes";
import { isKnown, type TolerationFields } from "../admission";
import { all, any, isGap, same, unlessGaps, type Answer, type Gap, type PartlyKnown } from "../gap";
import { mayBeForKey } from "../lists/coverage";
import { gapOfField, hasRepeatedField, type Entry } from "../lists/entry";
import { keyFault, valueFault } from "../lists/key-syntax";
import { fieldOfTaint, type Taint } from "../pools/pool";
import { integerOf } from "../requirement";

export interface ObjectName {
  readonly resourceKind: string;
  readonly name?: string;
}

/** A toleration that a pod ends up with. */
export interface Toleration extends TolerationFields {
  /** Absent for one that the cluster adds. */
  readonly at?: Span;
  readonly entry?: Entry;
  /** A part of the cluster, such as "the DaemonSet controller", or an object. */
  readonly addedBy?: string | ObjectName;
  /** Why the pod may not get it. */
  readonly gaps?: readonly Gap[];
}

export type WrittenToleration = Toleration & { readonly at: Span; readonly entry: Entry };

export type Tolerations = PartlyKnown<Toleration>;

const OPERATORS = ["", "Equal", "Exists", ...COMPARISON_OPERATORS.names];

/** A part that a rule finds fault with is unknown here, so that one fault gives one finding. */
export function readToleration(entry: Entry): WrittenToleration {
  const isOne = !hasRepeatedField(entry);
  const valid = (text: string | undefined, isValid: (text: string) => boolean): string | undefined =>
    isOne && text !== undefined && isValid(text) ? text : undefined;
  const { key, operator, value, effect, seconds } = entry;
  const isExists = operator.text === "Exists";
  return {
    key: valid(key.text, (text) => (text === "" ? isExists : !keyFault(text))),
    operator: valid(operator.text, (text) => OPERATORS.includes(text) && (key.text !== "" || isExists)),
    value: valid(value.text, (text) => !valueFault(text) || integerOf(text) !== undefined),
    effect: valid(effect.text, (text) => text === "" || EFFECTS.includes(text)),
    seconds: seconds.text,
    at: entry.written.origin.span,
    entry,
  };
}

export function isWritten(toleration: Toleration): toleration is WrittenToleration {
  return toleration.entry !== undefined && toleration.at !== undefined;
}

/** Whether it is known in full, and the API server takes it as it is. */
export function isSound(toleration: WrittenToleration): boolean {
  const { operator, value, effect, seconds, entry } = toleration;
  const isValid = (!seconds || effect === "NoExecute") && (operator !== "Exists" || !value);
  return isKnown(toleration) && isValid && entry.extras.length === 0;
}

/** The scheduler's test. */
export function matches(toleration: Toleration, taint: Taint): Answer {
  const { key, effect, entry, gaps = [] } = toleration;
  if (key && taint.key !== undefined && key !== taint.key) return false;
  if (key === undefined && entry && taint.key !== undefined && !mayBeForKey(entry, taint.key)) return false;
  const own = (role: "key" | "operator" | "value" | "effect"): string | Gap =>
    toleration[role] ?? (entry ? gapOfField(entry, role) : { reason: "computed", at: taint.at });
  return all([
    key === "" || same(own("key"), fieldOfTaint(taint, "key")),
    effect === "" || same(own("effect"), fieldOfTaint(taint, "effect")),
    toleration.operator === "Exists" || matchesValue(own("operator"), own("value"), fieldOfTaint(taint, "value")),
    unlessGaps(true, gaps),
  ]);
}

export function tolerates({ known, gaps }: Tolerations, taint: Taint): Answer {
  return any([...known.map((toleration) => matches(toleration, taint)), unlessGaps(false, gaps)]);
}

function matchesValue(operator: string | Gap, value: string | Gap, given: string | Gap): Answer {
  if (operator === "" || operator === "Equal") return same(value, given);
  if (isGap(operator) || isGap(value) || isGap(given)) return unlessGaps(false, [operator, value, given].filter(isGap));
  const [number, bound] = [integerOf(given), integerOf(value)];
  return number !== undefined && bound !== undefined && (operator === "Gt" ? number > bound : number < bound);
}

/** The narrowest toleration that is sure to match a taint, with Kubernetes' field names. */
export function tolerationFor({ key = "", value, effect }: Taint): Readonly<Record<string, string>> {
  return { key, ...(value ? { operator: "Equal", value } : { operator: "Exists" }), ...(effect && { effect }) };
}

/** As data, to repeat it in a list that replaces its own. Undefined if a part of it is unknown. */
export function tolerationData(toleration: Toleration): DataMap | undefined {
  const { key, operator, value, effect, seconds } = toleration;
  const given = Object.entries({ key, operator, value, effect }).filter((part): part is [string, string] => !!part[1]);
  return isKnown(toleration)
    ? { ...Object.fromEntries(given), ...(seconds && { tolerationSeconds: Number(seconds) }) }
    : undefined;
}
