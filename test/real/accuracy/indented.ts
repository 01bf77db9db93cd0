// Slips at the lists that are laid out by indentation: YAML in files, templates and heredocs. Only the text is read.
import { hasEffect, holdsOf, withBadEffect, type Fault, type Slip } from "./slip";

const KEY = /^( *(?:- )?)(\w*[tT]olerations|\w*[tT]aints|taint):(?: +(.*))?$/;
const PATCH_PATH = /^ *(?:- )?path: *["']?\/\S*\/(tolerations|taints)["']?$/;
const PATCH_VALUE = /^( *)(value):()$/;
const CONTROL = /^\s*(\{\{-?\s*(if|else|end|with|range|\/\*|\$\w+ :?=)|%\{)/;
const OPENS = /\{\{-?\s*(if|with|range)\b|%\{~?\s*(if|for)\b/g;
const CLOSES = /\{\{-?\s*end\b|%\{~?\s*end(if|for)\b/g;
const PRINTS = /\{\{.*\bn?indent (\d+)/;
const SAMPLE = ["- key: dedicated", "  operator: Equal", "  value: batch", "  effect: NoSchedule"];

/** A key and the lines below it. */
interface List {
  readonly name: string;
  readonly column: number;
  readonly lines: readonly string[];
}

interface Variant {
  readonly fault: Fault;
  readonly how: string;
  readonly lines: readonly string[];
  /** Every line, unless it says otherwise. */
  readonly blamed?: Slip["blamed"];
}

const indentOf = (line: string) => line.search(/\S|$/);
const isBlank = (line: string) => /^\s*(#|$)/.test(line);
const shifted = (lines: readonly string[], by: number) =>
  lines.map((line) => (isBlank(line) || CONTROL.test(line) ? line : shift(line, by)));
const shift = (line: string, by: number) => " ".repeat(Math.max(0, indentOf(line) + by)) + line.trimStart();
const depthOf = (line: string) => (line.match(OPENS)?.length ?? 0) - (line.match(CLOSES)?.length ?? 0);

export function indentedSlips(text: string): Slip[] {
  const lines = text.split("\n");
  let offset = 0;
  return lines.flatMap((line, index) => {
    const start = offset;
    offset += line.length + 1;
    const patched = PATCH_PATH.exec(lines[index - 1] ?? "")?.[1];
    const [, margin, key, written = ""] = (patched ? PATCH_VALUE : KEY).exec(line) ?? [];
    if (margin === undefined || key === undefined) return [];
    const [name, column, rest] = [patched ?? key, margin.length, written.replace(/(^|\s+)#.*|^&\S+\s*/, "")];
    const isEmpty = rest === "[]" && holdsOf(name) === "tolerations";
    if (!isEmpty && rest !== "" && !rest.startsWith("{{")) return [];

    const own = isEmpty ? [line] : [line, ...bodyOf(lines.slice(index + 1), column)];
    const sound = isEmpty ? [line.replace(/ *\[\]/, ""), ...shifted(SAMPLE, column + 2)] : undefined;
    const list = { name, column, lines: sound ?? own };
    const variants = [...ofEntries(list), ...ofPrinted(list)];
    if (variants.length > 0 && !patched && !margin.includes("-"))
      variants.push(...ofWhole(list, harmfulShifts(lines.slice(0, index), lines.slice(index + own.length), column)));
    return variants.map(({ fault, how, lines, blamed = [0, lines.length - 1] }): Slip => {
      const end = start + own.join("\n").length;
      return { fault, how, holds: holdsOf(name), start, end, text: lines.join("\n"), sound: sound?.join("\n"), blamed };
    });
  });
}

/** It ends with the last line that holds something, or with the `end` of a block that began inside. */
function bodyOf(below: readonly string[], column: number) {
  let [length, depth] = [0, 0];
  for (const [index, line] of below.entries()) {
    if (isBlank(line)) continue;
    const isInside = indentOf(line) > column || (indentOf(line) === column && /^ *- /.test(line));
    const isPrinted = Number(PRINTS.exec(line)?.[1] ?? -1) >= column && /^\s*\{\{/.test(line);
    depth += depthOf(line);
    if (depth < 0 || !(isInside || isPrinted || CONTROL.test(line))) break;
    if (depth === 0) length = index + 1;
  }
  return below.slice(0, length);
}

/** For entries that are written out. Each gets its own slips. */
function ofEntries({ name, lines }: List): Variant[] {
  const first = lines.slice(1).find((line) => !isBlank(line) && !CONTROL.test(line)) ?? "";
  if (!/^ *- /.test(first)) return [];
  const dash = indentOf(first);
  const starts = [...lines.keys()].filter((at) => at > 0 && lines[at]?.startsWith(`${" ".repeat(dash)}- `));
  return starts.flatMap((start) => {
    const length = lines.slice(start + 1).findIndex((line) => CONTROL.test(line) || indentOf(line) <= dash);
    const end = length < 0 ? lines.length : start + 1 + length;
    const entry = lines.slice(start, end);
    const find = (test: (line: string) => boolean) => entry.findIndex((line) => !isBlank(line) && test(line));
    const field = (pattern: string) => find((line) => new RegExp(`^ *(- )?${pattern}:`).test(line));
    const one = (fault: Fault, how: string, at: number, change: (line: string) => string): Variant => ({
      fault,
      how,
      lines: lines.with(start + at, change(entry[at] ?? "")),
      blamed: [start + at, start + at],
    });
    const added = (fault: Fault, how: string, more: readonly string[]): Variant => ({
      fault,
      how,
      lines: lines.toSpliced(end, 0, ...more),
      blamed: [end, end + more.length - 1],
    });
    const [isMap, effect, value] = [field("(key|operator|effect)") >= 0, find(hasEffect), field("value")];
    const last = entry.findLastIndex((line) => !isBlank(line));
    const variants: Variant[] = [];
    if (effect >= 0) variants.push(one("effect", "misspelt", effect, withBadEffect));
    if (holdsOf(name) === "taints" && (isMap || effect >= 0)) variants.push(added("duplicate", "taint", entry));
    if (!isMap) return variants;

    if (field("effect") < 0) variants.push(added("effect", "added", shifted(["effect: NoSchedul"], dash + 2)));
    variants.push(
      value < 0
        ? added("boolean", "added", shifted(["value: true"], dash + 2))
        : one("boolean", "unquoted", value, (line) => line.replace(/value:.*/, "value: true")),
    );
    if (last > 0) {
      const moved = one("indent", "field to the left", last, (line) => shift(line, -2));
      variants.push({ ...moved, blamed: [start, start + last] });
    }
    if (start === starts[0] && !lines.slice(0, start).some((line) => CONTROL.test(line)))
      variants.push({
        fault: "map",
        how: "no dash",
        lines: [lines[0] ?? "", (entry[0] ?? "").replace("- ", "  "), ...entry.slice(1)],
      });
    return variants;
  });
}

/** For a list that a template prints with `indent` or `nindent`. */
function ofPrinted({ name, column, lines }: List): Variant[] {
  const at = lines.findIndex((line) => PRINTS.test(line));
  const action = lines[at];
  if (action === undefined || lines.slice(1, at).some((line) => !isBlank(line) && !CONTROL.test(line))) return [];
  const dash = Number(PRINTS.exec(action)?.[1]);
  const entry = holdsOf(name) === "taints" ? SAMPLE.toSpliced(1, 1) : SAMPLE;
  const added = (fault: Fault, more: readonly string[], line: number): Variant => ({
    fault,
    how: "after the printed entries",
    lines: lines.toSpliced(at + 1, 0, ...shifted(more, dash)),
    blamed: [at + 1 + line, at + 1 + line],
  });
  const withWidth = (width: number) => lines.with(at, action.replace(/(indent) \d+/, `$1 ${width}`));
  return [
    added("effect", entry.map(withBadEffect), entry.length - 1),
    added("boolean", entry.with(-2, "  value: true"), entry.length - 2),
    {
      fault: "map",
      how: "in place of the action",
      lines: [`${" ".repeat(column)}${name}:`, ...shifted(entry.with(0, "  key: dedicated"), column)],
    },
    ...(column >= 2 ? [{ fault: "indent", how: "too narrow an indent", lines: withWidth(column - 2) } as const] : []),
  ];
}

/** A key may be indented as it likes if the line above trims it, or if it stays the only one below its parent. */
function harmfulShifts(above: readonly string[], below: readonly string[], column: number): number[] {
  if (/(-\}\}|~\})\s*$/.test(above.at(-1) ?? "")) return [];
  const holds = (line: string) => !isBlank(line) && !CONTROL.test(line);
  const [before, after] = [indentOf(above.findLast(holds) ?? ""), indentOf(below.find(holds) ?? "")];
  const isAlone = before < column && after < column;
  return [2, -2].filter((by) => column + by >= 0 && !(isAlone && column + by > before));
}

function ofWhole({ name, column, lines }: List, shifts: readonly number[]): Variant[] {
  const moved = (by: number) =>
    shifted(lines, by).map((line) => line.replace(/(?<=\{\{.*indent )\d+/, (width) => String(Number(width) + by)));
  // A repeated toleration is legal, so it is the list that comes twice.
  const second = shifted([`${name}:`, "  - key: second", "    operator: Exists"], column);
  const twice: Variant = {
    fault: "duplicate",
    how: "list",
    lines: [...lines, ...second],
    blamed: [lines.length, lines.length],
  };
  return [
    ...(holdsOf(name) === "tolerations" ? [twice] : []),
    ...shifts.map((by): Variant => ({
      fault: "indent",
      how: `list to the ${by > 0 ? "right" : "left"}`,
      lines: moved(by),
    })),
  ];
}
