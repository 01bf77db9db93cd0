import { describe, expect, test } from "vitest";
import { chart } from "../helm/chart";
import { lines, pod, tolerating } from "../support/manifests";
import { nodePool, workload } from "../support/grid-fixtures";
import { Project, type Files } from "../support/project";

const MASTER = "- {key: node-role.kubernetes.io/master, effect: NoSchedule}";

const rulesOf = async (files: Files) => (await Project.open(files)).findings().map(({ rule }) => rule);

/** The findings that are left with this rule off, which must be those that a comment leaves. */
async function without(rule: string, text: string, others: Files = {}) {
  expect(await rulesOf({ "a.yaml": text, ...others })).toContain(rule);
  const left = await rulesOf({ "a.yaml": text, ".taintlint.yaml": `rules: {${rule}: off}\n`, ...others });
  expect(await rulesOf({ "a.yaml": `# taintlint-ignore-file ${rule}\n${text}`, ...others })).toEqual(left);
  return left;
}

describe.each([
  ["toleration-type", "- {key: spot, value: true}"],
  ["toleration-type", "- {key: 5}"],
  ["toleration-type", "- spot"],
  ["invalid-toleration", "- {key: spot, operator: Exist}"],
  ["invalid-toleration", '- {key: "a b"}'],
  ["unknown-field", "- {kye: spot, operator: Exists}"],
  ["duplicate-key", "- {key: spot, key: batch}"],
])("ignoring %s in %s leaves", (rule, faulty) => {
  test("a retired key", async () => {
    expect(await without(rule, tolerating(faulty, MASTER))).toEqual(["legacy-taint-key"]);
  });

  test("a repeat", async () => {
    expect(await without(rule, tolerating("- {key: a}", faulty, "- {key: a}"))).toEqual(["redundant-toleration"]);
  });

  test("a taint that is not tolerated", async () => {
    const text = workload("web", "nodeSelector: {team: gpu}", "tolerations:", faulty);
    expect(await without(rule, text, { "pool.yaml": nodePool("gpu", "gpu") })).toEqual(["untolerated-taint"]);
  });
});

test.each([
  ["misplaced-field", lines("apiVersion: v1", "kind: Pod", "spec: {}", "tolerations: [{key: a, effect: Never}]")],
  ["unknown-field", pod("toleratons: [{key: a, effect: Never}]")],
  ["toleration-type", pod("tolerations: {key: a, effect: Never}")],
  ["duplicate-key", tolerating("- key: a", "  key: b", "  effect: Never")],
])("ignoring %s leaves the invalid effect behind it", async (rule, text) => {
  expect(await without(rule, text)).toEqual(["invalid-toleration"]);
});

describe("a template that ruins a list", () => {
  const OFF = { ".taintlint.yaml": "rules: {template-indent: off}\n" };
  const summaryOf = async (files: Files) => (await Project.open(files)).summary();

  test.each([
    [["tolerations:", "{{- toYaml .Values.tolerations | nindent 0 }}"]],
    [["tolerations:", "  {{ toYaml .Values.tolerations }}"]],
    [["tolerations: {{ .Values.tolerations }}"]],
  ])("hides no fault of its entries, in any values file: %j", async (spec) => {
    const values = "tolerations:\n  - key: a b\n    effect: NoSchedule\n  - key: ${KEY}\n";
    const others = { ...OFF, "values-a.yaml": "tolerations: [{key: a, effect: Never}]\n" };
    expect((await summaryOf(chart(values, spec, others))).sort()).toEqual([
      "values-a.yaml:1 invalid-toleration",
      "values.yaml:2 invalid-toleration",
    ]);
  });

  test("blames no entry that it would translate", async () => {
    const spec = ["tolerations:", "{{- range .Values.tolerations -}}", "- key: {{ .name }}", "{{- end }}"];
    expect(await summaryOf(chart("tolerations: [{name: a}]\n", spec, OFF))).toEqual([]);
  });
});

test("a wrong operator does not hide a wrong value", async () => {
  const entry = ["- key: a", "  # taintlint-ignore invalid-toleration", "  operator: Equals", "  value: b c"];
  expect((await Project.open({ "a.yaml": tolerating(...entry) })).summary()).toEqual(["a.yaml:8 invalid-toleration"]);
});

test("a faulty entry that may be meant for the key is still one fault", async () => {
  const successor = "- {kye: node-role.kubernetes.io/control-plane, effect: NoSchedule}";
  expect(await rulesOf({ "a.yaml": tolerating(MASTER, successor) })).toEqual(["unknown-field"]);
  const text = workload("web", "nodeSelector: {team: gpu}", 'tolerations: [{key: "gpu:NoSchedule", operator: Exists}]');
  expect(await rulesOf({ "a.yaml": text, "pool.yaml": nodePool("gpu", "gpu") })).toEqual(["invalid-toleration"]);
});
