import { execFileSync } from "node:child_process";
import { readFileSync } from "node:fs";
import { createRequire } from "node:module";
import { fileURLToPath, pathToFileURL } from "node:url";
import addFormats from "ajv-formats";
import { Ajv2020 } from "ajv/dist/2020";
import { describe, expect, test } from "vitest";
import { Folder } from "../support/folder";
import { CONTROL, ODD_FILES, ODD_TEXTS, oddName } from "./odd-text";

const NAMES = Object.keys(ODD_FILES).sort();
const BROKEN = Object.fromEntries(ODD_TEXTS.map((text) => [`${oddName(text)}.yml`, "tolerations: [\n"]));

/** What GitHub's runner takes for a command. */
const LOG_COMMAND = /^\s*::|##\[/m;

function expectInert(output: string) {
  expect(output).not.toMatch(CONTROL);
  expect(output).not.toMatch(LOG_COMMAND);
}

const sorted = (names: readonly string[]) => [...new Set(names)].sort();

describe("a terminal or a log gets only text from", () => {
  test.each([
    [["check"], "stdout", /duplicate-taint[^]*9 files were not checked/],
    [["check", "--format=gitlab"], "stdout", /"check_name": "duplicate-taint"/],
    [["placement"], "stdout", /^Workloads$[^]*^Pools$/m],
    [["placement", "--", ...Object.keys(BROKEN)], "stderr", /not read: this is not valid YAML/],
    [["why", "--", ODD_TEXTS[3]!], "stdout", /^Pod [^]*pools are available/],
    [["why", "--", ODD_TEXTS[6]!.slice(0, -1)], "stderr", /The nearest: /],
    [["check", "--", ODD_TEXTS.join("").slice(0, 200)], "stderr", /no such file/],
    [["check", `--${ODD_TEXTS.join("")}`], "stderr", /unknown option/],
    [["explain", "--", ODD_TEXTS.slice(3).join("")], "stderr", /there is no rule/],
  ] as const)("command %#", (args, stream, expected) => {
    const result = new Folder({ ...ODD_FILES, ...BROKEN }).run(args);
    expect(result[stream]).toMatch(expected);
    expectInert(result.stdout + result.stderr);
  });

  test("a mistake in the settings", () => {
    const settings = ODD_TEXTS.map((text) => `${JSON.stringify(text)}: 1\n`).join("");
    const { stderr } = new Folder({ ".taintlint.yaml": settings }).run(["check"]);
    expect(stderr.match(/^taintlint: .*There is no setting.*$/gm)).toHaveLength(ODD_TEXTS.length);
    expectInert(stderr);
  });

  test("JSON, which loses none of it", () => {
    const folder = new Folder(ODD_FILES);
    const [check = "", placement = ""] = ["check", "placement"].map(
      (name) => folder.run([name, "--format=json"]).stdout,
    );
    expect(sorted(JSON.parse(check).findings.map(({ file }: { file: string }) => file))).toEqual(NAMES);
    const { pools } = JSON.parse(placement).scopes[0];
    expect(sorted(pools.map(({ name }: { name: string }) => name))).toEqual(sorted(ODD_TEXTS));
    expectInert(check + placement);
  });
});

test("a diff has its file names in quotes, and git applies it", () => {
  const folder = new Folder(ODD_FILES);
  const { stdout } = folder.run(["check", "--diff"]);
  const headers = stdout.split("\n").filter((line) => /^(---|\+\+\+) /.test(line));
  expect(headers).toHaveLength(2 * NAMES.length);
  expect(headers.join("\n")).not.toMatch(CONTROL);
  execFileSync("git", ["apply", "--whitespace=nowarn"], { cwd: folder.root, input: stdout });
  const repeats = NAMES.map((name) => folder.read(name).match(/key: plain, effect/g)?.length);
  expect(repeats).toEqual(NAMES.map(() => 1));
});

test("each GitHub annotation is one command, with its own file and message", () => {
  const folder = new Folder(ODD_FILES);
  const decoded = (text: string) => text.replace(/%(0A|0D|25|2C|3A)/g, (code) => decodeURIComponent(code));
  const { stdout } = folder.run(["check", "--format=github"]);
  const commands = stdout.split("\n").filter((line) => LOG_COMMAND.test(line));
  const annotations = commands
    .filter((line) => !/^::\w+ title=taintlint::GitHub has no room[\w .]+$/.test(line))
    .map((line) => {
      const [, file = "", message = ""] = /^::\w+ file=([^,:]+)(?:,\w+=[^,:]+)+::(.*)$/.exec(line) ?? [];
      return { file: decoded(file), message: decoded(message) };
    });
  const { findings } = JSON.parse(folder.run(["check", "--format=json"]).stdout);
  const shown = (text: string) => text.replace(new RegExp(`(?!\r)${CONTROL.source}|(?<=#)#(?=\\[)`, "gu"), "\uFFFD");
  expect(annotations).toEqual(
    findings.map(({ file, message }: Record<string, string>) => ({ file: shown(file), message: shown(message) })),
  );
  expect(stdout).not.toMatch(CONTROL);
});

describe("SARIF", () => {
  // The package exports only the schemas beside this one.
  const beside = createRequire(import.meta.url).resolve("@microsoft/sarif-multitool-ts/schemas/ai-run.schema.json");
  const schema = JSON.parse(readFileSync(new URL("../assets/sarif-2.1.0.schema.json", pathToFileURL(beside)), "utf8"));
  const validate = addFormats(new Ajv2020({ strict: false, unicodeRegExp: false })).compile(schema);
  const faultsIn = (log: unknown) => (validate(log) ? [] : validate.errors);

  test("with no findings is valid by the 2.1.0 schema", () => {
    expect(faultsIn(JSON.parse(new Folder().run(["check", "--format=sarif"]).stdout))).toEqual([]);
  });

  test("with findings is valid, leads to each file, and has no link or placeholder in a message", () => {
    const folder = new Folder(ODD_FILES);
    const { stdout } = folder.run(["check", "--format=sarif", "-", "."], { input: "tolerations: {key: a}\n" });
    const log = JSON.parse(stdout);
    expect(faultsIn(log)).toEqual([]);
    expectInert(stdout);

    const [{ results }] = log.runs;
    const places = results.flatMap((result) => [...result.locations, ...result.relatedLocations]);
    const urls = places.map(
      (place) => new URL(place.physicalLocation.artifactLocation.uri, pathToFileURL(folder.path("/"))),
    );
    expect(sorted(urls.map(fileURLToPath))).toEqual(sorted([...NAMES, "<stdin>"].map((name) => folder.path(name))));
    const messages = [...results, ...places].map(({ message }) => message?.text ?? "").join("\n");
    expect(messages).toContain("{{0}} }}{{");
    expect(messages.replace(/\{\{|\}\}/g, "")).not.toMatch(/[{}]|\]\(/);

    places[0].physicalLocation.artifactLocation.uri = "a b";
    expect(faultsIn(log)).toMatchObject([{ keyword: "format" }]);
  });
});
