// Which values some renderings have read, to tell whether other values would give the same.
import type { Value } from "../../../base/value";
import { keyOf } from "./input-path";
import type { Layer, Merged } from "./merged";

/** A value that has `moved` says the same, but is written in another text. */
export type Change = "none" | "moved" | "changed";

/** An input that was looked at. */
export class Trace {
  /** The names of its members were asked for. */
  isListed = false;
  private members: Map<string, Trace> | undefined;

  member(name: string): Trace {
    let member = this.members?.get(name);
    if (!member) (this.members ??= new Map()).set(name, (member = new Trace()));
    return member;
  }

  changeBetween(before: Merged, after: Merged): Change {
    if (areSame(before.layers, after.layers)) return "none";
    const [old, now] = [before.layers.at(-1)?.written, after.layers.at(-1)?.written];
    if (!old || !now || before.isAbsent !== after.isAbsent || !looksAlike(old, now)) return "changed";
    if (this.isListed && (before.names.length !== after.names.length || keyOf(before.names) !== keyOf(after.names)))
      return "changed";
    // A map that is only on the way to others stays where it is when an override adds to it.
    const isPassed = this.members && !this.isListed && old.kind === "map";
    let change: Change =
      isPassed && areSame(before.layers, after.layers.slice(0, before.layers.length)) ? "none" : "moved";
    for (const [name, member] of this.members ?? []) {
      const own = member.changeBetween(before.member(name), after.member(name));
      if (own === "changed") return own;
      if (own === "moved") change = own;
    }
    return change;
  }
}

function areSame(a: readonly Layer[], b: readonly Layer[]): boolean {
  return a.length === b.length && a.every(({ written }, index) => written === b[index]?.written);
}

/** Apart from where they are written, and from the fields of a map. */
function looksAlike(a: Value, b: Value): boolean {
  if (a === b) return true;
  if (a.kind === "scalar" && b.kind === "scalar") return a.type === b.type && a.text === b.text;
  if (a.kind !== "list" || b.kind !== "list") return a.kind === "map" && b.kind === "map";
  // A list inside a list is read as a whole, and leaves no trace.
  const isAlike = (item: Value, other: Value | undefined): boolean =>
    other !== undefined && item.kind !== "list" && looksAlike(item, other);
  return a.items.length === b.items.length && a.items.every((item, index) => isAlike(item, b.items[index]));
}
