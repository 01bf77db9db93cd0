import { join } from "node:path";
import { describe, expect, test } from "vitest";
import { concernJudgeFor } from "../../server/src/lint/concerns";
import { makeGrids } from "../../server/src/project/placement/make-grids";
import { RULES } from "../../server/src/rules";
import { check } from "../support/check";
import { lines } from "../support/manifests";
import { fixed, nameOf, Project, ROOT, type Files } from "../support/project";
import { asked } from "../why/fixtures";
import { DEDICATED, nodePool, requiring, TOLERATING, worker, workload } from "./platform";

const RULE = "untolerated-taint";
const APP = { "app.yaml": worker() };

const taintBlock = (effect: string, name = "taint") =>
  `${name} {\n key = "dedicated"\n value = "batch"\n effect = "${effect}"\n}`;
const resource = (type: string, ...body: string[]) => lines(`resource "${type}" "main" {`, ...body, "}");
const call = (source: string, ...body: string[]) =>
  lines(`module "${source.replace(/\W/g, "")}" {`, `source = "${source}"`, ...body, "}");

const TAINT = '{ key = "dedicated", value = "batch", effect = "NO_SCHEDULE" }';
const AGENT_POOLS = "Microsoft.ContainerService/managedClusters/agentPools";
const GKE = "terraform-google-modules/kubernetes-engine/google";

const eks = (...more: string[]) =>
  resource("aws_eks_cluster", ...more) + resource("aws_eks_node_group", taintBlock("NO_SCHEDULE"));
const eksModule = (...more: string[]) =>
  call(
    "terraform-aws-modules/eks/aws",
    'version = "~> 20.0"',
    `eks_managed_node_groups = { batch = { taints = [${TAINT}] } }`,
    ...more,
  );
const gkePool = resource("google_container_node_pool", "node_config {", taintBlock("NO_SCHEDULE"), "}");
const gke = (...more: string[]) =>
  resource("google_container_cluster", "remove_default_node_pool = true", ...more) + gkePool;
const gkeModule = (...more: string[]) =>
  call(GKE, 'node_pools = [{ name = "batch" }]', `node_pools_taints = { all = [${TAINT}] }`, ...more);
const aks = (...more: string[]) =>
  resource("azurerm_kubernetes_cluster", "default_node_pool {", "only_critical_addons_enabled = true", "}", ...more);
const aksModule = (...more: string[]) => call("Azure/aks/azurerm", "only_critical_addons_enabled = true", ...more);
const digitalOcean = resource("digitalocean_kubernetes_cluster", "node_pool {", taintBlock("NoSchedule"), "}");
const linode = (...more: string[]) => resource("linode_lke_cluster", "pool {", taintBlock("NoSchedule"), "}", ...more);
const scaleway = (...more: string[]) =>
  resource("scaleway_k8s_cluster", ...more) + resource("scaleway_k8s_pool", taintBlock("NoSchedule", "taints"));

const eksctl = (name: string, ...more: string[]) =>
  lines(
    "apiVersion: eksctl.io/v1alpha5",
    "kind: ClusterConfig",
    `metadata: { name: ${name} }`,
    `managedNodeGroups: [{ name: batch, taints: [${DEDICATED}] }]`,
    ...more,
  );
const WHOLE = "iam: { withOIDC: true }";

const kops = (role: string, ...taints: string[]) =>
  lines(
    "apiVersion: kops.k8s.io/v1alpha2",
    "kind: InstanceGroup",
    `metadata: { name: ${role.toLowerCase()}, labels: { kops.k8s.io/cluster: shop } }`,
    `spec: { role: ${role}, taints: [${taints.join()}] }`,
    "---",
  );

/** The workloads and add-ons that are reported, each with its file. */
async function stranded(files: Files) {
  const findings = (await Project.open(files)).findings().filter(({ rule }) => rule === RULE);
  return findings.map(({ message, at }) => `${/"(.*?)"/.exec(message)?.[1]} ${nameOf(at.file)}`).sort();
}

const isAppStranded = async (files: Files) => (await stranded({ ...files, ...APP })).includes("worker app.yaml");

/** Whether the grid calls the worker stranded, and whether `why` takes its cluster for complete. */
async function otherViews(files: Files) {
  const { workspace, paths } = await Project.open(files);
  const grids = await makeGrids(workspace, paths, (at) => at, undefined, { judge: concernJudgeFor(workspace) });
  const rows = grids.flatMap(({ workloads }) => workloads).filter(({ name }) => name === "worker");
  const { answers } = await asked(files, "worker");
  return [...rows.map(({ isStranded }) => isStranded), ...answers.map(({ isComplete }) => isComplete)];
}

