// A template's text, line by line: where each prints, and which `if`, `with` or `range` it is in.
import { lineEnd, nextLine } from "../../../base/lines";
import type { Source } from "../../../base/source";
import type { Range } from "../../../base/span";
import { nextAction, tokensAt, type RawAction } from "../syntax/lexer";

const OPENERS = new Set(["if", "with", "range", "define", "block"]);
const PRINTS_NOTHING = new Set([...OPENERS, "else", "end", "break", "continue"]);

/** An action that goes on over several lines is part of one of these. The range leaves out the final line break. */
export interface TemplateLine extends Range {
  readonly text: string;
  readonly indent: number;
  /** What it begins with, if that is no action. */
  readonly literal: string;
  /** The column of what it prints, as far as its text tells; absent if it prints nothing. */
  readonly column?: number;
  /** The numbers that it gives to `indent` and `nindent`. */
  readonly widths: readonly (Range & { readonly text: string })[];
  /** The branches that are open at its start and at its end. */
  readonly before?: Branch;
  readonly after?: Branch;
}

export interface Branch {
  /** The index of the line that opens the `if`, `with`, `range` or `define`. */
  readonly opener: number;
  readonly keyword: string;
  readonly outer?: Branch;
}

/** For a source that parses. */
export function templateLines(source: Source): TemplateLine[] {
  const { text } = source;
  const lines: TemplateLine[] = [];
  let branch: Branch | undefined;
  let next = nextAction(source, 0);
  for (let start = 0; start < text.length;) {
    const [actions, before] = [[] as RawAction[], branch];
    let end = lineEnd(text, start);
    for (; next && next.start < end; next = nextAction(source, next.end)) {
      actions.push(next);
      end = Math.max(end, lineEnd(text, next.end));
      const { keyword } = next.lexed;
      if (OPENERS.has(keyword)) branch = { opener: lines.length, keyword, outer: branch };
      else if (keyword === "else") branch &&= { ...branch };
      else if (keyword === "end") branch = branch?.outer;
    }
    lines.push({ ...readLine(text, { start, end }, actions), before, after: branch });
    start = nextLine(text, end);
  }
  return lines;
}

export function isInDefine(branch: Branch | undefined): boolean {
  return branch?.outer ? isInDefine(branch.outer) : branch?.keyword === "define";
}

function readLine(whole: string, { start, end }: Range, actions: readonly RawAction[]): TemplateLine {
  const text = whole.slice(start, end);
  const indent = text.length - text.trimStart().length;
  const literal = whole.slice(start, actions[0]?.start ?? end).trim();
  const between = actions.map((action, index) => whole.slice(action.end, actions[index + 1]?.start ?? end));
  const widths = actions.flatMap(({ start: at }) =>
    tokensAt(whole, at)
      .filter((token, index, tokens) => /^\d+$/.test(token.text) && /^n?indent$/.test(tokens[index - 1]?.text ?? ""))
      .map((token) => ({ text: token.text, start: at + token.start, end: at + token.end })),
  );
  const prints = !literal.startsWith("#") && (literal !== "" || actions.some(isPrint) || /\S/.test(between.join("")));
  const width = literal === "" ? widths.at(-1) : undefined;
  return { start, end, text, indent, literal, widths, column: prints ? Number(width?.text ?? indent) : undefined };
}

function isPrint({ lexed: { keyword, tokens } }: RawAction): boolean {
  return keyword !== "" && !PRINTS_NOTHING.has(keyword) && !/^:?=$/.test(tokens?.[1]?.text ?? "");
}
