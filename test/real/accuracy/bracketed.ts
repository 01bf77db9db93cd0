// Slips at the lists that are written with brackets: HCL and JSON. Only the text is read.
import { hasEffect, holdsOf, lineAt, withBadEffect, type Fault, type Slip } from "./slip";

const NAME = String.raw`(\w*(?:[tT]olerations?|[tT]aints?))`;
const HEAD = new RegExp(String.raw`^( *)(?:(dynamic|variable) +)?"?${NAME}"? *([=:] *)?(?=[^\n]*[[{(])`, "gm");
const TOKEN = /"(?:[^"\\\n]|\\.)*"|(?:#|\/\/).*|\/\*[^]*?\*\/|<<-?(\w+)\n[^]*?\n\s*\1\b|[[\]{}()]/g;
const FIELD = /(?:^|[{,\s])"?(?:key|operator|effect)"? *[=:] *(?!string\b|optional\(| |\{)/;

/** A pair of brackets, or a string. */
interface Part {
  readonly start: number;
  end: number;
  readonly parent: Part | undefined;
  readonly inner: Part[];
}

function partsOf(text: string): Part[] {
  const all: Part[] = [];
  let open: Part | undefined;
  for (const { 0: token, index } of text.matchAll(TOKEN)) {
    if (/^["[{(]/.test(token)) {
      const part = { start: index, end: index + token.length, parent: open, inner: [] };
      open?.inner.push(part);
      all.push(part);
      if (!token.startsWith('"')) open = part;
    } else if (/^[\]})]/.test(token) && open) {
      open.end = index + 1;
      open = open.parent;
    }
  }
  return all;
}

export function bracketedSlips(text: string, isJson: boolean): Slip[] {
  const heads = [...text.matchAll(HEAD)];
  const parts = heads.length > 0 ? partsOf(text) : [];
  const textOf = ({ start, end }: Part) => text.slice(start, end);
  const isEntry = (part: Part) =>
    text[part.start] === "{"
      ? FIELD.test(textOf(part)) && !part.inner.some((inner) => FIELD.test(textOf(inner)))
      : /^"[^" ]+:\w+"$/.test(textOf(part)) && hasEffect(textOf(part));
  const entriesIn = (part: Part): Part[] => (isEntry(part) ? [part] : part.inner.flatMap(entriesIn));
  const isEncoded = (part: Part | undefined): boolean =>
    part !== undefined &&
    (/(yaml|json)encode$/.test(text.slice(part.start - 10, part.start)) || isEncoded(part.parent));

  return heads.flatMap(({ 0: head, 1: margin = "", 2: keyword, 3: name = "", 4: sign, index }) => {
    const from = index + head.length;
    const whole = parts.find(({ start }) => start >= from && text[start] !== '"');
    if (!whole || text.slice(from, whole.start).includes("\n")) return [];
    const isBlock = sign === undefined && keyword === undefined;
    if (isBlock && whole.start !== from) return [];
    const holds = holdsOf(name);
    const slips: Slip[] = [];
    /** `blamed` is the part of the new text that is at fault. */
    const add = (
      fault: Fault,
      how: string,
      start: number,
      end: number,
      ...[before, blamed, after = ""]: [string, string, string?]
    ) => {
      const [first, last] = [lineAt(before, Infinity), lineAt(before + blamed, Infinity)];
      slips.push({ fault, how, holds, start, end, text: before + blamed + after, blamed: [first, last] });
    };
    const comma = isJson || /,$/.test(text.slice(whole.end, whole.end + 1)) ? "," : "";

    for (const entry of entriesIn(whole)) {
      const [own, { start, end, parent }] = [textOf(entry), entry];
      const inList = !isBlock && parent !== undefined && text[parent.start] === "[";
      const [lead = "", , effect] = /(\beffect"? *[=:] *)(?=("\w*"|[^\s}].*?(?=,?$| *\}$)))/m.exec(own) ?? [];
      const lineStart = text.lastIndexOf("\n", start) + 1;
      const left = text.slice(lineStart, start);

      if (own.startsWith('"')) add("effect", "misspelt", start, end, "", withBadEffect(own));
      else if (effect) {
        const isWritten = /^"\w+"$/.test(effect) && hasEffect(effect);
        const at = start + own.indexOf(lead + effect) + lead.length;
        const bad = isWritten ? withBadEffect(effect) : '"NoSchedul"';
        add("effect", isWritten ? "misspelt" : "in place of an expression", at, at + effect.length, "", bad);
      }
      // A typed block or variable turns a boolean into a string.
      if (own.startsWith("{") && (isJson || isEncoded(entry))) {
        const value = /(?<=\bvalue"? *[=:] *)"[^"\n]*"/.exec(own);
        if (value) add("boolean", "unquoted", start + value.index, start + value.index + value[0].length, "", "true");
        else if (!/\bvalue\b/.test(own))
          add("boolean", "added", start, start + 1, "{ ", isJson ? '"value": true,' : "value = true,");
      }
      if (holds === "taints" && keyword !== "dynamic") {
        // A provider that keeps its taints in a set takes an exact copy for the same one.
        const copy = own.replace(/(\bvalue"? *[=:] *)("[^"\n]*"|true)/, '$1"second"');
        if (isBlock) add("duplicate", "taint", end, end, `\n${margin}`, `${name} ${copy}`);
        else if (inList) add("duplicate", "taint", end, end, `,\n${/^ */.exec(left)?.[0]}`, copy);
        else if (/^ *\w+ *= *$/.test(left) && entry !== whole)
          add("duplicate", "taint", end, end, "\n", left.replace(/\w+/, "second") + copy);
      }
      if (isBlock) add("map", "argument for a block", index, end, "", `${margin}${name} = ${own}`);
      // What a function such as `concat` is given is not the list itself.
      else if (
        inList &&
        own.startsWith("{") &&
        parent.inner[0] === entry &&
        /[=:] *$/.test(text.slice(0, parent.start))
      )
        add("map", "no brackets", parent.start, parent.end, "", own);
    }
    if (slips.length > 0 && holds === "tolerations" && sign !== undefined && whole.start === from) {
      const second = isJson
        ? '[{ "key": "second", "operator": "Exists" }]'
        : '[{ key = "second", operator = "Exists" }]';
      add("duplicate", "list", whole.end, whole.end, `${comma}\n`, head + second);
    }
    return slips;
  });
}
