// Finds the actions of a Go template, splits them into tokens, and reads their literals.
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

/** The tokens of an action. All actions with the same text share one. */
interface LexedAction {
  readonly length: number;
  readonly trimsBefore: boolean;
  readonly trimsAfter: boolean;
  /** Undefined for a comment. Once it has its `code`, only the first two are kept. */
  tokens: readonly Token[] | undefined;
  /** Its first token, which may be no keyword. */
  readonly keyword: string;
  /** Filled in by the parser. */
  code: Code | undefined;
}

export interface RawAction extends Range {
  readonly lexed: LexedAction;
}

const OPEN = /\{\{(-[ \t\r\n])?/y;
const CLOSE = /(\s+-)?\s*\}\}/y;
const COMMENT = /\/\*[^]*?\*\//y;
const SPACE = /\s*/y;
const TOKEN =
  /"[^"\\\n]*(?:\\.[^"\\\n]*)*"|`[^`]*`|'(?:[^'\\\n]|\\.){1,10}'|:=|[|(),=]|[-+]?\.?\d[\w.]*(?:(?<=[eEpP])[-+][\w.]*)?|[$.][\p{L}\p{N}_]*|[\p{L}_][\p{L}\p{N}_]*/uy;

const lexCached = memoizeByText((text) => lex(text, 0), 8000);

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
  const lexed = lexCached(text.slice(start, text.indexOf("}}", start) + 2)) ?? lex(text, start);
  if (!lexed) throw syntaxError(source, start, "this action is not closed, or has a stray character");
  return { start, end: start + lexed.length, lexed };
}

/** All the tokens of the action that starts here. */
export function tokensAt(text: string, start: number): readonly Token[] {
  return lex(text, start)?.tokens ?? [];
}

function lex(text: string, start: number): LexedAction | undefined {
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
      return {
        length: offset - start,
        trimsBefore,
        trimsAfter,
        tokens,
        keyword: tokens?.[0]?.text ?? "",
        code: undefined,
      };
    }
    take(SPACE);
    const from = offset;
    if (!tokens || !take(TOKEN)) return undefined;
    tokens.push({ text: text.slice(from, offset), start: from - start, end: offset - start });
  }
}

const CONSTANTS = new Map([
  ["true", true],
  ["false", false],
  ["nil", null],
]);
const ESCAPES: Readonly<Record<string, string>> = { a: "\x07", b: "\b", f: "\f", n: "\n", r: "\r", t: "\t", v: "\v" };
const BYTE = /\\(x[\da-fA-F]{2}|[0-3][0-7]{2})/g;
const ESCAPE = new RegExp(
  String.raw`((?:${BYTE.source}){1,4096})|\\(u[\da-fA-F]{4}|U00(?:0[\da-fA-F]|10)[\da-fA-F]{4}|.)`,
  "g",
);

/** The value of a literal, which is spelt as in Go. Undefined for any other token. */
export function literalOf(token: string): string | number | boolean | null | undefined {
  if (token.startsWith('"') || token.startsWith("`")) return unquoteGo(token);
  if (token.startsWith("'")) return bytesIn(token)[0] ?? unquoteGo(token).codePointAt(0) ?? 0;
  return /^[-+]?\.?\d/.test(token) ? numberOf(token.replaceAll("_", "").toLowerCase()) : CONSTANTS.get(token);
}

export function unquoteGo(token: string): string {
  const inner = token.slice(1, -1);
  if (token.startsWith("`")) return inner.replaceAll("\r", "");
  if (!inner.includes("\\")) return inner;
  return inner.replace(ESCAPE, (_, bytes: string | undefined, __, code: string) => {
    // A string is UTF-8, so several bytes may spell one character.
    if (bytes !== undefined) return new TextDecoder().decode(Uint8Array.from(bytesIn(bytes)));
    return code.length > 1 ? String.fromCodePoint(parseInt(code.slice(1), 16)) : (ESCAPES[code] ?? code);
  });
}

function bytesIn(text: string): number[] {
  return [...text.matchAll(BYTE)].map(([, code = ""]) => Number(code.startsWith("x") ? `0${code}` : `0o${code}`));
}

function numberOf(token: string): number {
  if (/^[-+]/.test(token)) return token.startsWith("-") ? 0 - numberOf(token.slice(1)) : numberOf(token.slice(1));
  const [, whole, fraction = "", exponent] = /^0x([\da-f]*)(?:\.([\da-f]*))?p([-+]?\d+)$/.exec(token) ?? [];
  if (whole !== undefined) return parseInt(whole + fraction, 16) * 2 ** (Number(exponent) - 4 * fraction.length);
  return Number(/^0\d+$/.test(token) ? `0o${token}` : token);
}
