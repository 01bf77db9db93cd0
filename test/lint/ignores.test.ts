import { describe, expect, test } from "vitest";
import { check, checkFix, checkMarks } from "../support/check";
import { tolerating } from "../support/manifests";
import { fixed, Project } from "../support/project";

const ENTRY = "- {key: a, effect: Never}";
const TAINT =
  'resource "kubernetes_node_taint" "a" {\n  taint {\n    key    = "a"\n    value  = ""\n    COMMENT\n    effect = "Never"\n  }\n}\n';

describe("a comment hides", () => {
  test.each([
    ["from the line above", tolerating("# taintlint-ignore invalid-toleration", ENTRY)],
    ["from its own line", tolerating(`${ENTRY} #taintlint-ignore invalid-toleration -- it's for a fork`)],
    [
      "several rules",
      tolerating("# taintlint-ignore unknown-field, invalid-toleration", "- {key: a, effect: Never, x: y}"),
    ],
    ["a rule in the whole file", `${tolerating(ENTRY)}# taintlint-ignore-file invalid-toleration\n`],
    ["everything in the whole file", `# taintlint-ignore-file\n${tolerating(ENTRY)}`],
  ])("%s", (_, text) => check({ "a.yaml": text }));

  test.each([
    "# taintlint-ignore invalid-taint",
    "// taintlint-ignore invalid-taint",
    "/* taintlint-ignore invalid-taint */",
  ])("in HCL: %s", (comment) => check({ "main.tf": TAINT.replace("COMMENT", comment) }));
});

test("text in quotes is no comment", () =>
  check(
    { "a.yaml": `a: "b # taintlint-ignore-file"\n${tolerating("- {key: a, effect: «Never»}")}` },
    "invalid-toleration",
  ));

describe("unused-ignore", () => {
  test("a comment two lines up hides nothing", () =>
    checkMarks(
      { "a.yaml": tolerating("«# taintlint-ignore invalid-toleration»", "- key: a", "  effect: «Never»") },
      "unused-ignore",
      "invalid-toleration",
    ));

  test("a trailing comment goes, and its line stays", () =>
    checkFix(tolerating("- key: a «# taintlint-ignore taint-type»"), "unused-ignore", tolerating("- key: a")));

  test("only the idle id goes", () =>
    checkFix(
      tolerating("«# taintlint-ignore taint-type, invalid-toleration»", ENTRY),
      "unused-ignore",
      tolerating("# taintlint-ignore invalid-toleration", ENTRY),
    ));

  test("a misspelt id is named", async () => {
    const [finding] = await check(
      { "a.yaml": tolerating("- key: a «# taintlint-ignore duplicate-tant»") },
      "unused-ignore",
    );
    expect(finding).toMatchObject({
      message: expect.stringContaining("Write duplicate-taint."),
      fixes: [{ safe: false }],
    });
  });

  test("a rule that is off may still need its comment", () =>
    check({
      "a.yaml": tolerating("- key: a # taintlint-ignore taint-type"),
      ".taintlint.yaml": "rules: {taint-type: off}",
    }));
});

describe("inside a string of several lines", () => {
  const notes = (comment: string) => `data:\n  README.md: |\n    ${comment}\n---\n`;

  test("it is data, which hides nothing elsewhere and is never removed", async () => {
    await check({ "a.yaml": notes("# taintlint-ignore duplicate-taint") });
    await check(
      { "a.yaml": notes("# taintlint-ignore-file") + tolerating("- {key: a, effect: «Never»}") },
      "invalid-toleration",
    );
  });

  test("it still hides a finding of the patch that it is in", () =>
    check({
      "kustomization.yaml": `patches:\n- patch: |\n    tolerations:\n    # taintlint-ignore invalid-toleration\n    ${ENTRY}\n`,
    }));
});

test("a comment that has missed its finding by a line is not removed unasked", async () => {
  const project = await Project.open({
    "a.yaml": tolerating("# taintlint-ignore invalid-toleration", "- key: a", "  effect: Never"),
  });
  expect(project.settled("safe")["a.yaml"]).toContain("taintlint-ignore");
});

test.each(["EOT", "END-TEXT"])("a line of the heredoc %s is data, and no unused comment", (marker) =>
  check({
    "main.tf": `locals {\n  taints = <<-${marker}\n    # taintlint-ignore invalid-taint\n  ${marker}\n}\n${TAINT.replace("COMMENT", "").replace("Never", "NoSchedule")}`,
  }),
);

test("a misspelt id is mended where it would hide a finding", async () => {
  const text = (id: string) => tolerating(`# taintlint-ignore ${id} -- old`, ENTRY);
  const project = await Project.open({ "a.yaml": text("invalid-toleraton") });
  expect(fixed({ "a.yaml": text("invalid-toleraton") }, project.findings()[0])).toEqual({
    "a.yaml": text("invalid-toleration"),
  });
});
