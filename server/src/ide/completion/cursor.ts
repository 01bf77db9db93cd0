// The text at the cursor, which is half typed and mostly does not parse.
import { lineEnd, lineStart } from "../../base/lines";
import type { Span } from "../../base/span";
import { mentionsList } from "../../catalog/keywords";
import { isHclFile, isInComment, levelsAt, type Level } from "../outline";

export interface Cursor {
  readonly text: string;
  /** What a suggestion replaces. It may be empty. */
  readonly word: Span;
  /** The line before the word, or before the string that the word is in. */
  readonly lead: string;
  /** The line after the word, and after a quote that closes there. */
  readonly rest: string;
  /** Set inside a string with quotes. */
  readonly string?: { readonly quote: string; readonly start: number; readonly isClosed: boolean };
  /** The word, with the quotes of a string that holds nothing else. */
  readonly token: Span;
  readonly levels: readonly Level[];
  /** Of the text at the cursor, which in a heredoc is not the file's. */
  readonly language: "yaml" | "json" | "hcl";
}

const WORD_CHARACTER = /[\w./-]/;
const OPEN_STRING = /^((?:[^"']|"[^"]*"|'[^']*')*)(["'])(?:(?!\2).)*$/;

/** No line of a list is this long, and a minified file has no other. */
const LONGEST_LINE = 2000;

/** How far around the cursor the fields of an entry are looked for. */
const NEARBY = 200;

/** An entry's effect, or a list in the path of a `set` or a patch. */
const SIGN_OF_LIST = /\beffect["']?\s*[:=]|(tolerations|taints)\[\d|\/(tolerations|taints)\b/i;

/** Undefined in a comment. */
export function cursorAt(text: string, { file, start: offset }: Span): Cursor | undefined {
  const [from, to, isHcl] = [lineStart(text, offset), lineEnd(text, offset), isHclFile(file)];
  if (to - from > LONGEST_LINE || isInComment(text, offset, isHcl)) return undefined;
  let [start, end] = [offset, offset];
  while (WORD_CHARACTER.test(text.charAt(start - 1))) start--;
  while (WORD_CHARACTER.test(text.charAt(end))) end++;
  if (text.slice(start, offset) === "-") start = offset;

  const [, outside, quote] = OPEN_STRING.exec(text.slice(from, start)) ?? [];
  const lead = outside ?? text.slice(from, start);
  const string = quote
    ? { quote, start: from + lead.length, isClosed: text.slice(end, to).split(quote).length % 2 === 0 }
    : undefined;
  const isAlone = string?.start === start - 1 && (text[end] === quote || !string.isClosed);
  const token = { file, start: isAlone ? start - 1 : start, end: isAlone && text[end] === quote ? end + 1 : end };
  const levels = levelsAt(text, from + lead.length, isHcl);
  const language = (levels[0]?.isHcl ?? isHcl) ? "hcl" : isJson(file, text, levels) ? "json" : "yaml";
  return { text, word: { file, start, end }, lead, rest: text.slice(token.end, to), string, token, levels, language };
}

/** A heredoc or a block of text may hold JSON, which quotes the first name of each object. */
function isJson(file: string, text: string, levels: readonly Level[]): boolean {
  const outermost = levels.findLast(({ sign, isHcl }) => sign === "{" && !isHcl);
  return file.endsWith(".json") || (!!outermost && /^\s*"/.test(text.slice(outermost.offset + 1)));
}

/** Far cheaper than a parse, and false for nearly every keystroke. A list may be written under any name. */
export function mayBeInList({ text, word, levels }: Cursor): boolean {
  const nearby = text.slice(Math.max(0, word.start - NEARBY), word.end + NEARBY);
  return (
    levels.some(({ name }) => mentionsList(`${name}:`)) ||
    mentionsList(text.slice(lineStart(text, word.start), word.start)) ||
    SIGN_OF_LIST.test(nearby)
  );
}
