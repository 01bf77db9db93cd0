// Nearly every line of a manifest or a values file is `key: word` or `- word`. Reading those by pattern is some thirty
// times quicker than the `yaml` library. Every other value goes to the library as an excerpt, and only it finds errors.
import { isMap, isSeq } from "yaml";
import { nextLine } from "../../base/lines";
import { addEntry, blankAt, ParseAbort, TreeBuilder } from "./builder";
import { FlowReader, LONGEST_KEY } from "./fast-flow";
import { literalAt, PLAIN_REST, PLAIN_START, QUOTED, scalarAt, scalarNode } from "./fast-scalars";
import { failureOf, parseStrictly } from "./lenient";
import type { Collection, ScalarNode, Tree, YamlNode } from "./tree";

const KEY = new RegExp(String.raw`(?:${QUOTED}|${PLAIN_START}[^\s:#]*)(?=:(?: |\r?\n|$))`, "y");
const DASH = /-(?![^ \t\r\n])/y;
const WORD = new RegExp(`${QUOTED}|${PLAIN_START}${PLAIN_REST}`, "y");
/** The next line of a plain scalar, as kubectl and Helm wrap a long one. */
const CONTINUATION = new RegExp(String.raw`\n( +)(?=\w)${PLAIN_REST}(?=\n)`, "y");
const REST_OF_LINE = /(?: +#[^\r\n]*| *)(?:\r?\n|$)/y;
/** A values file is mostly comments, so this takes many lines at once. */
const EMPTY_LINES = /(?: *(?:#[^\r\n]*)?\r?\n){1,100}| *(?:#[^\r\n]*)?$/y;
/** An excerpt with one of these may fail by itself and yet be valid: it goes on further down, or has a placeholder. */
const MAY_RECOVER = /["'[{<$%@]/;

/** Thrown where the library has to parse the whole document. */
const NEEDS_PARSER = new Error();

/** The tree of a document, just as the library would give it. Undefined if the library must parse it all. */
export function readFastPath(text: string): Tree | undefined {
  try {
    return new LineReader(text).tree();
  } catch (error) {
    if (error === NEEDS_PARSER) return undefined;
    throw error;
  }
}

class LineReader {
  /** The next character that is content, and its column; -1 at the end of the text. */
  private at = 0;
  private column = 0;

  constructor(
    private readonly text: string,
    private readonly builder = new TreeBuilder(text),
  ) {}

  tree(): Tree {
    this.seekContent(0);
    const root = this.collection(1) ?? this.flow(this.at, 1, true);
    if (!root || this.column >= 0) throw NEEDS_PARSER;
    return { root, aliases: this.builder.aliases };
  }

  private collection(depth: number): Collection | undefined {
    const { at: start, column } = this;
    const kind = this.isDash() ? "list" : this.endOf(KEY, start) >= 0 ? "map" : undefined;
    if (!kind) return undefined;
    this.builder.count(1, depth, start);
    const parent: Collection = { kind, start, end: start, flow: false, tag: undefined, anchored: false, entries: [] };
    // A list may stand in the column of its key, and then ends at the next key.
    while (this.column === column && (kind === "map" || this.isDash())) this.entry(parent, depth + 1);
    if (this.column > column) throw NEEDS_PARSER;
    return parent;
  }

  private entry(parent: Collection, depth: number): void {
    const { at: start, column } = this;
    const end = parent.kind === "list" ? start : this.endOf(KEY, start);
    if (end < 0 || end - start > LONGEST_KEY) throw this.failure(parent, start, column);
    const key = parent.kind === "map" ? this.scalar(start, end, depth) : undefined;
    const indicatorEnd = end + 1;
    const { visited } = this.builder;
    let value = this.value(parent, indicatorEnd, depth);
    if (!value) {
      this.builder.visited = visited;
      value = this.excerpt(parent, start, column, indicatorEnd, depth);
    }
    addEntry(parent, { start, key, indicatorEnd, value });
  }

  /** The value after a colon or dash, if the patterns can read it. */
  private value(parent: Collection, indicatorEnd: number, depth: number): YamlNode | undefined {
    const { text, column } = this;
    const below = this.endOf(REST_OF_LINE, indicatorEnd);
    if (below >= 0) {
      this.seekContent(below);
      if (this.isInside(parent, column)) return this.collection(depth);
      this.builder.count(1, depth, indicatorEnd);
      return blankAt(indicatorEnd);
    }
    let start = indicatorEnd;
    while (text[start] === " ") start++;
    if (parent.kind === "list") {
      [this.at, this.column] = [start, column + start - this.at];
      const nested = this.collection(depth);
      if (nested) return nested;
    }
    const node =
      this.flow(start, depth, false) ?? this.literal(start, column, depth) ?? this.word(start, column, depth);
    return this.column > column ? undefined : node;
  }

  private flow(start: number, depth: number, isRoot: boolean): YamlNode | undefined {
    const { text } = this;
    if (text[start] !== "[" && text[start] !== "{") return undefined;
    const node = new FlowReader(text, this.builder, isRoot).read(start, depth);
    return node && this.leaveLine(node.end) ? node : undefined;
  }

  private literal(start: number, column: number, depth: number): YamlNode | undefined {
    const found = this.text[start] === "|" ? literalAt(this.text, start, column) : undefined;
    if (!found) return undefined;
    this.builder.count(1, depth, start);
    this.seekContent(found.next);
    return found.node;
  }

  private word(start: number, column: number, depth: number): YamlNode | undefined {
    const { text } = this;
    const end = this.endOf(WORD, start);
    if (end < 0 || !this.leaveLine(end)) return undefined;
    if (this.column <= column) return this.scalar(start, end, depth);
    let last = end;
    CONTINUATION.lastIndex = end;
    while ((CONTINUATION.exec(text)?.[1]?.length ?? 0) > column) last = CONTINUATION.lastIndex;
    if (last === end || text[start] === '"' || text[start] === "'") return undefined;
    this.leaveLine(last);
    this.builder.count(1, depth, start);
    return scalarNode(start, last, "plain", text.slice(start, last).replace(/\n +/g, " "));
  }

  /** Moves to the next content, if the line has no more. */
  private leaveLine(from: number): boolean {
    const next = this.endOf(REST_OF_LINE, from);
    if (next >= 0) this.seekContent(next);
    return next >= 0;
  }

  private scalar(start: number, end: number, depth: number): ScalarNode {
    this.builder.count(1, depth, start);
    return scalarAt(this.text, start, end);
  }

  /** Has the library parse one entry, and returns its value. */
  private excerpt(parent: Collection, start: number, column: number, indicatorEnd: number, depth: number): YamlNode {
    const { document, error } = parseStrictly(this.linesOf(parent, start, column), start - column);
    const { contents } = document;
    const items = isSeq(contents) ? contents.items : [];
    const values = isMap(contents) ? contents.items.map(({ value }) => value) : items;
    if (error || values.length !== 1) throw this.failure(parent, start, column);
    this.builder.shift = start - column;
    return this.builder.node(values[0] ?? null, indicatorEnd, depth);
  }

  /**
   * Finds the syntax error in an entry. Half-typed text is the rule in an editor, so to save parsing the whole document
   * the library is given this entry alone, between two valid ones.
   */
  private failure(parent: Collection, start: number, column: number): Error {
    const lines = this.linesOf(parent, start, column);
    const sibling = `${" ".repeat(column)}${parent.kind === "map" ? "a: a" : "- a"}\n`;
    if (MAY_RECOVER.test(lines) || !/^ *[\w-]/.test(lines)) return NEEDS_PARSER;
    const { error, text } = parseStrictly(sibling + lines + (this.column < 0 ? "" : sibling));
    const failure = error && failureOf(error, text);
    const offset = (failure?.offset ?? 0) - sibling.length;
    if (!failure || offset < column || offset >= lines.length) return NEEDS_PARSER;
    return new ParseAbort({ ...failure, offset: start - column + offset });
  }

  /** Moves past an entry, and returns its lines. */
  private linesOf(parent: Collection, start: number, column: number): string {
    this.at = start;
    do this.seekContent(nextLine(this.text, this.at));
    while (this.isInside(parent, column));
    if (this.text[this.at] === "\t") throw NEEDS_PARSER;
    return " ".repeat(column) + this.text.slice(start, this.at - Math.max(this.column, 0));
  }

  /** Whether the next content belongs to the entry that starts in this column. */
  private isInside(parent: Collection, column: number): boolean {
    return this.column > column || (this.column === column && parent.kind === "map" && this.isDash());
  }

  private seekContent(from: number): void {
    const { text } = this;
    let line = from;
    for (let next; line < text.length && (next = this.endOf(EMPTY_LINES, line)) >= 0;) line = next;
    this.at = line;
    while (text[this.at] === " ") this.at++;
    this.column = line < text.length ? this.at - line : -1;
  }

  private isDash(): boolean {
    return this.endOf(DASH, this.at) >= 0;
  }

  /** -1 if the pattern does not match here. */
  private endOf(pattern: RegExp, start: number): number {
    pattern.lastIndex = start;
    return pattern.test(this.text) ? pattern.lastIndex : -1;
  }
}
