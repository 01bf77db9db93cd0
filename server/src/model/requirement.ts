// Conditions on a node's labels. A pool's labels are conditions too: a plain label is `In` with one value.
import { isNull, isPartial, valueAt, type Origin, type Value } from "../base/value";
import type { Answer } from "./answer";

const OPERATORS = ["In", "NotIn", "Exists", "DoesNotExist", "Gt", "Lt"] as const;

export interface Requirement {
  readonly key: string;
  /** Undefined if it, or one of the values, is unknown. */
  readonly operator: (typeof OPERATORS)[number] | undefined;
  readonly values: readonly string[];
  readonly at: Origin;
}

export interface Requirements {
  readonly known: readonly Requirement[];
  /** There may be others, on keys that are unknown. */
  readonly isOpen: boolean;
}

export const NO_REQUIREMENTS: Requirements = { known: [], isOpen: false };
export const UNKNOWN_REQUIREMENTS: Requirements = { known: [], isOpen: true };

export function label(key: string, value: string | undefined, at: Origin): Requirement {
  return value === undefined
    ? { key, operator: undefined, values: [], at }
    : { key, operator: "In", values: [value], at };
}

/** From a map of labels, such as a `nodeSelector`. */
export function labelsIn(labels: Value | undefined): Requirements {
  if (!labels || isNull(labels)) return NO_REQUIREMENTS;
  if (labels.kind !== "map") return UNKNOWN_REQUIREMENTS;
  const known = labels.fields.map(({ name, value, origin }) => label(name, scalarText(value), spanning(origin, value)));
  return { known, isOpen: isPartial(labels) };
}

/** From a list of `key`, `operator` and `values`. */
export function expressionsIn(list: Value | undefined): Requirements {
  if (!list || isNull(list)) return NO_REQUIREMENTS;
  if (list.kind !== "list") return UNKNOWN_REQUIREMENTS;
  const known = list.items.flatMap((item) => expressionOf(item) ?? []);
  return { known, isOpen: isPartial(list) || known.length < list.items.length };
}

export function joined(parts: readonly Requirements[]): Requirements {
  return { known: parts.flatMap(({ known }) => known), isOpen: parts.some(({ isOpen }) => isOpen) };
}

/** Whether one label can meet all of these, which are on one key. It may be absent unless they say otherwise. */
export function canMeet(requirements: readonly Requirement[]): Answer {
  const known = requirements.filter(({ operator }) => operator !== undefined);
  const named = known.flatMap(({ operator, values }) => {
    const bound = integerOf(values[0]);
    const isBound = (operator === "Gt" || operator === "Lt") && bound !== undefined;
    return isBound ? [String(bound + 1n), String(bound - 1n)] : values;
  });
  // No label holds a space, so this stands for every value that none of them names.
  const isMet = [undefined, " ", ...named].some((value) => known.every((each) => holds(each, value)));
  return isMet && known.length < requirements.length ? undefined : isMet;
}

/** Kubernetes compares whole numbers of 64 bits, and takes anything else for no match. */
export function integerOf(text: string | undefined): bigint | undefined {
  const number = text !== undefined && /^[-+]?\d+$/.test(text) ? BigInt(text) : undefined;
  return number !== undefined && BigInt.asIntN(64, number) === number ? number : undefined;
}

/** Terraform makes a string of a number or a boolean, and for other tools that is no fault of placement. */
export function scalarText(value: Value | undefined): string | undefined {
  return value?.kind === "scalar" && !isNull(value) ? value.text : undefined;
}

function holds({ operator, values }: Requirement, value: string | undefined): boolean {
  if (value === undefined) return operator === "NotIn" || operator === "DoesNotExist";
  if (operator === "In" || operator === "NotIn") return values.includes(value) === (operator === "In");
  if (operator === "Exists" || operator === "DoesNotExist") return operator === "Exists";
  const [number, bound] = [integerOf(value), integerOf(values[0])];
  return number !== undefined && bound !== undefined && (operator === "Gt" ? number > bound : number < bound);
}

function expressionOf(item: Value): Requirement | undefined {
  const [key, written] = [scalarText(valueAt(item, "key")), valueAt(item, "values")];
  if (key === undefined) return undefined;
  const items = written?.kind === "list" ? written.items : [];
  const values = items.flatMap((each) => scalarText(each) ?? []);
  const isListed = !written || isNull(written) || (written.kind === "list" && !written.partial);
  const operator = OPERATORS.find((name) => name === scalarText(valueAt(item, "operator")));
  return { key, operator: isListed && values.length === items.length ? operator : undefined, values, at: item.origin };
}

/** A label's name and value, if they stand together. */
function spanning(name: Origin, { origin: { span } }: Value): Origin {
  const isBeside = span.file === name.span.file && span.start >= name.span.end && span.start - name.span.end < 40;
  return isBeside ? { ...name, span: { ...name.span, end: span.end } } : name;
}
