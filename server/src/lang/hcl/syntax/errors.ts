import { NotChecked } from "../../../base/limits";
import type { Source } from "../../../base/source";

/** The grammar recovers too poorly to trust any of a file that has an error, so the error spoils all of it. */
export function hclSyntaxError(source: Source, at: number, reason = "the HCL has a syntax error here"): NotChecked {
  const { text } = source;
  const start = Math.min(at, Math.max(0, text.trimEnd().length - 1));
  const length = text.slice(start, start + 80).search(/\s|$/);
  return new NotChecked(reason, source.locate(start, start + length), source.locate(0, text.length));
}
