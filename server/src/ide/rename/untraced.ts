// Uses of a key that no build evaluates to a list: under `count = 0`, in a default or a variable file that is not in
// force, in values that are switched off. They are recognised by the text around them.
import { dirname } from "node:path";
import { lineEnd, lineStart } from "../../base/lines";
import { isInside } from "../../base/paths";
import type { Span, TextChange } from "../../base/span";
import { AUTOSCALER_TAG } from "../../catalog/dialects";
import { groupOf, isLookAlike } from "../../catalog/kubernetes";
import { isIdentifier } from "../../lang/hcl/edit/print";
import { isSafePlain } from "../../lang/yaml/scalars";
import { isHclFile, levelsAt, namesIn, type Level } from "../outline";

/** What follows the key of a taint that is written as a string, or as a row of a table. */
const AS_STRING = /^(=[^\s:,"']*)?:(Prefer_?)?No_?(Schedule|Execute)\b/i;
const AS_ROW = /^["']?\s*[:=]\s*\[?["']?([\w.-]*:)?(Prefer)?No(Schedule|Execute)\b/;
const ROW_START = /(^|[{,])\s*["']?$/;
const AFTER_NAME = /^["']?\s*(=|:\s)/;
/** What follows the name of a row that holds just a taint's value. */
const TO_VALUE = /^"?\s*[:=]\s*"[\w.-]*"/;
const TO_LIST = /^["']?\s*[:=]\s*\[/;
/** The heading of a TOML table of taints, and its rows so far. */
const IN_TOML_TABLE = /\[[\w.-]*taints\]\r?\n(?:[ \t]*(?:#.*|["'\w./-]+[ \t]*=.*)?\r?\n)*.*$/;

/** What leads up to a key where the layout tells nothing. */
const LEAD_INS = [
  // Helm's `--set`, or a `name` and its `value`.
  /(tolerations|taints)\[\d+\]\.key["']?[\s,]*(value["']?\s*)?[:=]\s*["']?$/i,
  // JSON inside a string.
  /(tolerations|taints)\w*[\\"':= ]*\[[^[\]\n]*"key\\?": *\\?"$/i,
  // The AWS command line's shorthand, and flags such as the autoscaler's `--startup-taint`.
  /--taints\b((?! --).)*\bkey=$/,
  /--(ignore|startup|status)-taint[= ]["']?$/,
];
const LONGEST_LEAD_IN = 500;

const ASSIGNMENT = /([\w.-]+)["']?\s*[:=]\s*(?:&\S+\s+)?["']?$/;
const END_OF_VALUE = /^["']?\s*($|[,}\])#]|\/\/)/;
const LIST_NAME = /(taint|toleration)s?$/i;
const KEY_NAME = /(taint|toleration)s?[_.-]?key$/i;
const KEYS_NAME = /(taint|toleration)s?[_.-]?keys$/i;
const IN_KEY_EXPRESSION = /\bkey["']?\s*[:=][^,]*$/;

/** A variable or local that holds the key, such as `var.key`. Its other values have to follow. */
export interface KeyInput {
  readonly name: string;
  readonly folder: string;
}

/** A mention of the key is a `use` of it, part of a `computed` key, or something else. */
type MentionKind = "use" | "computed" | undefined;

export function classifyMention(mention: Span, text: string, inputs: readonly KeyInput[] = []): MentionKind {
  const { file, start, end } = mention;
  const [before, after] = [text.slice(lineStart(text, start), start), text.slice(end, lineEnd(text, end))];
  if (isInLookAlike(text, start)) return undefined;
  const leadIn = text.slice(Math.max(0, start - LONGEST_LEAD_IN), start);
  const levels = levelsAt(text, start, isHclFile(file));
  const isRow = ROW_START.test(before) && AS_ROW.test(after);
  // Only in Bottlerocket's table is a list the values of a key. Elsewhere it is the taints of a pool.
  if (IN_TOML_TABLE.test(leadIn) || levels.some(({ sign, name }) => sign === "{" && name === "node-taints"))
    return isRow ? "use" : undefined;
  if (isInString(before, after) || before.endsWith(AUTOSCALER_TAG)) return "use";
  if (LEAD_INS.some((pattern) => pattern.test(leadIn))) return "use";
  const isBelowList = levels.some(({ name }) => LIST_NAME.test(name));
  if ((isBelowList && isRow && !TO_LIST.test(after)) || isAmongKeys(levels, before, after)) return "use";

  const entry = levels.find(({ sign }) => sign === "{" || sign === "-");
  const siblings = entry ? namesIn(text, entry, -1) : [];
  // A node affinity has a `key` too, and stands beside the tolerations often enough.
  const isEntry = siblings.includes("effect") || (isBelowList && !siblings.includes("values") && isNearList(levels));
  const name = nameOf(mention, text);
  if (name === undefined) return isEntry && IN_KEY_EXPRESSION.test(before) ? "computed" : undefined;
  const input = inputOf(mention, text);
  const isBeside = ({ folder }: KeyInput): boolean => isInside(folder, file) || isInside(dirname(file), folder);
  const isInput = inputs.some((each) => each.name === input && isBeside(each));
  const isKey = isInput || (name === "key" && isEntry) || KEY_NAME.test(input ?? name);
  return isKey ? "use" : undefined;
}

/** In a list that is named for keys, or in Terraform's map from keys to values. */
function isAmongKeys(levels: readonly Level[], before: string, after: string): boolean {
  const [level] = levels;
  const name = collectionName(levels) ?? "";
  if (level?.sign === "{") return level.isHcl && LIST_NAME.test(name) && ROW_START.test(before) && TO_VALUE.test(after);
  return KEYS_NAME.test(name) && /(^|[[,-])\s*["']?$/.test(before) && END_OF_VALUE.test(after);
}

/** A variable's default goes by the variable's name. */
function collectionName(levels: readonly Level[]): string | undefined {
  return levels.find(({ name }) => name !== "" && name !== "default")?.name;
}

/** The name of the map in which a mention names a field. */
export function mapAround({ file, start, end }: Span, text: string): string | undefined {
  const isName =
    ROW_START.test(text.slice(lineStart(text, start), start)) && AFTER_NAME.test(text.slice(end, end + 80));
  return isName ? collectionName(levelsAt(text, start, isHclFile(file))) : undefined;
}

/** The name that a mention is the whole value of. */
function nameOf({ start, end }: Span, text: string): string | undefined {
  const isWhole = END_OF_VALUE.test(text.slice(end, lineEnd(text, end)));
  return isWhole ? ASSIGNMENT.exec(text.slice(lineStart(text, start), start))?.[1] : undefined;
}

/** The Terraform variable or local that a mention is a value of. */
export function inputOf(mention: Span, text: string): string | undefined {
  const name = isHclFile(mention.file) ? nameOf(mention, text) : undefined;
  if (name === undefined) return undefined;
  const [level, ...outer] = levelsAt(text, mention.start, true);
  if (!level) return mention.file.endsWith(".tfvars") ? `var.${name}` : undefined;
  if (outer.length > 0) return undefined;
  return level.name === "locals" ? `local.${name}` : name === "default" ? `var.${level.name}` : undefined;
}

/** With quotes where the new key would not be a string, or a name, without them. */
export function replaceMention(mention: Span, text: string, key: string): TextChange {
  const { file, start, end } = mention;
  const isBare = /[\s{[,]/.test(text.charAt(start - 1)) && /^(\s|[,}\]]|:\s|$)/.test(text.slice(end, end + 2));
  const isName = isHclFile(file) && levelsAt(text, start, true)[0]?.isHcl;
  const isPlain = isName ? isIdentifier(key) : isSafePlain(key);
  return { ...mention, text: isBare && !isPlain ? `"${key}"` : key };
}

/** What stands before ":NoSchedule" is a value if a key comes before it, as in a table or a tag. */
function isInString(before: string, after: string): boolean {
  const name = /([\w./-]+)["']?\s*[:=]\s*["']?$/.exec(before)?.[1];
  return AS_STRING.test(after) && (after.startsWith("=") || name === undefined || /taints?$/i.test(name));
}

/** The list's name is the nearest that there is, or is one of an entry or a default away. */
function isNearList(levels: readonly Level[]): boolean {
  const names = levels.map(({ name }) => name).filter((name) => name !== "" && name !== "key");
  return names.slice(0, 2).some((name) => LIST_NAME.test(name));
}

export function isInLookAlike(text: string, offset: number): boolean {
  const [from, to] = [text.lastIndexOf("\n---", offset), text.indexOf("\n---", offset)];
  const apiVersion = /^apiVersion: *["']?(\S+)/m.exec(text.slice(from + 1, to < 0 ? undefined : to))?.[1];
  return apiVersion !== undefined && isLookAlike(groupOf(apiVersion));
}
