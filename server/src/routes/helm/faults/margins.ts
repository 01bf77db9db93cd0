// Written lines of a list that are indented so that no values can make YAML of them.
import { NotChecked } from "../../../values/limits";
import type { Source } from "../../../values/source";

/** A key with a plain value, and then a list's key. */
const BELOW_VALUE = /^( *)\w+: +\w[^\n{#,]*\n(?=( +)(?:tolerations|taints):)/gm;

/** The first line of an entry and its further fields, and then one that is level with the dash. */
const LEVEL_WITH_DASH =
  /^( *)(?:tolerations|taints):\s*\n(\1 +)- [^\n]*\n(?:\2[ -] [^\n]*\n){0,100}?(?=\2(?:key|operator|value|effect|tolerationSeconds):)/gm;

/** Each costs a walk up the file. */
const MOST_LINES = 10;

const MESSAGE = "this line is indented so that Helm cannot read what the template prints";

export function brokenMargins({ text, locate }: Source): NotChecked[] {
  if (!/tolerations:|taints:/.test(text)) return [];
  const tooDeep = [...text.matchAll(BELOW_VALUE)].filter(([, own = "", next = ""]) => next.length > own.length);
  return [...tooDeep, ...text.matchAll(LEVEL_WITH_DASH)]
    .slice(0, MOST_LINES)
    .flatMap(({ 0: above, 1: margin = "", 2: indent = "", index }) => {
      const start = index + above.length + indent.length;
      return isStructure(text.slice(0, index), margin.length)
        ? new NotChecked(MESSAGE, locate(start, text.indexOf(":", start)))
        : [];
    });
}

/** Whether a line after this text keeps its indentation, and is in no comment or block string. */
function isStructure(before: string, indent: number): boolean {
  if (before.trimEnd().endsWith("-}}") || before.lastIndexOf("/*") > before.lastIndexOf("*/")) return false;
  let column = indent;
  for (const line of before.split("\n").reverse()) {
    const own = line.search(/\S/);
    if (own < 0 || own >= column || line.startsWith("{{", own)) continue;
    if (/[|>][-+\d]*\s*$/.test(line)) return false;
    column = own;
  }
  return true;
}
