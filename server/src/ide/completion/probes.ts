// Each probe is a guess at what is being typed: well-formed text in its place, with a marker to find it by.
import { lineEnd, lineStart } from "../../base/lines";
import type { TextChange } from "../../base/span";
import { isHclFile, namesIn, unclosedIn, type Level } from "../outline";
import type { Cursor } from "./cursor";

export const CURSOR_MARKER = "taintlint-cursor";

/** The one type of block that holds a toleration. */
export const BLOCK = "toleration";

export type Slot =
  /** The value of a field. */
  | "value"
  /** A part of a taint that is written as a string. */
  | "part"
  /** The name of a field, or all the fields of an entry that has none yet. */
  | "field"
  /** A new entry of a list. */
  | "entry"
  | "block";

export interface CursorProbe {
  readonly slot: Slot;
  readonly change: TextChange;
  /** The fields that the entry has already. */
  readonly siblings?: readonly string[];
  /** What else has to change for anything to stand here. */
  readonly repairs?: readonly TextChange[];
  /** The brackets that the line has yet to close. */
  readonly closing?: TextChange;
}

/** A probe has all of these, since an entry with fewer might not be taken for one, or be refused by a variable's type. */
const USUAL_FIELDS = ["key", "effect", "value", "operator"];

const CLOSERS: Readonly<Record<string, string>> = { "{": "}", "[": "]", "(": ")" };

/** The likeliest first. */
export function probesAt(cursor: Cursor): CursorProbe[] {
  const probes = guessesAt(cursor);
  const closing = closingOf(cursor);
  return closing ? probes.flatMap((probe) => [{ ...probe, closing }, probe]) : probes;
}

