import { beforeAll, expect, test } from "vitest";
import { scripts } from "../../package.json";
import { RULE_IDS } from "../../server/src/rules";
import { printedBy, PROGRAM } from "./cli";
import { codeLines, inAllPages, pageOf, type Page } from "./pages";

/** At the start of a line, or after a prompt, a pipe, `run:` or `npx`, and up to the next operator or comment. */
const CALL = new RegExp(String.raw`(?<=(?:^|[$|;&]|\brun:|\bnpx) *)${PROGRAM} +((?:\[[^\]]*\]|[^|;&<>#])+)`, "g");

/** Such as `FORMAT`, or a shell's variable. */
const PLACEHOLDER = /^[A-Z]+$|\$/;

/** Each flag, with the values that it takes if they are fixed. */
type Flags = ReadonlyMap<string, readonly string[] | undefined>;

/** By command. The program's own flags are under "". */
const flagsOf = new Map<string, Flags>();

beforeAll(async () => {
  const help = await printedBy(["--help"]);
  const commands = help.split("Commands:")[1]?.match(/(?<=^ {2})\w+/gm) ?? [];
  flagsOf.set("", flagsIn(help));
  await Promise.all(commands.map(async (name) => flagsOf.set(name, flagsIn(await printedBy(["help", name])))));
});

function flagsIn(help: string): Flags {
  const options = help.match(/^ {2}-.*(\n {3}.*)*/gm) ?? [];
  return new Map(
    options.flatMap((option) => {
      const names =
        option
          .trim()
          .split("  ")[0]
          ?.match(/(?<![\w<])--?[\w-]+/g) ?? [];
      const choices = /\(choices:([^)]*)/.exec(option)?.[1]?.match(/(?<=")[\w-]+(?=")/g) ?? undefined;
      return names.map((name) => [name, choices] as const);
    }),
  );
}

function callsIn(page: Page) {
  return codeLines(page).flatMap((line) => [...line.matchAll(CALL)].map(([, args = ""]) => args.trim()));
}

/** A call may be a synopsis, as `placement [--format text|json]` is. */
function isValid(call: string) {
  const words = call.replace(/[[\]"']/g, "").split(/[ =]+/);
  const [first = "", second] = words;
  if (PLACEHOLDER.test(first)) return true;
  const flags = flagsOf.get(first.startsWith("-") ? "" : first);
  const isAmong = (choices: readonly string[], word = "") =>
    PLACEHOLDER.test(word) || word.split("|").every((each) => choices.includes(each));
  if (!flags || (first === "explain" && second && !isAmong([...RULE_IDS, ...flags.keys()], second))) return false;
  return words.every((word, index) => {
    if (!/^-./.test(word)) return true;
    const choices = flags.get(word);
    return choices ? isAmong(choices, words[index + 1]) : flags.has(word);
  });
}

function scriptsIn(page: Page) {
  return codeLines(page).flatMap((line) => line.match(/(?<=\bnpm run (-\S+ )*)[a-z][\w:-]*/g) ?? []);
}

const wrongCalls = (page: Page) => callsIn(page).filter((call) => !isValid(call));
const wrongScripts = (page: Page) => scriptsIn(page).filter((name) => !Object.hasOwn(scripts, name));

test("every call of the command line has a command, flags and values that exist", () => {
  expect(inAllPages(callsIn).length).toBeGreaterThan(10);
  expect(inAllPages(wrongCalls)).toEqual([]);
});

test("every npm run names a script", () => {
  expect(inAllPages(scriptsIn).length).toBeGreaterThan(10);
  expect(inAllPages(wrongScripts)).toEqual([]);
});

test("a wrong call or script is noticed", () => {
  const sound = ["--version", "check - --fail-on=info", "placement [PATH...] [--format text|json]", "explain RULE"];
  const wrong = ["lint", "check --fast", "placement --fix", "placement [--format text|sarif]", "explain no-rule"];
  const lines = [...sound, ...wrong].map((call) => `helm template --debug | taintlint ${call} > out -x`);
  const prose = "`node dist/cli.js --fix`, and `npm run lint && npm run --silent gone`";
  const page = pageOf("page.md", ["```sh", ...lines, "```", prose].join("\n"));
  expect(wrongCalls(page)).toEqual([...wrong, "--fix"]);
  expect(wrongScripts(page)).toEqual(["gone"]);
});
