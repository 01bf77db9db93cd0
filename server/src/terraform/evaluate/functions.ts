import type { Value } from "../../values/value";
import { type BuiltIn, type CallSite, unlessUndecided } from "./arguments";
import { ENCODING_FUNCTIONS } from "./encoding-functions";
import { FILE_FUNCTIONS } from "./file-functions";
import { LIST_FUNCTIONS } from "./list-functions";
import { MAP_FUNCTIONS } from "./map-functions";
import { NUMBER_FUNCTIONS } from "./number-functions";
import { SET_FUNCTIONS } from "./set-functions";
import { STRING_FUNCTIONS } from "./string-functions";
import { TEXT_FUNCTIONS } from "./text-functions";
import { TYPE_FUNCTIONS } from "./type-functions";

export const FUNCTIONS: ReadonlyMap<string, BuiltIn> = new Map(
  Object.entries({
    ...ENCODING_FUNCTIONS,
    ...FILE_FUNCTIONS,
    ...LIST_FUNCTIONS,
    ...MAP_FUNCTIONS,
    ...NUMBER_FUNCTIONS,
    ...SET_FUNCTIONS,
    ...STRING_FUNCTIONS,
    ...TEXT_FUNCTIONS,
    ...TYPE_FUNCTIONS,
  }),
);

/** Undefined for a function that we do not have, or a result that cannot be computed. */
export function callFunction(name: string, args: readonly Value[], site: CallSite): Value | undefined {
  return unlessUndecided(() => FUNCTIONS.get(name)?.(args, site));
}
