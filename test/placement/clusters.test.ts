import { describe, expect, test } from "vitest";
import { makeGrids } from "../../server/src/project/placement/make-grids";
import { lines } from "../support/manifests";
import { nameOf, Project, type Files } from "../support/project";
import { DEDICATED, namedNode, nodePool, SELECTING, TOLERATING, worker } from "./platform";

const TAINTED = nodePool("batch", "pool: batch", DEDICATED);
const OPEN = nodePool("batch", "pool: batch");
const APP = worker(...SELECTING);

const eksctl = (name: string, ...taints: string[]) =>
  lines(
    "apiVersion: eksctl.io/v1alpha5",
    "kind: ClusterConfig",
    `metadata: { name: ${name} }`,
    `managedNodeGroups: [{ name: batch, labels: { pool: batch }, taints: [${taints.join(", ")}] }]`,
  );

const sync = (name: string, path: string) =>
  lines(
    "apiVersion: kustomize.toolkit.fluxcd.io/v1",
    "kind: Kustomization",
    `metadata: { name: ${name}, namespace: flux-system }`,
    `spec: { path: ./${path}, sourceRef: { kind: GitRepository, name: flux-system } }`,
  );

const settings = (clusters: Record<string, string>) => ({
  ".taintlint.yaml": lines("clusters:", ...Object.entries(clusters).map(([name, body]) => `  ${name}: { ${body} }`)),
});

/** The file of each finding, and where it is said to hold. */
async function stranded(files: Files) {
  const findings = (await Project.open(files)).findings();
  expect(findings.filter(({ rule }) => rule !== "untolerated-taint")).toEqual([]);
  return findings.map(({ at, message }) => `${nameOf(at.file)}${/ This holds( .*)\./.exec(message)?.[1] ?? ""}`).sort();
}

/** For each cluster, the files of its pools and then those of its workloads, with "?" if one only may go there. */
async function clusters(files: Files) {
  const { workspace, paths } = await Project.open(files);
  const grids = await makeGrids(workspace, paths, ({ file }) => file);
  return Object.fromEntries(
    grids.map(({ cluster = "", pools, workloads }) => [
      cluster,
      [
        ...pools.map(({ file }) => file),
        ...workloads.map(({ file = "", isAssigned }) => file + (isAssigned ? "" : "?")),
      ],
    ]),
  );
}

