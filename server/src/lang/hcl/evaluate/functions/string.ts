import { posix } from "node:path";
import { once } from "../../../../base/memoize";
import { GoRegexp } from "../../../../base/regexp";
import type { Value } from "../../../../base/value";
import { STRING, typed, typeOf, UNSURE } from "../types";
import { boolean, invalid, list, map, nullValue, string, undecided } from "../values";
import { ascii, plainAscii, taking, text, wholeNumber, type BuiltIn, type CallSite } from "./arguments";
import { format, formatList } from "./format";

export const STRING_FUNCTIONS: Readonly<Record<string, BuiltIn>> = {
  lower: fromTexts((subject) => ascii(subject).toLowerCase()),
  upper: fromTexts((subject) => ascii(subject).toUpperCase()),
  title: fromTexts((subject) => ascii(subject).replace(/\b[a-z]/g, (letter) => letter.toUpperCase())),
  trimprefix: fromTexts((subject, prefix) => (subject.startsWith(prefix) ? subject.slice(prefix.length) : subject)),
  trimsuffix: fromTexts((subject, suffix) =>
    suffix && subject.endsWith(suffix) ? subject.slice(0, -suffix.length) : subject,
  ),
  startswith: fromTexts((subject, prefix) => subject.startsWith(prefix)),
  endswith: fromTexts((subject, suffix) => subject.endsWith(suffix)),
  strcontains: fromTexts((subject, part) => subject.includes(part)),

  trim: fromTexts((subject, unwanted) => {
    const cut = once(() => new Set(ascii(unwanted)));
    const isKept = (character: string): boolean => !cut().has(character);
    const characters = ascii(subject).split("");
    return subject.slice(Math.max(characters.findIndex(isKept), 0), characters.findLastIndex(isKept) + 1);
  }),
  strrev: fromTexts((subject) => plainAscii(subject).split("").reverse().join("")),
  basename: fromTexts((path) => posix.basename(portable(path)) || (path === "" ? "." : "/")),
  dirname: fromTexts((path) => {
    const folder = posix.normalize(portable(path).slice(0, path.lastIndexOf("/") + 1));
    return folder.length > 1 && folder.endsWith("/") ? folder.slice(0, -1) : folder;
  }),
  format,
  formatlist: formatList,

  regex: taking(2, 2, ([pattern, subject], site) => captures(pattern, subject, 1, site)[0] ?? invalid()),
  regexall: taking(2, 2, ([pattern, subject], site) => {
    const found = captures(pattern, subject, -1, site);
    return typed(list(found, site.origin), { kind: "list", of: found[0] ? typeOf(found[0]) : UNSURE });
  }),

  substr: taking(3, 3, ([subject, from, count], { origin }) => {
    const [whole, offset, length] = [plainAscii(text(subject)), wholeNumber(from), wholeNumber(count)];
    if (offset < 0 && length === 0) return undecided();
    const rest = whole.slice(offset);
    return string(length < 0 ? rest : rest.slice(0, length), origin);
  }),
};

export function fromTexts(compute: (...texts: string[]) => string | boolean): BuiltIn {
  return (args, { origin, reserve }) => {
    if (args.length !== compute.length) return invalid();
    const texts = args.map(text);
    reserve(0, texts[0]?.length);
    const result = compute(...texts);
    return typeof result === "string" ? string(result, origin) : boolean(result, origin);
  };
}

/** Backslashes and drive letters mean something else on Windows. */
function portable(path: string): string {
  return /\\|^.:/.test(path) ? undecided() : path;
}

export function compileRegexp(pattern: string, { reserve }: CallSite): GoRegexp {
  const regexp = GoRegexp.compile(pattern, reserve) ?? undecided();
  return regexp === "invalid" ? invalid() : regexp;
}

/** For each match, a string if the pattern has no groups, a tuple if they have no names, and else an object. */
function captures(pattern: Value | undefined, subject: Value | undefined, most: number, site: CallSite): Value[] {
  const [whole, regexp] = [text(subject), compileRegexp(text(pattern), site)];
  const { groupCount, groupNames } = regexp;
  if (groupNames.length > 0 && groupNames.length < groupCount) return invalid();
  const origin = { span: site.origin.span };
  const part = (found: string | undefined): Value =>
    found === undefined ? typed(nullValue(origin), STRING) : string(found, origin);
  return (regexp.findAll(whole, most) ?? undecided()).map(({ groups }) => {
    if (groupCount === 0) return part(groups[0]);
    if (groupNames.length === 0) return list(groups.slice(1).map(part), origin);
    const fields = groupNames.map(([name, group]) => ({ name, value: part(groups[group]), origin }));
    return map(fields, origin);
  });
}
