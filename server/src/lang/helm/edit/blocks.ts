// Moves, shifts and copies blocks of a template. A block is the lines that print one key and its value, with any `if`
// or `with` around them that holds nothing else.
import { isWithin } from "../../../base/collections";
import type { Source } from "../../../base/source";
import { applyChanges, type TextChange } from "../../../base/span";
import { headOf, type Line } from "../output/lines";
import { isInDefine, templateLines, type Branch, type TemplateLine } from "./template-lines";

/** One line of a template, as a place to put a block. */
export class LinePlace {
  readonly lines: readonly TemplateLine[];
  readonly index: number;

  constructor(
    readonly source: Source,
    offset: number,
  ) {
    this.lines = templateLines(source);
    this.index = this.lines.findLastIndex(({ start }, index) => index === 0 || start <= offset);
  }

  get branch(): Branch | undefined {
    return this.lines[this.index]?.after;
  }

  /** Indents this line alone by `by` more columns. */
  shifted(by: number): TextChange | undefined {
    const line = this.lines[this.index];
    return line && this.source.change(line.start, line.start + line.indent, " ".repeat(Math.max(0, line.indent + by)));
  }

  /** Inserts `text` as the next lines. */
  below(text: string, index = this.index): TextChange | undefined {
    const end = this.lines[index]?.end ?? 0;
    return this.source.change(end, end, `\n${text}`);
  }
}

/** Where the key of a rendered line is written, if that is in a template. */
export function linePlaceOf(line: Line): LinePlace | undefined {
  const { piece, span } = headOf(line);
  const source = piece?.written?.source;
  // A string among the values that `tpl` runs is no file, and its offsets are not those of one.
  return source && span && source.locate(0, 0).start === 0 ? new LinePlace(source, span.start) : undefined;
}

export class KeyBlock {
  private constructor(
    private readonly place: LinePlace,
    private readonly first: number,
    private readonly last: number,
    /** The column of its key, as written. */
    private readonly column: number,
  ) {}

