import type { Spend } from "../../../../base/regexp";
import { numberDatum, type Datum } from "../datum";
import type { Meter } from "../print";

/** The cost of a number to loop over, in characters. It comes from nothing, and what is printed for it must be read too. */
const COUNTING = 4000;

/** What a function may ask of the evaluation that calls it. */
export interface Context {
  /** Whether a value counts as true. The test is noted, so that the other outcome can be tried too. */
  readonly test: (datum: Datum) => boolean;
  /** Notes that a value was compared with a constant, which it might be made to equal. */
  readonly compared: (datum: Datum, other: Datum) => void;
  /** A map's entry. One that is missing from the values is nil, and still knows its place. */
  readonly field: (of: Datum, name: string) => Datum;
  readonly include: (name: string, dot: Datum) => Datum | undefined;
  readonly tpl: (template: Datum, dot: Datum) => Datum | undefined;
  /** Notes that Helm would stop here. */
  readonly fail: () => void;

  readonly meter: Meter;
  readonly spend: Spend;
  readonly kubernetesVersion: string;
}

/** Undefined where Helm would stop with an error, or the result cannot be told. Either way it becomes unknown. */
export type TemplateFunction = (args: readonly Datum[], context: Context) => Datum | undefined;

export type FunctionTable = Readonly<Record<string, TemplateFunction>>;

/** The keys and items of a loop over a number. */
export function* countTo(end: number, { meter }: Context): Iterable<readonly [Datum, Datum]> {
  for (let index = 0; index < end; index++) {
    meter(0, COUNTING);
    yield [numberDatum(index), numberDatum(index)];
  }
}
