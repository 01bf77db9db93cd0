// Go's regular expressions, which Terraform's and Helm's functions take. JavaScript's own have another syntax, match
// differently, and can backtrack without end.
import { RE2JS, RE2JSSyntaxException } from "re2js";
import { memoizeByText } from "./memoize";
import type { Range } from "./span";

/** Takes steps from the budget of an evaluation, and throws `NotChecked` once that is used up. */
export type Spend = (steps: number) => void;

export interface Match extends Range {
  /** The whole match, then each group. A group that took no part is undefined. */
  readonly groups: readonly (string | undefined)[];
}

const LONGEST_PATTERN = 1000;
const MOST_INSTRUCTIONS = 5000;

/** An operation is one instruction of the pattern, tried at one character. A call that may need more gives up. */
const MOST_OPERATIONS = 4_000_000;
const OPERATIONS_A_STEP = 32;

/** `\pL`, and a range that ends beyond ASCII, can each take milliseconds to compile. */
const LARGE_CLASS = /\\[pP]|-(?:\\x\{|\P{ASCII})/gu;
const STEPS_A_LARGE_CLASS = 2000;

/** Go accepts some patterns that re2js refuses with these messages. Go 1.25 has more names of classes, such as `\p{ASCII}`. */
const STRICTER_THAN_GO = /duplicate capture group name|nests too deeply|too large|`\\[pP]\{/;

/** `$$`, `$name` or `${name}` in a replacement. A name is as long as it can be, so `$1x` is not `${1}x`. */
const REFERENCE = /\$(?:\$|([\p{L}\p{Nd}_]+)|\{([\p{L}\p{Nd}_]+)\})/gu;

/** A number in place of a program is the size of one that is not kept. */
const compile = memoizeByText((pattern): RE2JS | "invalid" | number => {
  try {
    const program = RE2JS.compile(pattern);
    return program.programSize() > MOST_INSTRUCTIONS ? program.programSize() : program;
  } catch (error) {
    if (!(error instanceof RE2JSSyntaxException)) throw error;
    return STRICTER_THAN_GO.test(error.message) ? 0 : "invalid";
  }
}, 100);

/** Each method gives undefined where it would be too much work. */
export class GoRegexp {
  private constructor(
    private readonly program: RE2JS,
    private readonly spend: Spend,
  ) {}

  /** "invalid" if Go refuses the pattern. Each use is charged, cached or not, so that no result depends on the cache. */
  static compile(pattern: string, spend: Spend): GoRegexp | "invalid" | undefined {
    if (pattern.length > LONGEST_PATTERN) return undefined;
    spend(pattern.length + (pattern.match(LARGE_CLASS)?.length ?? 0) * STEPS_A_LARGE_CLASS);
    const program = compile(pattern);
    if (program === "invalid") return program;
    spend(typeof program === "number" ? program : program.programSize());
    return typeof program === "number" ? undefined : new GoRegexp(program, spend);
  }

  get groupCount(): number {
    return this.program.groupCount();
  }

  /** The names of groups, with their numbers. */
  get groupNames(): [string, number][] {
    return Object.entries(this.program.namedGroups());
  }

  /** The first `most` matches; all of them if that is negative. */
  findAll(subject: string, most = -1): Match[] | undefined {
    const matcher = this.program.matcher(subject);
    const matches: Match[] = [];
    let operations = 0;
    for (let next = subject.length * this.program.programSize(); matches.length !== most;) {
      if ((operations += next) > MOST_OPERATIONS) return undefined;
      this.spend(1 + this.groupCount + next / OPERATIONS_A_STEP);
      if (!matcher.find()) break;
      const [start, end] = [matcher.start(), matcher.end()];
      next = this.operationsRepeated(subject.length - end);
      // Go passes over an empty match right after another match.
      if (start === end && start === matches.at(-1)?.end) continue;
      const groups = Array.from({ length: this.groupCount + 1 }, (_, group) => matcher.group(group) ?? undefined);
      matches.push({ start, end, groups });
    }
    return matches;
  }

  /** Unless it `isLiteral`, the replacement may refer to groups. */
  replaceAll(subject: string, replacement: string, isLiteral = false): string | undefined {
    const matches = this.findAll(subject);
    if (!matches) return undefined;
    const names = new Map(this.groupNames);
    let [result, done] = ["", 0];
    for (const { start, end, groups } of matches) {
      this.spend((replacement.length * (end - start + 1)) / OPERATIONS_A_STEP);
      const expand = (_: string, bare?: string, braced?: string): string => {
        const name = bare ?? braced;
        if (name === undefined) return "$";
        return groups[/^(0|[1-9]\d*)$/.test(name) ? Number(name) : (names.get(name) ?? -1)] ?? "";
      };
      result += subject.slice(done, start) + (isLiteral ? replacement : replacement.replace(REFERENCE, expand));
      done = end;
    }
    return result + subject.slice(done);
  }

  /** At `most` parts; all of them if that is negative. */
  split(subject: string, most: number): string[] | undefined {
    if (most === 0) return [];
    if (subject === "") return this.program.pattern() === "" ? [] : [""];
    const matches = this.findAll(subject, most);
    if (!matches) return undefined;
    const parts: string[] = [];
    let [from, lastStart] = [0, 0];
    for (const { start, end } of matches) {
      if (parts.length === most - 1) break;
      // An empty match at either end of the subject makes no part.
      if (end > 0) parts.push(subject.slice(from, start));
      [from, lastStart] = [end, start];
    }
    return lastStart === subject.length ? parts : [...parts, subject.slice(from)];
  }

  /**
   * One search takes linear time, but it may read past its match, and the next one reads that text again: `a*b|a` reads
   * all of "aaa…" for each "a". A pattern with no open-ended repeat only skims the rest for a literal.
   */
  private operationsRepeated(remaining: number): number {
    const size = this.program.programSize();
    const reach = /[*+]|,\}/.test(this.program.pattern()) ? remaining : Math.min(remaining, size);
    return reach * size + remaining / 1000;
  }
}
