// The regular expressions on which Go and JavaScript agree, and on which JavaScript cannot backtrack for long.
import type { Origin, Value } from "../../../../base/value";
import { plainAscii, undecided, type CallSite } from "../arguments";
import { STRING, typed } from "../type-of";
import { list, map, nothing, string } from "../values";

const ESCAPE = String.raw`\\[dDwWnt!-/:-@[-\x60{-~]`;
const RANGE = String.raw`[a-z]-[a-z]|[A-Z]-[A-Z]|\d-\d`;
const CLASS = String.raw`\[\^?(?=[^\]])-?(?:${RANGE}|${ESCAPE}|\\s|[^-[\]\\])*-?\]`;
const CHARACTER = String.raw`${ESCAPE}|\\[sS]|[^\\^$|?*+()[\]{}]`;
const REPEAT = String.raw`(?:[?*+]|\{(?:0|[1-9]\d?)(?:,(?:[1-9]\d?)?)?\})\??`;

/** One character with its repeat, or a sign of structure. A group may be optional, but is never repeated. */
const TOKEN = new RegExp(
  String.raw`(?<atom>${CLASS}|${CHARACTER})(?<repeat>${REPEAT})?|\((?:\?:|\?P<[a-zA-Z]\w*>)?|\)\??|[|^$]|\\b`,
  "gy",
);

const LONGEST_PATTERN = 200;
const MOST_ATTEMPTS = 1_000_000;
const ATTEMPTS_A_STEP = 100;

/** Throws `Undecided` for a pattern or subject outside the subset. */
export function matchesOf(subject: string, pattern: string, { reserve }: CallSite): RegExpExecArray[] {
  if (/[\v\f]/.test(plainAscii(subject)) || plainAscii(pattern).length > LONGEST_PATTERN) return undecided();
  const expression = compile(pattern);
  const attempts = attemptsAtMost(pattern, subject.length);
  if (attempts > MOST_ATTEMPTS) return undecided();
  reserve(attempts / ATTEMPTS_A_STEP);
  const found = [...subject.matchAll(expression)];
  reserve(found.length * (found[0]?.length ?? 0));
  // Go passes over an empty match right after another match.
  return found.filter((match, index) => {
    const previous = found[index - 1];
    return match[0] !== "" || !previous || previous.index + previous[0].length < match.index;
  });
}

function compile(pattern: string): RegExp {
  const groups = pattern.match(TOKEN)?.filter((token) => token === "(" || token.startsWith("(?P")) ?? [];
  // `regex` refuses groups with and without a name in one pattern.
  if (groups.includes("(") && groups.some((token) => token !== "(")) return undecided();
  try {
    return new RegExp(
      pattern.replace(TOKEN, (token) => token.replace(/^\(\?P/, "(?")),
      "g",
    );
  } catch {
    return undecided();
  }
}

/** The start and each repeat share out the subject, and each alternative doubles the ways to do so. */
function attemptsAtMost(pattern: string, length: number): number {
  let [attempts, repeats, read] = [length + 1, 1, 0];
  const open = [{ hasText: false, isBranched: false }];
  for (const { 0: token, groups } of pattern.matchAll(TOKEN)) {
    read += token.length;
    const group = open.at(-1) ?? undecided();
    const { atom, repeat = "" } = groups ?? {};
    if (atom !== undefined) {
      group.hasText ||= !/^([?*]|\{0)/.test(repeat);
      if (repeat.startsWith("?")) attempts *= 2;
      else if (/[*+,]/.test(repeat)) attempts *= (length + ++repeats) / repeats;
    } else if (token.startsWith("(")) open.push({ hasText: false, isBranched: false });
    else if (token === "|") [group.isBranched, attempts] = [true, attempts * 2];
    else if (token.startsWith(")")) open.pop();
    if (token !== ")?") continue;
    // The two differ on an optional group that matches nothing.
    if (!group.hasText || group.isBranched) return undecided();
    attempts *= 2;
  }
  return read === pattern.length ? attempts : undecided();
}

/** A string if the pattern has no groups, a tuple if they have no names, and else an object. */
export function captured(match: RegExpExecArray, { span }: Origin): Value {
  const origin = { span };
  const part = (text: string | undefined): Value =>
    text === undefined ? typed(nothing(origin), STRING) : string(text, origin);
  if (match.length === 1) return part(match[0]);
  if (!match.groups) return list(match.slice(1).map(part), origin);
  const fields = Object.entries(match.groups).map(([name, text]) => ({ name, value: part(text), origin }));
  return map(fields, origin);
}

export function replaceMatches(subject: string, pattern: string, replacement: string, site: CallSite): string {
  let [result, done] = ["", 0];
  for (const match of matchesOf(subject, pattern, site)) {
    site.reserve(0, replacement.length * (match[0].length + 1));
    const inserted = plainAscii(replacement).replace(
      /\$(?:\$|(\w+)|\{(\w+)\})/g,
      (_, bare?: string, braced?: string) => {
        const name = bare ?? braced;
        if (name === undefined) return "$";
        return (/^(0|[1-9]\d*)$/.test(name) ? match[Number(name)] : match.groups?.[name]) ?? "";
      },
    );
    result += subject.slice(done, match.index) + inserted;
    done = match.index + match[0].length;
  }
  return result + subject.slice(done);
}
