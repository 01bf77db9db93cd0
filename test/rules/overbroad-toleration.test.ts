import { describe, expect, test } from "vitest";
import { BATCH, namedNode, nodePool, requiring, SELECTING, verdicts, worker, workload } from "../placement/platform";
import { check } from "../support/check";
import { CONTAINERS, lines, pod } from "../support/manifests";
import { Project, type Files } from "../support/project";

const RULE = "overbroad-toleration";
const ALL = "tolerations: [{ operator: Exists }]";
const MARKED = "tolerations: [«{ operator: Exists }»]";
const node = (name: string, rest = "") => `{ key: node.kubernetes.io/${name}, operator: Exists${rest} }`;
const said = async (files: Files) => (await check(files, RULE))[0]?.message;
const CHART = { "Chart.yaml": "apiVersion: v2\nname: a\nversion: 1.0.0\n" };

test.each([
  [
    "«{ operator: Exists }»",
    "every taint, so it can land on a node that is being drained, and is never evicted from a node that has died.",
  ],
  [
    "«{ operator: Exists, effect: NoSchedule }»",
    "every NoSchedule taint, so it can land on a node that is being drained. Name",
  ],
  ["«{ operator: Exists, effect: NoExecute }»", "every NoExecute taint for ever, so it is never evicted"],
  ["«{ operator: Exists, effect: NoSchedule }», { operator: Exists, effect: NoExecute }", "tolerates every taint"],
  [`«${node("unschedulable")}»`, "a cordon, so it can land on a node that is being drained. Remove this toleration."],
  [`«${node("not-ready")}»`, "a node that is not ready. Set the effect to NoSchedule"],
  [`«${node("unreachable", ", effect: NoExecute")}», ${node("not-ready")}`, "has died. Set a time limit"],
])("%s is one finding", async (entries, words) => {
  expect(await said({ "app.yaml": worker(`tolerations: [${entries}]`) })).toContain(words);
});

test.each([
  "{ operator: Exists, effect: PreferNoSchedule }",
  "{ operator: Exists, effect: NoExecute, tolerationSeconds: 300 }",
  '{ key: "${KEY}", operator: Exists }',
  node("not-ready", ", effect: NoSchedule"),
  `${["not-ready", "unreachable"].map((name) => node(name, ", effect: NoExecute, tolerationSeconds: 9")).join()}, { operator: Exists, effect: NoExecute }`,
])("%s is not too broad", (entries) => check({ "app.yaml": worker(`tolerations: [${entries}]`) }));

test("an operator that has lost its key to an extra dash is one fault", () =>
  check(
    { "app.yaml": worker("tolerations:", "- key: a", "- operator: Exists", "- «effect: NoSchedule»") },
    "invalid-toleration",
  ));

describe("known pools", () => {
  const POOLS = { ...BATCH, "pools/gpu.yaml": nodePool("gpu", "", "{ key: gpu, effect: NoSchedule }") };

  test("are named where only the wildcard opens them", async () => {
    const files = {
      ...POOLS,
      "app.yaml": worker("tolerations: [{ key: gpu, operator: Exists, effect: NoSchedule }, «{ operator: Exists }»]"),
    };
    const quiet = { ".taintlint.yaml": "rules: { redundant-toleration: off }\n" };
    expect(await said({ ...files, ...quiet })).toContain('can land on the NodePool "batch", or on a node that');
  });

  test("that it selects give the taints that it needs", async () => {
    const message = await said({ ...POOLS, "app.yaml": worker(...SELECTING, MARKED) });
    expect(message).toMatch(/land on a node that is being drained.* Tolerate only "dedicated=batch:NoSchedule"\.$/);
  });
});

test.each([
  ["a DaemonSet", { "app.yaml": workload("DaemonSet", ALL) }],
  ["one that names its node", { "app.yaml": worker("nodeName: a", ALL) }],
  ["one that selects a host", { "app.yaml": worker('nodeSelector: { kubernetes.io/hostname: "${NODE}" }', ALL) }],
  [
    "one with an affinity to a host",
    { "app.yaml": worker(...requiring("{ key: kubernetes.io/hostname, operator: In, values: [a] }"), ALL) },
  ],
  ["a Pod of the host's network", { "app.yaml": pod(CONTAINERS, "hostNetwork: true", ALL) }],
  ["a Pod in the kubelet's folder", { "etc/kubernetes/manifests/proxy.yaml": pod(CONTAINERS, ALL) }],
  ["a Pod that stays on a failed node", { "app.yaml": pod(CONTAINERS, `tolerations: [${node("unreachable")}]`) }],
  ["a patch", { "app.yaml": worker("containers: []", ALL) }],
  ["values for an unknown chart", { "values.yaml": lines("kind: Deployment", ALL) }],
])("%s is not reported", (_, files) => check(files));

test("any other Pod is", () => check({ "app.yaml": pod(CONTAINERS, MARKED) }, RULE));