describe("a workload with no selector", () => {
  test.each([
    ["EKS", eks()],
    ["the EKS module", eksModule()],
    ["the EKS module beside its network", eksModule() + call("terraform-aws-modules/vpc/aws")],
    ["EKS with Auto Mode off", eks("compute_config {", "enabled = false", "}")],
    ["GKE", gke()],
    ["the GKE module", gkeModule()],
    ["AKS", aks()],
    ["the AKS module", aksModule()],
    ["DigitalOcean", digitalOcean],
    ["Linode", linode()],
    ["Scaleway", scaleway()],
  ])("is stranded where every pool of %s is tainted", async (_, text) => {
    expect(await isAppStranded({ "main.tf": text })).toBe(true);
  });

  test.each([
    ["a plain pool", eks() + 'resource "aws_eks_node_group" "plain" {}'],
    ["Auto Mode with no built-in pool", eks("compute_config {", "enabled = true", "}")],
    ["Auto Mode that may be on", eksModule("cluster_compute_config = { enabled = var.auto }") + 'variable "auto" {}'],
    ["hybrid nodes", eks("remote_network_config {}")],
    ["a Fargate profile", eks() + resource("aws_eks_fargate_profile")],
    ["the module's Fargate profile", eksModule("fargate_profiles = { apps = {} }")],
    ["Karpenter", eksModule() + call("terraform-aws-modules/eks/aws//modules/karpenter")],
    ["a module that is not read", eksModule() + call("example/extras/aws")],
    ["a local module that is missing", eksModule() + call("./extras")],
    ["an Auto Scaling group", eks() + resource("aws_autoscaling_group")],
    ["pools that cannot be computed", eksModule("self_managed_node_groups = var.groups") + 'variable "groups" {}'],
    [
      "pools that await a value",
      eksModule("self_managed_node_groups = var.groups") + 'variable "groups" { default = {} }',
    ],
    ["a cluster that may not be made", eks("count = length(data.aws_vpcs.all.ids)")],
    ["a cluster that is made elsewhere", gkePool],
    ["the default pool", resource("google_container_cluster") + gkePool],
    ["node auto-provisioning", gke("cluster_autoscaling {", "enabled = true", "}")],
    ["the module's auto-provisioning", gkeModule("cluster_autoscaling = { enabled = true }")],
    ["the module's default pool", gkeModule("initial_node_count = 1")],
    ["Autopilot", gke("enable_autopilot = true")],
    ["AKS auto-provisioning", aks("node_provisioning_profile {", 'mode = "Auto"', "}")],
    ["virtual nodes", aks("aci_connector_linux {}")],
    ["the module's virtual nodes", aksModule("aci_connector_linux_enabled = true")],
    ["pools that Linode's resource leaves alone", linode('external_pool_tags = ["external"]')],
    ["Scaleway's nodes from other clouds", scaleway('type = "multicloud"')],
    ["a cluster whose kinds of pool are not known", resource("oci_containerengine_cluster") + gkePool],
  ])("is not with %s", async (_, text) => {
    expect(await stranded({ "main.tf": text, ...APP })).toEqual([]);
  });

  test.each<[string, Files, boolean]>([
    ["eksctl makes the cluster", { "eks.yaml": eksctl("shop", WHOLE) }, true],
    ["eksctl makes its network", { "eks.yaml": eksctl("shop", "vpc: { nat: { gateway: Single } }") }, true],
    ["eksctl's file is named for the cluster", { "prod-cluster.yaml": eksctl("shop") }, true],
    ["that file names a network", { "cluster.yaml": eksctl("shop", "vpc: { id: vpc-0a }") }, false],
    ["eksctl's file is named for its groups", { "cluster-nodegroups.yaml": eksctl("shop") }, false],
    ["eksctl may only add a group", { "eks.yaml": eksctl("shop") }, false],
    [
      "eksctl has Auto Mode",
      { "eks.yaml": eksctl("shop", WHOLE, "autoModeConfig: { enabled: true, nodePools: [] }") },
      false,
    ],
    ["eksctl has Fargate", { "eks.yaml": eksctl("shop", WHOLE, "fargateProfiles: [{ name: apps }]") }, false],
    ["eksctl installs Karpenter", { "eks.yaml": eksctl("shop", WHOLE, "karpenter: { version: v1.2.1 }") }, false],
    ["kOps has all its groups", { "kops.yaml": kops("Master") + kops("Node", "a=b:NoSchedule") }, true],
    ["kOps has only workers", { "kops.yaml": kops("Node", "a=b:NoSchedule") }, false],
    ["kOps has only its control plane", { "kops.yaml": kops("Master") }, false],
    ["another root adds a plain pool", { "a/main.tf": eks(), "b/main.tf": resource("aws_eks_node_group") }, false],
    ["another folder installs Karpenter", { "a/main.tf": eks(), "b/release.yaml": "chart: karpenter\n" }, false],
    ["a script adds a pool", { "main.tf": aks(), "pools.sh": "az aks nodepool add --name apps\n" }, false],
    ["a Makefile adds a pool", { "main.tf": eks(), Makefile: "apps:\n\teksctl create nodegroup\n" }, false],
    ["Bicep adds a pool", { "main.tf": aks(), "pool.bicep": `resource a '${AGENT_POOLS}@2024-01-01' = {}\n` }, false],
    ["Bicep nests a pool", { "main.tf": aks(), "pool.bicep": "  resource a 'agentPools' = {}\n" }, false],
    ["an ARM template adds a pool", { "main.tf": aks(), "pool.json": `{ "type": "${AGENT_POOLS}" }` }, false],
    ["a role may read pools", { "main.tf": aks(), "role.json": `{ "Actions": ["${AGENT_POOLS}/read"] }` }, true],
    ["a comment names Karpenter", { "main.tf": `# No Karpenter yet.\n${eks()}` }, true],
    ["Karpenter's pools are there", { "main.tf": eks(), "pool.yaml": nodePool("gpu", "", DEDICATED) }, true],
    ["each cluster is tainted", { "a/main.tf": eks(), "b/main.tf": gke() }, true],
    ["one of two clusters is not complete", { "a/main.tf": eks(), "b/eks.yaml": eksctl("shop") }, false],
    ["the cluster is an example", { "examples/tainted/main.tf": eks() }, false],
  ])("where %s", async (_, files, expected) => {
    expect(await isAppStranded(files)).toBe(expected);
  });

  describe("that is sent to a cluster", () => {
    const argo = (destination: string) =>
      lines(
        "apiVersion: argoproj.io/v1alpha1",
        "kind: Application",
        "metadata: { name: apps }",
        `spec: { destination: { ${destination} }, source: { repoURL: "https://example.com/r.git", path: apps } }`,
      );
    const flux = (more = "") =>
      lines(
        "apiVersion: kustomize.toolkit.fluxcd.io/v1",
        "kind: Kustomization",
        "metadata: { name: apps, namespace: flux-system }",
        `spec: { ${more}path: ./apps, sourceRef: { kind: GitRepository, name: flux-system } }`,
      );
    const named = { "infra/main.tf": eks('name = "shop"') };
    const unnamed = { "infra/main.tf": eks() };
    const settings = { ".taintlint.yaml": "clusters:\n  shop: { paths: [infra, apps], complete: true }\n" };
    test.each<[string, Files, boolean]>([
      ["of another name", { ...named, "argo.yaml": argo("name: edge") }, false],
      ["by its address", { ...named, "argo.yaml": argo('server: "https://edge.example.com"') }, false],
      [
        "by a kubeConfig",
        { ...unnamed, "clusters/hub/a.yaml": flux("kubeConfig: { secretRef: { name: b } }, ") },
        false,
      ],
      ["of the same name", { ...named, "argo.yaml": argo("name: shop") }, true],
      ["that the settings name", { ...named, ...settings, "argo.yaml": argo("name: edge") }, true],
      ["that is Argo CD's own", { ...named, "argo.yaml": argo("name: in-cluster") }, true],
      ["that is Flux's own", { ...unnamed, "clusters/hub/a.yaml": flux() }, true],
    ])("%s", async (_, files, expected) => {
      const found = await stranded({ ...files, "apps/app.yaml": worker() });
      expect(found.includes("worker apps/app.yaml")).toBe(expected);
      expect(await otherViews({ ...files, "apps/app.yaml": worker() })).toEqual([expected, expected]);
    });
  });

  test("in an example or test is compared only with that one's cluster", async () => {
    const apps = ["examples/a/app.yaml", "examples/b/app.yaml", "test/app.yaml"];
    const files = Object.fromEntries(apps.map((file) => [file, worker()]));
    expect(await stranded({ ...files, "main.tf": aks() })).toEqual([]);
    expect(await otherViews({ "test/app.yaml": worker(), "main.tf": aks() })).toEqual([false, false]);
    expect(await stranded({ ...files, "examples/a/main.tf": aks() })).toEqual(["worker examples/a/app.yaml"]);
    const settings = "clusters:\n  shop: { paths: [main.tf, test] }\n";
    expect(await stranded({ ...files, "main.tf": aks(), ".taintlint.yaml": settings })).toEqual([
      "worker test/app.yaml",
    ]);
  });

  test("gets a toleration, and for the cluster's own pool only by a click", async () => {
    const pool = resource(
      "azurerm_kubernetes_cluster_node_pool",
      'name = "batch"',
      'node_taints = ["dedicated=batch:NoSchedule"]',
    );
    const files = { "main.tf": aks() + pool, "app.yaml": worker().replace("kind", "«kind»") };
    const [finding] = await check(files, RULE);
    expect(finding?.message).toBe(
      'The Deployment "worker" has no pool to run on. It does not tolerate "dedicated=batch:NoSchedule" on the azurerm_kubernetes_cluster_node_pool "batch", nor the taints of the other pool of the cluster, so its pods stay Pending. Add a toleration, or give the cluster a pool without taints.',
    );
    expect(finding?.fixes.map(({ applicability }) => applicability)).toEqual(["suggested", "manual"]);
    expect(fixed(files, finding)["app.yaml"]).toBe(worker(...TOLERATING));
  });

  test("is no worse off for a selector that most nodes meet, nor reported if that selects no pool", async () => {
    const selecting = (term: string) => stranded({ "main.tf": aks(), "app.yaml": worker(...requiring(term)) });
    expect(await selecting("{ key: kubernetes.io/os, operator: In, values: [linux] }")).toEqual(["worker app.yaml"]);
    expect(await selecting("{ key: team, operator: Exists }")).toEqual([]);
  });
});

