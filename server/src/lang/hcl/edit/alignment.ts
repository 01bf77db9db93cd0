// `terraform fmt` indents by brackets, and lines up the `=` signs, and the trailing comments, of neighbouring lines.
import type { Range } from "../../../base/span";
import { endOfHeredoc, HEREDOC_OPENING } from "../syntax/masks";

/** A line of HCL, with its line break. A heredoc belongs to the line that opens it. */
export interface HclLine extends Range {
  /** The `=` of an assignment that ends on this line. */
  readonly equals?: number;
  /** The `=` of one that does not, which is aligned with nothing. */
  readonly opener?: number;
  /** A comment that follows code. */
  readonly comment?: number;
  /** How many more brackets it opens than it closes. */
  readonly opens: number;
}

/** For each level of indentation, how many brackets hold it open. */
export type Levels = readonly number[];

const TOKEN = new RegExp(String.raw`\n|"|(?:#|\/\/).*|\/\*[^]*?\*\/|${HEREDOC_OPENING}|[=!<>]=|=>|[=()[\]{}]`, "g");

export function hclLinesOf(text: string): HclLine[] {
  const lines: HclLine[] = [];
  for (let start = 0; start < text.length; start = lines.at(-1)?.end ?? text.length) lines.push(readLine(text, start));
  return lines;
}

function readLine(text: string, start: number): HclLine {
  let equals: number | undefined;
  let comment: number | undefined;
  let [opens, opensBeforeEquals] = [0, 0];
  let end = text.length;
  TOKEN.lastIndex = start;
  for (let match = TOKEN.exec(text); match; match = TOKEN.exec(text)) {
    const [token, marker] = match;
    if (token === "\n" || marker !== undefined) {
      end = marker === undefined ? TOKEN.lastIndex : endOfHeredoc(text, TOKEN.lastIndex, marker);
      break;
    }
    if (token === '"') TOKEN.lastIndex = endOfString(text, TOKEN.lastIndex);
    else if (token === "=" && equals === undefined) [equals, opensBeforeEquals] = [match.index, opens];
    else if (/^(#|\/\/)/.test(token)) comment = text.slice(start, match.index).trim() ? match.index : undefined;
    else if (token.length === 1 && token !== "=") opens += "([{".includes(token) ? 1 : -1;
  }
  return { start, end, comment, opens, ...(opens === opensBeforeEquals ? { equals } : { opener: equals }) };
}

function endOfString(text: string, from: number): number {
  const open = ['"'];
  const pattern = /\\.|\$\$\{|%%\{|[$%]\{|["{}]/g;
  pattern.lastIndex = from;
  for (let match = pattern.exec(text); match; match = pattern.exec(text)) {
    const [token] = match;
    const inString = open.at(-1) === '"';
    if (token === (inString ? '"' : "}")) open.pop();
    else if (inString ? /^[$%]\{$/.test(token) : token === '"' || token === "{") open.push(token);
    if (open.length === 0) return pattern.lastIndex;
  }
  return text.length;
}

export function levelsAfter({ opens }: HclLine, before: Levels): Levels {
  if (opens >= 0) return opens === 0 ? before : [...before, opens];
  const levels = [...before];
  let closes = -opens;
  while (closes > 0 && levels.length > 0) closes -= levels.pop() ?? 0;
  return closes < 0 ? [...levels, -closes] : levels;
}

/** Indents whole lines as `terraform fmt` does. `above` are the levels that are open before the first. */
export function reindent(text: string, above: Levels = []): string {
  let levels = above;
  const lines = hclLinesOf(text).map((line) => {
    const before = levels.length;
    levels = levelsAfter(line, levels);
    return text.slice(line.start, line.end).replace(/^[ \t]*(?=\S)/, "  ".repeat(Math.min(before, levels.length)));
  });
  return lines.join("");
}

/** Aligns the `=` signs and trailing comments of whole lines. */
export function align(text: string): string {
  return alignAt("comment", alignAt("equals", text));
}

function alignAt(column: "equals" | "comment", text: string): string {
  let result = "";
  let run: { readonly before: string; readonly after: string }[] = [];
  const flush = (): void => {
    const width = run.reduce((widest, { before }) => Math.max(widest, widthOf(before)), 0);
    for (const { before, after } of run) result += before + " ".repeat(width - widthOf(before) + 1) + after;
    run = [];
  };
  for (const line of hclLinesOf(text)) {
    const offset = line[column];
    if (offset === undefined) {
      flush();
      const { start, end, opener } = line;
      result += opener ? `${text.slice(start, opener).trimEnd()} ${text.slice(opener, end)}` : text.slice(start, end);
    } else run.push({ before: text.slice(line.start, offset).trimEnd(), after: text.slice(offset, line.end) });
  }
  flush();
  return result;
}

function widthOf(text: string): number {
  return /^[ -~]*$/.test(text) ? text.length : Array.from(new Intl.Segmenter().segment(text)).length;
}
