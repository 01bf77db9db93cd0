// What a change does to placement.
import { join } from "node:path";
import { describe, expect, test } from "vitest";
import { sideOf } from "../../server/src/lint/since/deployments";
import { documents, nodePool, workload } from "../support/grid-fixtures";
import { lines } from "../support/manifests";
import { Project, ROOT } from "../support/project";
import { since } from "../support/since";

const TOLERATES = "tolerations: [{key: batch, operator: Exists}]";
const PLATFORM = {
  "pools/batch.yaml": nodePool("batch"),
  "pools/general.yaml": nodePool("general"),
  "report.yaml": workload("report", "nodeSelector: {team: batch}"),
  "web.yaml": workload("web"),
  "worker.yaml": workload("worker", TOLERATES),
};
const TAINTED = { "pools/batch.yaml": nodePool("batch", "batch") };
const TAINTING = 'Tainting "batch" with "batch=yes:NoSchedule"';
const ALONE = { "pools/batch.yaml": nodePool("batch"), "web.yaml": workload("web") };
const chart = (folder: string) => ({
  [`${folder}/Chart.yaml`]: lines("apiVersion: v2", "name: site", "version: 1.0.0"),
  [`${folder}/values.yaml`]: lines("extra: []"),
  [`${folder}/templates/site.yaml`]: workload("site", "tolerations: {{- toYaml .Values.extra | nindent 8 }}"),
});
const linesOf = async (...args: Parameters<typeof since>) => (await since(...args)).lines;

