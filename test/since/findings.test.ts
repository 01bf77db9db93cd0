// Which findings are new since a commit.
import { describe, expect, test } from "vitest";
import { documents, nodePool, workload } from "../support/grid-fixtures";
import { lines } from "../support/manifests";
import { since } from "../support/since";

const faulty = (name: string) => workload(name, "tolerations:", "  - {key: a, value: true}");
const WEB = faulty("web");
const agent = (...spec: string[]) => workload("agent", ...spec).replace("Deployment", "DaemonSet");
const chart = (folder: string) => ({
  [`${folder}/Chart.yaml`]: lines("apiVersion: v2", "name: web", "version: 1.0.0"),
  [`${folder}/values.yaml`]: lines("tolerations:", "  - {key: a, value: true}"),
  [`${folder}/templates/web.yaml`]: workload("web", "tolerations: {{- toYaml .Values.tolerations | nindent 8 }}"),
});
const without = (files: object) => Object.fromEntries(Object.keys(files).map((name) => [name, null]));
const nodeGroup = (name: string) =>
  lines(
    `resource "aws_eks_node_group" "${name}" {`,
    "  taint {",
    '    key = "a"',
    '    effect = "NoSchedule"',
    "  }",
    "}",
  );
const STRANDED = { "pools.yaml": nodePool("gpu", "gpu"), "web.yaml": workload("web", "nodeSelector: {team: gpu}") };

describe("an old finding", () => {
  test.each([
    ["its line moves", { "a.yaml": WEB }, { "a.yaml": `# A note.\n\n${WEB}` }],
    [
      "its file is reformatted",
      { "a.yaml": workload("web", "tolerations:", "  - {key: a, operator: Exists, value: b}") },
      {
        "a.yaml": workload("web", "tolerations:", "- key: a", "  operator: Exists", '  value: "b" # Why.').replace(
          '{name: "web"}',
          "\n  name: web",
        ),
      },
    ],
    ["its selector is reformatted", STRANDED, { "web.yaml": workload("web", "nodeSelector:", '  "team": "gpu"') }],
    ["its file is renamed", { "a.yaml": WEB }, { "a.yaml": null, "apps/b.yaml": `# A note.\n${WEB}` }],
    ["its object is renamed", { "a.yaml": WEB }, { "a.yaml": faulty("site") }],
    ["its line ends change", { "a.yaml": WEB }, { "a.yaml": WEB.replaceAll("\n", "\r\n") }],
    [
      "its list is laid out anew",
      { "a.yaml": WEB },
      { "a.yaml": workload("web", "tolerations:", "- key: a", "  value: true") },
    ],
    ["its document moves", { "a.yaml": documents([workload("x"), WEB]) }, { "a.yaml": workload("x"), "b.yaml": WEB }],
    ["its block moves", { "a.tf": nodeGroup("a"), "b.tf": "" }, { "a.tf": "", "b.tf": nodeGroup("a") }],
    ["its chart's folder is renamed", chart("old"), { ...without(chart("old")), ...chart("charts/new") }],
    ["its pool is renamed", STRANDED, { "pools.yaml": nodePool("gpu", "gpu").replace('name: "gpu"', "name: gpu-2") }],
    ["a file still does not parse", { "a.yaml": `${WEB}x: [\n` }, { "a.yaml": `# A note.\n${WEB}x: [\n` }],
    [
      "it names fewer pools",
      { "a.yaml": documents([nodePool("a", "a"), nodePool("b", "b"), nodePool("c")]), "agent.yaml": agent() },
      {
        "agent.yaml": agent("nodeSelector: {kubernetes.io/os: linux}"),
        "a.yaml": documents([nodePool("a", "a"), nodePool("c")]),
      },
    ],
  ])("stays old when %s", async (_, before, edits) => {
    expect((await since({}, before)).findings).toHaveLength(1);
    expect((await since(before, edits)).lines).toEqual([]);
  });

  test("stays old when another build has it too", async () => {
    const overlay = lines("resources: [../base]");
    const base = { "base/web.yaml": STRANDED["web.yaml"], "base/kustomization.yaml": lines("resources: [web.yaml]") };
    const before = { "pools.yaml": STRANDED["pools.yaml"], ...base, "one/kustomization.yaml": overlay };
    expect((await since(before, { "two/kustomization.yaml": overlay })).lines).toEqual([]);
  });
});

describe("a finding is new", () => {
  test.each([
    ["in a new file", {}, { "a.yaml": WEB }, "a.yaml:9"],
    ["in a copy of a file", { "b.yaml": WEB }, { "a.yaml": WEB }, "a.yaml:9"],
    ["in a copy above the old one", { "a.yaml": WEB }, { "a.yaml": documents([faulty("api"), WEB]) }, "a.yaml:9"],
    ["in a copy below it", { "a.yaml": WEB }, { "a.yaml": documents([WEB, faulty("api")]) }, "a.yaml:19"],
    [
      "where another was repaired",
      { "a.yaml": WEB },
      { "a.yaml": workload("web"), "b.yaml": faulty("api") },
      "b.yaml:9",
    ],
    ["if the old file did not parse", { "a.yaml": `${WEB}x: [\n` }, { "a.yaml": WEB }, "a.yaml:9"],
    [
      "if its rule was off",
      { "a.yaml": WEB, ".taintlint.yaml": "rules: {toleration-type: off}" },
      { ".taintlint.yaml": null },
      "a.yaml:9",
    ],
    [
      "if it gets more severe",
      { "a.yaml": WEB, ".taintlint.yaml": "rules: {toleration-type: info}" },
      { ".taintlint.yaml": "" },
      "a.yaml:9",
    ],
  ])("%s", async (_, before, edits, place) => {
    expect((await since(before, edits)).lines).toEqual([`${place} toleration-type`]);
  });

  test("if it names another pool", async () => {
    const before = { "a.yaml": documents([nodePool("a", "a"), nodePool("c")]), "agent.yaml": agent() };
    expect((await since(before, { "b.yaml": nodePool("b", "b") })).lines).toEqual(["agent.yaml:2 daemonset-gap"]);
  });

  test("if it gains a pool that its message only counts", async () => {
    const pools = (...names: string[]) => documents([nodePool("plain"), ...names.map((name) => nodePool(name, "x"))]);
    const before = { "a.yaml": pools(..."abcdefghijklmnopqrstuv"), "agent.yaml": agent() };
    expect((await since(before, { "a.yaml": pools(..."abcdefghijklmnopqrstuvw") })).lines).toEqual([
      "agent.yaml:2 daemonset-gap",
    ]);
    expect((await since(before, { "a.yaml": pools(..."bcdefghijklmnopqrstuv") })).lines).toEqual([]);
  });

  test("if it reaches another cluster, but not if its cluster is renamed", async () => {
    const settings = (...names: string[]) =>
      lines("clusters:", ...names.map((name, index) => `  ${name}: {paths: [pools-${index}.yaml, web.yaml]}`));
    const { "pools.yaml": pool, "web.yaml": web } = STRANDED;
    const before = { ".taintlint.yaml": settings("prod"), "pools-0.yaml": pool, "web.yaml": web };
    expect((await since(before, { ".taintlint.yaml": settings("live") })).lines).toEqual([]);
    expect((await since(before, { ".taintlint.yaml": settings("prod", "test"), "pools-1.yaml": pool })).lines).toEqual([
      "web.yaml:8 untolerated-taint",
    ]);
  });
});
