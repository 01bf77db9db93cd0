// A chart's values as Helm merges them. Only what is asked for is ever looked at.
import { groupBy } from "../../../base/collections";
import { memoizeByIdentity } from "../../../base/memoize";
import { isNull, sizeOf, type Field, type Repeat, type Value } from "../../../base/value";
import type { Datum } from "../evaluate/datum";
import { indexName, keyOf, type InputPath } from "./input-path";

/** One file's part of a value. */
export interface Layer {
  readonly written: Value;
  readonly field?: Field;
  /** Set if its key is given twice. */
  readonly repeats?: readonly Repeat[];
}

/** What the files say of one input. The tree below it grows as it is read. */
export class Merged {
  /** The layers that its members come from. Maps merge. Anything else replaces all that is below it. */
  readonly holders: readonly Layer[];
  /** Filled in by `mergeValues`. */
  datum: Datum | undefined;
  private members: Map<string, Merged> | undefined;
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
  get sole(): Value | undefined {
    if (this.holders.length < 2) return this.layers.at(-1)?.written;
    const filled = this.holders.filter(({ written }) => sizeOf(written) > 0);
    return filled.length > 1 ? undefined : (filled[0] ?? this.layers.at(-1))?.written;
  }

  get names(): readonly string[] {
    return (this.listed ??= [...new Set(this.holders.flatMap(({ written }) => [...childLayersOf(written).keys()]))]);
  }

  member(name: string): Merged {
    let member = this.members?.get(name);
    if (!member) {
      member = new Merged(layersOf(this.holders, name), [...this.input, name]);
      (this.members ??= new Map()).set(name, member);
    }
    return member;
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
  const members = new Map<string, Layer>();
  if (parent.kind === "list") parent.items.forEach((written, index) => members.set(indexName(index), { written }));
  if (parent.kind === "map") {
    const repeats = parent.repeats?.length ? groupBy(parent.repeats, ({ kept }) => kept) : undefined;
    for (const field of parent.fields)
      members.set(field.name, { written: field.value, field, repeats: repeats?.get(field) });
  }
  return members;
});
