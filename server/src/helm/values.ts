// A chart's values as Helm merges them, with our guesses on top.
import { type Data, isDataList, isDataMap } from "../values/edit";
import { groupBy } from "../values/group";
import { isNull, isTrue, type Value } from "../values/value";
import { embeddedSource } from "../yaml/embedded";
import { type Datum, type Entries, fromData, map, type Provenance } from "./datum";
import { indexName, type InputPath, keyOf, startsWith } from "./input-path";
import type { Piece } from "./text";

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

/** It takes the place of those about the same input, or about a part of it. */
export function withGuess(guesses: readonly Guess[], guess: InputGuess): Guess[] {
  return [...guesses.filter((other) => !("input" in other && startsWith(other.input, guess.input))), guess];
}

export function supplied(input: InputPath): Datum {
  return { kind: "unknown", id: keyOf(input), uses: [], supplied: true, input };
}

/** `layers` go from the weakest to the strongest. `isOpen` says that a map above this one is supplied. */
export function mergeValues(
  layers: readonly Layer[],
  input: InputPath,
  guesses: readonly InputGuess[],
  isOpen = false,
): Datum {
  const own = guesses.findLast((guess) => guess.input.length === input.length);
  const deeper = guesses.filter((guess) => guess.input.length > input.length);
  const top = layers.at(-1);
  if (own && deeper.length === 0) {
    if (own.be === "supplied") return supplied(input);
    return own.be === "sample" ? sampleOf(own.data, input) : { ...fromData(own.data), input, guessed: true };
  }
  if (!own && top?.written.kind === "list") {
    const guessesByIndex = byNextName(deeper, input);
    const items = top.written.items.map((written, index) => {
      const name = indexName(index);
      if (written.kind !== "map") return datumOf(written);
      return mergeValues([{ written }], [...input, name], guessesByIndex.get(name) ?? []);
    });
    return { ...top, kind: "list", input, items };
  }
  if (deeper.length === 0 && top?.written.kind !== "map")
    return top ? datumOf(top.written, { ...top, input }) : { kind: "nil", input };

  // Maps merge. Anything else replaces all that is below it.
  const maps = own ? [] : layers.slice(layers.findLastIndex(({ written }) => written.kind !== "map") + 1);
  const filled = maps.filter(({ written }) => written.kind === "map" && written.fields.length > 0);
  const open = own ? own.be === "supplied" : isOpen;
  const written = own || filled.length > 1 ? undefined : (filled[0] ?? top)?.written;
  const { field, repeats } = own ? {} : (top ?? {});
  const entries = new MergedEntries(maps, input, byNextName(deeper, input), open);
  return { kind: "map", input, written, field, repeats, open, entries };
}

function byNextName(guesses: readonly InputGuess[], input: InputPath): ReadonlyMap<string, InputGuess[]> {
  return groupBy(guesses, (guess) => guess.input[input.length] ?? "");
}

/** Each entry is made as it is asked for, since few ever are. */
class MergedEntries implements Entries {
  /** Undefined for one that is known to be absent. */
  private readonly made = new Map<string, Datum | undefined>();

  constructor(
    private readonly maps: readonly Layer[],
    private readonly input: InputPath,
    private readonly guesses: ReadonlyMap<string, readonly InputGuess[]>,
    private readonly isOpen: boolean,
  ) {}

  get size(): number {
    return [...this].length;
  }

  get(name: string): Datum | undefined {
    if (!this.made.has(name)) {
      const [layers, own] = [layersOf(this.maps, name), this.guesses.get(name) ?? []];
      const isRemoved = layers.length > 1 && isNull(layers.at(-1)?.written);
      const isAbsent = own.length === 0 && (layers.length === 0 || isRemoved);
      this.made.set(name, isAbsent ? undefined : mergeValues(layers, [...this.input, name], own, this.isOpen));
    }
    return this.made.get(name);
  }

  set(name: string, value: Datum): void {
    this.made.set(name, value);
  }

  delete(name: string): void {
    this.made.set(name, undefined);
  }

  *[Symbol.iterator](): Iterator<[string, Datum]> {
    const given = this.maps.flatMap(({ written }) => [...membersOf(written).keys()]);
    for (const name of new Set([...given, ...this.guesses.keys(), ...this.made.keys()])) {
      const value = this.get(name);
      if (value) yield [name, value];
    }
  }
}

/** The layers of one field of these maps, or of one entry of these lists. */
export function layersOf(parents: readonly Layer[], name: string): Layer[] {
  return parents.flatMap(({ written }) => membersOf(written).get(name) ?? []);
}

const MEMBERS = new WeakMap<Value, ReadonlyMap<string, Layer>>();

/** A map's fields or a list's entries, by their names in an input's path. */
export function membersOf(parent: Value): ReadonlyMap<string, Layer> {
  const known = MEMBERS.get(parent);
  if (known) return known;
  const members = new Map<string, Layer>();
  if (parent.kind === "list") parent.items.forEach((written, index) => members.set(indexName(index), { written }));
  if (parent.kind === "map") {
    const repeats = groupBy(parent.repeats ?? [], ({ kept }) => kept);
    for (const field of parent.fields)
      members.set(field.name, { written: field.value, field, repeats: repeats.get(field) });
  }
  MEMBERS.set(parent, members);
  return members;
}

function sampleOf(data: Data, input?: InputPath): Datum {
  const from = { input, sampled: true };
  if (isDataList(data)) return { ...from, kind: "list", items: data.map((item) => sampleOf(item)) };
  if (isDataMap(data)) return { ...from, ...map(Object.entries(data).map(([name, each]) => [name, sampleOf(each)])) };
  if (typeof data !== "string") return { ...from, ...fromData(data) };
  const text: Piece[] = [];
  const datum: Datum = { ...from, kind: "text", text };
  text.push({ text: data, of: datum });
  return datum;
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
