// Makes one value of each Terraform case sensitive, in one of the ways that Terraform has, and searches every output.
import { expect, test } from "vitest";
import { CASES } from "../support/cases";
import { outputsOf, showing } from "../support/outputs";
import { Project, type Files } from "../support/project";
import { Faults, PATIENCE, rounds, type Dice } from "./support/runs";

const CANARY = "zq7wombat";

/** Valid and not, and long enough to be cut short. */
const SECRETS: readonly ((old: string) => string)[] = [
  (old) => old + CANARY,
  () => `${CANARY} 42`,
  () => ` ${CANARY} `,
  () => `a=${CANARY}:NoSchedule`,
  () => `${"long-".repeat(11)}${CANARY}${"-long".repeat(5)}`,
  (old) => old.replace(/[\w.-]+/, `$&${CANARY}`),
];

/** What stands in place of the old value, and what is added to the module for it. */
type Way = (secret: string, flag: string) => { expression: string; added?: Files };

const declared = (flag: string, rest = "") => `variable "canary" {\n  ${flag}\n${rest}}\n`;
const byDefault =
  (expression: string, spelt = (secret: string) => secret): Way =>
  (secret, flag) => ({
    expression,
    added: { "canary.tf": declared(flag, `  default = "${spelt(secret)}"\n`) },
  });
const reversed = (text: string) => [...text].reverse().join("");

const WAYS: readonly Way[] = [
  (secret, flag) => ({ expression: `${flag.endsWith("true") ? "sensitive" : "tostring"}("${secret}")` }),
  byDefault("var.canary"),
  byDefault("upper(var.canary)"),
  byDefault('"x${var.canary}"'),
  byDefault('split("|", var.canary)[1]', (secret) => `other|${secret}`),
  byDefault("strrev(var.canary)", reversed),
  byDefault('replace(var.canary, "@", "")', (secret) => [...secret].join("@")),
  byDefault("yamldecode(yamlencode({ a = var.canary })).a"),
  (secret, flag) => ({
    expression: "var.canary",
    added: { "canary.tf": declared(flag), "canary.auto.tfvars": `canary = "${secret}"\n` },
  }),
  (secret, flag) => ({
    expression: "module.canary.it",
    added: {
      "canary.tf": `module "canary" {\n  source = "./canary"\n  canary = "${secret}"\n}\n`,
      "canary/main.tf": `${declared(flag)}output "it" {\n  value = var.canary\n}\n`,
    },
  }),
  (secret, flag) => ({
    expression: "module.canary.it",
    added: {
      "canary.tf": 'module "canary" {\n  source = "./canary"\n}\n',
      "canary/main.tf": `output "it" {\n  value = "${secret}"\n  ${flag.replace("ephemeral", "sensitive")}\n}\n`,
    },
  }),
];

/** A string that is given to a field in HCL, or a word in the YAML of a heredoc. */
const VALUE =
  /(?<=\b(?:key|value|effect|operator|name|pool)"?\s*= )"([^"$%\\\n]*)"|(?<=^ +(?:- )?(?:key|value): )([\w./-]+)$/gm;

/** Undefined if the case has no value to mark. */
function marking(files: Files, dice: Dice): ((isSensitive: boolean) => Files) | undefined {
  const places = Object.entries(files)
    .filter(([name]) => /^[^/]+\.tf(vars)?$/.test(name))
    .flatMap(([name, text]) => [...text.matchAll(VALUE)].map((match) => ({ name, text, match })));
  // Most names never reach a list, so they are the second choice.
  const inLists = places.filter(({ text, match }) => !/name\s*= $/.test(text.slice(0, match.index)));
  if (places.length === 0) return undefined;
  const { name, text, match } = dice.pick(inLists.length > 0 && !dice.oneIn(6) ? inLists : places);
  const [before, after] = [text.slice(0, match.index), text.slice(match.index + match[0].length)];
  const secret = dice.pick(SECRETS)(match[1] ?? match[2]);
  const [way, word] = [dice.pick(WAYS), dice.pick(["sensitive", "ephemeral"])];
  const isConstant = name.endsWith("vars") || before.match(/^\w+/gm)?.at(-1) === "variable";

  return (isSensitive) => {
    const flag = `${word} = ${isSensitive}`;
    if (isConstant) {
      const all = Object.entries({ ...files, [name]: `${before}"${secret}"${after}` });
      const flagged = (content: string) =>
        content.replace(/^(variable "[^"]+" \{)(?:(.*)\}$)?/gm, (_, head, rest?: string) =>
          rest === undefined ? `${head}\n  ${flag}` : `${head}\n  ${flag}\n${rest}\n}`,
        );
      return Object.fromEntries(all.map(([each, content]) => [each, flagged(content)]));
    }
    const { expression, added } = way(secret, flag);
    return { ...files, ...added, [name]: before + (match[2] ? `\${${expression}}` : expression) + after };
  };
}

test("a sensitive value is judged like any other, and is in no output", PATIENCE, async () => {
  const faults = new Faults();
  const unproved = new Set([
    "text",
    "json",
    "sarif",
    "github",
    "gitlab",
    "fixes",
    "ignores",
    "grid",
    "why",
    "hover",
    "completion",
  ]);
  for await (const dice of rounds())
    for (const { name, files } of CASES) {
      const marked = marking(files, dice);
      if (!marked) continue;
      const [plain, sensitive] = [await Project.open(marked(false)), await Project.open(marked(true))];
      const input = `${name}, seed ${dice.seed}\n${Object.entries(marked(true)).flat().join("\n")}`;
      if (sensitive.summary().join() !== plain.summary().join()) faults.note("the findings differ", input);

      const outputs = await outputsOf(sensitive, /\bvalue\s*[:=] "?/g);
      for (const output of showing(outputs, CANARY))
        faults.note(`${output} shows it\n${outputs[output as keyof typeof outputs]}`, input);
      const textAt = ({ file, start, end }: { file: string; start: number; end: number }) =>
        sensitive.workspace.textOf(file).slice(start, end);
      for (const { title, changes } of sensitive.findings().flatMap(({ fixes }) => fixes))
        if (
          changes.some(({ text }) => new RegExp(CANARY, "i").test(text)) &&
          !changes.map(textAt).join().includes(CANARY)
        )
          faults.note(`a fix copies it\n${title}`, input);

      // Without the flag the same search has to find it, or it proves nothing.
      if (unproved.size > 0) for (const output of showing(await outputsOf(plain), CANARY)) unproved.delete(output);
    }
  faults.assertNone();
  expect([...unproved]).toEqual([]);
});
