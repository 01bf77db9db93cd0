// Written lines of a list that are indented so that no values can make YAML of them.
import { templateLines } from "../../../helm/template-lines";
import { attempt, NotChecked } from "../../../values/limits";
import type { Source } from "../../../values/source";

/** A key with a plain value, and then a list's key. */
const BELOW_VALUE = /^( *)\w+: +\w[^\n{#,]*\n(?=( +)(?:tolerations|taints):)/gm;

/** The first line of an entry and its further fields, and then one that is level with the dash. */
const LEVEL_WITH_DASH =
  /^( *)(?:tolerations|taints):\s*\n(\1 +)- [^\n]*\n(?:\2[ -] [^\n]*\n){0,100}?(?=\2(?:key|operator|value|effect|tolerationSeconds):)/gm;

const MAY_OPEN_STRING = /([|>][-+\d]*|: +\{\{.*\}\})\s*(#.*)?$/;

/** Each costs a walk up the file. */
const MOST_LINES = 10;

const MESSAGE = "this line is indented so that Helm cannot read what the template prints";

export function brokenMargins(source: Source): NotChecked[] {
  const { text, locate } = source;
  if (!/tolerations:|taints:/.test(text)) return [];
  const tooDeep = [...text.matchAll(BELOW_VALUE)].filter(([, own = "", next = ""]) => next.length > own.length);
  return [...tooDeep, ...text.matchAll(LEVEL_WITH_DASH)]
    .slice(0, MOST_LINES)
    .flatMap(({ 0: above, 1: margin = "", 2: indent = "", index }) => {
      const start = index + above.length + indent.length;
      // A template that does not parse is reported as that.
      return attempt(() => isStructure(source, index, margin.length)) === true
        ? new NotChecked(MESSAGE, locate(start, text.indexOf(":", start)))
        : [];
    });
}

/** Whether a line after this text keeps its indentation, and is in no action or block string. */
function isStructure(source: Source, offset: number, indent: number): boolean {
  const isInAction = templateLines(source).some(({ start, end }) => start < offset && offset < end);
  const before = source.text.slice(0, offset);
  if (isInAction || before.trimEnd().endsWith("-}}")) return false;
  let column = indent;
  for (const line of before.split("\n").reverse()) {
    const own = line.search(/\S/);
    if (own < 0 || own >= column || line.startsWith("{{", own)) continue;
    if (MAY_OPEN_STRING.test(line)) return false;
    column = own;
  }
  return true;
}