describe("a change to a pool", () => {
  test("that taints it strands some workloads and takes others off it", async () => {
    const { lines, changes } = await since(PLATFORM, TAINTED);
    expect(lines).toEqual([
      "report.yaml:8 untolerated-taint",
      `${TAINTING} strands "report", and takes "web" off that pool.`,
    ]);
    expect(changes).toMatchObject([
      {
        cause: "taints",
        pool: "batch",
        at: "pools/batch.yaml:9",
        workloads: [
          { kind: "Deployment", name: "report", loses: ["batch"], gains: [], isStranded: true },
          { name: "web", loses: ["batch"], isStranded: false },
        ],
      },
    ]);
  });

  test("that takes a taint off lets workloads on", async () => {
    expect(await linesOf({ ...PLATFORM, ...TAINTED }, PLATFORM)).toEqual([
      'Taking "batch=yes:NoSchedule" off "batch" lets "report" and "web" onto that pool.',
    ]);
  });

  test.each([
    [{ "pools/batch.yaml": null }, 'Removing "batch" strands "report", and takes "web" and "worker" off that pool.'],
    [
      { "pools/batch.yaml": nodePool("batch").replace("team:", "group:") },
      'Changing the labels of "batch" strands "report".',
    ],
  ])("may strand with no taint %#", async (edits, sentence) => {
    expect(await linesOf(PLATFORM, edits)).toEqual(["report.yaml:8 untolerated-taint", sentence]);
  });

  test("names a managed add-on that it strands", async () => {
    const cluster = (taints: string) =>
      lines(
        "apiVersion: eksctl.io/v1alpha5",
        "kind: ClusterConfig",
        "metadata: {name: prod}",
        "iam: {withOIDC: true}",
        `managedNodeGroups: [{name: batch, taints: [${taints}]}]`,
      );
    const tainted = cluster('{key: batch, value: "yes", effect: NoSchedule}');
    expect(await linesOf({ "eks.yaml": cluster("") }, { "eks.yaml": tainted })).toEqual([
      "eks.yaml:2 untolerated-taint",
      `${TAINTING} in "prod" strands "coredns".`,
    ]);
  });

  test("that renames it gives both names", async () => {
    const { findings, lines: all } = await since(PLATFORM, { "pools/batch.yaml": nodePool("jobs") });
    expect(all).toContain('Renaming "batch" to "jobs" strands "report".');
    expect(findings[0]?.message).toContain('does not select the NodePool "jobs", which replaces the NodePool "batch"');
  });

  test("that breaks its file is no removal", async () => {
    const broken = { "pools/batch.yaml": `${nodePool("batch")}  - [\n` };
    expect((await linesOf(ALONE, broken)).join()).not.toContain("Removing");
  });

  test.each([
    ["namespace", (text: string) => text.replace('"report"', '"report", namespace: jobs')],
    ["kind", (text: string) => text.replace("Deployment", "StatefulSet")],
    ["name", (text: string) => text.replace("report", "reports")],
  ])("strands a workload that gets another %s too", async (_, edit) => {
    const report = edit(PLATFORM["report.yaml"]);
    expect(report).not.toBe(PLATFORM["report.yaml"]);
    expect(await linesOf(PLATFORM, { "pools/batch.yaml": null, "report.yaml": report })).toContain(
      "report.yaml:8 untolerated-taint",
    );
  });

  test("that drops it from a kustomization removes it, though its file stays", async () => {
    const listed = { ...PLATFORM, "pools/kustomization.yaml": "resources: [general.yaml, batch.yaml]\n" };
    const { lines: all, changes } = await since(listed, { "pools/kustomization.yaml": "resources: [general.yaml]\n" });
    expect(all).toEqual([
      "report.yaml:8 untolerated-taint",
      'Removing "batch" strands "report", and takes "web" and "worker" off that pool.',
    ]);
    expect(changes[0]?.at).toBe("report.yaml:2");
    expect(await linesOf(listed, { "pools/kustomization.yaml": null })).toEqual([]);
  });

  test("counts though the pool is written in a file that had only workloads", async () => {
    expect(await linesOf(PLATFORM, { "web.yaml": documents([workload("web"), nodePool("more", "batch")]) })).toEqual([
      'Adding "more" lets "worker" onto that pool.',
    ]);
  });

  test("reaches a chart that names no pool, also as its folder is renamed", async () => {
    const before = {
      "pools/batch.yaml": nodePool("batch"),
      "pools/general.yaml": nodePool("general"),
      ...chart("old"),
    };
    const renamed = { ...Object.fromEntries(Object.keys(chart("old")).map((name) => [name, null])), ...chart("new") };
    for (const edits of [TAINTED, { ...TAINTED, ...renamed }])
      expect(await linesOf(before, edits)).toEqual([`${TAINTING} takes "site" off that pool.`]);
  });

  test("names its clusters, and leaves the others alone", async () => {
    const settings = lines("clusters:", "  prod: {paths: [pools, web.yaml]}", "  test: {paths: [test.yaml, web.yaml]}");
    const { findings, lines: all } = await since(
      { ...ALONE, ".taintlint.yaml": settings, "test.yaml": nodePool("batch") },
      TAINTED,
    );
    expect(all).toEqual(["web.yaml:2 untolerated-taint", `${TAINTING} in "prod" strands "web".`]);
    expect(findings[0]?.message).toContain('This holds in the cluster "prod".');
  });

  test("tells apart workloads of one name", async () => {
    const inSpace = (name: string) => workload("web").replace('"web"', `web, namespace: ${name}`);
    const before = { ...PLATFORM, "report.yaml": inSpace("a"), "web.yaml": inSpace("b") };
    expect(await linesOf(before, TAINTED)).toEqual([
      `${TAINTING} takes "a/web" (Deployment) and "b/web" (Deployment) off that pool.`,
    ]);
  });
});

