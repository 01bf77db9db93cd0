// A chart is rendered for placement only if it has the words of some pool's label or taint.
import { join } from "node:path";
import { expect, test } from "vitest";
import { chartBuild } from "../../server/src/builds/helm/builds";
import { needsPlacing } from "../../server/src/lint/finding";
import { RULES } from "../../server/src/rules";
import { lines } from "../support/manifests";
import { Project, ROOT, type Files } from "../support/project";
import { chart, EMPTY } from "./chart";

const CLUSTER = lines(
  "apiVersion: v1",
  "kind: Node",
  "metadata: {name: big-1, labels: {example.com/team: ml, kubernetes.io/os: linux, kubernetes.io/arch: arm64}}",
  "spec: {taints: [{key: reserved, effect: NoSchedule}]}",
  "---",
  "apiVersion: node.k8s.io/v1",
  "kind: RuntimeClass",
  "metadata: {name: sandbox}",
  "scheduling: {nodeSelector: {example.com/team: ml}}",
);
const BY_NAME = "{nodeSelectorTerms: [{matchFields: [{key: metadata.name, operator: In, values: [big-1]}]}]}";

async function judged(line: string, values = "", others: Files = {}, rules = RULES) {
  const files = Object.entries(chart(values, [line], others)).map(([name, text]) => [`app/${name}`, text]);
  const project = await Project.open({ ...Object.fromEntries(files), "cluster.yaml": CLUSTER });
  const { workspace } = project;
  const file = join(ROOT, "app/values.yaml");
  const build = chartBuild(join(ROOT, "app"), workspace.scopes.of(file));
  return {
    isRendered: needsPlacing(build, await workspace.placements.clusterAround(file), rules),
    rules: project.findings().map(({ rule }) => rule),
  };
}

test.each([
  ["a label", "nodeSelector: {example.com/team: ml}"],
  ["a label that it puts together", "nodeSelector: { {{ .Values.domain }}/team: ml }", "domain: example.com"],
  ["a label in a file", 'nodeSelector: {{ .Files.Get "pin" }}', "", { pin: "{example.com/team: ml}" }],
  [
    "a label in other values",
    "nodeSelector: {{ toJson .Values.on }}",
    "",
    { "values-ml.yaml": '"on": {example.com/team: ml}' },
  ],
  ["a system label", "nodeSelector: {kubernetes.io/arch: arm64}"],
  ["a class", "runtimeClassName: sandbox"],
  ["a node", `affinity: {nodeAffinity: {requiredDuringSchedulingIgnoredDuringExecution: ${BY_NAME}}}`],
])("a chart that asks for %s is rendered", async (...[, line, values, others]: [string, string, string?, Files?]) => {
  expect(await judged(line, values, others)).toEqual({ isRendered: true, rules: ["untolerated-taint"] });
});

test("so is one with a taint's key in another case", async () => {
  expect(await judged("tolerations: [{key: Reserved, operator: Exists}]")).toEqual({
    isRendered: true,
    rules: ["near-miss-toleration"],
  });
});

test("so is one whose values make it a DaemonSet", async () => {
  const template = lines("apiVersion: apps/v1", "kind: {{ .Values.kind }}", "spec: {template: {spec: {}}}");
  const withKind = (kind: string) => judged("hostNetwork: true", `kind: ${kind}`, { "templates/agent.yaml": template });
  expect(await withKind("DaemonSet")).toEqual({ isRendered: true, rules: ["daemonset-gap"] });
  expect(await withKind("Deployment")).toEqual({ isRendered: false, rules: [] });
});

test("one that asks only for what most nodes have is not", async () => {
  const spec = "nodeSelector: {kubernetes.io/os: linux}\ntolerations: {{ toJson .Values.tolerations }}";
  expect(await judged(spec, EMPTY)).toEqual({ isRendered: false, rules: [] });
});

test("a rule that names no keywords has every chart rendered", async () => {
  const rule = { ...RULES[0], checkPlacement: () => [] };
  expect(await judged("hostNetwork: true")).toMatchObject({ isRendered: false });
  expect(await judged("hostNetwork: true", "", {}, [...RULES, rule])).toMatchObject({ isRendered: true });
});
