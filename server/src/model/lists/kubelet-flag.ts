// The kubelet's flags, inside a script or among extra arguments. What is not plainly a flag's value is unknown.
import { UNKNOWN_CHARACTER } from "../../base/string-content";
import type { Value } from "../../base/value";
import { KUBELET_FLAG_TAINTS, TAINTS_FLAG } from "../../catalog/dialects";
import { Substring } from "./excerpt";
import type { ListSite } from "./list-site";
import { siteOfItems } from "./locate";
import { readJoined } from "./taint-string";

export interface Flag {
  readonly name: Substring;
  /** Absent if a shell, or whatever prints the script, makes it of more than we can see. */
  readonly value?: Substring;
}

const WORD = `[\\w./=:,${UNKNOWN_CHARACTER}-]*`;

/** After a space, only what looks like a taint or a label is a value: the text may be prose. */
const LEAD = /^(=| +(?=\\*["']?[\w./-]+[=:]\w))\\*["']?/;

/** A space after a comma is a slip, and what follows it is still meant as part of the value. */
const VALUE = new RegExp(`^${WORD}(?:(?<=,) +(?=[\\w./=-]+:\\w)${WORD})*`);

const END = /^(\\*["'])*($|\s|\\[nr]|[,;)\]}&|])/;

/** Each use of `--register-with-taints` in a string, which may be unknown in part. */
export function kubeletFlagSites(text: Value, resourceKind: string): ListSite[] {
  return flagsIn(text, TAINTS_FLAG).map(({ name, value }) => {
    const { origin } = value?.text ? value : name;
    const written: Value = value?.isKnown
      ? { kind: "scalar", type: "string", text: value.text, origin }
      : { kind: "unknown", origin };
    const holder = { name: `--${TAINTS_FLAG}`, value: written, origin: name.origin };
    // Such a word is there for another script to replace.
    const items = value && !/^[A-Z_]+$/.test(value.text) ? readJoined(value, KUBELET_FLAG_TAINTS) : [unknownAt(name)];
    return siteOfItems(holder, items, KUBELET_FLAG_TAINTS, resourceKind);
  });
}

/** Some tools take a string that is just one flag with no dashes before it. */
export function flagsIn(text: Value, name: string): Flag[] {
  const script = Substring.ofScript(text, name);
  if (!script) return [];
  const uses = new RegExp(`(?<=^|[\\s"'=[,(]|\\\\n)--${name}(?![\\w-])|(?<=^["']?)${name}(?==)`, "g");
  return [...script.text.matchAll(uses)].flatMap(({ index, 0: written }) => {
    const line = lineBefore(script.text, index);
    if (/(^|\s)#/.test(line)) return [];
    const after = script.slice(index + written.length);
    // To sed, the signs around the flag mean something else.
    return {
      name: script.slice(index, index + written.length),
      value: /\bsed\b/.test(line) ? undefined : valueIn(after, line),
    };
  });
}

function valueIn(after: Substring, line: string): Substring | undefined {
  const [lead] = LEAD.exec(after.text) ?? [];
  if (lead === undefined) return undefined;
  const [text = ""] = VALUE.exec(after.text.slice(lead.length)) ?? [];
  const end = lead.length + text.length;
  // Between brackets, a comma at the end belongs to the list that the flag is in.
  const isListed = text.endsWith(",") && /\[[^\]"']*$/.test(line);
  return END.test(after.text.slice(end)) ? after.slice(lead.length, isListed ? end - 1 : end) : undefined;
}

/** A line also ends at an escaped line break. */
function lineBefore(text: string, offset: number): string {
  const line = text.slice(text.lastIndexOf("\n", offset) + 1, offset);
  return line.slice(line.lastIndexOf("\\n") + 1);
}

function unknownAt({ origin }: Substring): Value {
  return { kind: "unknown", origin };
}
