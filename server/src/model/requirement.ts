// Conditions on a node's labels. A pool's labels are conditions too: a plain label is `In` with one value.
import { isNull, itemsAt, valueAt, type Origin, type Value } from "../base/value";
import {
  gapOfValue,
  gapsIfPartial,
  isGap,
  joined,
  NO_ITEMS,
  unknownItems,
  unlessGaps,
  type Answer,
  type Gap,
  type PartlyKnown,
} from "./gap";

const OPERATORS = ["In", "NotIn", "Exists", "DoesNotExist", "Gt", "Lt"] as const;

export interface Requirement {
  readonly key: string;
  /** A gap if the operator or one of the values is unknown. */
  readonly operator: (typeof OPERATORS)[number] | Gap;
  readonly values: readonly string[];
  readonly at: Origin;
}

/** Where it has gaps, there may be more requirements, on any key. */
export type Requirements = PartlyKnown<Requirement>;

export function label(key: string, value: string | Gap, at: Origin): Requirement {
  return isGap(value) ? { key, operator: value, values: [], at } : { key, operator: "In", values: [value], at };
}

/** From a map of labels, such as a `nodeSelector`. */
export function labelsIn(labels: Value | undefined): Requirements {
  if (!labels || isNull(labels)) return NO_ITEMS;
  if (labels.kind !== "map") return unknownItems(gapOfValue(labels));
  const known = labels.fields.map(({ name, value, origin }) => label(name, textOrGap(value), spanning(origin, value)));
  return { known, gaps: gapsIfPartial(labels) };
}

/** From a list of `key`, `operator` and `values`. */
export function expressionsIn(list: Value | undefined): Requirements {
  if (!list || isNull(list)) return NO_ITEMS;
  if (list.kind !== "list") return unknownItems(gapOfValue(list));
  return joined([...list.items.map(expressionOf), { known: [], gaps: gapsIfPartial(list) }]);
}

/** Whether one label can meet all of these, which are on one key. It may be absent unless they say otherwise. */
export function canMeet(requirements: readonly Requirement[]): Answer {
  const known = requirements.filter(({ operator }) => !isGap(operator));
  const named = known.flatMap(({ operator, values }) => {
    const bound = integerOf(values[0]);
    const isBound = (operator === "Gt" || operator === "Lt") && bound !== undefined;
    return isBound ? [String(bound + 1n), String(bound - 1n)] : values;
  });
  // No label holds a space, so this stands for every value that none of them names.
  const isMet = [undefined, " ", ...named].some((value) => known.every((each) => holds(each, value)));
  return isMet && unlessGaps(true, requirements.map(({ operator }) => operator).filter(isGap));
}

/** Kubernetes compares whole numbers of 64 bits, and takes anything else for no match. */
export function integerOf(text: string | undefined): bigint | undefined {
  const number = text !== undefined && /^[-+]?\d+$/.test(text) ? BigInt(text) : undefined;
  return number !== undefined && BigInt.asIntN(64, number) === number ? number : undefined;
}

/** Also of a number or a boolean: Terraform converts those, and elsewhere a wrong type is not for placement to judge. */
export function scalarText(value: Value | undefined): string | undefined {
  return value?.kind === "scalar" && !isNull(value) ? value.text : undefined;
}

export function textOrGap(value: Value): string | Gap {
  return scalarText(value) ?? gapOfValue(value);
}

function holds({ operator, values }: Requirement, value: string | undefined): boolean {
  if (value === undefined) return operator === "NotIn" || operator === "DoesNotExist";
  if (operator === "In" || operator === "NotIn") return values.includes(value) === (operator === "In");
  if (operator === "Exists" || operator === "DoesNotExist") return operator === "Exists";
  const [number, bound] = [integerOf(value), integerOf(values[0])];
  return number !== undefined && bound !== undefined && (operator === "Gt" ? number > bound : number < bound);
}

function expressionOf(item: Value): Requirements {
  const [key, name, written] = ["key", "operator", "values"].map((field) => valueAt(item, field));
  const keyText = scalarText(key);
  if (keyText === undefined) return unknownItems(gapOfValue(key ?? item));
  const items = itemsAt(written);
  const values = items.flatMap((each) => scalarText(each) ?? []);
  const isListed = !written || isNull(written) || (written.kind === "list" && !written.partial);
  const unread = isListed ? items.find((each) => scalarText(each) === undefined) : written;
  const operator = unread
    ? gapOfValue(unread)
    : (OPERATORS.find((each) => each === scalarText(name)) ?? gapOfValue(name ?? item));
  return { known: [{ key: keyText, operator, values, at: item.origin }], gaps: [] };
}

/** From a label's name to the end of its value. Only the name, if the value is written elsewhere. */
function spanning(name: Origin, { origin: { span } }: Value): Origin {
  const isBeside = span.file === name.span.file && span.start >= name.span.end && span.start - name.span.end < 40;
  return isBeside ? { ...name, span: { ...name.span, end: span.end } } : name;
}
