import { expect, test } from "vitest";
import { Folder } from "../support/folder";
import { lines, tolerating } from "../support/manifests";
import { Project, type Files } from "../support/project";
import { chart, COPIED, EMPTY } from "./chart";

const BAD = "tolerations: {key: a, operator: exists}\n";

const suite = (...test: readonly string[]) =>
  lines(
    "suite: app",
    "tests:",
    "  - it: fails",
    ...test.map((line) => `    ${line}`),
    "    asserts: [failedTemplate: {}]",
  );

const filesWithFindings = async (files: Files) =>
  new Set((await Project.open(chart(EMPTY, COPIED, files))).summary().map((line) => line.split(":")[0]));

test.each(["tests/app_test.yaml", "checks/any.yml", "templates/app_test.yaml"])(
  "the suite %s has no finding and takes no fix",
  async (name) => {
    const files = chart(EMPTY, COPIED, { [name]: suite("set:", `  ${BAD.trim()}`) });
    const project = await Project.open(files);
    expect([project.summary(), project.settled("all")]).toEqual([[], files]);
  },
);

test("a suite with a syntax error is not mentioned", async () => {
  expect(await filesWithFindings({ "tests/a_test.yaml": suite("set: {tolerations: [}") })).toEqual(new Set());
});

test("the values files of a suite or of a test are left alone, and no others", async () => {
  const files = {
    "tests/a_test.yaml": `values: [values/all.yaml]\n${suite("values: [./values/one.yaml, more/*.yaml]")}`,
    ...Object.fromEntries(["values/all", "values/one", "more/b", "other"].map((name) => [`tests/${name}.yaml`, BAD])),
  };
  expect(await filesWithFindings(files)).toEqual(new Set(["tests/other.yaml"]));
});

test("a values file that is also deployed is judged", async () => {
  const files = {
    "tests/a_test.yaml": suite("values: [../values-prod.yaml, ../envs/dev.yaml]"),
    "helmfile.yaml": "releases: [{name: a, chart: ./, values: [envs/dev.yaml]}]\n",
    "values-prod.yaml": BAD,
    "envs/dev.yaml": BAD,
  };
  expect(await filesWithFindings(files)).toEqual(new Set(["values-prod.yaml", "envs/dev.yaml"]));
});

test("a snapshot passes even if it is named", () => {
  const name = "tests/__snapshot__/a_test.yaml.snap";
  expect(new Folder({ [name]: tolerating("- {key: a, effect: Never}") }).run(["check", name]).status).toBe(0);
});
