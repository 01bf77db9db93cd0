// Gets the raw tree of a text: by the fast path if that can read it all, and else from the grammar.
import type { Source } from "../../../base/source";
import type { Range } from "../../../base/span";
import { readFast } from "./fast-path";
import { firstErrorOf, parseByGrammar, type RawNode } from "./grammar";
import { hclSyntaxError, Masker } from "./masks";

/** How many top-level blocks, from the one with an error on, the grammar is shown to find that error. */
const BLOCKS_SHOWN = 4;

/** Throws `NotChecked` for a syntax error. */
export function parseRaw(source: Source): { root: RawNode; comments: readonly Range[] } {
  const { text, comments } = new Masker(source).mask();
  const { items, stuckAt } = readFast(text);
  if (stuckAt === undefined) {
    const whole = { start: 0, end: text.length };
    return { root: { type: "file", ...whole, children: [{ type: "body", ...whole, children: items }] }, comments };
  }
  const error = errorNear(stuckAt, items.at(-1)?.start ?? 0, text, source);
  if (error !== undefined) throw hclSyntaxError(source, error);
  return { root: parseByGrammar(text, source), comments };
}

/**
 * The offset of the first error, if all the text but a few blocks is sound. The grammar then need not read a long file
 * at each keystroke. `from` is the start of the item above the one that the fast path is `stuckAt`.
 */
function errorNear(stuckAt: number, from: number, masked: string, source: Source): number | undefined {
  const closings = /^\}/gm;
  closings.lastIndex = stuckAt;
  for (let count = 0; count < BLOCKS_SHOWN;) {
    const found = closings.exec(source.text);
    if (!found) return undefined;
    if (masked[found.index] === "}") count++;
  }
  const end = closings.lastIndex;
  const rest = readFast(masked, end);
  if (rest.stuckAt !== undefined || rest.items[0]?.type !== "block") return undefined;
  const error = firstErrorOf(masked.slice(from, end));
  if (error === undefined) return undefined;
  // A bracket that is left open is missed at the end of the last block.
  return from + error < end ? from + error : rest.items.at(-1)?.end;
}
