// How a name, a value or a whole entry is written at the cursor.
import type { DataMap } from "../../base/edit";
import { indentationAt } from "../../base/lines";
import { newlineOf } from "../../base/source";
import { indentLines, printBlock, printData, printHclString as printHcl } from "../../lang/hcl/edit/print";
import { blockOf, fragmentsOf, printFlow, printString } from "../../lang/yaml/edit/print";
import type { Layout } from "../../lang/yaml/tree";
import { opensBlock } from "../outline";
import type { Cursor } from "./cursor";
import { blanked, BLOCK, commaAfter, type Slot } from "./probes";

/** The cursor ends up between the two. */
export interface Insertion {
  readonly text: string;
  readonly after?: string;
}

export function writeValue(value: string, slot: Slot, cursor: Cursor): Insertion {
  const { string, language } = cursor;
  if (string) return { text: value + (string.isClosed ? "" : string.quote) };
  if (slot === "part") return { text: value };
  return { text: spaceAt(cursor) + (language === "hcl" ? printHcl(value) : printString(value, layoutAt(cursor))) };
}

export function writeName(name: string, isText: boolean, cursor: Cursor): Insertion {
  const { string, rest, language } = cursor;
  if (/^\s*[:=]/.test(rest)) return { text: name + (string?.quote ?? "") };
  const written = string ? name + string.quote : language === "json" ? `"${name}"` : name;
  const quote = isText && language !== "yaml" ? '"' : "";
  const start = opensLongBlock(cursor) ? `${newlineOf(cursor.text)}${marginAt(cursor)}  ` : spaceAt(cursor);
  return {
    text: `${start}${written}${language === "hcl" ? " =" : ":"} ${quote}`,
    after: quote + separatorAfter(cursor),
  };
}

/** Later lines are indented for the place. */
export function writeEntry(entry: DataMap, slot: Slot, cursor: Cursor): Insertion {
  const lines = cursor.language === "hcl" ? inHcl(entry, slot, cursor) : inYaml(entry, slot, cursor);
  return { text: lines.replaceAll("\n", newlineOf(cursor.text)) };
}

function inYaml(entry: DataMap, slot: Slot, cursor: Cursor): string {
  const [layout, sign] = [layoutAt(cursor), cursor.levels[0]?.sign];
  if (sign === "[") return printFlow(entry, layout) + commaAfter(cursor);
  if (sign === "{") return printFlow(entry, layout).slice(1, -1);
  const space = spaceAt(cursor);
  const block = blockOf(fragmentsOf(slot === "entry" ? [entry] : entry, layout));
  return space + indentLines(block, blanked(cursor.lead) + space);
}

function inHcl(entry: DataMap, slot: Slot, cursor: Cursor): string {
  const { lead, rest } = cursor;
  if (slot === "entry") return printData(entry) + (rest.trim() === "" ? "," : commaAfter(cursor));
  const [block, margin] = [printBlock(BLOCK, entry) ?? "", marginAt(cursor)];
  if (slot === "block") return indentLines(block, margin);
  const body = block.slice(block.indexOf("{") + 1, -1);
  if (`${lead}${rest}`.trim() === "") return indentLines(body.trim().replaceAll("\n  ", "\n"), margin);
  if (!isInBlock(cursor)) return printData(entry).slice(2, -2);
  return indentLines(opensLongBlock(cursor) ? body.trimEnd() : body, margin);
}

function isInBlock({ text, levels: [level] }: Cursor): boolean {
  return level !== undefined && opensBlock(text, level);
}

/** No argument may share its line with the brace of a block that goes on below. */
function opensLongBlock(cursor: Cursor): boolean {
  return isInBlock(cursor) && cursor.lead.trimEnd().endsWith("{") && !cursor.rest.includes("}");
}

/** Between braces another field may follow. In HCL the end of the line sets that off. */
function separatorAfter(cursor: Cursor): string {
  const { language, rest, levels } = cursor;
  const isSetOff = levels[0]?.sign !== "{" || isInBlock(cursor) || (language === "hcl" && rest.trim() === "");
  return isSetOff ? "" : commaAfter(cursor);
}

function marginAt({ text, word }: Cursor): string {
  return indentationAt(text, word.start);
}

/** A dash needs a space after it. */
function spaceAt({ lead, string }: Cursor): string {
  return !string && lead.endsWith("-") ? " " : "";
}

function layoutAt({ language }: Cursor): Layout {
  return { json: language === "json", step: 2, dash: 0 };
}
