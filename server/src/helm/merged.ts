// A chart's values as Helm merges them. Only what is asked for is ever looked at, and that is remembered.
import { isDeepStrictEqual } from "node:util";
import { groupBy } from "../values/group";
import { type Field, isNull, type Repeat, type Value } from "../values/value";
import { indexName, type InputPath, keyOf } from "./input-path";

/** One file's part of a value. */
export interface Layer {
  readonly written: Value;
  readonly field?: Field;
  /** Set if its key is given twice. */
  readonly repeats?: readonly Repeat[];
}

/** What the files say of one input. The tree below it grows as it is read, and so is the record of what was read. */
export class Merged {
  readonly key: string;
  /** The layers that its members come from. Maps merge. Anything else replaces all that is below it. */
  readonly holders: readonly Layer[];
  private members: Map<string, Merged> | undefined;
  private listed: readonly string[] | undefined;

  /** `layers` go from the weakest to the strongest. */
  constructor(
    readonly layers: readonly Layer[],
    readonly input: InputPath,
  ) {
    this.key = keyOf(input);
    const isList = layers.at(-1)?.written.kind === "list";
    this.holders = layers.slice(isList ? -1 : layers.findLastIndex(({ written }) => written.kind !== "map") + 1);
  }

  /** Whether no file gives it, or one has removed it with a null. */
  get isAbsent(): boolean {
    const { layers } = this;
    return layers.length === 0 || (layers.length > 1 && isNull(layers.at(-1)?.written));
  }

  get names(): readonly string[] {
    return (this.listed ??= [...new Set(this.holders.flatMap(({ written }) => [...membersOf(written).keys()]))]);
  }

  member(name: string): Merged {
    let member = this.members?.get(name);
    if (!member) {
      member = new Merged(layersOf(this.holders, name), [...this.input, name]);
      (this.members ??= new Map()).set(name, member);
    }
    return member;
  }

  /** Reads from another all that has been read from this one, and tells whether it says the same, wherever it is written. */
  isAlike(other: Merged): boolean {
    const own = this.layers.at(-1)?.written;
    const its = other.layers.at(-1)?.written;
    if (this.isAbsent !== other.isAbsent || (own && its ? !looksAlike(own, its) : own !== its)) return false;
    if (this.listed && !isDeepStrictEqual(this.listed, other.names)) return false;
    for (const [name, member] of this.members ?? []) if (!member.isAlike(other.member(name))) return false;
    return true;
  }
}

/** Apart from where they are written, and from the fields of a map. */
function looksAlike(a: Value, b: Value): boolean {
  if (a === b) return true;
  if (a.kind === "scalar" && b.kind === "scalar") return a.type === b.type && a.text === b.text;
  if (a.kind !== b.kind) return false;
  if (a.kind !== "list" || b.kind !== "list") return a.kind === "map";
  // A list inside a list is read as a whole, and leaves no record.
  const isAlike = (item: Value, other: Value | undefined): boolean =>
    other !== undefined && item.kind !== "list" && looksAlike(item, other);
  return a.items.length === b.items.length && a.items.every((item, index) => isAlike(item, b.items[index]));
}

/** The layers of one field of these maps, or of one entry of these lists. */
export function layersOf(parents: readonly Layer[], name: string): Layer[] {
  const layers: Layer[] = [];
  for (const { written } of parents) {
    const layer = membersOf(written).get(name);
    if (layer) layers.push(layer);
  }
  return layers;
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
