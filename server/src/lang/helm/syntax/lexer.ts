import { NotChecked } from "../../../base/limits";
import { lineEnd } from "../../../base/lines";
import { memoizeByText } from "../../../base/memoize";
import type { Source } from "../../../base/source";
import type { Range } from "../../../base/span";
import type { Code } from "./ast";

/** Its offsets count from the start of its action. */
export interface Token extends Range {
  readonly text: string;
}

/** The text of an action. All that are spelt alike share one. */
interface Phrase {
  readonly length: number;
  readonly trimsBefore: boolean;
  readonly trimsAfter: boolean;
  /** None in a comment. */
  readonly tokens: readonly Token[] | undefined;
  /** Filled in by the parser. */
  code: Code | undefined;
}

export interface RawAction extends Range {
  readonly phrase: Phrase;
}

const OPEN = /\{\{(-[ \t\r\n])?/y;
const CLOSE = /(\s+-)?\s*\}\}/y;
const COMMENT = /\/\*[^]*?\*\//y;
const SPACE = /\s*/y;
const TOKEN =
  /"[^"\\\n]*(?:\\.[^"\\\n]*)*"|`[^`]*`|'(?:[^'\\\n]|\\.){1,10}'|:=|[|(),=]|[-+]?\.?\d[\w.]*(?:(?<=[eEpP])[-+][\w.]*)?|[$.][\p{L}\p{N}_]*|[\p{L}_][\p{L}\p{N}_]*/uy;

const phraseOf = memoizeByText((text) => lex(text, 0), 8000);

export function syntaxError(source: Source, offset: number, cause: string): NotChecked {
  const at = source.locate(offset, lineEnd(source.text, offset));
  return new NotChecked(`this is not a valid template (${cause})`, at, source.locate(0, source.text.length));
}

/** The first action at or after `from`. Throws `NotChecked`. */
export function nextAction(source: Source, from: number): RawAction | undefined {
  const { text } = source;
  const start = text.indexOf("{{", from);
  if (start < 0) return undefined;
  // The first `}}` ends it, unless that is in a string or a comment.
  const phrase = phraseOf(text.slice(start, text.indexOf("}}", start) + 2)) ?? lex(text, start);
  if (!phrase) throw syntaxError(source, start, "this action is not closed, or has a stray character");
  return { start, end: start + phrase.length, phrase };
}

function lex(text: string, start: number): Phrase | undefined {
  let offset = start;
  const take = (pattern: RegExp): boolean => {
    pattern.lastIndex = offset;
    const isFound = pattern.test(text);
    if (isFound) offset = pattern.lastIndex;
    return isFound;
  };

  if (!take(OPEN)) return undefined;
  const trimsBefore = offset > start + 2;
  const tokens: Token[] | undefined = take(COMMENT) ? undefined : [];
  for (;;) {
    const end = offset;
    if (take(CLOSE)) {
      const trimsAfter = text.slice(end, offset).includes("-");
      return { length: offset - start, trimsBefore, trimsAfter, tokens, code: undefined };
    }
    take(SPACE);
    const from = offset;
    if (!tokens || !take(TOKEN)) return undefined;
    tokens.push({ text: text.slice(from, offset), start: from - start, end: offset - start });
  }
}