describe("with no settings", () => {
  test("pools that can be together make one cluster, which no finding names", async () => {
    const files = { "a/batch.yaml": TAINTED, "b/web.yaml": nodePool("web", "pool: web"), "b/app.yaml": APP };
    expect(await clusters(files)).toEqual({ "": ["a/batch.yaml", "b/web.yaml", "b/app.yaml"] });
    expect(await stranded(files)).toEqual(["b/app.yaml"]);
  });

  test("two pools of one name are in two clusters, each with the workloads beside it", async () => {
    const files = { "east/pool.yaml": TAINTED, "east/app.yaml": APP, "west/pool.yaml": OPEN, "west/app.yaml": APP };
    expect(await clusters(files)).toEqual({
      east: ["east/pool.yaml", "east/app.yaml"],
      west: ["west/pool.yaml", "west/app.yaml"],
    });
    expect(await stranded(files)).toEqual(['east/app.yaml in the cluster "east"']);
  });

  test("the files of one eksctl cluster are one cluster, and another name is another", async () => {
    const more = eksctl("shop").replace("name: batch", "name: spare");
    const files = { "a.yaml": eksctl("shop", DEDICATED), "b.yaml": more, "c.yaml": eksctl("lab") };
    expect(await clusters(files)).toEqual({ shop: ["a.yaml", "b.yaml"], lab: ["c.yaml"] });
  });

  const TWO = { "infra/prod.yaml": eksctl("shop-prod", DEDICATED), "infra/dev.yaml": eksctl("shop-dev") };

  test.each([
    ["apps/prod/app.yaml", ['apps/prod/app.yaml in the cluster "shop-prod"']],
    ["apps/production/app.yaml", ['apps/production/app.yaml in the cluster "shop-prod"']],
    ["shop-prod/app.yaml", ['shop-prod/app.yaml in the cluster "shop-prod"']],
    ["apps/dev/app.yaml", []],
    ["apps/non-prod/app.yaml", []],
    ["apps/prod-report/app.yaml", []],
  ])("a folder that is named for a cluster goes to it: %s", async (file, expected) => {
    expect(await stranded({ ...TWO, [file]: APP })).toEqual(expected);
  });

  test("a workload that may go to several is listed in each, and reported only if it is stranded in all", async () => {
    expect(await clusters({ ...TWO, "app.yaml": APP })).toEqual({
      "shop-dev": ["infra/dev.yaml", "app.yaml?"],
      "shop-prod": ["infra/prod.yaml", "app.yaml?"],
    });
    expect(await stranded({ ...TWO, "app.yaml": APP })).toEqual([]);
    expect(await stranded({ ...TWO, "infra/dev.yaml": eksctl("shop-dev", DEDICATED), "app.yaml": APP })).toEqual([
      "app.yaml",
    ]);
  });

  test("pools that belong to no cluster are in each that they may be in", async () => {
    const spare = nodePool("spare", "pool: batch");
    expect(await stranded({ ...TWO, "pools/spare.yaml": spare, "apps/prod/app.yaml": APP })).toEqual([]);
    expect(await stranded({ ...TWO, "pools/dev/spare.yaml": spare, "apps/prod/app.yaml": APP })).toHaveLength(1);
    const node = { "dev-nodes.yaml": namedNode("a", "pool: batch") };
    expect(await stranded({ ...TWO, ...node, "apps/prod/app.yaml": APP })).toHaveLength(1);
  });

  test("the pools of one environment come together, though each has its rival in another", async () => {
    const gpu = nodePool("gpu", "pool: gpu");
    const files = { "one/batch.yaml": TAINTED, "one/gpu.yaml": gpu, "two/batch.yaml": OPEN, "two/gpu.yaml": gpu };
    expect(await clusters(files)).toEqual({
      one: ["one/batch.yaml", "one/gpu.yaml"],
      two: ["two/batch.yaml", "two/gpu.yaml"],
    });
  });

  test("the pools of two stages are apart, whatever they are called", async () => {
    const files = (stage: string) => ({
      "envs/prod/pool.yaml": TAINTED,
      [`envs/${stage}/pool.yaml`]: nodePool("spare", "pool: batch"),
      "envs/prod/app.yaml": APP,
    });
    expect(await stranded(files("staging"))).toEqual(['envs/prod/app.yaml in the cluster "prod"']);
    expect(await stranded(files("spare"))).toEqual([]);
  });

  test("rival pools that are tied to no cluster may be in any", async () => {
    const files = (pool: string) => ({
      ...TWO,
      "pools/eu/spare.yaml": pool,
      "pools/us/spare.yaml": pool,
      "apps/prod/app.yaml": APP,
    });
    expect(await stranded(files(nodePool("spare", "pool: batch")))).toEqual([]);
    expect(await stranded(files(nodePool("spare", "pool: spare")))).toHaveLength(1);
  });

  test("a workspace that a condition names is a cluster", async () => {
    const root = lines(
      'resource "aws_eks_cluster" "this" {}',
      'resource "aws_eks_node_group" "general" {}',
      'resource "aws_eks_node_group" "batch" {',
      '  labels = { pool = "batch" }',
      '  dynamic "taint" {',
      '    for_each = terraform.workspace == "prod" ? [1] : []',
      "    content {",
      '      key    = "dedicated"',
      '      effect = "NO_SCHEDULE"',
      "    }",
      "  }",
      "}",
    );
    expect(await stranded({ "eks/main.tf": root, "apps/prod/app.yaml": APP, "apps/dev/app.yaml": APP })).toEqual([
      'apps/prod/app.yaml in the cluster "prod"',
    ]);
  });

  test("variable files of one stage make one cluster if they complete each other", async () => {
    const root = lines(
      'variable "name" { default = "shop" }',
      'variable "pool" { default = "batch" }',
      'resource "aws_eks_cluster" "this" { name = var.name }',
      'resource "aws_eks_node_group" "a" { labels = { pool = var.pool } }',
    );
    const [name, pool] = ['name = "a"\n', 'pool = "b"\n'];
    const files = { "main.tf": root, "dev.tfvars": name + pool, "prod.tfvars": name };
    const names = async (text: string) => Object.keys(await clusters({ ...files, "prod-more.tfvars": text }));
    expect(await names(pool)).toEqual(["default", "dev", "prod"]);
    expect(await names(name)).toEqual(["default", "dev", "prod", "prod-more"]);
  });

  test("a base is not placed by itself while its overlay has a syntax error", async () => {
    const files = { "pool.yaml": TAINTED, "base/kustomization.yaml": "resources: [app.yaml]\n", "base/app.yaml": APP };
    const rules = async (patches: string) => {
      const overlay = lines("resources: [../base]", `patches: ${patches}`);
      return (await Project.open({ ...files, "prod/kustomization.yaml": overlay })).findings().map(({ rule }) => rule);
    };
    expect(await rules("[{ patch: { tolerations: [")).toEqual(["not-checked"]);
    expect(await rules("[]")).toEqual(["untolerated-taint"]);
  });

  test("a RuntimeClass helps only in its own cluster", async () => {
    const runtimeClass = (tolerations: string) =>
      lines(
        "apiVersion: node.k8s.io/v1",
        "kind: RuntimeClass",
        "metadata: { name: fast }",
        `scheduling: { tolerations: [${tolerations}] }`,
      );
    const app = worker(...SELECTING, "runtimeClassName: fast");
    const east = { "east/pool.yaml": TAINTED, "east/class.yaml": runtimeClass(DEDICATED), "east/app.yaml": app };
    const west = { "west/pool.yaml": TAINTED, "west/class.yaml": runtimeClass(""), "west/app.yaml": app };
    expect(await stranded({ ...east, ...west })).toEqual(['west/app.yaml in the cluster "west"']);
  });

  test("a secret of another cluster does not hide the name of this one", async () => {
    const hidden = { ".gitignore": "extra.yaml\n", "west/extra.yaml": nodePool("east", "pool: extra") };
    const files = { "east/pool.yaml": TAINTED, "east/app.yaml": APP, "west/pool.yaml": OPEN, ...hidden };
    const [finding] = (await Project.open(files)).findings("east/app.yaml");
    expect(finding?.message).toContain('in the cluster "east"');
  });

  test("the name of a cluster in a file that git ignores is not shown", async () => {
    const files = { ...TWO, ".gitignore": "infra/\n", "apps/prod/app.yaml": APP };
    const project = await Project.open(files);
    const [finding] = project.findings("apps/prod/app.yaml");
    expect(finding?.rule).toBe("untolerated-taint");
    expect(finding?.message).not.toContain("shop-prod");
  });
});

