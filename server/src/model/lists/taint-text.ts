// Taints written as `key=value:Effect`, or as a table from each key to `"value:Effect"`. Each is read into a map, like
// any other entry, whose edits rewrite the text.
import type { Edit, Patch } from "../../base/edit";
import { surelyMeant } from "../../base/spelling";
import { UNKNOWN_CHARACTER } from "../../base/string-content";
import { fieldOf, write, type Field, type MapValue, type Origin, type Value } from "../../base/value";
import type { Dialect } from "../../catalog/dialects";
import { parseTaintString, printTaintString } from "./key-syntax";
import { Substring } from "./substring";

const STRING_FORM = '"key=value:Effect"';

/** An entry as it is written, or what stands for one and cannot be taken apart. */
export type WrittenEntry = Value | Malformed;

export interface Malformed {
  readonly written: Value;
  readonly fault: "type" | "text";
  readonly wanted: string;
  /** The text that it seems to stand for. */
  readonly meant?: string;
}

const PARTS = /^([^=:]*)(?:=([^=:]*))?(?::([^=:]*))?$/;

/** Around unknown text, any other character may be a template's own syntax. */
const PLAIN = new RegExp(`^[\\w./=:${UNKNOWN_CHARACTER}-]*$`);

/** The taints of one entry of a list of strings. */
export function readTaintItem(written: Value, dialect: Dialect): WrittenEntry[] {
  const substring = Substring.of(written);
  if (!substring) return [written.kind === "unknown" ? written : { written, fault: "type", wanted: STRING_FORM }];
  if (dialect.otherForm === "joined" && substring.text.includes(",")) return readJoined(substring, dialect);
  const origin = withEdits(written.origin, (edit) => (edit.op === "remove" ? write(written, edit) : undefined));
  return readTaint(substring, origin, dialect);
}

/** The taints of a string that separates them with commas. */
export function readJoined(whole: Substring, dialect: Dialect): WrittenEntry[] {
  if (whole.text === "") return [];
  let next = 0;
  return whole.text.split(",").flatMap((text) => {
    const [start, end] = [next, next + text.length];
    next = end + 1;
    // An entry takes the comma before it along, and the first takes the one after it.
    const extent = start > 0 ? whole.slice(start - 1, end) : whole.slice(0, next);
    const { origin } = text === "" ? extent : whole.slice(start, end);
    const remove = (edit: Edit): Patch | undefined => (edit.op === "remove" ? extent.replace("") : undefined);
    return readTaint(whole.slice(start, end), withEdits(origin, remove), dialect);
  });
}

export function readTaint(substring: Substring, origin: Origin, dialect: Dialect): WrittenEntry[] {
  const { text, isKnown } = substring;
  if (text.endsWith("-")) return readRemoval(substring.slice(0, text.length - 1), origin, dialect);
  const [, key, value, effect] = PARTS.exec(text) ?? [];
  if (!isKnown && (key === undefined || !PLAIN.test(text))) return [substring.asUnknown(origin)];
  const meant = isKnown && !effect ? meantBy(text, dialect) : undefined;
  if (key === undefined || text === "" || meant !== undefined) return [malformed(substring, origin, meant)];

  const afterValue = value === undefined ? key.length : key.length + 1 + value.length;
  const fields = [
    taintField("key", substring.slice(0, key.length), origin),
    ...(value === undefined ? [] : [taintField("value", substring.slice(key.length + 1, afterValue), origin)]),
    ...(effect === undefined ? [] : [taintField("effect", substring.slice(afterValue + 1), origin)]),
  ];
  const edit = (edit: Edit): Patch | undefined => {
    if (edit.op !== "add-field" || typeof edit.value !== "string") return origin.syntax?.write(edit);
    return edit.name === "effect"
      ? substring.replace(`:${edit.value}`, text.length)
      : substring.replace(`=${edit.value}`, key.length, key.length);
  };
  // Unknown text may hold the parts that seem to be missing.
  const partial = (effect === undefined ? text : key).includes(UNKNOWN_CHARACTER);
  return [{ kind: "map", fields, partial, origin: withEdits(origin, edit) }];
}

