// Taints written as `key=value:Effect`. Each is read into a map, whose edits rewrite the string.
import { UNKNOWN_CHARACTER } from "../../base/string-content";
import type { Edit, Patch } from "../../base/edit";
import { surelyMeant } from "../../base/spelling";
import { write, type Field, type Origin, type Value } from "../../base/value";
import type { Dialect } from "../../catalog/dialects";
import { Substring } from "./excerpt";
import type { Malformed } from "./list-site";
import { parseTaintString, printTaintString } from "./names";

const STRING_FORM = '"key=value:Effect"';

/** An entry as it is written, or what stands for one and cannot be taken apart. */
export type Item = Value | Malformed;

const PARTS = /^([^=:]*)(?:=([^=:]*))?(?::([^=:]*))?$/;

/** Around unknown text, any other sign may be a template's own syntax. */
export const PLAIN = new RegExp(`^[\\w./=:${UNKNOWN_CHARACTER}-]*$`);

/** The taints of one entry of a list of strings. */
export function readListed(written: Value, dialect: Dialect): Item[] {
  const excerpt = Substring.of(written);
  if (!excerpt) return [written.kind === "unknown" ? written : { written, fault: "type", wanted: STRING_FORM }];
  if (dialect.otherForm === "joined" && excerpt.text.includes(",")) return readJoined(excerpt, dialect);
  const origin = withEdits(written.origin, (edit) => (edit.op === "remove" ? write(written, edit) : undefined));
  return readTaint(excerpt, origin, dialect);
}

/** The taints of a string that parts them with commas. */
export function readJoined(whole: Substring, dialect: Dialect): Item[] {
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

export function readTaint(excerpt: Substring, origin: Origin, dialect: Dialect): Item[] {
  const { text, isKnown } = excerpt;
  if (text.endsWith("-")) return readRemoval(excerpt.slice(0, text.length - 1), origin, dialect);
  const [, key, value, effect] = PARTS.exec(text) ?? [];
  if (!isKnown && (key === undefined || !PLAIN.test(text))) return [{ kind: "unknown", origin }];
  const meant = isKnown && !effect ? meantBy(text, dialect) : undefined;
  if (key === undefined || text === "" || meant !== undefined) return [malformed(excerpt, origin, meant)];

  const afterValue = value === undefined ? key.length : key.length + 1 + value.length;
  const fields = [
    taintField("key", excerpt.slice(0, key.length), origin),
    ...(value === undefined ? [] : [taintField("value", excerpt.slice(key.length + 1, afterValue), origin)]),
    ...(effect === undefined ? [] : [taintField("effect", excerpt.slice(afterValue + 1), origin)]),
  ];
  const edit = (edit: Edit): Patch | undefined => {
    if (edit.op !== "add-field" || typeof edit.value !== "string") return origin.syntax?.write(edit);
    return edit.name === "effect"
      ? excerpt.replace(`:${edit.value}`, text.length)
      : excerpt.replace(`=${edit.value}`, key.length, key.length);
  };
  // Unknown text may hold the parts that seem to be missing.
  const partial = (effect === undefined ? text : key).includes(UNKNOWN_CHARACTER);
  return [{ kind: "map", fields, partial, origin: withEdits(origin, edit) }];
}

/** A "-" at the end asks for a taint's removal. The kubelet passes over that, if it is a key or a sound taint. */
function readRemoval(excerpt: Substring, origin: Origin, dialect: Dialect): Item[] {
  const { text, isKnown } = excerpt;
  const { key, effect } = parseTaintString(text, dialect.effects) ?? {};
  const isSound = key === text || (effect !== undefined && text.endsWith(`:${effect}`));
  return isSound || !isKnown ? [] : readTaint(excerpt, origin, dialect);
}

/** A part of a string as a field. One with no text lies at the `entry`. */
export function taintField(name: string, excerpt: Substring, entry: Origin): Field {
  const origin = withEdits(excerpt.text === "" ? entry : excerpt.origin, (edit) => respelt(excerpt, edit));
  const { text, isKnown } = excerpt;
  return {
    name,
    origin,
    value: isKnown ? { kind: "scalar", type: "string", text, origin } : { kind: "unknown", origin },
  };
}

export function withEdits(origin: Origin, edit: (edit: Edit) => Patch | undefined): Origin {
  return { ...origin, syntax: { write: edit } };
}

function respelt(excerpt: Substring, edit: Edit): Patch | undefined {
  return edit.op === "set" && typeof edit.to === "string" ? excerpt.replace(edit.to) : undefined;
}

function malformed(excerpt: Substring, entry: Origin, meant: string | undefined): Malformed {
  const origin = withEdits(entry, (edit) => respelt(excerpt, edit) ?? entry.syntax?.write(edit));
  const written = { kind: "scalar", type: "string", text: excerpt.text, origin } as const;
  return { written, fault: "text", wanted: STRING_FORM, meant };
}

/** The taint that has the right parts and the wrong signs between them, as `key:value:Effect` has. */
function meantBy(text: string, { effects }: Dialect): string | undefined {
  const parts = text.split(/[=:]/);
  const effect = surelyMeant(parts.pop() ?? "", effects);
  const taint = effect && parts.length > 0 ? parseTaintString(`${parts.join("=")}:${effect}`, effects) : undefined;
  return taint && printTaintString(taint);
}

export function isMalformed(item: Item): item is Malformed {
  return "fault" in item;
}
