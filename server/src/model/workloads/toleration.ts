import type { DataMap } from "../../base/edit";
import type { Span } from "../../base/span";
import { EFFECTS } from "../../catalog/dialects";
import { COMPARISON_OPERATORS } from "../../catalog/kubernetes";
import { isKnown, type Toleration } from "../admission";
import { all, any, same, type Answer } from "../answer";
import { mayBeFor } from "../lists/as-meant";
import { hasRepeatedField, type Entry } from "../lists/entry";
import { keyFault, valueFault } from "../lists/names";
import type { Taint } from "../pools/pool";
import { integerOf } from "../requirement";

/** A toleration that a pod ends up with. */
export interface Held extends Toleration {
  /** Absent for one that the cluster adds. */
  readonly at?: Span;
  readonly entry?: Entry;
  /** Such as "the DaemonSet controller". */
  readonly addedBy?: string;
  /** The pod may not get it. */
  readonly isDoubtful?: boolean;
}

export interface Tolerations {
  readonly known: readonly Held[];
  /** There may be others. */
  readonly isOpen: boolean;
}

const OPERATORS = ["", "Equal", "Exists", ...COMPARISON_OPERATORS.names];

/** A part that a rule finds fault with is unknown here, so that one fault gives one finding. */
export function heldBy(entry: Entry): Held {
  const isSound = !hasRepeatedField(entry);
  const valid = (text: string | undefined, isValid: (text: string) => boolean): string | undefined =>
    isSound && text !== undefined && isValid(text) ? text : undefined;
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

/** The scheduler's test. */
export function matches(toleration: Held, taint: Pick<Taint, "key" | "value" | "effect">): Answer {
  const { key, effect, entry, isDoubtful } = toleration;
  if (key && taint.key !== undefined && key !== taint.key) return false;
  if (key === undefined && entry && taint.key !== undefined && !mayBeFor(entry, taint.key)) return false;
  return all([
    key === "" || same(key, taint.key),
    effect === "" || same(effect, taint.effect),
    takesValue(toleration, taint.value),
    isDoubtful ? undefined : true,
  ]);
}

export function tolerates({ known, isOpen }: Tolerations, taint: Taint): Answer {
  return any([...known.map((toleration) => matches(toleration, taint)), isOpen ? undefined : false]);
}

function takesValue({ operator, value }: Toleration, given: string | undefined): Answer {
  if (operator === "Exists") return true;
  if (operator === "" || operator === "Equal") return same(value, given);
  if (operator === undefined || value === undefined || given === undefined) return undefined;
  const [number, bound] = [integerOf(given), integerOf(value)];
  return number !== undefined && bound !== undefined && (operator === "Gt" ? number > bound : number < bound);
}

/** The narrowest toleration that is sure to match a taint, with Kubernetes' field names. */
export function tolerationFor({ key = "", value, effect }: Taint): Readonly<Record<string, string>> {
  return { key, ...(value ? { operator: "Equal", value } : { operator: "Exists" }), ...(effect && { effect }) };
}

/** For a list that takes the place of the one that has it. Undefined if a part of it is unknown. */
export function tolerationData(toleration: Held): DataMap | undefined {
  const { key, operator, value, effect, seconds } = toleration;
  const given = Object.entries({ key, operator, value, effect }).filter((part): part is [string, string] => !!part[1]);
  return isKnown(toleration)
    ? { ...Object.fromEntries(given), ...(seconds && { tolerationSeconds: Number(seconds) }) }
    : undefined;
}
