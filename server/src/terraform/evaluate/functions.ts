import type { Value } from "../../values/value";
import { type BuiltIn, type CallSite, unlessUndecided } from "./arguments";
import { COLLECTION_FUNCTIONS } from "./collection-functions";
import { ENCODING_FUNCTIONS } from "./encoding-functions";
import { FILE_FUNCTIONS } from "./file-functions";
import { STRING_FUNCTIONS } from "./string-functions";
import { TEXT_FUNCTIONS } from "./text-functions";

const FUNCTIONS: ReadonlyMap<string, BuiltIn> = new Map(
  Object.entries({
    ...COLLECTION_FUNCTIONS,
    ...STRING_FUNCTIONS,
    ...TEXT_FUNCTIONS,
    ...ENCODING_FUNCTIONS,
    ...FILE_FUNCTIONS,
  }),
);

/** Undefined for a function that we do not have, or a result that cannot be computed. */
export function callFunction(name: string, args: readonly Value[], site: CallSite): Value | undefined {
  return unlessUndecided(() => FUNCTIONS.get(name)?.(args, site));
}