describe("a chart", () => {
  const LIST = "tolerations: {{ toYaml .Values.tolerations | nindent 8 }}";

  test("is judged as the kind that its values choose", async () => {
    const chart = { ...CHART, "templates/app.yaml": workload("{{ .Values.kind }}", LIST) };
    await check({ ...chart, "values.yaml": lines("kind: DaemonSet", ALL) });
    const files = {
      ...chart,
      "values.yaml": lines("kind: DaemonSet", MARKED),
      "values-prod.yaml": "kind: Deployment\n",
    };
    expect(await said(files)).toMatch(/^The Deployment/);
  });

  test("is not judged in a branch that is switched off", async () => {
    const template = (list: string) => worker("{{- if .Values.anywhere }}", list, "{{- end }}");
    await check({ ...CHART, "values.yaml": "anywhere: false\n", "templates/app.yaml": template(ALL) });
    await check({ ...CHART, "values.yaml": "anywhere: true\n", "templates/app.yaml": template(MARKED) }, RULE);
  });

  test("may name its node far from the list", () =>
    check({
      ...CHART,
      "values.yaml": lines("node: a", ALL),
      "templates/app.yaml": worker("nodeName: {{ .Values.node }}", LIST),
    }));

  test("is judged in each of many installs, whose lists are read together", async () => {
    const install = (index: number) =>
      lines(
        "apiVersion: argoproj.io/v1alpha1",
        "kind: Application",
        `metadata: { name: a${index} }`,
        "spec: { source: { path: chart } }",
      );
    const files = {
      "chart/Chart.yaml": CHART["Chart.yaml"],
      "chart/values.yaml": lines(MARKED),
      "chart/templates/app.yaml": worker(LIST),
      "apps.yaml": Array.from({ length: 9 }, (_, index) => install(index)).join("---\n"),
    };
    expect(await said(files)).toContain("This holds for");
  });
});

test("a manifest that Argo CD applies is reported, until it is mended", async () => {
  const application = lines(
    "apiVersion: argoproj.io/v1alpha1",
    "kind: Application",
    "metadata: { name: a }",
    "spec: { source: { path: apps } }",
  );
  const project = await Project.open({
    "argo.yaml": application,
    "apps/app.yaml": worker("tolerations: [{ key: a }]"),
  });
  for (const [list, count] of [
    ["tolerations: [{ key: a }]", 0],
    [ALL, 1],
    ["tolerations: []", 0],
  ] as const) {
    project.edit("apps/app.yaml", worker(list));
    expect(project.findings().map(({ rule }) => rule)).toEqual(Array(count).fill(RULE));
  }
});

describe("a DaemonSet on virtual nodes", () => {
  const eksctl = (name: string, ...rest: readonly string[]) =>
    lines("apiVersion: eksctl.io/v1alpha5", "kind: ClusterConfig", `metadata: { name: ${name} }`, ...rest);
  const [GROUPS, PROFILES] = ["managedNodeGroups: [{ name: a }]", "fargateProfiles: [{ name: jobs }]"];
  const eksModule = (profiles: string) =>
    `variable "profiles" {}\nmodule "eks" {\n  source = "terraform-aws-modules/eks/aws"\n  eks_managed_node_groups = { a = {} }\n  fargate_profiles = ${profiles}\n}\n`;
  const FARGATE = '"eks.amazonaws.com/compute-type" NotIn "fargate"';
  const live = namedNode(
    "f",
    "eks.amazonaws.com/compute-type: fargate",
    "{ key: eks.amazonaws.com/compute-type, value: fargate, effect: NoSchedule }",
  );

  test.each([
    ["cluster.yaml", eksctl("a", GROUPS, PROFILES), FARGATE],
    ["cluster.yaml", eksctl("a", PROFILES), FARGATE],
    ["nodes.yaml", live, FARGATE],
    ["main.tf", 'resource "aws_eks_fargate_profile" "a" {\n  fargate_profile_name = "jobs"\n}\n', FARGATE],
    ["main.tf", eksModule("{ jobs = {} }"), FARGATE],
    [
      "main.tf",
      'resource "azurerm_kubernetes_cluster" "a" {\n  aci_connector_linux {\n    subnet_name = "a"\n  }\n}\n',
      '"type" NotIn "virtual-kubelet"',
    ],
  ])("of %s is told how to keep off them: %#", async (name, text, advice) => {
    expect(await said({ [name]: text, "app.yaml": workload("DaemonSet", MARKED) })).toContain(advice);
    const [, key, value] = /"(.*)" NotIn "(.*)"/.exec(advice) ?? [];
    const affinity = requiring(`{ key: ${key}, operator: NotIn, values: [${value}] }`);
    await check({ [name]: text, "app.yaml": workload("DaemonSet", ...affinity, ALL) });
  });

  test("is not reported for another cluster's", () =>
    check({ "a.yaml": eksctl("a", GROUPS), "b.yaml": eksctl("b", PROFILES), "app.yaml": workload("DaemonSet", ALL) }));

  test.each(["{ jobs = {} }", "var.profiles"])("the profiles %s are no pool to compare with", async (profiles) => {
    expect(await verdicts({ "main.tf": eksModule(profiles), "app.yaml": worker() })).toEqual({
      "Deployment worker": "fits",
    });
  });
});
