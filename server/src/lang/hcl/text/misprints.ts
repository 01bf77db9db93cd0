// Finds lists that `yamlencode` or `jsonencode` prints into a template so that the YAML breaks, now or with entries.
import { combine, type Patch } from "../../../base/edit";
import { columnOf, indentationAt, lineEnd, lineStart } from "../../../base/lines";
import type { Span } from "../../../base/span";
import { childValuesOf, sizeOf, type Value } from "../../../base/value";
import type { Expression } from "../syntax/ast";
import { spanOf } from "../syntax/walk";
import type { Dump, HclPiece } from "./pieces";
import type { HclRendering } from "./rendering";
import { heredocAround, tagAround } from "./template-edits";

type IsList = (name: string) => boolean;

export interface Misprint {
  readonly at: Span;
  /** The key of the list. */
  readonly name: string;
  /** `empty` is `[]` where only dashes may stand, and `unencoded` a collection where a template wants a string. */
  readonly fault: "indentation" | "empty" | "unencoded";
  /** The output is already broken, and not only once the list has entries. */
  readonly isBroken: boolean;
  readonly repair?: { readonly edit: MisprintEdit; readonly patch: Patch };
}

type MisprintEdit =
  | { readonly kind: "wrap-in-jsonencode" | "use-jsonencode" }
  | { readonly kind: "wrap-in-indent"; readonly width: number }
  | { readonly kind: "move-to-column"; readonly column: number; readonly isOnNewLine: boolean };

/** Where an encoder's output stands in the text. */
interface EncoderOutput extends PrintPosition {
  readonly dump: Dump;
  /** The interpolation that printed it. */
  readonly node: Expression;
}

/** `isList` tells the keys that matter. `error` is where the text stops being YAML, if it does. */
export function misprintsIn(rendering: HclRendering, isList: IsList, error: number | undefined): Misprint[] {
  const isInvalid = error !== undefined;
  const misprints = rendering.placed.flatMap(({ piece: { dump, printedBy }, start }): Misprint[] => {
    const node = printedBy?.[0];
    const place = dump && node && placeAt(rendering.text, start);
    // Inside a block of text it is data, until that is read in its own right.
    if (!place || (!isInvalid && isList(place.key.name) && isInBlockText(rendering.text, start))) return [];
    const output = { ...place, dump, node };
    const isOwn = isList(output.key.name) && isValueOfKey(output);
    // Any other value is looked at only as the likely cause of an error.
    const name = isOwn ? output.key.name : isInvalid ? listWithin(dump.value, isList) : undefined;
    const fault = name === undefined ? undefined : faultOf(output, isOwn);
    if (name === undefined || !fault) return [];
    const isBroken = fault !== "indentation" || isInvalid || sizeOf(dump.value) > 0;
    return [{ at: spanOf(node, tagAround(node)), name, fault, isBroken, repair: repairOf(output, fault) }];
  });
  if (misprints.length > 0 || !isInvalid || rendering.hasHoles) return misprints;
  return trimMarkerMisprints(rendering, isList, error);
}

/**
 * A `~` that eats the line break after a directive shifts the next line: by the directive's own indentation, or by the
 * margin that a heredoc then no longer takes off.
 */
function trimMarkerMisprints(rendering: HclRendering, isList: IsList, error: number): Misprint[] {
  const { text } = rendering;
  const { key } = keyAbove(text, lineStart(text, error), indentationAt(text, error).length);
  if (!isList(key.name)) return [];
  const tags = rendering.between(0, lineEnd(text, error)).flatMap(({ piece }) => tagAbove(piece));
  return tags.slice(-1).map((at) => ({ at, name: key.name, fault: "indentation", isBroken: true }));
}

function tagAbove({ literal }: HclPiece): Span[] {
  const text = literal?.file.source.text ?? "";
  if (!literal || text[literal.start - 1] !== "\n") return [];
  const line = lineStart(text, literal.start - 1);
  const [, margin = "", tag] = /^( *)(%\{[^~].*~\})\r?\n$/.exec(text.slice(line, literal.start)) ?? [];
  const start = line + margin.length;
  return tag === undefined ? [] : [spanOf(literal, { start, end: start + tag.length })];
}

/** Level with a key, only a list is its value. Anything else there is the next field. */
function isValueOfKey({ dump: { value }, column, key, dashes, isEntry }: EncoderOutput): boolean {
  return isEntry || key.isOnSameLine || value.kind === "list" || (column > key.column && dashes === undefined);
}

function listWithin(value: Value, isList: IsList): string | undefined {
  const inner = childValuesOf(value);
  const own = value.kind === "map" ? value.fields.find(({ name }) => isList(name))?.name : undefined;
  return own ?? inner.map((each) => listWithin(each, isList)).find((name) => name !== undefined);
}

function faultOf(output: EncoderOutput, isOwn: boolean): Misprint["fault"] | undefined {
  const { dump, column, key, dashes, isEntry } = output;
  const { format, value, padding } = dump;
  if (format === "none") return "unencoded";
  if (value.kind === "scalar" || (value.kind === "map" && sizeOf(value) === 0)) return undefined;
  if (isEntry) return format === "yaml" && sizeOf(value) > 1 && column !== padding ? "indentation" : undefined;
  const isLevel = isOwn && !key.isOnSameLine && column <= key.column;
  if (format === "json") return isLevel ? "indentation" : undefined;
  if (isEmptyList(value) && (dashes !== undefined || isLevel)) return "empty";
  const isAligned = !key.isOnSameLine && column === padding && (!isOwn || column === wantedColumn(output));
  return isAligned ? undefined : "indentation";
}

function isEmptyList(value: Value): boolean {
  return value.kind === "list" && value.items.length === 0 && !value.partial;
}

