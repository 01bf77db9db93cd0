// Encoded lists that a template prints where they break the YAML, or will once they have entries.
import { combine, type Patch } from "../../values/edit";
import { columnOf, lineStart } from "../../values/lines";
import type { Placed } from "../../values/pieces";
import type { Span } from "../../values/span";
import type { Value } from "../../values/value";
import type { Expression } from "../syntax/ast";
import { spanOf } from "../syntax/walk";
import type { Dump, Piece } from "./pieces";
import type { Rendering } from "./rendering";
import { heredocAround, tagAround } from "./template-edits";

export interface Misprint {
  readonly at: Span;
  /** The key of the list. */
  readonly name: string;
  /** `empty` is `[]` after other entries, and `unencoded` a collection where a template wants a string. */
  readonly fault: "indentation" | "empty" | "unencoded";
  /** The output is already broken, and not only once the list has entries. */
  readonly isBroken: boolean;
  readonly repair?: { readonly title: string; readonly patch: Patch };
}

/** Where an encoder's output stands in the text. */
interface Spot {
  readonly dump: Dump;
  /** The interpolation that printed it. */
  readonly node: Expression;
  readonly column: number;
  readonly key: Key;
  /** The column of the dashes between the key and here, if there are any. */
  readonly dashes?: number;
}

interface Key {
  readonly name: string;
  readonly column: number;
  readonly isOnSameLine: boolean;
}

const BARE_KEY = /^(\s*(?:- +)*)["']?([\w./-]+)["']?:\s*(#.*)?$/;

/** `isList` tells the keys that matter. Other values are looked at only if the text `isInvalid`, as its likely cause. */
export function misprintsIn(rendering: Rendering, isList: (name: string) => boolean, isInvalid: boolean): Misprint[] {
  return rendering.placed.flatMap((placed) => {
    const spot = spotOf(placed, rendering.text);
    if (!spot) return [];
    const name = isList(spot.key.name) ? spot.key.name : isInvalid ? listWithin(spot.dump.value, isList) : undefined;
    const fault = name === undefined ? undefined : faultOf(spot, isList(spot.key.name));
    if (name === undefined || !fault) return [];
    const isBroken = fault !== "indentation" || isInvalid || isFilled(spot.dump.value);
    return { at: spanOf(spot.node, tagAround(spot.node)), name, fault, isBroken, repair: repairOf(spot, fault) };
  });
}

function spotOf({ piece: { dump, printedBy }, start }: Placed<Piece>, text: string): Spot | undefined {
  const node = printedBy?.[0];
  if (!dump || !node) return undefined;
  const column = columnOf(text, start);
  const before = text.slice(start - column, start);
  if (before.trim() !== "") {
    const key = before.includes("#") ? undefined : keyOf(before, true);
    return key && { dump, node, column, key };
  }
  let dashes: number | undefined;
  let least = Infinity;
  for (let end = start - column; end > 0; end = lineStart(text, end - 1)) {
    const line = text.slice(lineStart(text, end - 1), end).trimEnd();
    const indentation = line.search(/\S/);
    if (indentation < 0 || line[indentation] === "#" || indentation > least) continue;
    const key = keyOf(line, false);
    if (key && (least === Infinity || key.column <= Math.min(column, dashes ?? least)))
      return { dump, node, column, key, dashes };
    if (line[indentation] === "-") dashes = indentation;
    least = indentation;
  }
  return { dump, node, column, key: { name: "", column: -1, isOnSameLine: false } };
}

function keyOf(line: string, isOnSameLine: boolean): Key | undefined {
  const [, lead = "", name] = BARE_KEY.exec(line) ?? [];
  return name === undefined ? undefined : { name, column: lead.length, isOnSameLine };
}

function listWithin(value: Value, isList: (name: string) => boolean): string | undefined {
  const fields = value.kind === "map" ? value.fields : [];
  const inner = value.kind === "list" ? value.items : fields.map((field) => field.value);
  const own = fields.find(({ name }) => isList(name))?.name;
  return own ?? inner.map((each) => listWithin(each, isList)).find((name) => name !== undefined);
}

function isFilled(value: Value): boolean {
  return value.kind === "list" ? value.items.length > 0 : value.kind === "map" && value.fields.length > 0;
}

function faultOf(spot: Spot, isBelowList: boolean): Misprint["fault"] | undefined {
  const { dump, column, key, dashes } = spot;
  const { format, value, padding } = dump;
  if (format === "none") return "unencoded";
  if (value.kind === "scalar" || (isBelowList && value.kind === "map" && !isFilled(value))) return undefined;
  // What follows another entry, and is no list, may be the next field.
  if (isBelowList && dashes !== undefined && value.kind !== "list") return undefined;
  if (format === "json") return !key.isOnSameLine && isBelowList && column <= key.column ? "indentation" : undefined;
  if (value.kind === "list" && dashes !== undefined && !isFilled(value) && !value.partial) return "empty";
  const isAligned = !key.isOnSameLine && column === padding && (!isBelowList || column === wantedColumn(spot));
  return isAligned ? undefined : "indentation";
}

/** Where every line of the output has to begin. */
function wantedColumn({ dump, column, key, dashes }: Spot): number {
  if (dashes !== undefined && dump.value.kind === "list") return dashes;
  const least = key.column + Number(dump.format === "json" || dump.value.kind === "map");
  return !key.isOnSameLine && (column >= least || dashes !== undefined) ? column : key.column + 2;
}

function repairOf(spot: Spot, fault: Misprint["fault"]): Misprint["repair"] {
  const { dump, node, column, key, dashes } = spot;
  const { source } = node.file;
  const splice = (start: number, end: number, text: string): Patch | undefined => {
    const change = source.change(start, end, text);
    return change && { changes: [change] };
  };
  const wrap = (open: string): Patch | undefined =>
    combine([splice(node.start, node.start, open), splice(node.end, node.end, ")")]);
  const titled = (title: string, patch: Patch | undefined): Misprint["repair"] => patch && { title, patch };

  if (fault === "empty") return undefined;
  if (fault === "unencoded") {
    const fits = key.isOnSameLine || (dashes === undefined && column > key.column);
    return fits ? titled("wrap it in jsonencode", wrap("jsonencode(")) : undefined;
  }
  if (key.isOnSameLine && node.kind === "call" && node.name === "yamlencode")
    return titled(
      "use jsonencode, which prints one line",
      splice(node.start, node.start + node.name.length, "jsonencode"),
    );

  const wanted = wantedColumn(spot);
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
  if (more === 0) return titled(`begin it at column ${wanted + 1}`, placed);
  const indented =
    width && given !== undefined ? splice(width.start, width.end, String(total)) : wrap(`indent(${total}, `);
  return total < 0 ? undefined : titled(`indent it with indent(${total}, …)`, combine([placed, indented]));
}
