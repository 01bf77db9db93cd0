import type { Range } from "../../../server/src/base/span";
import type { Dice } from "./runs";

/** Valid text from a generator, and the tree that it stands for, printed as `(kind child…)`. */
export interface Sample {
  readonly text: string;
  readonly shape: string;
}

/** A parser under test. */
export interface Language {
  /** A file name that selects its slips. */
  readonly name: string;
  readonly generate: (dice: Dice) => Sample;
  /** The texts of the cases in this language. */
  readonly written: readonly string[];
  /** The shape of a text. Throws `NotChecked` as the parser does, and an error if the spans do not nest. */
  readonly read: (text: string) => string;
}

export const tree = (kind: string, ...children: readonly (string | undefined)[]) =>
  `(${[kind, ...children.filter((child) => child !== undefined)].join(" ")})`;

export const several = <T>(dice: Dice, most: number, make: (index: number) => T): T[] =>
  Array.from({ length: dice.below(most + 1) }, (_, index) => make(index));

/** The children lie inside the parent, in order, and none overlaps the next. */
export function assertNested(kind: string, parent: Range, children: readonly Range[]): void {
  const bounds = [parent.start, ...children.flatMap(({ start, end }) => [start, end]), parent.end];
  if (!bounds.every((bound, index) => Number.isInteger(bound) && bound >= (bounds[index - 1] ?? 0)))
    throw new Error(`the spans in a ${kind} do not nest: "${bounds.join(" ")}"`);
}