test.each([
  ["for any node", [], ["worker app.yaml"]],
  ["for Linux", ["nodeSelector: { kubernetes.io/os: linux }"], ["worker app.yaml"]],
  ["for Windows", ["nodeSelector: { kubernetes.io/os: windows }"], []],
  ["for a GPU", ["containers: [{ name: exporter, image: nvidia/dcgm-exporter }]"], []],
])("a DaemonSet %s is stranded only on pools that it is meant for", async (_, spec, expected) => {
  expect(await stranded({ "main.tf": aks(), "app.yaml": workload("DaemonSet", ...spec) })).toEqual(expected);
});

describe("a chart that names no pool", () => {
  const chart = (...spec: string[]) => ({
    "web/Chart.yaml": "apiVersion: v2\nname: web\nversion: 1.0.0\n",
    "web/templates/app.yaml": worker(...spec),
  });
  const group = (name: string, ...body: string[]) => lines(`resource "aws_eks_node_group" "${name}" {`, ...body, "}");

  test("is rendered where every pool is tainted, even if another cluster has a plain one", async () => {
    const settings = "clusters:\n  a: { paths: [a, web] }\n  b: { paths: [b] }\n";
    const files = {
      "a/main.tf": aks(),
      "b/main.tf": resource("google_container_cluster"),
      ".taintlint.yaml": settings,
    };
    expect(await stranded({ ...files, ...chart() })).toEqual(["worker web/templates/app.yaml"]);
  });

  test("is rendered if it rules out the plain pool", async () => {
    const files = { "main.tf": eks() + group("arm", 'ami_type = "AL2023_ARM_64_STANDARD"') };
    const amd64 = chart("nodeSelector: { kubernetes.io/arch: amd64 }");
    expect(await stranded({ ...files, ...amd64 })).toEqual(["worker web/templates/app.yaml"]);
  });

  test("is spared beside a plain pool", async () => {
    const { workspace } = await Project.open({ "main.tf": eks() + group("plain") });
    const cluster = await workspace.placements.clusterAround(join(ROOT, "main.tf"));
    expect(cluster.isComplete).toBe(true);
    const required = RULES.find(({ id }) => id === RULE)?.requiredKeywords?.(cluster);
    expect(required?.filter((words) => words.every((word) => worker().includes(word)))).toEqual([]);
  });
});