function guessesAt(cursor: Cursor): CursorProbe[] {
  const { lead, string, token, word, language, levels } = cursor;
  const [level] = levels;
  if (string && token.start === word.start) return [part(cursor)];
  if (language === "hcl" ? /[\w"]\s*[=:]\s*$/.test(lead) : /(\w:\s+|["']:\s*)$/.test(lead)) {
    // That is a reference, which Terraform's own tools complete.
    const isReference = language === "hcl" && !string && cursor.text.slice(word.start, word.end).includes(".");
    return isReference ? [] : [{ slot: "value", change: { ...token, text: `"${CURSOR_MARKER}"` } }];
  }
  if (language !== "hcl" && /\S[=:,]$/.test(lead) && level?.sign !== "[" && level?.sign !== "{") return [part(cursor)];
  if (!level || !/(^|^[\s-]*-|[{[,])\s*$/.test(lead)) return [];

  const text = `${lead.endsWith("-") ? " " : ""}"${CURSOR_MARKER}:NoSchedule"`;
  const inString: CursorProbe = { slot: "value", change: { ...token, text } };
  if (level.sign === "-") return [field(cursor, level), inString];
  if (level.sign === "[") return string && language !== "json" ? [inString] : [entry(cursor, level), inString];
  if (level.sign === ":") return [entry(cursor, level), field(cursor, level)];
  return level.sign === "{" ? [field(cursor, level)] : [];
}

/** Blocks are offered to whoever has begun to type one, or stands beside one. */
export function blockProbesAt({ text, word, lead, rest, language, levels: [level] }: Cursor): CursorProbe[] {
  if (language !== "hcl" || level?.sign !== "{" || `${lead}${rest}`.trim() !== "") return [];
  const typed = text.slice(word.start, word.end);
  const isWanted = typed === "" ? text.includes(`\n${lead}${BLOCK} {`, level.offset) : BLOCK.startsWith(typed);
  return isWanted ? [{ slot: "block", change: { ...word, text: `${BLOCK} {\nkey = "${CURSOR_MARKER}"\n}` } }] : [];
}

function part({ word, string }: Cursor): CursorProbe {
  return { slot: "part", change: { ...word, text: CURSOR_MARKER + (string?.isClosed === false ? string.quote : "") } };
}

function field(cursor: Cursor, level: Level): CursorProbe {
  const { text, token, lead, rest, language } = cursor;
  const siblings = namesIn(text, level, token.start);
  const missing = USUAL_FIELDS.filter((name) => !siblings.includes(name));
  const isNamed = /^\s*[:=]/.test(rest);
  const fields = (missing.length > 0 ? missing : [CURSOR_MARKER]).slice(0, isNamed ? 1 : undefined);
  const changed = (text: string): CursorProbe => ({ slot: "field", siblings, change: { ...token, text } });
  if (isNamed) return changed(language === "json" ? `"${fields.join()}"` : fields.join());
  if (language === "hcl") return changed(`\n${marked(fields, cursor).join("\n")}\n`);
  if (level.sign === "{") return separated(changed(marked(fields, cursor).join(", ")), cursor);
  const space = lead.endsWith("-") ? " " : "";
  const probe = changed(space + marked(fields, cursor).join(`\n${blanked(lead)}${space}`));
  return { ...probe, repairs: emptyListRemoval(cursor) };
}

function entry(cursor: Cursor, { sign }: Level): CursorProbe {
  const text = `${sign === ":" ? "- " : ""}{${marked(USUAL_FIELDS, cursor).join(", ")}}`;
  const probe: CursorProbe = { slot: "entry", change: { ...cursor.token, text } };
  return sign === ":" ? { ...probe, repairs: emptyListRemoval(cursor) } : separated(probe, cursor);
}

/** A margin as wide as this text. Tabs stay, since a heredoc strips its margin by the character. */
export function blanked(lead: string): string {
  return lead.replace(/\S/g, " ");
}

function marked(names: readonly string[], { language }: Cursor): string[] {
  return names.map((name) => (language === "hcl" ? `${name} = "${CURSOR_MARKER}"` : `"${name}": "${CURSOR_MARKER}"`));
}

/** Between brackets, with the commas that its neighbours lack. */
function separated(probe: CursorProbe, cursor: Cursor): CursorProbe {
  const { text, token } = cursor;
  const end = text.slice(0, token.start).trimEnd().length;
  const isAfterComment = /(#|\/\/)[^"]*$/.test(text.slice(lineStart(text, end), end));
  const isSetOff = /[[{,]/.test(text.charAt(end - 1)) || isAfterComment;
  const change = { ...probe.change, text: probe.change.text + commaAfter(cursor) };
  return { ...probe, change, repairs: isSetOff ? [] : [{ ...token, start: end, end, text: "," }] };
}

export function commaAfter({ text, token }: Cursor): string {
  return /^\s*([,}\]]|$)/.test(text.slice(token.end)) ? "" : ",";
}

/** A list that is still `[]` on the line above has to lose that. */
function emptyListRemoval({ text, word, levels }: Cursor): TextChange[] {
  const name = levels.find(({ sign }) => sign === ":");
  const empty = name && /(?<=:) +\[ *\](?= *(#.*)?$)/.exec(text.slice(name.offset, lineEnd(text, name.offset)));
  const start = name && empty ? name.offset + empty.index : 0;
  return empty ? [{ file: word.file, start, end: start + empty[0].length, text: "" }] : [];
}

/** Closes the innermost brackets at the end of the line, if the file leaves some open. */
function closingOf({ text, word, token, levels, language }: Cursor): TextChange | undefined {
  const count = Math.max(0, unclosedIn(text.slice(0, token.start) + text.slice(token.end), isHclFile(word.file)));
  const closers = levels.flatMap(({ sign }) => CLOSERS[sign] ?? []).slice(0, count);
  const [end, between] = [lineEnd(text, word.end), language === "hcl" ? "\n" : ""];
  const closing = closers.map((closer) => between + closer).join("");
  return closing === "" ? undefined : { file: word.file, start: end, end, text: closing };
}
