// Whether a line that is printed beside a finding or in a diff may give away a secret.
// It goes by the text alone, so it serves every language.
import { mentionsList } from "../catalog/keywords";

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

export const COMMENT = /(?:^|\s)(?:#|\/\/|\/\*)/;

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
