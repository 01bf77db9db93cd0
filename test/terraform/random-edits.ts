import type { Dice } from "../properties/support/runs";
import { CASES } from "../support/cases";

export const WITH_MODULES = CASES.filter(({ files }) => Object.keys(files).some((name) => name.endsWith(".tf")));

const LINES = [
  ...["# A note.", "", "/* a\nb */", 'description = "More."', "extra = 1", "x =", "x = [", "}", "x = <<E", "/*"],
  ...[
    'variable "extra" {\n  default = "a"\n}',
    'variable "more_tolerations" {\n  type = list(any)\n  default = {key = "a"}\n}',
  ],
  ...['resource "aws_s3_bucket" "extra" {\n  bucket = "a"\n}', 'resource "acme_node_pool" "extra" {}'],
  ...[
    'resource "aws_instance" "extra" {\n  user_data = "--register-with-taints=a"\n}',
    'resource "aws_eks_cluster" "a" {}',
  ],
  "# taintlint-ignore",
];

/** The text after one edit, of the sorts that people make, which may leave it broken. */
export function edited(text: string, dice: Dice): string {
  const at = (pattern: RegExp) => dice.pick([...text.matchAll(pattern)])?.index ?? 0;
  const spliced = (start: number, length: number, added: string) =>
    text.slice(0, start) + added + text.slice(start + length);
  const found = (pattern: RegExp) => text.match(pattern) ?? [""];
  const block = dice.pick(found(/^\w.*\{\n[^]*?^\}\n/gm));
  const reference = dice.pick(found(/\b(var|local)\.\w+/g)) || "var.a";
  return dice.pick([
    () => spliced(at(/^/gm), 0, dice.pick(["# A note.\n", "\n", "  "])),
    () => spliced(at(/^/gm), 0, `${dice.pick(LINES)}\n`),
    () => spliced(at(/^\w|$(?!\n)/gm), 0, `${dice.pick(LINES)}\n`),
    () => spliced(at(/(?<=[=,([{] ?)|$/gm), 0, dice.pick([" ", " /* a */ ", " # a\n", "\n"])),
    () => spliced(at(/(?<=")\w|$(?!\n)/gm), 0, "a"),
    () => spliced(dice.below(text.length + 1), dice.below(3), dice.pick(["", "a", '"', "#", "{", "1"])),
    () => text.replace(dice.pick(found(/^ +\w+ += .*\n/gm)), ""),
    () => `${dice.oneIn(2) ? text : text.replace(block, "")}\n${dice.oneIn(3) ? "" : block}`,
    () => `output "extra_${dice.below(3)}" {\n  value = ${reference}\n}\n${text}`,
    () => `locals {\n  extra_${dice.below(3)} = ${reference}\n}\n${text}`,
  ])();
}