describe("a change to a workload", () => {
  const before = { ...PLATFORM, ...TAINTED };

  test("names the pools that it loses and gains", async () => {
    expect(
      await linesOf(before, { "worker.yaml": workload("worker"), "web.yaml": workload("web", TOLERATES) }),
    ).toEqual(['Changing "worker" takes it off "batch".', 'Changing "web" lets it onto "batch".']);
  });

  test("is seen through a chart's values and a patch", async () => {
    const patch = (...spec: string[]) => workload("api", ...spec);
    const kustomized = {
      "api/kustomization.yaml": lines("resources: [api.yaml]", "patches: [{path: patch.yaml}]"),
      "api/api.yaml": workload("api"),
      "api/patch.yaml": patch(),
    };
    const edits = { "site/values.yaml": "extra: [{key: batch, operator: Exists}]", "api/patch.yaml": patch(TOLERATES) };
    expect(await linesOf({ ...before, ...chart("site"), ...kustomized }, edits)).toEqual([
      'Changing "api" and "site" lets them onto "batch".',
    ]);
  });

  test("is seen in a file that a template reads", async () => {
    const template = workload("site", `tolerations: {{- .Files.Get "files/more.txt" | nindent 8 }}`);
    const site = { ...chart("site"), "site/templates/site.yaml": template, "site/files/more.txt": "[]" };
    expect(
      await linesOf({ ...before, ...site }, { "site/files/more.txt": "- {key: batch, operator: Exists}" }),
    ).toEqual(['Changing "site" lets it onto "batch".']);
  });

  test("is seen in a file that only a full rendering reads", async () => {
    const template = workload("site", `nodeSelector: {{- .Files.Get "files/pool.txt" | nindent 8 }}`);
    const site = { ...chart("site"), "site/templates/site.yaml": template, "site/files/pool.txt": "{}" };
    expect(await linesOf({ ...PLATFORM, ...site }, { "site/files/pool.txt": "team: general" })).toEqual([
      'Changing "site" takes it off "batch".',
    ]);
  });

  test("has no other build evaluated, as a change to a pool has", async () => {
    const { workspace } = await Project.open({ ...before, ...chart("site") });
    const evaluatedAfter = async (name: string) => {
      const wanted = { edited: [join(ROOT, name)], needsWorkloads: () => true };
      const { deployments } = await sideOf(workspace, workspace.filesIn(ROOT), wanted, () => undefined);
      return deployments.flatMap(({ workloads }) => workloads.map((each) => each.name)).sort();
    };
    expect(await evaluatedAfter("web.yaml")).toEqual(["web"]);
    expect(await evaluatedAfter("removed.yaml")).toEqual([]);
    expect(await evaluatedAfter("pools/batch.yaml")).toEqual(["report", "site", "web", "worker"]);
  });

  test("may come from a file that is added or removed", async () => {
    const overlay = lines(
      "resources: [web.yaml]",
      "patches:",
      "  - target: {name: web}",
      "    patch: '[{op: add, path: /spec/template/spec/nodeSelector, value: {team: general}}]'",
    );
    const plain = { ...PLATFORM, "web.yaml": workload("other"), "app/web.yaml": workload("web") };
    expect(await linesOf(plain, { "app/kustomization.yaml": overlay })).toEqual([
      'Changing "web" takes it off "batch".',
    ]);
    expect(await linesOf({ ...plain, "app/kustomization.yaml": overlay }, { "app/kustomization.yaml": null })).toEqual([
      'Changing "web" lets it onto "batch".',
    ]);
  });

  test("may come from its RuntimeClass", async () => {
    const runtime = (scheduling: string) =>
      lines(
        "apiVersion: node.k8s.io/v1",
        "kind: RuntimeClass",
        "metadata: {name: kata}",
        "handler: kata",
        `scheduling: {${scheduling}}`,
      );
    const files = { ...before, "web.yaml": workload("web", "runtimeClassName: kata"), "kata.yaml": runtime(TOLERATES) };
    expect(await linesOf(files, { "kata.yaml": runtime("") })).toEqual([
      'Changing what admission adds to "web" takes it off "batch".',
    ]);
  });
});

