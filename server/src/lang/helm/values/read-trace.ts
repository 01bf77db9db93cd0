// A record of the values that one rendering has read. It tells whether other values would give the same output.
import { startsWith } from "../../../base/collections";
import type { Value } from "../../../base/value";
import { MergedValue, type Layer } from "./merged";

export class ReadTrace {
  readonly values: MergedValue[] = [];
  /** The maps whose names were asked for, as by `range` or `toYaml`. */
  readonly listed: MergedValue[] = [];
}

/** A value that is equal may still be written somewhere else. Then these are the layers that it was in. */
type Change = "changed" | readonly Layer[];

const UNMOVED: Change = [];

/** Compares one chart's values with what was read from others. Each value is compared once, for all traces. */
export class ValuesComparison {
  private readonly counterparts = new Map<MergedValue, { readonly value: MergedValue; readonly change: Change }>();

  /** A subchart has its `globals` apart from its other values. */
  constructor(
    private readonly values: MergedValue,
    private readonly globals: MergedValue,
  ) {}

  /** Whether all that was read is equal here, and what was read from the `pinned` files is also in the same place. */
  matches({ values, listed }: ReadTrace, isPinned: (file: string) => boolean): boolean {
    const isInPinned = ({ written }: Layer): boolean => isPinned(written.origin.span.file);
    for (const before of values) {
      const { change } = this.compare(before);
      if (change === "changed" || change.some(isInPinned)) return false;
    }
    return listed.every((before) => {
      const after = this.compare(before).value;
      if (areSame(before.layers, after.layers)) return true;
      return areEqual(before.names, after.names) && !before.layers.some(isInPinned);
    });
  }

  private compare(before: MergedValue): { readonly value: MergedValue; readonly change: Change } {
    let known = this.counterparts.get(before);
    if (known) return known;
    const { parent, input } = before;
    const root = parent || areEqual(input, this.values.input) ? this.values : this.globals;
    const value = parent ? this.compare(parent).value.child(input[input.length - 1] ?? "") : root;
    this.counterparts.set(before, (known = { value, change: changeBetween(before, value) }));
    return known;
  }
}

function changeBetween(before: MergedValue, after: MergedValue): Change {
  if (areSame(before.layers, after.layers)) return UNMOVED;
  const [old, now] = [before.layers.at(-1)?.written, after.layers.at(-1)?.written];
  if (!old || !now || before.isAbsent !== after.isAbsent || !looksAlike(old, now)) return "changed";
  const gone = before.layers.filter((layer) => !after.layers.some(({ written }) => written === layer.written));
  // A map that is only read through, as `a` is in `.Values.a.b`, has not moved if an override adds to it.
  return gone.length > 0 || (old.kind === "map" && before.isEntered) ? gone : before.layers;
}

function areSame(a: readonly Layer[], b: readonly Layer[]): boolean {
  return a.length === b.length && a.every(({ written }, index) => written === b[index]?.written);
}

function areEqual(a: readonly string[], b: readonly string[]): boolean {
  return a.length === b.length && startsWith(a, b);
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
