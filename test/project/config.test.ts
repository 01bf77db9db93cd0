import { readFileSync } from "node:fs";
import { join } from "node:path";
import Ajv from "ajv";
import { describe, expect, test } from "vitest";
import { parse } from "yaml";
import { fileSource } from "../../server/src/base/source";
import { readConfig } from "../../server/src/project/config";
import { check } from "../support/check";
import { lines, tolerating } from "../support/manifests";
import { nameOf, Project, ROOT } from "../support/project";

const FAULTY = tolerating("- {key: a, effect: Never}");
const mistakesIn = (text: string) =>
  readConfig(
    () => fileSource("c", text),
    (folder) => folder !== "nowhere",
  ).mistakes.map(({ at, message }) => `${text.slice(at.start, at.end)}: ${message}`);
const fitsSchema = new Ajv({ allowUnionTypes: true }).compile(
  JSON.parse(readFileSync(join(import.meta.dirname, "../../server/taintlint.schema.json"), "utf8")),
);

describe("the reader and the JSON schema agree", () => {
  const documented = /```yaml\n([^]*?)```/.exec(
    readFileSync(join(import.meta.dirname, "../../docs/configuration.md"), "utf8"),
  )?.[1];

  test.each([
    documented ?? "missing: example",
    "",
    "# nothing yet\n",
    "kubernetesVersion: 1.30\n",
    "kubernetesVersion: v1.29.3-eks-1\n",
    "rules:\nexclude:\n",
    "rules: {unused-value: off}\n",
    "resources:\n  -\n",
  ])("on %j", (text) => {
    expect(mistakesIn(text)).toEqual([]);
    expect(fitsSchema(parse(text))).toBe(true);
  });

  test.each([
    ["rule: {}", 'rule: There is no setting "rule". Write rules.'],
    ["rules: {duplicate-taints: off}", 'duplicate-taints: There is no rule "duplicate-taints". Write duplicate-taint.'],
    ["rules: {duplicate-taint: warn}", "warn: duplicate-taint must be off, info, warning or error."],
    ["kubernetesVersion: latest", 'latest: kubernetesVersion must be a version such as "1.34".'],
    [
      "providerVersions: {kubernetes: ~> 2.0}",
      '~> 2.0: The version of "kubernetes" must be one release, such as "2.38.0".',
    ],
    ["exclude: vendor", "vendor: exclude must be a list."],
    ["resources: [{kind: A}]", "{kind: A}: A resource needs a path."],
    ["resources: [{kind: A, path: taints, form: text}]", "text: form must be list, map, strings or table."],
    ["rules: {constructor: off}", 'constructor: There is no rule "constructor".'],
    ["exclude: [{a: b}]", "{a: b}: A glob must be a string."],
    ["resources: [a]", "a: A resource must be a map."],
    ["[a]", "[a]: The file must be a map."],
  ])("against %s", (text, mistake) => {
    expect(mistakesIn(text)).toEqual([mistake]);
    expect(fitsSchema(parse(text))).toBe(false);
  });
});

test.each([
  ["rules: {taint-type: off, taint-type: info}", 'taint-type: "taint-type" is given twice.'],
  ["resources: [{kind: A, path: spec.allow, form: map}]", "form: form is only for taints."],
  ["rules: {}\n---\n[]", "[]: The settings must be one YAML document."],
])("%j has a mistake that no schema can tell", (text, mistake) => {
  expect(mistakesIn(text)).toEqual([mistake]);
});

test("the settings beside a mistake still count", () => {
  const text = lines(
    "kubernetesVersion: 1.30",
    "rules: {taint-type: warn, no-rule: off, duplicate-taint: info}",
    "exclude: [[], old]",
    "resources: [{kind: A, path: taints, holds: both}, {kind: B, path: taints, note: x}]",
  );
  const config = readConfig(
    () => fileSource("c", text),
    () => true,
  );
  expect(config.mistakes).toHaveLength(5);
  expect(config.rules).toEqual({ "duplicate-taint": "info" });
  expect(config).toMatchObject({ kubernetesVersion: 30, exclude: ["old"], resources: [{ lists: [{}] }] });
});

test("a chart folder must hold a chart", () => {
  expect(mistakesIn("charts: {a.yaml: nowhere}")).toEqual(['nowhere: There is no Chart.yaml in "nowhere".']);
});

test("rules sets a severity, or turns a rule off", async () => {
  const under = async (level: string) =>
    (await Project.open({ "a.yaml": FAULTY, ".taintlint.yaml": `rules: {invalid-toleration: ${level}}` })).findings();
  expect(await under("info")).toMatchObject([{ severity: "info" }]);
  expect(await under("off")).toEqual([]);
});

test("the nearest file counts, alone", async () => {
  const project = await Project.open({
    ".taintlint.yaml": "rules: {invalid-toleration: off}",
    "a.yaml": FAULTY,
    "team/.taintlint.yml": "",
    "team/a.yaml": FAULTY,
  });
  expect(project.summary()).toEqual(["team/a.yaml:5 invalid-toleration"]);
});

test("resources names a user's own lists", () =>
  check(
    {
      ".taintlint.yaml": lines(
        "resources:",
        "  - {kind: Fleet, group: example.com, path: 'spec.pools[].taints'}",
        "  - {kind: Fleet, group: example.com, path: spec.allow, holds: tolerations}",
      ),
      "a.yaml": lines(
        "apiVersion: example.com/v1",
        "kind: Fleet",
        "spec:",
        "  pools: [{taints: [«{key: a}»]}]",
        "  «allow»: {}",
      ),
    },
    "invalid-taint",
    "toleration-type",
  ));

test("a folder check passes over what exclude, .gitignore and other tools' folders hold", async () => {
  const names = [
    "a.yaml",
    "old/a.yaml",
    "b.gen.yaml",
    "keep.gen.yaml",
    "team/local.yaml",
    "local.yaml",
    "node_modules/x/a.yaml",
    ".hidden/a.yaml",
  ];
  const project = await Project.open({
    ...Object.fromEntries(names.map((name) => [name, FAULTY])),
    ".taintlint.yaml": "exclude: [./old/**]",
    ".gitignore": "*.gen.yaml\r\n!keep.gen.yaml\r\n",
    "team/.gitignore": "local.yaml",
  });
  const found = project.workspace.filesIn(ROOT).map(nameOf);
  expect(found.filter((name) => names.includes(name))).toEqual([
    ".hidden/a.yaml",
    "a.yaml",
    "keep.gen.yaml",
    "local.yaml",
  ]);
  expect([project.summary("b.gen.yaml").length, project.summary("old/a.yaml").length]).toEqual([1, 0]);
});

test("an ignored file is still read", () =>
  check({
    ".taintlint.yaml": "exclude: [kustomization.yaml]",
    "kustomization.yaml": "resources: [a.yaml]",
    "a.yaml": tolerating("- {key: a, value: yes}"),
  }));

test("a list of one's own kind is judged whatever it is called", () =>
  check(
    {
      ".taintlint.yaml": "resources: [{kind: Fleet, path: spec.allow, holds: tolerations}]",
      "a.yaml": "{apiVersion: example.com/v1, kind: Fleet, spec: {allow: [{key: a, effect: «Never»}]}}",
    },
    "invalid-toleration",
  ));
