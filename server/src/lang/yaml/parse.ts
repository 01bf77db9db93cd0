import { TOO_DEEP } from "../../base/limits";
import { Refusal, TreeBuilder } from "./builder";
import { failureOf, parseLeniently } from "./lenient";
import { readOrdinary } from "./ordinary";
import type { ParseFailure, Tree } from "./tree";

/** Parses one document. */
export function parseTree(text: string): Tree | ParseFailure {
  return refusing(() => {
    const builder = new TreeBuilder(text);
    const root = readOrdinary(builder);
    return root ? { root, aliases: builder.aliases } : parseWhole(text);
  });
}

/** The same with no short cut. */
export function parseWhole(written: string): Tree | ParseFailure {
  return refusing(() => {
    const { document, text, error } = parseLeniently(written);
    if (error) return failureOf(error, text);
    const builder = new TreeBuilder(text);
    return { root: builder.node(document.contents, 0, 1), aliases: builder.aliases };
  });
}

function refusing(parse: () => Tree | ParseFailure): Tree | ParseFailure {
  try {
    return parse();
  } catch (error) {
    if (error instanceof Refusal) return error.result;
    if (error instanceof RangeError) return { failure: "limit", message: TOO_DEEP, offset: 0 };
    throw error;
  }
}
