// A comment cannot go in the middle of a string or of a template's action, so it goes above the line that opens it.
import { lineEnd, lineStart, nextLine } from "../values/lines";
import { linesInStrings } from "./string-lines";

/** A key or a dash, and then a plain or quoted scalar. The group ends where the key or the last dash begins. */
const SCALAR = /^(?:( *(?:- +)*)[^\s#{[-][^#]*?: +|( *(?:- +)*)- +(?!.*:(?: |$)))[^\s#{[&!*|>$%-]/;
const NO_TEXT = /^\s*(#|\{\{|[$%]\{)/;

/** From the start of each line that continues another to the start of that other. It goes by the text alone. */
export function continuedLines(text: string, isHcl: boolean): Map<number, number> {
  const continuing = new Set([...linesInStrings(text), ...(isHcl ? [] : [...inScalars(text), ...inActions(text)])]);
  const openers = new Map<number, number>();
  for (let [start, opener] = [0, 0]; start < text.length; start = nextLine(text, start)) {
    if (continuing.has(start)) openers.set(start, opener);
    else opener = start;
  }
  return openers;
}

function* inScalars(text: string): Generator<number> {
  let margin = Infinity;
  let blanks: number[] = [];
  for (let start = 0; start < text.length; start = nextLine(text, start)) {
    const line = text.slice(start, lineEnd(text, start));
    const indent = line.search(/\S/);
    if (indent < 0) {
      blanks.push(start);
      continue;
    }
    if (indent > margin && !NO_TEXT.test(line)) yield* [...blanks, start];
    else {
      const [, ofKey, ofDash] = SCALAR.exec(line) ?? [];
      margin = (ofKey ?? ofDash)?.length ?? Infinity;
    }
    blanks = [];
  }
}

function* inActions(text: string): Generator<number> {
  let open: number | undefined;
  for (const { 0: token, index } of text.matchAll(/\{\{|\}\}/g)) {
    if (token === "}}" && open !== undefined && text.slice(open, index).includes("\n"))
      for (let line = lineStart(text, index); line > open; line = lineStart(text, line - 1)) yield line;
    open = token === "{{" ? index : undefined;
  }
}
