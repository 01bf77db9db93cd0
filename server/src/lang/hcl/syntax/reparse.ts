// Parses an edited file from its earlier tree. Only the lines that have changed go through the grammar.
import { orUndefined } from "../../../base/limits";
import { lineStart, nextLine } from "../../../base/lines";
import { unplacedSource, type Source } from "../../../base/source";
import { changedRange, type Range } from "../../../base/span";
import { movedRange, NativeBlock, type NativeFile, type NativeItem } from "./items";
import { MOST_TOKENS } from "./masks";
import { parseHcl } from "./parse";

/** Whole lines of the earlier text, which cut through no comment, and through no item but the blocks `within`. */
interface Lines extends Range {
  /** The outermost first. */
  readonly within: readonly NativeBlock[];
}

/** Gives what `parseHcl` gives. Throws `NotChecked`. */
export function reparseHcl(source: Source, earlier: NativeFile): NativeFile {
  // Only a parse of all the text can tell that it has too many tokens.
  if (source.text.length > MOST_TOKENS) return parseHcl(source);
  const lines = linesAround(changedRange(earlier.source.text, source.text), earlier, earlier.items, []);
  return withLinesReplaced(source, earlier, lines) ?? parseHcl(source);
}

/** Widens the range to whole items of the innermost block that has it between its braces. */
function linesAround(range: Range, file: NativeFile, items: readonly NativeItem[], within: NativeBlock[]): Lines {
  const isInside = ({ start, end }: Range, block: NativeBlock): boolean => block.open < start && end < block.end;
  const holder = items.find((item): item is NativeBlock => item.kind === "block" && isInside(range, item));
  const inner = holder && linesAround(range, file, holder.unnotedItems, [...within, holder]);
  if (inner && isInside(inner, holder)) return inner;

  const { text } = file.source;
  const units = [...items, ...file.comments];
  const unitAt = (offset: number): Range | undefined => units.find(({ start, end }) => start < offset && offset < end);
  let [start, end] = [lineStart(text, range.start), nextLine(text, range.end)];
  for (let unit = unitAt(start); unit; unit = unitAt(start)) start = lineStart(text, unit.start);
  for (let unit = unitAt(end); unit; unit = unitAt(end)) end = nextLine(text, unit.end);
  return { start, end, within };
}

/** Undefined if the lines do not parse by themselves. */
function withLinesReplaced(source: Source, earlier: NativeFile, lines: Lines): NativeFile | undefined {
  const growth = source.text.length - earlier.source.text.length;
  // In as many blocks as before, since both the meaning of a line break and the limit on nesting depend on that.
  const [opening, closing] = ["b {\n".repeat(lines.within.length), "}\n".repeat(lines.within.length)];
  const part = orUndefined(() =>
    parseHcl(unplacedSource(opening + source.text.slice(lines.start, lines.end + growth) + closing)),
  );
  const fresh = part && itemsAtDepth(part.items, lines.within.length);
  if (!fresh) return undefined;

  const offset = lines.start - opening.length;
  const splice = <T extends Range>(old: readonly T[], made: T[], move: (each: T, by: number) => T): T[] => [
    ...old.filter(({ end }) => end <= lines.start).map((each) => move(each, 0)),
    ...made,
    ...old.filter(({ start }) => start >= lines.end).map((each) => move(each, growth)),
  ];
  const added = part.comments.map((comment) => movedRange(comment, offset));
  const file = { source, items: [] as NativeItem[], comments: splice(earlier.comments, added, movedRange) };
  const move = (item: NativeItem, by: number): NativeItem => item.moved(file, by);

  let made = fresh.map((item) => move(item, offset));
  for (const block of lines.within.toReversed()) {
    const items = splice(block.unnotedItems, made, move);
    if (repeatsAttribute(items)) return undefined;
    const { start, type, labels, open } = block;
    made = [new NativeBlock(file, { start, end: block.end + growth, type, labels, open }, items)];
  }
  file.items = splice(earlier.items, made, move);
  return repeatsAttribute(file.items) ? undefined : file;
}

/** Undefined if the text has closed one of the blocks around it. */
function itemsAtDepth(items: readonly NativeItem[], depth: number): readonly NativeItem[] | undefined {
  if (depth === 0) return items;
  const [only, ...others] = items;
  return only?.kind === "block" && others.length === 0 ? itemsAtDepth(only.unnotedItems, depth - 1) : undefined;
}

function repeatsAttribute(items: readonly NativeItem[]): boolean {
  const names = items.flatMap((item) => (item.kind === "attribute" ? item.name : []));
  return new Set(names).size < names.length;
}
