import { GoRegexp } from "../../../../base/regexp";
import type { Value } from "../../../../base/value";
import { taking, text, undecided, type BuiltIn, type CallSite } from "../arguments";
import { STRING, typed, typeOf, UNSURE } from "../type-of";
import { list, map, nothing, refuse, string } from "../values";

export const REGEX_FUNCTIONS: Readonly<Record<string, BuiltIn>> = {
  regex: taking(2, 2, ([pattern, subject], site) => captures(pattern, subject, 1, site)[0] ?? refuse()),
  regexall: taking(2, 2, ([pattern, subject], site) => {
    const found = captures(pattern, subject, -1, site);
    return typed(list(found, site.origin), { kind: "list", of: found[0] ? typeOf(found[0]) : UNSURE });
  }),
};

/** For `replace` with a pattern between slashes. */
export function replaceMatches(subject: string, pattern: string, replacement: string, site: CallSite): string {
  return compile(pattern, site).replaceAll(subject, replacement) ?? undecided();
}

function compile(pattern: string, { reserve }: CallSite): GoRegexp {
  const regexp = GoRegexp.compile(pattern, reserve) ?? undecided();
  return regexp === "invalid" ? refuse() : regexp;
}

/** For each match, a string if the pattern has no groups, a tuple if they have no names, and else an object. */
function captures(pattern: Value | undefined, subject: Value | undefined, most: number, site: CallSite): Value[] {
  const [whole, regexp] = [text(subject), compile(text(pattern), site)];
  const { groupCount, groupNames } = regexp;
  if (groupNames.length > 0 && groupNames.length < groupCount) return refuse();
  const origin = { span: site.origin.span };
  const part = (found: string | undefined): Value =>
    found === undefined ? typed(nothing(origin), STRING) : string(found, origin);
  return (regexp.findAll(whole, most) ?? undecided()).map(({ groups }) => {
    if (groupCount === 0) return part(groups[0]);
    if (groupNames.length === 0) return list(groups.slice(1).map(part), origin);
    const fields = groupNames.map(([name, group]) => ({ name, value: part(groups[group]), origin }));
    return map(fields, origin);
  });
}
