// The smallest input for each fault that the mutated and the saved cases have brought to light.
import { expect, test } from "vitest";
import { CASES } from "../support/cases";
import { check, checkMarks } from "../support/check";
import { fixed, Project } from "../support/project";

test("a fix indents with tabs in HCL that is indented so", async () => {
  const pod = (member: string) => `resource "kubernetes_pod_v1" "a" {\n\tspec {\n\t\t${member}\n\t}\n}\n`;
  const files = { "main.tf": pod('«tolerations» = [{ key = "a" }]') };
  const [finding] = await check(files, "unknown-field");
  expect(fixed(files, finding)["main.tf"]).toBe(pod('toleration {\n\t\t\tkey = "a"\n\t\t}'));
});

test("a field whose value a tag prints below it is not removed without that tag", async () => {
  const list = "  ${indent(2, yamlencode(list))}\n";
  const files = {
    "main.tf":
      'resource "helm_release" "a" {\n  chart  = "./a"\n  values = [templatefile("a.tftpl", { list = [{ key = "a" }] })]\n}\n',
    "a.tftpl": `tolerations:\n${list}«tolerations»:\n${list}`,
  };
  const [finding] = await checkMarks(files, "duplicate-key");
  expect(finding.fixes).toEqual([]);
});

test("a tab may follow the colon of an Application's kind", async () => {
  const { files, expected } = CASES.find(({ name }) => name === "helm/argo-values-string-boolean")!;
  const text = files["application.yaml"].replace("kind: ", "kind:\t");
  const findings = (await Project.open({ ...files, "application.yaml": text })).findings();
  expect(findings).toMatchObject([{ rule: expected[0].rule }]);
});

test("a byte order mark in a buffer is no part of the first key, but counts as a column", async () => {
  const project = await Project.open({ "a.yaml": "" });
  project.edit("a.yaml", "\uFEFFtolerations: {key: a}\n");
  const [{ at, rule }] = project.findings();
  const { start, end } = project.workspace.rangeOf(at);
  expect([rule, start.character, end.character]).toEqual(["toleration-type", 1, 12]);
  expect(project.workspace.offsetOf(at.file, end)).toBe(at.end);
});

test("a fix waits for the next round if its text is being moved to where the move starts", async () => {
  const pod = (spec: string) => `apiVersion: v1\nkind: Pod\nspec:\n  tolerations:\n    - key: a\n${spec}`;
  const project = await Project.open({ "a.yaml": pod("  tolerations:\n    - key: b\n      operator: exists\n") });
  expect(project.settled("all")).toEqual({ "a.yaml": pod("    - key: b\n      operator: Exists\n") });
});

test("a field is added in line with one whose name has been deleted", async () => {
  const node = "apiVersion: v1\nkind: Node\nspec:\n  taints:\n    - key: a\n      : b\n";
  const findings = (await Project.open({ "a.yaml": node })).findings();
  const finding = findings.find(({ rule }) => rule === "invalid-taint");
  expect(fixed({ "a.yaml": node }, finding)).toEqual({ "a.yaml": `${node}      effect: NoSchedule\n` });
});
