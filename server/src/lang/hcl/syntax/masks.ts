// Scans HCL as plain text. The grammar splits some valid HCL into the wrong tokens, so it is given a simplified text
// with the same offsets. All names and strings are then cut from the original.
import { withCommas } from "../../../base/display";
import { NotChecked, pastLimit } from "../../../base/limits";
import { nextLine } from "../../../base/lines";
import type { Source } from "../../../base/source";
import { applyChanges, type Range, type Splice } from "../../../base/span";

/** A bracket or tag that is open. In a tag, `within` is the string or heredoc that goes on after it. */
interface Level {
  /** In braces, a line break ends an item. */
  endsLines: boolean;
  readonly within?: Quote;
}

interface Quote {
  readonly start: number;
  /** Absent for a string. */
  readonly marker?: string;
}

const NAME = String.raw`[\p{ID_Start}_][\p{ID_Continue}-]*`;
const TOKEN = new RegExp(
  String.raw`#|//|/\*|<<-?(${NAME})\r?\n|<<|${NAME}|\d+(?:\.\d*)?[eE][-+]?\d+|\d+|::|[^ \t\r]`,
  "gu",
);
const IN_STRING = /\$\$\{|%%\{|[$%]\{|["\n]|\\(?:[nrt"\\]|u[\da-fA-F]{4}|U[\da-fA-F]{8})?/g;
const IN_HEREDOC = /\$\$\{|%%\{|[$%]\{|\n/g;
const OTHER_SPACE = /^\p{White_Space}/u;
const STARTS_NAME = /^[\p{ID_Start}_]/u;
const ENDS_VALUE = /^[\p{ID_Continue}")\]}*]/u;
/** The grammar ignores line breaks, and would read these as going on from the line above. */
const CONTINUES = new Set(["(", "[", "-"]);
/** The grammar takes quadratic time on a run of spaces, and so is given a comment in place of one this long. */
const LONG_GAP = 24;
/** The grammar makes several nodes for each token before we can count them. About 4 MB of ordinary HCL. */
export const MOST_TOKENS = 500_000;

export class Masker {
  private readonly text: string;
  private readonly changes: Splice[] = [];
  private readonly comments: Range[] = [];
  private readonly levels: Level[] = [];
  private offset = 0;
  private last = { text: "", start: 0, end: 0 };
  private beforeLast = this.last;

  constructor(private readonly source: Source) {
    this.text = source.text;
  }

  /**
   * The text with nothing in its strings and comments, and each heredoc as a string. Throws `NotChecked` for one of
   * those that is not well-formed, and for too many tokens.
   */
  mask(): { text: string; comments: readonly Range[] } {
    let [isNewLine, count] = [false, 0];
    for (let match = this.next(TOKEN); match; match = this.next(TOKEN)) {
      const { 0: token, 1: marker, index: start } = match;
      if (token === "\n") isNewLine = true;
      else if (token === "#" || token === "//" || token === "/*") this.comment(start, token === "/*");
      else {
        if (++count > MOST_TOKENS) {
          const at = this.source.locate(start, this.offset);
          throw pastLimit(`it has more than ${withCommas(MOST_TOKENS)} tokens of HCL`, at);
        }
        const endsItem = isNewLine && CONTINUES.has(token) && this.levels.at(-1)?.endsLines === true;
        const { last } = this;
        // Before a bracket, even these are names of functions. After a namespace they are masked already.
        const isCall = token === "(" && !endsItem && this.beforeLast.text !== "::";
        if (isCall && /^(true|false|null)$/.test(last.text)) this.write(last.start, "_");
        this.gap(start, endsItem && ENDS_VALUE.test(last.text));
        this.token(token, start, marker);
        this.beforeLast = last;
        this.last = { text: marker === undefined ? token : '"', start, end: this.offset };
        isNewLine = false;
      }
    }
    this.gap(this.text.length, false);
    return { text: applyChanges(this.text, this.changes), comments: this.comments };
  }

  /** Masks the space and comments since the last token. */
  private gap(end: number, needsComma: boolean): void {
    const start = this.last.end;
    if (!needsComma && end - start < LONG_GAP && (this.comments.at(-1)?.end ?? 0) <= start) return;
    this.write(start, (needsComma ? "," : " ") + filler(end - start - 1));
  }

  private token(token: string, start: number, marker: string | undefined): void {
    const { last, beforeLast, levels } = this;
    const level = levels.at(-1);
    if (OTHER_SPACE.test(token)) throw hclSyntaxError(this.source, start, "HCL takes no such space character");
    if (token === "<<") throw hclSyntaxError(this.source, start, "an HCL heredoc starts with a name and a line break");
    if (token === '"') this.template({ start });
    else if (marker !== undefined) {
      this.write(start, '"'.padEnd(token.length));
      this.template({ start, marker });
    } else if (token === "(" || token === "[" || token === "{") levels.push({ endsLines: token === "{" });
    else if (token === ")" || token === "]" || token === "}") {
      if (token === "]" && last.text === "*" && beforeLast.text === "[") this.gather(beforeLast.start, "[*]");
      levels.pop();
      if (level?.within) this.template(level.within);
    } else if (token === "for" && last.text === "{" && level) level.endsLines = false;
    else if (token === "*" && last.text === ".") this.gather(last.start, ".*");
    else if (last.text === "::" && STARTS_NAME.test(token) && STARTS_NAME.test(beforeLast.text))
      this.gather(beforeLast.end, "_".repeat(this.offset - beforeLast.end));
    // The grammar reads `1e3` as a number and then a word.
    else if (/^\d.*[eE]/.test(token)) this.write(start, "0".repeat(token.length));
  }

  private comment(start: number, isBlock: boolean): void {
    const found = this.text.indexOf(isBlock ? "*/" : "\n", this.offset);
    if (found < 0 && isBlock) throw hclSyntaxError(this.source, start, "this HCL comment is not closed");
    this.offset = found < 0 ? this.text.length : found + (isBlock ? 2 : 0);
    this.comments.push({ start, end: this.offset });
  }

  /** Reads on to the end of a string or heredoc, or to its next tag. */
  private template(quote: Quote): void {
    const { text, offset: from } = this;
    const { marker } = quote;
    for (let lineStart = text[from - 1] === "\n" ? from : undefined; ;) {
      const { 0: token, index = text.length } = this.next(marker === undefined ? IN_STRING : IN_HEREDOC) ?? {};
      if (token === undefined || (token === "\n" && marker === undefined))
        throw hclSyntaxError(this.source, quote.start, `this HCL ${marker ? "heredoc" : "string"} is not closed`);
      if (token === "\\") throw hclSyntaxError(this.source, index, "HCL has no such escape");
      if (token === "${" || token === "%{") this.levels.push({ endsLines: false, within: quote });
      if (token === "${" || token === "%{" || token === '"') {
        this.write(from, " ".repeat(index - from));
        return;
      }
      if (token !== "\n") continue;
      const line = lineStart === undefined ? "" : text.slice(lineStart, index);
      if (line.trim() === marker) {
        this.offset = index - line.length + line.trimEnd().length;
        this.write(from, '"'.padStart(this.offset - from));
        return;
      }
      lineStart = this.offset;
    }
  }

  /** Writes one token over the text up to here. HCL allows spaces in what is one to the grammar: `[ * ]`. */
  private gather(start: number, token: string): void {
    while ((this.changes.at(-1)?.start ?? -1) >= start) this.changes.pop();
    this.write(start, filler(this.offset - start - token.length) + token);
  }

  private next(pattern: RegExp): RegExpExecArray | null {
    pattern.lastIndex = this.offset;
    const match = pattern.exec(this.text);
    if (match) this.offset = pattern.lastIndex;
    return match;
  }

  private write(start: number, text: string): void {
    if (text !== "") this.changes.push({ start, end: start + text.length, text });
  }
}

function filler(length: number): string {
  return length < LONG_GAP ? " ".repeat(length) : `${" /*".padEnd(length - 2)}*/`;
}

/** The grammar recovers too poorly to trust any of a file that has an error, so all of it counts as unreadable. */
export function hclSyntaxError(source: Source, at: number, reason = "the HCL has a syntax error here"): NotChecked {
  const { text } = source;
  const start = Math.min(at, Math.max(0, text.trimEnd().length - 1));
  const length = text.slice(start, start + 80).search(/\s|$/);
  return new NotChecked(reason, source.locate(start, start + length), source.locate(0, text.length));
}

/** Finds a heredoc in text that is not parsed. Its one group is the marker. */
export const HEREDOC_OPENING = String.raw`<<-?(\w[\w-]*)\r?\n`;

/** The offset past a heredoc's closing line, or the end of the text. Its first line starts at `from`. */
export function endOfHeredoc(text: string, from: number, marker: string): number {
  for (let start = from; start < text.length; start = nextLine(text, start)) {
    const end = nextLine(text, start);
    if (text.slice(start, end).trim() === marker) return end;
  }
  return text.length;
}