describe("a managed add-on", () => {
  const addOns = (body: string) => eksModule("cluster_addons = {", `  ${body}`, "}");
  const configured = (settings: string) => addOns(`coredns = { configuration_values = jsonencode(${settings}) }`);
  const TOLERATION = '{ key = "dedicated", operator = "Exists" }';

  test.each([
    ["kube-dns", gke()],
    ["kube-dns", gkeModule()],
    ["coredns", digitalOcean],
    ["coredns", eks()],
    ["coredns", eksModule()],
    ["coredns", addOns("coredns = {}")],
    ["coredns", configured("{ tolerations = [] }")],
    [
      "aws-ebs-csi-driver",
      configured(`{ tolerations = [${TOLERATION}] }`).replace("coredns", "aws-ebs-csi-driver = {}\ncoredns"),
    ],
  ])("such as %s is reported once", async (name, text) => {
    expect(await stranded({ "main.tf": text })).toEqual([`${name} main.tf`]);
  });

  test.each<[string, Files]>([
    ["AKS keeps a pool for it", { "main.tf": aks() }],
    [
      "it tolerates the taint as shipped",
      { "main.tf": (gke() + addOns("coredns = {}")).replaceAll("dedicated", "CriticalAddonsOnly") },
    ],
    ["it is given a toleration", { "main.tf": configured(`{ tolerations = [${TOLERATION}] }`) }],
    ["its configuration is unknown", { "main.tf": addOns("coredns = { configuration_values = data.a.b.json }") }],
    ["its tolerations are unknown", { "main.tf": configured("{ tolerations = data.a.b.list }") }],
    ["EKS is told to leave it out", { "main.tf": eks("bootstrap_self_managed_addons = false") }],
    [
      "the module leaves it out",
      { "main.tf": eksModule().replace("20.0", "21.0").replace(`[${TAINT}]`, `{ a = ${TAINT} }`) },
    ],
    ["a script may patch it", { "main.tf": eks(), "setup.sh": "kubectl patch deployment coredns -p $PATCH\n" }],
    ["an unknown add-on may be it", { "main.tf": eks() + resource("aws_eks_addon", "addon_name = data.a.b.name") }],
    ["the module's add-ons are unknown", { "main.tf": eksModule("cluster_addons = data.a.b.map") }],
    ["eksctl leaves it out", { "eks.yaml": eksctl("shop", "addonsConfig: { disableDefaultAddons: true }") }],
  ])("is not if %s", async (_, files) => {
    expect(await stranded(files)).toEqual([]);
  });

  test("loses its shipped tolerations to a list that is given", async () => {
    const text = configured('{ tolerations = [{ key = "other", operator = "Exists" }] }');
    expect(await stranded({ "main.tf": text.replace("dedicated", "CriticalAddonsOnly") })).toEqual(["coredns main.tf"]);
  });

  test.each<[string, Files]>([
    ["the module", { "main.tf": addOns("«coredns» = {}") }],
    [
      "the module's second level",
      {
        "main.tf": eksModule("bootstrap_self_managed_addons = false", "cluster_addons = { «aws-ebs-csi-driver» = {} }"),
      },
    ],
    ["a configuration", { "main.tf": configured("{ replicaCount = 3 }").replace("coredns", "«coredns»") }],
    ["a list", { "main.tf": configured('{ tolerations = [{ key = "a" }] }').replace("coredns", "«coredns»") }],
    ["eksctl's default", { "eks.yaml": eksctl("shop", WHOLE).replace("kind", "«kind»") }],
    ["eksctl", { "eks.yaml": eksctl("shop", "addons:", "  - name: «coredns»") }],
    [
      "eksctl's string",
      {
        "eks.yaml": eksctl(
          "shop",
          "addons:",
          "  - name: «coredns»",
          "    configurationValues: |",
          "      replicaCount: 3",
        ),
      },
    ],
  ])("gets its toleration in %s", async (_, files) => {
    const [finding] = await check(files, RULE);
    expect(finding?.fixes.map(({ title }) => title)).toEqual(["Tolerate dedicated=batch:NoSchedule"]);
  });

  test.each(["\n", "\r\n"])("gets a configuration that keeps what it tolerates as shipped (%j)", async (newline) => {
    const saved = (...body: string[]) =>
      (eks() + lines('resource "aws_eks_addon" "«dns»" {', ...body, "}")).replaceAll("\n", newline);
    const files = { "main.tf": saved('  addon_name = "coredns"') };
    const [finding] = await check(files, RULE);
    expect(finding?.message).toContain("so its pods stay Pending and the cluster has no DNS");
    expect(fixed(files, finding)["main.tf"]).toBe(
      saved(
        '  addon_name = "coredns"',
        "  configuration_values = jsonencode({",
        "    tolerations = [",
        '      { key = "CriticalAddonsOnly", operator = "Exists" },',
        '      { key = "node-role.kubernetes.io/control-plane", operator = "Exists", effect = "NoSchedule" },',
        '      { key = "dedicated", operator = "Equal", value = "batch", effect = "NoSchedule" },',
        "    ]",
        "  })",
      ).replace(/[«»]/g, ""),
    );
  });
});
