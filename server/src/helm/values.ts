// A chart's values as Helm merges them, with our guesses on top.
import type { Data } from "../values/edit";
import { groupBy } from "../values/group";
import { type Field, fieldOf, isNull, isTrue, type Value } from "../values/value";
import { embeddedSource } from "../yaml/embedded";
import { type Datum, fromData, type InputPath, keyOf, type Provenance } from "./datum";

/** What to pretend, to see a branch or to try a form. */
export type Guess =
  | { readonly input: InputPath; readonly be: "supplied" }
  /** A `sample` is judged like a user's own value. */
  | { readonly input: InputPath; readonly be: "data" | "sample"; readonly data: Data }
  /** A condition that cannot be computed holds. */
  | { readonly condition: string };

export type InputGuess = Extract<Guess, { readonly input: InputPath }>;

/** One file's part of a value. */
export type Layer = Pick<Provenance, "field" | "repeats"> & { readonly written: Value };

export function supplied(input: InputPath): Datum {
  return { kind: "unknown", id: keyOf(input), uses: [], supplied: true, input };
}

/** `layers` go from the weakest to the strongest. Maps are built as they are entered, since few ever are. */
export function mergeValues(layers: readonly Layer[], input: InputPath, guesses: readonly InputGuess[]): Datum {
  const own = guesses.findLast((guess) => guess.input.length === input.length);
  const deeper = guesses.filter((guess) => guess.input.length > input.length);
  const top = layers.at(-1);
  if (deeper.length === 0) {
    if (own)
      return own.be === "supplied" ? supplied(input) : { ...fromData(own.data), input, guessed: own.be === "data" };
    if (top?.written.kind !== "map") return top ? datumOf(top.written, { ...top, input }) : { kind: "nil", input };
  }
  // Maps merge. Anything else replaces all that is below it.
  const maps = own ? [] : layers.slice(layers.findLastIndex(({ written }) => written.kind !== "map") + 1);
  const filled = maps.filter(({ written }) => written.kind === "map" && written.fields.length > 0);
  let entries: Map<string, Datum> | undefined;
  return {
    ...(own ? {} : { ...top, written: filled.length > 1 ? undefined : (filled[0] ?? top)?.written }),
    kind: "map",
    input,
    get entries() {
      return (entries ??= entriesOf(maps, input, deeper));
    },
  };
}

/** The layers of each field of these maps. */
export function layersByName(maps: readonly Layer[]): Map<string, Layer[]> {
  const byName = new Map<string, Layer[]>();
  for (const { written } of maps) {
    if (written.kind !== "map") continue;
    for (const field of written.fields)
      byName.set(field.name, [...(byName.get(field.name) ?? []), layerOf(field, written)]);
  }
  return byName;
}

export function layersOf(maps: readonly Layer[], name: string): Layer[] {
  return maps.flatMap(({ written }) => {
    const field = fieldOf(written, name);
    return field && written.kind === "map" ? [layerOf(field, written)] : [];
  });
}

function layerOf(field: Field, parent: Extract<Value, { kind: "map" }>): Layer {
  return { written: field.value, field, repeats: parent.repeats?.filter(({ kept }) => kept === field) };
}

function entriesOf(maps: readonly Layer[], input: InputPath, guesses: readonly InputGuess[]): Map<string, Datum> {
  const byName = layersByName(maps);
  const guessesByName = groupBy(guesses, (guess) => guess.input[input.length] ?? "");
  const entries = new Map<string, Datum>();
  for (const name of new Set([...byName.keys(), ...guessesByName.keys()])) {
    const [layers, own] = [byName.get(name) ?? [], guessesByName.get(name) ?? []];
    const isRemoved = own.length === 0 && layers.length > 1 && isNull(layers.at(-1)?.written);
    if (!isRemoved) entries.set(name, mergeValues(layers, [...input, name], own));
  }
  return entries;
}

/** `known` gives the datum that a value was printed from, if there is one. */
export function datumOf(value: Value, provenance: Provenance = {}, known?: (value: Value) => Datum | undefined): Datum {
  const from = { ...provenance, written: value };
  const original = known?.(value);
  if (original) return original;
  switch (value.kind) {
    case "unknown":
      return { ...from, kind: "unknown", id: JSON.stringify(value.origin.span), uses: [] };
    case "list":
      return { ...from, kind: "list", items: value.items.map((item) => datumOf(item, {}, known)) };
    case "map": {
      const entries = value.fields.map((field) => [field.name, datumOf(field.value, { field }, known)] as const);
      return { ...from, kind: "map", entries: new Map(entries) };
    }
    case "scalar":
      if (value.type === "null") return { ...from, kind: "nil" };
      if (value.type === "boolean") return { ...from, kind: "bool", value: isTrue(value) };
      return value.number === undefined
        ? stringDatum(value.text, from)
        : { ...from, kind: "number", value: value.number, float: true };
  }
}

function stringDatum(text: string, from: Provenance & { readonly written: Value }): Datum {
  const datum: Datum = {
    ...from,
    kind: "text",
    get text() {
      // A string of several lines may be YAML in its own right, with faults to be found inside it.
      const source = text.includes("\n") ? embeddedSource(from.written) : undefined;
      return [{ text, of: datum, written: source && text.startsWith(source.text) ? { source, offset: 0 } : undefined }];
    },
  };
  return datum;
}
