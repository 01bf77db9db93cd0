import type { Value } from "../../../../base/value";
import { unlessUndecided, type BuiltIn, type CallSite } from "../arguments";
import { ENCODING_FUNCTIONS } from "./encoding";
import { FILE_FUNCTIONS } from "./file";
import { LIST_FUNCTIONS } from "./list";
import { MAP_FUNCTIONS } from "./map";
import { NUMBER_FUNCTIONS } from "./number";
import { REGEX_FUNCTIONS } from "./regex";
import { SET_FUNCTIONS } from "./set";
import { STRING_FUNCTIONS } from "./string";
import { TEXT_FUNCTIONS } from "./text";
import { TYPE_FUNCTIONS } from "./type";

export const FUNCTIONS: ReadonlyMap<string, BuiltIn> = new Map(
  Object.entries({
    ...ENCODING_FUNCTIONS,
    ...FILE_FUNCTIONS,
    ...LIST_FUNCTIONS,
    ...MAP_FUNCTIONS,
    ...NUMBER_FUNCTIONS,
    ...REGEX_FUNCTIONS,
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
