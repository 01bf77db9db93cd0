// Iterates over, indexes and deduplicates Terraform's collections.
import { withWriter } from "../../../base/edit";
import { memoizeByIdentity } from "../../../base/memoize";
import { fieldOf, isNull, type ListValue, type MapValue, type Origin, type Value } from "../../../base/value";
import { partsOf, typed, typeOf, UNSURE } from "./types";
import {
  asNumber,
  asText,
  compareText,
  fingerprint,
  integer,
  isSet,
  list,
  invalid,
  sortedFields,
  string,
  unknown,
  type SetValue,
} from "./values";

/** What one iteration of a loop gets. */
export interface Element {
  readonly key: Value;
  readonly value: Value;
  /** Its origin in the collection, whose syntax can remove it. */
  readonly origin: Origin;
}

export interface Elements {
  readonly known: readonly Element[];
  /** Whether there are others, which cannot be computed. */
  readonly partial: boolean;
}

/** In Terraform's order. */
export function elementsOf(collection: Value): Elements {
  if (collection.kind === "unknown") return { known: [], partial: true };
  if (collection.kind === "scalar") return invalid();
  const partial = collection.partial ?? false;
  if (collection.kind === "map") {
    const known = sortedFields(collection).map(({ name, value, origin }) => ({
      key: string(name, keyOrigin(origin)),
      value,
      origin,
    }));
    return { known, partial };
  }
  const known = collection.items.map((value, index) => {
    const at = { span: value.origin.span };
    return { key: isSet(collection) ? value : partial ? unknown(at) : integer(index, at), value, origin: value.origin };
  });
  return { known, partial };
}

/** Setting a key that is used as a value renames its field. */
function keyOrigin(field: Origin): Origin {
  const { syntax } = field;
  return {
    ...field,
    syntax: syntax && {
      write(edit) {
        if (edit.op === "remove") return syntax.write(edit);
        return edit.op === "set" && typeof edit.to === "string"
          ? syntax.write({ op: "rename", name: edit.to })
          : undefined;
      },
    },
  };
}

/** A larger map gets an index, since a loop over it often looks up each key again. */
const FEW_FIELDS = 64;
const fieldsByName = memoizeByIdentity(
  ({ fields }: MapValue) => new Map(fields.toReversed().map((each) => [each.name, each])),
);

/** `collection[key]` */
export function select(collection: Value, key: Value, at: Origin): Value {
  if (collection.kind === "scalar" || isSet(collection) || isNull(key)) return invalid();
  if (collection.kind === "unknown" || key.kind === "unknown") return unknown(at);
  if (collection.kind === "map") {
    const name = asText(key);
    if (name === undefined) return unknown(at);
    const field =
      collection.fields.length > FEW_FIELDS ? fieldsByName(collection).get(name) : fieldOf(collection, name);
    return field?.value ?? (collection.partial ? unknown(at) : invalid());
  }
  const index = asNumber(key);
  return index === undefined || collection.partial ? unknown(at) : (collection.items[index] ?? invalid());
}

/** The items with no repeats. One that may equal another is left out, which makes the list partial. */
export function distinctItems(collection: ListValue): ListValue {
  const seen = new Map<string, Value>();
  let partial = collection.partial ?? false;
  for (const item of collection.items) {
    const print = fingerprint(item);
    if (print === undefined) partial = true;
    else if (!seen.has(print)) seen.set(print, item);
  }
  return { ...collection, items: [...seen.values()], partial };
}

/** The order of a set of anything but strings is not reproduced: such a set is partial, so nothing counts on it. */
export function toSet(collection: ListValue): SetValue {
  const [of = UNSURE] = partsOf(typeOf(collection));
  const { items, origin, partial = false } = distinctItems(collection);
  const texts = items.map((item) => (item.kind === "scalar" && item.type === "string" ? item.text : undefined));
  const isOrdered = items.length < 2 || !texts.includes(undefined);
  const order = [...items.entries()].sort(([a], [b]) => (isOrdered ? compareText(texts[a] ?? "", texts[b] ?? "") : 0));
  const sorted = order.map(([, item]) => item);
  return { ...typed(list(sorted, origin, partial || !isOrdered), { kind: "set", of }), isSet: true };
}

/** A value that a loop made from an element. To remove it is to remove that element. */
export function madeFrom(made: Origin, element: Origin, span = made.span): Origin {
  return {
    ...made,
    span,
    syntax: withWriter(made.syntax, (edit) => (edit.op === "remove" ? element : made).syntax?.write(edit)),
  };
}