describe("the entry points of Flux", () => {
  const FLUX = {
    "clusters/prod/apps.yaml": sync("apps", "apps"),
    "clusters/staging/apps.yaml": sync("apps", "apps"),
    "apps/app.yaml": APP,
  };
  const clustersOf = async (files: Files) => (await stranded(files)).map((each) => each.replace(/.* in the /, ""));

  test("take the pools of the cluster with their name", async () => {
    const made = { "eks/a.yaml": eksctl("production", DEDICATED), "eks/b.yaml": eksctl("staging") };
    expect(await clustersOf({ ...FLUX, ...made })).toEqual(['cluster "production"']);
  });

  test("do not take the pools of a sibling's cluster", async () => {
    expect(await clustersOf({ ...FLUX, "eks/a.yaml": eksctl("prod", DEDICATED) })).toEqual(['cluster "prod"']);
  });

  test("share the pools of a sole cluster that is named for none of them", async () => {
    expect(await clustersOf({ ...FLUX, "eks/a.yaml": eksctl("main", DEDICATED) })).toEqual([
      'clusters "prod" and "staging"',
    ]);
  });

  test("do not share them with a cluster that a kubeConfig leads to", async () => {
    const remote = sync("apps", "apps").replace("spec: {", "spec: { kubeConfig: { secretRef: { name: edge } },");
    const files = { "eks/a.yaml": eksctl("main", DEDICATED), "apps/app.yaml": APP };
    expect(await stranded({ ...files, "clusters/hub/apps.yaml": remote })).toEqual([]);
    expect(await stranded({ ...files, "clusters/hub/apps.yaml": sync("apps", "apps") })).toHaveLength(1);
  });

  test("are judged on all clusters at once where any may be theirs", async () => {
    const made = { "eks/a.yaml": eksctl("amber", DEDICATED), "eks/b.yaml": eksctl("birch") };
    expect(await stranded({ ...FLUX, ...made })).toEqual([]);
    expect(await stranded({ ...FLUX, ...made, "eks/b.yaml": eksctl("birch", DEDICATED) })).toHaveLength(1);
  });

  test("split a cluster that several of them are named for", async () => {
    const pair = {
      "clusters/prod/00/apps.yaml": sync("apps", "apps"),
      "clusters/prod/01/apps.yaml": sync("apps", "apps"),
    };
    const made = { "eks/a.yaml": eksctl("prod", DEDICATED), "eks/b.yaml": eksctl("staging") };
    expect(await clusters({ ...pair, ...made, "apps/app.yaml": APP })).toEqual({
      "prod/00": ["eks/a.yaml", "apps/app.yaml"],
      "prod/01": ["eks/a.yaml", "apps/app.yaml"],
      staging: ["eks/b.yaml"],
    });
  });

  test("bring what they deploy into a cluster of the settings", async () => {
    const pools = { "eks/a.yaml": eksctl("amber", DEDICATED), "eks/b.yaml": eksctl("birch") };
    const declared = settings({
      live: "paths: [clusters/prod, eks/a.yaml, apps]",
      trial: "paths: [clusters/staging, eks/b.yaml]",
    });
    expect(await clustersOf({ ...FLUX, ...pools, ...declared })).toEqual(['cluster "live"']);
  });
});