/** A "-" at the end asks for a taint's removal. The kubelet ignores such an entry, if it is a key or a valid taint. */
function readRemoval(substring: Substring, origin: Origin, dialect: Dialect): WrittenEntry[] {
  const { text, isKnown } = substring;
  const { key, effect } = parseTaintString(text, dialect.effects) ?? {};
  const isSound = key === text || (effect !== undefined && text.endsWith(`:${effect}`));
  return isSound || !isKnown ? [] : readTaint(substring, origin, dialect);
}

/** A part of a string as a field. An empty one takes the place of the whole `entry`. */
export function taintField(name: string, substring: Substring, entry: Origin): Field {
  const origin = withEdits(substring.text === "" ? entry : substring.origin, (edit) => replacing(substring, edit));
  return { name, origin, value: substring.asValue(origin) };
}

export function withEdits(origin: Origin, edit: (edit: Edit) => Patch | undefined): Origin {
  return { ...origin, syntax: { write: edit } };
}

function replacing(substring: Substring, edit: Edit): Patch | undefined {
  return edit.op === "set" && typeof edit.to === "string" ? substring.replace(edit.to) : undefined;
}

function malformed(substring: Substring, entry: Origin, meant: string | undefined): Malformed {
  const origin = withEdits(entry, (edit) => replacing(substring, edit) ?? entry.syntax?.write(edit));
  return { written: substring.asValue(origin), fault: "text", wanted: STRING_FORM, meant };
}

/** The taint that has the right parts and the wrong separators between them, as `key:value:Effect` has. */
function meantBy(text: string, { effects }: Dialect): string | undefined {
  const parts = text.split(/[=:]/);
  const effect = surelyMeant(parts.pop() ?? "", effects);
  const taint = effect && parts.length > 0 ? parseTaintString(`${parts.join("=")}:${effect}`, effects) : undefined;
  return taint && printTaintString(taint);
}

export function isMalformed(item: WrittenEntry): item is Malformed {
  return "fault" in item;
}

const CELL_FORM = '"value:Effect"';

export function readTableRow(row: Field, dialect: Dialect): WrittenEntry[] {
  const { name, value } = row;
  // A directive of a strategic merge patch.
  if (name === "$patch" || fieldOf(value, "$patch")) return [];
  const isListed = dialect.tableTakes === "lists" && value.kind === "list" && (value.items.length > 0 || value.partial);
  return (isListed ? value.items : [value]).map((written) => readTableCell(keyOfRow(row), written, dialect));
}

export function readTableCell(key: Field, written: Value, { tableTakes, effects }: Dialect): WrittenEntry {
  const cell = Substring.of(written);
  const wanted = tableTakes === "lists" ? `${CELL_FORM}, or a list of one or more` : CELL_FORM;
  if (!cell && written.kind !== "unknown") return { written, fault: "type", wanted };

  const edit = (edit: Edit): Patch | undefined => {
    if (edit.op !== "add-field" || typeof edit.value !== "string")
      return edit.op === "remove" ? write(written, edit) : undefined;
    return edit.name === "effect"
      ? cell?.replace(`:${edit.value}`, cell.text.length)
      : cell?.replace(`${edit.value}:`, 0, 0);
  };
  const origin = withEdits(written.origin, edit);
  const entry = (...parts: readonly Field[]): MapValue => ({ kind: "map", fields: [key, ...parts], origin });
  const [value = "", effect, ...others] = cell?.text.split(":") ?? [];
  if (cell && effect !== undefined && others.length === 0 && (cell.isKnown || PLAIN.test(cell.text))) {
    const [before, after] = [cell.slice(0, value.length), cell.slice(value.length + 1)];
    return entry(taintField("value", before, origin), taintField("effect", after, origin));
  }
  if (!cell?.isKnown) return { ...entry(), partial: true };
  if (effect !== undefined) return { written, fault: "text", wanted: CELL_FORM };

  const meant = surelyMeant(value, effects);
  if (meant === undefined) return entry(taintField("value", cell, origin));
  if (tableTakes === "bare-effect") return entry(taintField("effect", cell, origin));
  return { written, fault: "text", wanted: CELL_FORM, meant: `:${meant}` };
}

/** What follows `prefix` in the name of a row. */
export function keyOfRow(row: Field, prefix = ""): Field {
  const origin = withEdits(row.origin, (edit) =>
    edit.op === "set" && typeof edit.to === "string" ? write(row, { op: "rename", name: prefix + edit.to }) : undefined,
  );
  const text = row.name.slice(prefix.length);
  return { name: "key", origin, value: { kind: "scalar", type: "string", text, origin } };
}
