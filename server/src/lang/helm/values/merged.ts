// A chart's values files as Helm merges them, and a record of the parts that templates read. Merging is lazy.
import { groupBy } from "../../../base/collections";
import { memoizeByIdentity } from "../../../base/memoize";
import { isNull, sizeOf, type Value } from "../../../base/value";
import type { Datum, Provenance } from "../evaluate/datum";
import { indexName, keyOf, type InputPath } from "./input-path";

/** One file's part of a value. */
export interface Layer extends Pick<Provenance, "field" | "repeats"> {
  readonly written: Value;
}

/** The value at one path, merged from all files. Its children are made as they are asked for. */
export class MergedValue {
  /** The layers that its children come from. Maps merge; anything else replaces all weaker layers. */
  readonly holders: readonly Layer[];
  /** Filled in by `mergeValues`. */
  datum: Datum | undefined;
  private children: Map<string, MergedValue> | undefined;
  private ownKey: string | undefined;
  private listed: readonly string[] | undefined;

  /** `layers` go from the weakest to the strongest. */
  constructor(
    readonly layers: readonly Layer[],
    readonly input: InputPath,
  ) {
    const isList = layers.at(-1)?.written.kind === "list";
    this.holders = layers.slice(isList ? -1 : layers.findLastIndex(({ written }) => written.kind !== "map") + 1);
  }

  get key(): string {
    return (this.ownKey ??= keyOf(this.input));
  }

  /** Whether no file gives it, or one has removed it with a null. */
  get isAbsent(): boolean {
    const { layers } = this;
    return layers.length === 0 || (layers.length > 1 && isNull(layers.at(-1)?.written));
  }

  /** The one map that all of its fields are written in, if there is one. */
  get soleMap(): Value | undefined {
    if (this.holders.length < 2) return this.layers.at(-1)?.written;
    const filled = this.holders.filter(({ written }) => sizeOf(written) > 0);
    return filled.length > 1 ? undefined : (filled[0] ?? this.layers.at(-1))?.written;
  }

  get names(): readonly string[] {
    return (this.listed ??= [...new Set(this.holders.flatMap(({ written }) => [...childLayersOf(written).keys()]))]);
  }

  child(name: string): MergedValue {
    let child = this.children?.get(name);
    if (!child) {
      child = new MergedValue(layersOf(this.holders, name), [...this.input, name]);
      (this.children ??= new Map()).set(name, child);
    }
    return child;
  }
}

/** The layers of one field of these maps, or of one entry of these lists. */
export function layersOf(parents: readonly Layer[], name: string): Layer[] {
  const layers: Layer[] = [];
  for (const { written } of parents) {
    const layer = childLayersOf(written).get(name);
    if (layer) layers.push(layer);
  }
  return layers;
}

/** A map's fields or a list's entries, by their names in an input's path. */
export const childLayersOf = memoizeByIdentity((parent: Value): ReadonlyMap<string, Layer> => {
  const children = new Map<string, Layer>();
  if (parent.kind === "list") parent.items.forEach((written, index) => children.set(indexName(index), { written }));
  if (parent.kind === "map") {
    const repeats = parent.repeats?.length ? groupBy(parent.repeats, ({ kept }) => kept) : undefined;
    for (const field of parent.fields)
      children.set(field.name, { written: field.value, field, repeats: repeats?.get(field) });
  }
  return children;
});

/** A value that has `moved` is equal, but is written somewhere else. */
export type Change = "none" | "moved" | "changed";

/** The tree of the values that renderings have read. It tells whether other values would give the same output. */
export class ReadTrace {
  /** The names of its children were asked for, as by `range` or `toYaml`. */
  isListed = false;
  private children: Map<string, ReadTrace> | undefined;

  child(name: string): ReadTrace {
    let child = this.children?.get(name);
    if (!child) (this.children ??= new Map()).set(name, (child = new ReadTrace()));
    return child;
  }

  changeBetween(before: MergedValue, after: MergedValue): Change {
    if (areSame(before.layers, after.layers)) return "none";
    const [old, now] = [before.layers.at(-1)?.written, after.layers.at(-1)?.written];
    if (!old || !now || before.isAbsent !== after.isAbsent || !looksAlike(old, now)) return "changed";
    if (this.isListed && (before.names.length !== after.names.length || keyOf(before.names) !== keyOf(after.names)))
      return "changed";
    // A map that is only read through, as `a` is in `.Values.a.b`, has not moved if an override adds to it.
    const isPassed = this.children && !this.isListed && old.kind === "map";
    let change: Change =
      isPassed && areSame(before.layers, after.layers.slice(0, before.layers.length)) ? "none" : "moved";
    for (const [name, child] of this.children ?? []) {
      const own = child.changeBetween(before.child(name), after.child(name));
      if (own === "changed") return own;
      if (own === "moved") change = own;
    }
    return change;
  }
}

function areSame(a: readonly Layer[], b: readonly Layer[]): boolean {
  return a.length === b.length && a.every(({ written }, index) => written === b[index]?.written);
}

/** Whether two values are equal, apart from where they are written and from the fields of maps. */
function looksAlike(a: Value, b: Value): boolean {
  if (a === b) return true;
  if (a.kind === "scalar" && b.kind === "scalar") return a.type === b.type && a.text === b.text;
  if (a.kind !== "list" || b.kind !== "list") return a.kind === "map" && b.kind === "map";
  // A list inside a list is read as a whole, and leaves no trace.
  const isAlike = (item: Value, other: Value | undefined): boolean =>
    other !== undefined && item.kind !== "list" && looksAlike(item, other);
  return a.items.length === b.items.length && a.items.every((item, index) => isAlike(item, b.items[index]));
}