describe("a workload that loses its last pool", () => {
  const STRANDS = `${TAINTING} strands "web".`;

  test("is a warning with a fix, though the cluster is not complete", async () => {
    expect((await since({}, { ...ALONE, ...TAINTED })).findings).toEqual([]);
    expect((await since(ALONE, TAINTED)).findings).toMatchObject([
      {
        rule: "untolerated-taint",
        severity: "warning",
        message: expect.stringContaining("loses its last pool"),
        fixes: [{ title: "Tolerate batch=yes:NoSchedule" }],
      },
    ]);
  });

  test.each([
    [{ ".taintlint.yaml": "rules: {untolerated-taint: off}" }],
    [{ "web.yaml": workload("web").replace("kind:", "# taintlint-ignore untolerated-taint\nkind:") }],
  ])("follows settings and ignore comments %#", async (more) => {
    expect(await linesOf(ALONE, { ...TAINTED, ...more })).toEqual([STRANDS]);
  });

  test("gets one finding where its toleration nearly matches", async () => {
    const web = workload("web", 'tolerations: [{key: batch, value: "Yes"}]');
    expect(await linesOf({ ...ALONE, "web.yaml": web }, TAINTED)).toEqual(["web.yaml:8 near-miss-toleration", STRANDS]);
  });

  test("has no gap as well if it is a DaemonSet, as one that keeps a pool has", async () => {
    const before = { ...ALONE, "web.yaml": workload("web").replace("Deployment", "DaemonSet") };
    expect(await linesOf(before, TAINTED)).toEqual(["web.yaml:2 untolerated-taint", STRANDS]);
    expect(await linesOf({ ...before, "more.yaml": nodePool("more") }, TAINTED)).toContain("web.yaml:2 daemonset-gap");
  });

  test("is not stranded if a pool that is unknown may take it", async () => {
    const unknown = lines(
      'resource "aws_eks_node_group" "a" {',
      '  dynamic "taint" {',
      "    for_each = var.taints",
      "    content {}",
      "  }",
      "}",
    );
    const { findings, changes } = await since({ ...ALONE, "main.tf": unknown }, TAINTED);
    expect([findings, changes]).toMatchObject([[], [{ workloads: [{ name: "web", isStranded: false }] }]]);
  });
});

describe("nothing is lost or gained", () => {
  test.each([
    ["by another image", { "web.yaml": workload("web").replace("image: app", "image: other") }],
    ["by a moved pool", { "pools/batch.yaml": null, "batch.yaml": `# A note.\n${nodePool("batch")}` }],
    ["by a renamed pool", { "pools/batch.yaml": nodePool("batch").replace('name: "batch"', "name: batch-2") }],
    ["by a pool that is renamed with its label", { "pools/general.yaml": nodePool("main") }],
    ["by a soft taint", { "pools/batch.yaml": nodePool("batch", "a").replace("NoSchedule", "PreferNoSchedule") }],
    ["by workloads that come and go", { "web.yaml": null, "api.yaml": workload("api") }],
  ])("%s", async (_, edits) => expect(await linesOf(PLATFORM, edits)).toEqual([]));

  test("where either side does not parse", async () => {
    const broken = { "pools/batch.yaml": `${nodePool("batch")}x: [\n` };
    expect(await linesOf({ ...PLATFORM, ...broken }, PLATFORM)).toEqual([]);
    const { findings, changes } = await since(PLATFORM, broken);
    expect([findings.map(({ rule }) => rule), changes.flatMap(({ workloads }) => workloads)]).toEqual([
      ["not-checked"],
      [],
    ]);
  });
});

test("a secret of either side is masked", async () => {
  const pool = (isSensitive: boolean, key: string) =>
    lines(
      `variable "key" {\n  default = "hunter22"\n  sensitive = ${isSensitive}\n}`,
      'resource "aws_eks_node_group" "a" {\n  node_group_name = "a"',
      `  taint {\n    key = ${key}\n    effect = "NO_SCHEDULE"\n  }`,
      "}",
    );
  const web = workload("web", "tolerations: [{key: open, operator: Exists}]");
  const bare = lines('resource "aws_eks_node_group" "a" {\n  node_group_name = "a"\n}');
  for (const [before, after] of [
    [pool(true, "var.key"), bare],
    [bare, pool(true, "var.key")],
  ] as const) {
    const { findings, changes } = await since({ "main.tf": before, "web.yaml": web }, { "main.tf": after });
    expect(changes[0]?.message).toContain("(sensitive)");
    expect(JSON.stringify([findings, changes])).not.toContain("hunter22");
  }
});
