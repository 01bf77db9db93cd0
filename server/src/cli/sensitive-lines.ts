// Which part of a line may be printed below a finding or in a diff, without giving away a secret.
// It goes by the text alone, so it serves every language.
import { lineEnd, lineStart } from "../base/lines";
import { applyChanges, overlap, type Range } from "../base/span";
import { mentionsList } from "../catalog/keywords";
import { MASKED } from "../project/mask";

/** `name: `, `"name":`, `name = ` or `--name`. The `key=value:Effect` of a taint is none of these. */
const NAME =
  /["']([\w./-]+)["']\s*:|(?<![\w./=-])([\w./-]+)(?::(?=[\s"'[{]|$)|["']?(?:\s+=|=(?=[\s"'[{]))(?![=>]))|(?<![\w-])--([\w-]+)/g;

/** The fields of a taint, a toleration, a Helm `set` and a provider, and the flag that goes with a kubelet's taints. */
const ENTRY_FIELD = /^(?:key|operator|value|effect|toleration_?seconds|type|source|version|node-labels)$/i;

/** How the name of a credential ends, as `dbPassword` and `SECRET_KEY_BASE` do. */
const CREDENTIAL_NAME =
  /(?:pass(?:word|wd|phrase)?|pwd|secret|token|credentials?|auth|dsn|webhook(?:.?url)?|(?:api|app|access|private|licen[cs]e|signing|encryption|master).?key)(?:[_-]?(?:key|base|data|value|hash))*/;
/** `existingSecret` and `imagePullSecret` only name a Secret. */
const REFERENCE = /(?:existing|pull)[\w-]{0,40}secret/gi;
const CREDENTIAL = new RegExp(
  String.raw`${CREDENTIAL_NAME.source}["']?(?:\s*,\s*["']?value["']?)?\s*[:=]\s*(?!["']{2}|true\b|false\b|null\b|(?:var|local|data|module)\.|["']?[{[$])\S|://[^\s/:]+:[^\s/]+@`,
  "i",
);
/** As long and as mixed as a generated key. */
const RANDOM = /(?<![A-Za-z\d])(?=[A-Za-z]*\d)(?=[A-Z\d]*[a-z])(?=[a-z\d]*[A-Z])[A-Za-z\d]{20}/;

const COMMENT = /(?:^|\s)(?:#|\/\/|\/\*)/;

interface Pair {
  readonly name: string;
  /** Just after the name's colon or sign. */
  readonly end: number;
  /** All up to the next name. */
  readonly value: string;
  readonly isHcl: boolean;
}

/** Whether it holds several fields, and one of them is no part of a list, as in one-line JSON or a command. */
export function isCrowded(line: string): boolean {
  const pairs = pairsIn(line);
  const leavesList = (pair: Pair, index: number): boolean =>
    /[}\]]\s*,?\s*$/.test(pairs[index - 1]?.value ?? "") && !ENTRY_FIELD.test(pair.name);
  return pairs.length > 1 && pairs.some((pair, index) => isForeign(pair) || leavesList(pair, index));
}

/** A `#` inside quotes starts none. */
export function withoutComment(line: string): string {
  const start = line.replace(/"(?:[^"\\]|\\.)*"|'[^']*'/g, (quoted) => "x".repeat(quoted.length)).search(COMMENT);
  return start < 0 ? line : line.slice(0, start);
}

/** Where the first value starts that belongs to no taint or toleration. */
export function foreignValueIn(text: string): number | undefined {
  return pairsIn(text).find(isForeign)?.end;
}

/** Whether it gives a value to something like `password`, or has a generated key or a password in a URL. */
export function hasCredential(line: string): boolean {
  return CREDENTIAL.test(line.replace(REFERENCE, "name")) || RANDOM.test(line);
}

function pairsIn(line: string): Pair[] {
  const matches = [...line.matchAll(NAME)];
  return matches.map((match, index) => {
    const end = match.index + match[0].length;
    const name = match[1] ?? match[2] ?? match[3] ?? "";
    return { name, end, value: line.slice(end, matches[index + 1]?.index), isHcl: match[0].endsWith("=") };
  });
}

/** In HCL a bare word is a reference or a type, and no value. */
function isForeign({ name, value, isHcl }: Pair): boolean {
  const hasValue = isHcl ? /"[^"]*[\p{L}\p{N}]|^\s*\d/u.test(value) : /[\p{L}\p{N}]/u.test(value);
  return hasValue && !ENTRY_FIELD.test(name) && !mentionsList(name === "name" ? value : name);
}

/** The line that is printed below a finding. */
export interface SourceLine {
  readonly before: string;
  /** The finding's own text, as far as it is on this line. */
  readonly marked: string;
  readonly after: string;
}

const WIDEST_LINE = 160;

/** The name whose value starts where this text ends. */
const OWN_NAME = /(?<![\w./-])["']?[\w./-]+["']?\s*[:=]\s*$/;

/** An ordinary line is shown up to its comment, and of any other only the finding. `secrets` are masked in both. */
export function excerptOf(text: string, at: Range, secrets: readonly Range[]): SourceLine {
  const [start, end] = [lineStart(text, at.start), lineEnd(text, at.start)];
  const own = { start: at.start, end: Math.max(at.start, Math.min(at.end, end)) };
  const shown = (from: number, to: number): string => masked(text, { start: from, end: to }, secrets);
  const [before, marked] = [text.slice(start, own.start), text.slice(own.start, own.end)];
  const after = text.slice(own.end, end);
  const line = before + marked + after;
  // A finding on a comment has nothing to do with the rest of its line.
  const isOnComment = COMMENT.test(before + marked.slice(0, 2)) && /[\p{L}\p{N}]/u.test(before);

  const comment = after.search(COMMENT);
  // One field that is the finding itself, such as the label of a selector, crowds nothing.
  const beside = before + (isCrowded(marked) ? marked : "") + (comment < 0 ? after : after.slice(0, comment));

  if (line.length <= WIDEST_LINE && !isCrowded(beside) && !hasCredential(line) && !isOnComment) {
    const rest = comment < 0 ? shown(own.end, end) : `${shown(own.end, own.end + comment)} …`;
    return { before: shown(start, own.start), marked: shown(own.start, own.end), after: rest };
  }
  const name = OWN_NAME.exec(before.slice(-WIDEST_LINE / 4))?.[0] ?? "";
  const from = /^[\s-]*$/.test(before.slice(0, before.length - name.length)) ? start : own.start - name.length;
  const widest = marked.slice(0, WIDEST_LINE);
  const to = own.start + (foreignValueIn(widest) ?? widest.length);
  return {
    before: (from > start ? "…" : "") + shown(from, own.start),
    marked: shown(own.start, to),
    after: to < end ? "…" : "",
  };
}

function masked(text: string, range: Range, secrets: readonly Range[]): string {
  const masks: { start: number; end: number; text: string }[] = [];
  for (const secret of secrets.filter((each) => overlap(each, range)).sort((a, b) => a.start - b.start)) {
    const [start, end] = [Math.max(secret.start - range.start, 0), Math.min(secret.end, range.end) - range.start];
    const last = masks.at(-1);
    if (last && start <= last.end) last.end = Math.max(last.end, end);
    else if (start < end) masks.push({ start, end, text: MASKED });
  }
  return applyChanges(text.slice(range.start, range.end), masks);
}
