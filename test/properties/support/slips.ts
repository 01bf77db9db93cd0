// What a hand, a paste or an interrupted save does to a text.
import type { Dice } from "./runs";

const words = (text: string) => text.split(" ");

const TYPED = [
  ...["", "", "\n", "\n\n", "\r\n", " ", "  ", "\t", "- ", ": ", " #", "é😀", "\u00a0", "\u2028", "\uFEFF", "\0"],
  ...words(`- : # " ' [ ] { } ( ) , = . | > \\ * ? ! % @ ~ $ / 0`),
];

const YAML = [
  ...["&a ", "*a", "<<: *a\n", "---\n", "...\n", "? ", "!!str ", "|-\n", ">+\n", "# taintlint-ignore taint-type\n"],
  ...["{{", "}}", "{{- ", " -}}", "{{ end }}", "{{ else }}", "{{ if .Values.a }}", "{{ . }}", "{{/*", " | quote", "`"],
];

const HCL = [
  ...["${", "%{", "$${", "~}", "%{ if a }", "%{ endif }", "<<E\n", "<<-E\n", "\nE\n", "/*", "*/", "//", "...", "=>"],
  ...["[*]", ".*", "[0]", ".0", " ? a : ", "for a in ", " if ", "::", "&&", "1e3", "var.", "local.", 'dynamic "'],
];

/** These leave most texts well-formed, and so reach the rules and their fixes. */
const VALUES = [
  ...words(`null true 0 -1 1.5 010 "" "a" "0" [] {} [[]] [{}] [null] "NoExecute" "NO_SCHEDULE" "Exists" "a=b:c"`),
  ...words(`key value effect operator tolerations toleration taints taint tolerationSeconds __proto__ constructor`),
  ...["", '"é😀"', '"a b"', '["a", "a"]', '{"key": "a"}', '[{"key": "a"}, {"key": "a"}]', "1 # why"],
];

type Slip = (text: string, dice: Dice, typed: readonly string[]) => string;

const splice = (text: string, at: number, length: number, inserted: string) =>
  text.slice(0, at) + inserted + text.slice(at + length);

/** Half of all slips fall in the lines after a mention of a list, where they matter most. */
function placeIn(text: string, dice: Dice): number {
  const mentions = [...text.matchAll(/taint|toleration/gi)];
  if (mentions.length === 0 || dice.oneIn(2)) return dice.below(text.length + 1);
  return Math.min(text.length, dice.pick(mentions).index + dice.below(160));
}

function onLines(change: (lines: string[], index: number, count: number, dice: Dice) => unknown): Slip {
  return (text, dice) => {
    const lines = text.split("\n");
    change(lines, text.slice(0, placeIn(text, dice)).split("\n").length - 1, dice.pick([1, 1, 2, 3, 4]), dice);
    return lines.join("\n");
  };
}

function onMatch(pattern: RegExp, replace: (dice: Dice, all: readonly string[]) => string): Slip {
  return (text, dice) => {
    const [matches, at] = [[...text.matchAll(pattern)], placeIn(text, dice)];
    const match = matches.find(({ index }) => index >= at) ?? matches.at(-1);
    const all = matches.map(([each]) => each);
    return match ? splice(text, match.index, match[0].length, replace(dice, all)) : text;
  };
}

const type: Slip = (text, dice, typed) =>
  splice(text, placeIn(text, dice), dice.oneIn(2) ? 0 : dice.below(12), dice.pick(typed));

const SLIPS: readonly Slip[] = [
  type,
  type,
  type,
  onLines((lines, index, count) => lines.splice(index, count)),
  onLines((lines, index, count) => lines.splice(index, 0, ...lines.slice(index, index + count))),
  onLines((lines, index, count, dice) => lines.splice(dice.below(lines.length), 0, ...lines.splice(index, count))),
  onLines((lines, index) => lines.splice(index, 2, `${lines[index]} ${lines[index + 1]?.trim() ?? ""}`)),
  onLines((lines, index) => (lines[index] += " # why")),
  onLines((lines, index, count, dice) => {
    const [margin, shifted] = dice.pick<[RegExp, string]>([
      [/^/, " "],
      [/^/, "  "],
      [/^ /, ""],
      [/^ {2}/, ""],
      [/^/, "# "],
    ]);
    lines.splice(index, count, ...lines.slice(index, index + count).map((line) => line.replace(margin, shifted)));
  }),
  onMatch(/"[^"\n]*"|[\w./-]+/g, (dice) => dice.pick(VALUES)),
  onMatch(/(?<=[:=] ).+/g, (dice) => dice.pick(VALUES)),
  onMatch(/\w+/g, (dice, all) => dice.pick(all)),
];

export function cut(text: string, dice: Dice): string {
  return text.slice(0, placeIn(text, dice));
}

/** One slip, in the language that the file's name suggests. */
export function mistype(text: string, name: string, dice: Dice): string {
  const own = /\.(tf|tfvars|tftpl|hcl)(\.json)?$/.test(name) ? HCL : YAML;
  // An editor never leaves half of a character.
  return dice
    .pick(SLIPS)(text, dice, dice.oneIn(2) ? TYPED : own)
    .toWellFormed();
}