  /** The block whose key is printed by this line. `mentionsList` tells the key's value from its neighbours. */
  static at(place: LinePlace, mentionsList: (text: string) => boolean): KeyBlock | undefined {
    const { lines, index } = place;
    const column = lines[index]?.column;
    if (column === undefined) return undefined;
    const isValueBelow = /:\s*(#|$)/.test(lines[index]?.text ?? "");
    const firstValue = isValueBelow ? lines.findIndex((line, at) => at > index && line.column !== undefined) : -1;
    const isValue = (at: number): boolean => {
      const { column: own = Infinity, literal = "", text = "", before } = lines[at] ?? {};
      if (own !== column) return own > column && !isNextField(lines, index, at);
      // A line that is level with the key is either an entry of its list, or the next field.
      if (literal !== "") return literal.startsWith("-");
      const guard = before && before.opener > index ? lines[before.opener]?.text : undefined;
      return at === firstValue || mentionsList(text) || mentionsList(guard ?? "");
    };
    const end = valueEnd(lines, index, isValue);
    if (end === undefined) return undefined;

    const isKey = ({ column: own, literal, text }: TemplateLine): boolean =>
      own === column && (literal === "" ? text === lines[index]?.text : literal.startsWith(keyIn(lines[index])));
    // Takes in each branch around it that prints nothing else.
    let [first, last] = [index, end];
    for (let branch = lines[index]?.before; branch && branch.keyword !== "define"; branch = branch.outer) {
      const { opener, outer } = branch;
      const closer = lines.findIndex((line, at) => at >= last && line.after === outer);
      const inside = lines.slice(opener, closer + 1);
      const printing = inside.find((line) => line.column !== undefined);
      const holdsOnlyLists = inside.every((line, at) => isKey(line) || isValue(opener + at));
      if (lines[opener]?.before !== outer || !printing || !isKey(printing) || !holdsOnlyLists) break;
      [first, last] = [opener, closer];
    }
    return new KeyBlock(place, first, last, column);
  }

  /** The branch that it stands in. */
  get branch(): Branch | undefined {
    return this.place.lines[this.first]?.before;
  }

  get isInDefine(): boolean {
    return isInDefine(this.branch);
  }

  get isGuarded(): boolean {
    return this.first < this.place.index;
  }

  /** Its entries are level with its key, and so is the next action, which may print more of them or another field. */
  get mayGoOn(): boolean {
    const { lines, index } = this.place;
    const firstAfter = (at: number): TemplateLine | undefined =>
      lines.slice(at + 1).find(({ column }) => column !== undefined);
    const next = firstAfter(this.last);
    return next?.literal === "" && next.column === this.column && firstAfter(index)?.column === this.column;
  }

  /** Its text, made to print `by` columns further right. */
  shifted(by: number): string {
    const { lines, index } = this.place;
    // Guards that were not written level with the key do not follow it.
    const guard = this.isGuarded ? lines[this.first]?.indent : undefined;
    return shift(lines.slice(this.first, this.last + 1), by, guard === lines[index]?.indent ? undefined : guard);
  }

  /** The line of its key alone; undefined unless that is just `key:`, and the only one in the block. */
  key(): string | undefined {
    const { lines, index } = this.place;
    const key = keyIn(lines[index]);
    const keys = lines.slice(this.first, this.last + 1).filter(({ literal }) => literal.startsWith(key));
    return keys.length === 1 && lines[index]?.literal === key ? `${" ".repeat(this.column)}${key}` : undefined;
  }

  /** Its text without the key, shifted. An action that follows the key gets a line of its own. */
  entries(by: number): string {
    const { lines, index } = this.place;
    const rest = lines.slice(this.first, this.last + 1).flatMap((line, at) => {
      if (this.first + at !== index) return line;
      const keyEnd = line.indent + line.literal.length;
      const text = " ".repeat(keyEnd) + line.text.slice(keyEnd);
      return text.trim() === "" ? [] : { ...line, text, indent: line.indent + 2 };
    });
    return shift(rest, by);
  }

  /** Whether it can print `by` columns further right without the lines after it, in any branch, becoming its value. */
  canShiftInPlace(by: number): boolean {
    const own = this.branch;
    for (const { column, literal, before } of this.place.lines.slice(this.last + 1)) {
      if (column === undefined) continue;
      if (literal.startsWith("---")) break;
      if (column > this.column + by || (column === this.column + by && literal.startsWith("-"))) return false;
      if (literal !== "" && isWithin(own, before)) break;
    }
    return true;
  }

  replacement(text: string): TextChange | undefined {
    const { lines, source } = this.place;
    return source.change(lines[this.first]?.start ?? 0, lines[this.last]?.end ?? 0, text);
  }

  below(text: string): TextChange | undefined {
    return this.place.below(text, this.last);
  }

  /** Takes the line break above and leaves the one below, so that a file with no final newline stays so. */
  removal(): TextChange | undefined {
    const { lines, source } = this.place;
    return source.change(lines[this.first - 1]?.end ?? 0, lines[this.last]?.end ?? 0, "");
  }
}

function keyIn(line: TemplateLine | undefined): string {
  return `${line?.literal.split(":", 1)[0] ?? ""}:`;
}

/** Under a key that is indented too little, the next fields look like a part of its value. They are in no entry. */
function isNextField(lines: readonly TemplateLine[], key: number, at: number): boolean {
  const isField = ({ literal }: TemplateLine): boolean => /^\w+:/.test(literal);
  const line = lines[at];
  if (!line || !isField(line)) return false;
  const above = lines.slice(key + 1, at).filter(({ column }) => column !== undefined);
  const isList = lines[key]?.text.includes("{{") === true || (above[0] !== undefined && !isField(above[0]));
  return isList && above.every((each) => isField(each) || (each.column ?? 0) >= (line.column ?? 0));
}

/** The last line of a key's value, in the branch that the key is in. */
function valueEnd(lines: readonly TemplateLine[], key: number, isValue: (at: number) => boolean): number | undefined {
  const branch = lines[key]?.before;
  let end: number | undefined;
  let isOpen = false;
  for (let at = key, line = lines[at]; line && isWithin(line.after, branch); line = lines[++at]) {
    if (at > key && !isValue(at)) break;
    isOpen ||= line.column !== undefined;
    if (isOpen && line.after === branch) [end, isOpen] = [at, false];
  }
  return isOpen ? undefined : end;
}

/** An unindented action stays so, and its `indent` moves what it prints. Guards at `guardIndent` stay too. */
function shift(lines: readonly TemplateLine[], by: number, guardIndent?: number): string {
  const moved = (width: number): number => Math.max(0, width + by);
  const shifted = lines.map(({ text, start, indent, literal, widths, column }) => {
    if (text.trim() === "") return "";
    if (column === undefined && literal === "" && indent === guardIndent) return text;
    const numbers = widths.map((width) => ({
      start: width.start - start,
      end: width.end - start,
      text: String(moved(Number(width.text))),
    }));
    const margin = indent === 0 && literal === "" ? 0 : moved(indent);
    return " ".repeat(margin) + applyChanges(text, numbers).trimStart();
  });
  return shifted.join("\n");
}