/** Where every line of the output has to begin. Only dashes may stand level with their key. */
function wantedColumn({ dump: { format, value }, column, key, dashes, isEntry }: EncoderOutput): number {
  if (isEntry) return column;
  if (dashes !== undefined && value.kind === "list") return dashes;
  const least = key.column + Number(format === "json" || value.kind === "map" || isEmptyList(value));
  return !key.isOnSameLine && (column >= least || dashes !== undefined) ? column : key.column + 2;
}

function repairOf(output: EncoderOutput, fault: Misprint["fault"]): Misprint["repair"] {
  const { dump, node, column, key, dashes } = output;
  const { source } = node.file;
  const splice = (start: number, end: number, text: string): Patch | undefined => {
    const change = source.change(start, end, text);
    return change && { changes: [change] };
  };
  const wrap = (open: string): Patch | undefined =>
    combine([splice(node.start, node.start, open), splice(node.end, node.end, ")")]);
  const repair = (edit: MisprintEdit, patch: Patch | undefined): Misprint["repair"] => patch && { edit, patch };

  if (fault === "empty" && dashes !== undefined) return undefined;
  if (fault === "unencoded") {
    const fits = key.isOnSameLine || output.isEntry || (dashes === undefined && column > key.column);
    return fits ? repair({ kind: "wrap-in-jsonencode" }, wrap("jsonencode(")) : undefined;
  }
  if (key.isOnSameLine && node.kind === "call" && node.name === "yamlencode")
    return repair({ kind: "use-jsonencode" }, splice(node.start, node.start + node.name.length, "jsonencode"));

  const wanted = wantedColumn(output);
  const tag = tagAround(node);
  const before = source.text.slice(lineStart(source.text, tag.start), tag.start);
  // A heredoc's lines are indented further than they are printed.
  const spaces = before.length - column + wanted;
  if (!heredocAround(node) || /[$%]\{/.test(before) || source.text[tag.start + 2] === "~" || spaces < 0)
    return undefined;
  const start = tag.start - before.length + before.trimEnd().length;
  const lead = (key.isOnSameLine ? "\n" : "") + " ".repeat(spaces);
  const placed = key.isOnSameLine || wanted !== column ? splice(start, tag.start, lead) : { changes: [] };

  const more = dump.format === "json" ? 0 : wanted - dump.padding;
  const [width] = node.kind === "call" && node.name === "indent" ? node.args : [];
  const given = width?.kind === "literal" && width.type === "number" ? Number(width.text) : undefined;
  const total = (given ?? 0) + more;
  if (more === 0) return repair({ kind: "move-to-column", column: wanted, isOnNewLine: key.isOnSameLine }, placed);
  const indented =
    width && given !== undefined ? splice(width.start, width.end, String(total)) : wrap(`indent(${total}, `);
  return total < 0 ? undefined : repair({ kind: "wrap-in-indent", width: total }, combine([placed, indented]));
}

/** Where an offset stands in some YAML, going by the lines above it. The text need not parse. */
interface PrintPosition {
  readonly column: number;
  /** The key whose value it is, or would be if it were indented enough. */
  readonly key: Key;
  /** The column of the dashes between the key and here, if there are any. */
  readonly dashes?: number;
  /** It follows a dash on its own line. */
  readonly isEntry: boolean;
}

interface Key {
  readonly name: string;
  readonly column: number;
  readonly isOnSameLine: boolean;
}

const BARE_KEY = /^(\s*(?:- +)*)["']?([\w./-]+)["']?:\s*(#.*)?$/;
const NO_KEY: Key = { name: "", column: -1, isOnSameLine: false };

/** Undefined in the middle of a value or a comment. */
function placeAt(text: string, offset: number): PrintPosition | undefined {
  const column = columnOf(text, offset);
  const before = text.slice(offset - column, offset);
  if (/^ *(- +)?$/.test(before))
    return { column, isEntry: before.includes("-"), ...keyAbove(text, offset - column, before.search(/-|$/)) };
  const key = before.includes("#") ? undefined : keyOf(before, true);
  return key && { column, key, isEntry: false };
}

/** The key that text at this column belongs to. `line` is the offset of its line. */
function keyAbove(text: string, line: number, column: number): Pick<PrintPosition, "key" | "dashes"> {
  let dashes: number | undefined;
  let least = Infinity;
  for (const { content, indentation } of outerLines(text, line)) {
    const key = keyOf(content, false);
    if (key && (least === Infinity || key.column <= Math.min(column, dashes ?? least))) return { key, dashes };
    if (content[indentation] === "-") dashes = indentation;
    least = indentation;
  }
  return { key: NO_KEY };
}

function isInBlockText(text: string, offset: number): boolean {
  let least = columnOf(text, offset);
  for (const { content, indentation } of outerLines(text, lineStart(text, offset))) {
    if (indentation < least && /[:-] +[|>][-+\d]*( +#.*)?$/.test(content)) return true;
    least = Math.min(least, indentation);
    if (least === 0) break;
  }
  return false;
}

/** Going up from a line, each line that is indented no further than all those met before it. */
function* outerLines(text: string, from: number): Iterable<{ content: string; indentation: number }> {
  let least = Infinity;
  for (let end = from; end > 0; end = lineStart(text, end - 1)) {
    const content = text.slice(lineStart(text, end - 1), end).trimEnd();
    const indentation = content.search(/\S/);
    if (indentation < 0 || content[indentation] === "#" || indentation > least) continue;
    least = indentation;
    yield { content, indentation };
  }
}

function keyOf(line: string, isOnSameLine: boolean): Key | undefined {
  const [, lead = "", name] = BARE_KEY.exec(line) ?? [];
  return name === undefined ? undefined : { name, column: lead.length, isOnSameLine };
}