describe("the destinations of Argo CD", () => {
  const application = (path: string, destination: string) =>
    lines(
      "---",
      "apiVersion: argoproj.io/v1alpha1",
      "kind: Application",
      `metadata: { name: ${path} }`,
      `spec: { destination: { name: ${destination} }, source: { repoURL: "https://example.com/r.git", path: ${path} } }`,
    );
  const sent = (pools: string, apps: string) => ({
    "argo.yaml": application("pools", pools) + application("apps", apps),
    "pools/pool.yaml": TAINTED,
    "apps/app.yaml": APP,
  });

  test("are not the cluster that it runs in", async () => {
    expect(await clusters(sent("edge", "in-cluster"))).toEqual({
      edge: ["pools/pool.yaml"],
      "in-cluster": ["apps/app.yaml"],
    });
    expect(await stranded(sent("edge", "in-cluster"))).toEqual([]);
    expect(await stranded(sent("in-cluster", "edge"))).toEqual([]);
    expect(await stranded(sent("edge", "edge"))).toHaveLength(1);
    expect(await stranded(sent("in-cluster", "in-cluster"))).toHaveLength(1);
  });

  test("are not all the one cluster that is made under a fixed name", async () => {
    const hub = { "eks.yaml": eksctl("hub", DEDICATED), "apps/app.yaml": APP };
    expect(await stranded({ ...hub, "argo.yaml": application("apps", "east") })).toHaveLength(1);
    const spokes = application("apps", "east") + application("apps", "west");
    expect(await stranded({ ...hub, "argo.yaml": spokes })).toEqual([]);
    expect(await stranded({ ...hub, "argo.yaml": spokes + application("apps", "in-cluster") })).toEqual([
      'apps/app.yaml for the Application "apps", in the cluster "hub"',
    ]);
  });

  test("are not a sole cluster of the opposite stage", async () => {
    const files = { "argo.yaml": application("apps", "staging"), "apps/app.yaml": APP };
    expect(await stranded({ ...files, "eks.yaml": eksctl("shop-prod", DEDICATED) })).toEqual([]);
    expect(await stranded({ ...files, "eks.yaml": eksctl("shop-nonprod", DEDICATED) })).toHaveLength(1);
  });
});

