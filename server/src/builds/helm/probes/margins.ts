// Written lines of a list that are indented so that no values can make YAML of them.
import { attempt, NotChecked } from "../../../base/limits";
import type { Source } from "../../../base/source";
import { isInDefine, templateLines, type TemplateLine } from "../../../lang/helm/edit/template-lines";
import type { MarginSite } from "../../../model/facts/templates";
import { REFUSALS } from "../../../model/refusals";

/** A key with a plain value, and then a list's key. */
const BELOW_VALUE = /^( *)(\w+): +\w[^\n{#,]*\n(?=( +)(tolerations|taints):\s)/gm;

/** The first line of an entry and its further fields, and then one that is level with the dash. */
const LEVEL_WITH_DASH =
  /^( *)(?:tolerations|taints):\s*\n(\1 +)- [^\n]*\n(?:\2[ -] [^\n]*\n){0,100}?(?=(\2)(key|operator|value|effect|tolerationSeconds):)/gm;

/** The lines of a list up to a field with a plain or quoted value, and then a field that is a little off to either side. */
const OFF_ITS_PEER =
  /^( *)(?:tolerations|taints):\s*\n(?=(\1 *)- )(?:\2[ -] [^\n]*\n){0,100}?\2[ -] \w+: +(?:\w[^\n{#]*|"[^"\n]*"\s*?)\n(?=(\2(?: | {3,}))(key|operator|value|effect|tolerationSeconds):\s)/gm;

const MAY_OPEN_STRING = /([|>][-+\d]*|: +\{\{.*\}\})\s*(#.*)?$/;

const OPEN_QUOTE = /(^ *|[:-] +)("([^"\\]|\\.)*\\?|'([^']|'')*)$/;

/** Each costs a walk up the file. */
const MOST_LINES = 10;

/** A line that is out of place, and the lines above it that show so. */
interface Slip {
  readonly above: RegExpExecArray;
  readonly name: string;
  readonly indent: number;
  readonly wanted: number;
  readonly peer: string;
}

export function brokenMargins(source: Source, isManifest: boolean): (MarginSite | NotChecked)[] {
  const slips = slipsIn(source.text).slice(0, MOST_LINES);
  const lines = slips.length > 0 ? attempt(() => templateLines(source)) : [];
  // A template that does not parse is reported as that.
  if (lines instanceof NotChecked) return [];
  return slips.flatMap(({ above: { 0: above, 1: margin = "", index }, name, indent, wanted, peer }) => {
    const line = lines.find(({ start }) => start === index);
    if (!line || !isStructure(source.text, line, margin.length)) return [];
    const start = index + above.length;
    const span = source.locate(start + indent, start + indent + name.length);
    // The caller of a helper may use its text as a string.
    if (isInDefine(line.before) || !isManifest) return new NotChecked(REFUSALS.badIndentation, span);
    const change = source.change(start, start + indent, " ".repeat(wanted));
    const repair = change && { title: `line the key up with ${peer}`, patch: { changes: [change], risky: true } };
    return { kind: "margin", at: { span }, name, repair };
  });
}

function slipsIn(text: string): Slip[] {
  if (!/tolerations:|taints:/.test(text)) return [];
  const keys = [...text.matchAll(BELOW_VALUE)].flatMap((above) => {
    const [, own = "", peer = "", next = "", name = ""] = above;
    return next.length > own.length ? { above, name, indent: next.length, wanted: own.length, peer } : [];
  });
  const fields = [...text.matchAll(LEVEL_WITH_DASH), ...text.matchAll(OFF_ITS_PEER)].map((above) => {
    const [, , dash = "", own = "", name = ""] = above;
    return { above, name, indent: own.length, wanted: dash.length + 2, peer: "the other fields of its entry" };
  });
  return [...keys, ...fields.filter(({ above }) => !isInFlow(above[0]))];
}

/** Between brackets, indentation means nothing. */
function isInFlow(above: string): boolean {
  return above.split(/[{[]/).length > above.split(/[}\]]/).length;
}

/** Whether a line keeps its indentation, and is in no string. */
function isStructure(text: string, { start }: TemplateLine, indent: number): boolean {
  const before = text.slice(0, start);
  if (before.trimEnd().endsWith("-}}")) return false;
  let column = indent;
  for (const line of before.split("\n").reverse()) {
    const own = line.search(/\S/);
    if (own <= column && OPEN_QUOTE.test(line.trimEnd())) return false;
    if (own < 0 || own >= column || line.startsWith("{{", own)) continue;
    if (MAY_OPEN_STRING.test(line)) return false;
    column = own;
  }
  return true;
}
