import type { Value } from "../../values/value";
import { type BuiltIn, type CallSite, Undecided } from "./arguments";
import { COLLECTION_FUNCTIONS } from "./collection-functions";
import { STRING_FUNCTIONS } from "./string-functions";

const FUNCTIONS: ReadonlyMap<string, BuiltIn> = new Map(
  Object.entries({ ...COLLECTION_FUNCTIONS, ...STRING_FUNCTIONS }),
);

/** Undefined for a function that we do not have, or a result that cannot be computed. */
export function callFunction(name: string, args: readonly Value[], site: CallSite): Value | undefined {
  try {
    return FUNCTIONS.get(name)?.(args, site);
  } catch (error) {
    if (error instanceof Undecided) return undefined;
    throw error;
  }
}