describe("the clusters setting", () => {
  const POOLS = { "pools/a.yaml": TAINTED, "pools/b.yaml": OPEN };

  test("gives a folder with a cluster's name to that one, unless another names it too", async () => {
    const files = (paths: string) => ({
      ...POOLS,
      ...settings({ prod: "paths: [pools/b.yaml, apps]", lab: `paths: [pools/a.yaml, ${paths}]` }),
      "apps/prod/app.yaml": APP,
    });
    expect(await stranded(files("apps"))).toEqual([]);
    expect(await stranded(files("apps/prod"))).toEqual(['apps/prod/app.yaml in the cluster "lab"']);
  });

  test("overrules names and folders", async () => {
    const declared = settings({ prod: "paths: [pools/b.yaml]", lab: "paths: [pools/a.yaml, apps/prod]" });
    expect(await stranded({ ...POOLS, ...declared, "apps/prod/app.yaml": APP })).toEqual([
      'apps/prod/app.yaml in the cluster "lab"',
    ]);
  });

  test("gives one finding for all the clusters that a workload is stranded in", async () => {
    const names = ["a", "b", "c", "d", "e"];
    const files = (count: number) => ({
      ...settings(Object.fromEntries(names.slice(0, count).map((name) => [name, "paths: ['*.yaml']"]))),
      "pool.yaml": TAINTED,
      "app.yaml": APP,
    });
    expect(await stranded(files(2))).toEqual(['app.yaml in the clusters "a" and "b"']);
    expect(await stranded(files(5))).toEqual(['app.yaml in the clusters "a", "b", "c" and 2 other clusters']);
  });

  test.each([
    ["false", []],
    ["true", ["app.yaml"]],
  ])("with complete: %s, a pool that it does not name may be in the cluster or not", async (complete, expected) => {
    const declared = settings({ prod: `paths: [pool.yaml, app.yaml], complete: ${complete}` });
    const files = {
      ...declared,
      "pool.yaml": TAINTED,
      "spare.yaml": nodePool("spare", "pool: batch"),
      "app.yaml": APP,
    };
    expect((await stranded(files)).map((each) => each.split(" ")[0])).toEqual(expected);
  });

  test("says nothing of a workload that may go to a cluster with no known pool", async () => {
    const declared = settings({ prod: "paths: [pools/a.yaml]", lab: "paths: [lab]" });
    expect(await stranded({ "pools/a.yaml": TAINTED, ...declared, "app.yaml": APP })).toEqual([]);
  });

  test("is followed as it is edited", async () => {
    const declared = (file: string) => settings({ one: `paths: [pools/${file}, app.yaml]` });
    const project = await Project.open({ ...POOLS, ...declared("b.yaml"), "app.yaml": APP });
    expect(project.summary("app.yaml")).toEqual([]);
    project.edit(".taintlint.yaml", declared("a.yaml")[".taintlint.yaml"]);
    expect(project.summary("app.yaml")).toEqual(["app.yaml:10 untolerated-taint"]);
    project.edit("app.yaml", worker(...SELECTING, ...TOLERATING));
    expect(project.summary("app.yaml")).toEqual([]);
  });
});

describe("a folder with its own settings", () => {
  const NESTED = { "pool.yaml": TAINTED, "team/.taintlint.yaml": "", "team/app.yaml": APP };

  test("does not see the pools around it, unless paths there name it", async () => {
    expect(await stranded({ ...NESTED, ...settings({ prod: "paths: [pool.yaml]" }) })).toEqual([]);
    const named = { ...NESTED, ...settings({ prod: "paths: [pool.yaml, team]" }) };
    expect(await stranded(named)).toEqual(["team/app.yaml"]);
    expect(await clusters(named)).toEqual({ prod: ["pool.yaml", "team/app.yaml"] });
  });

  test("keeps its pools to itself, unless paths around it name it", async () => {
    const files = { "lab/.taintlint.yaml": "", "lab/pool.yaml": TAINTED, "app.yaml": APP };
    expect(await stranded(files)).toEqual([]);
    expect(await stranded({ ...files, ...settings({ prod: "paths: [lab, app.yaml]" }) })).toEqual(["app.yaml"]);
  });
});
