import { describe, expect, test } from "vitest";
import { check } from "../support/check";
import { lines } from "../support/manifests";
import { fixed, mapTexts, nameOf, Project } from "../support/project";
import {
  CRITICAL,
  daemon,
  eksctl,
  found,
  GENERAL,
  INFO,
  marked,
  named,
  POOLS,
  RULE,
  running,
  WARNING,
} from "./daemons";
import { BATCH, DEDICATED, namedNode, nodePool, requiring, SELECTING, TOLERATING, worker } from "./platform";

const FLUENT_BIT = running("fluent/fluent-bit:3.1");
const taint = (key: string, value = "", effect = "NoSchedule") =>
  `{ key: ${key}, ${value && `value: "${value}", `}effect: ${effect} }`;
const beside = (pool: string, app: string) => found({ ...GENERAL, "pool.yaml": pool, "app.yaml": app });

describe("a DaemonSet that does not tolerate a pool's taint", () => {
  test.each(["\n", "\r\n"])("is an info with no evidence, and gets the toleration (%j)", async (newline) => {
    const saved = (text: string) => text.replaceAll("\n", newline);
    const files = mapTexts({ ...POOLS, "app.yaml": marked(daemon()) }, saved);
    const [finding] = await check(files, RULE);
    expect(finding).toMatchObject({
      severity: "info",
      message:
        'The DaemonSet "worker" does not tolerate "dedicated=batch:NoSchedule" on the NodePool "batch", so those nodes go without it. Add a toleration, or rule those nodes out with a node affinity.',
      related: [{ at: { file: expect.stringContaining("batch.yaml") } }],
      fixes: [{ safe: false }],
    });
    expect(fixed(files, finding)["app.yaml"]).toBe(saved(daemon(...TOLERATING)));
  });

  test.each([
    ["It is node-critical", CRITICAL],
    ["It tolerates every NoExecute taint", "tolerations: [{ operator: Exists, effect: NoExecute }]"],
    ["It runs Calico, a network agent", running("docker.io/calico/node:v3.28.0")],
    [
      "It runs a CSI driver's node plugin, a storage agent",
      running("disks:1", "sig-storage/csi-node-driver-registrar"),
    ],
    ["It runs Fluent Bit, a log agent", FLUENT_BIT],
    ["It runs the Prometheus node exporter, a metrics agent", running("quay.io/prometheus/node-exporter:v1.8.2")],
    ["It runs Falco, a security agent", running("falcosecurity/falco-no-driver:0.39.0")],
  ])("is a warning: %s", async (claim, spec) => {
    const [finding] = await check({ ...POOLS, "app.yaml": marked(daemon(spec)) }, RULE);
    expect(finding).toMatchObject({ severity: "warning", message: expect.stringContaining(claim) });
  });

  test.each([
    [running("mirror.example.com:5000/hub/fluent/fluent-bit:3.1"), WARNING],
    [running("fluent-bit@sha256:0a1b"), WARNING],
    [running("example.com/mirrored-calico-node:v3@sha256:0a1b"), WARNING],
    [running("registry.datadoghq.com/agent:7"), WARNING],
    [running("${REGISTRY}/fluent-bit:${TAG:=3}"), WARNING],
    [running("${IMAGE}"), INFO],
    [running("node:22"), INFO],
    [running("example.com/agent:7"), INFO],
    [running("example.com/not-fluent-bit:1"), INFO],
    [running("fluent-bit/other:1"), INFO],
    [running("other:fluent-bit"), INFO],
    [running("ingress:1", "fluent/fluent-bit:3.1"), INFO],
    ["priorityClassName: system-cluster-critical", INFO],
    ["tolerations: [{ operator: Exists, effect: NoExecute, tolerationSeconds: 300 }]", INFO],
    ["tolerations: [{ operator: Exists, effect: PreferNoSchedule }]", INFO],
  ])("weighs %s", async (spec, expected) => {
    expect(await found({ ...POOLS, "app.yaml": daemon(spec) })).toEqual(expected);
  });

  test("is known by its own name too", async () => {
    expect(await found({ ...POOLS, "app.yaml": named("node-exporter", daemon()) })).toEqual(WARNING);
    expect(await found({ ...POOLS, "app.yaml": named("node-exporter-setup", daemon()) })).toEqual(INFO);
  });

  test("gets one finding for all pools, and an entry for each taint", async () => {
    const pools = [
      nodePool("a", "", taint("team", "a")),
      nodePool("b", "", taint("team", "b"), taint("spot", "", "NoExecute")),
      nodePool("c", "", taint("team", "a")),
    ];
    const files = { ...GENERAL, "pools.yaml": pools.join("---\n"), "app.yaml": marked(daemon("tolerations: []")) };
    const [finding] = await check(files, RULE);
    expect(finding?.message).toContain(
      '"team=a:NoSchedule" on the pools "a" and "c", nor "team=b:NoSchedule" and "spot:NoExecute" on the NodePool "b", so',
    );
    expect(finding?.related).toHaveLength(4);
    const entries = finding?.fixes.map(({ title }) =>
      fixed(files, finding, title)["app.yaml"]?.match(/(?<=key: |value: )\w+/g),
    );
    expect(entries).toEqual([
      ["team", "a", "team", "b", "spot"],
      ["team", "spot"],
    ]);
  });

  test("counts the pools past twenty, and is fixed for them all", async () => {
    const pools = Array.from({ length: 23 }, (_, index) => nodePool(`p${index}`, "", taint(`k${index}`)));
    const [finding] = await check({ "pools.yaml": pools.join("---\n"), "app.yaml": marked(daemon()) }, RULE);
    expect(finding?.message).toContain('the NodePool "p19", nor the taints of 3 other pools, so');
  });

  test("follows an edit to the pool", async () => {
    const project = await Project.open({ ...POOLS, "app.yaml": daemon() });
    expect(project.summary("app.yaml")).toEqual([`app.yaml:2 ${RULE}`]);
    project.edit("pools/batch.yaml", nodePool("batch", "pool: batch"));
    expect(project.summary("app.yaml")).toEqual([]);
  });
});

describe("nothing is said", () => {
  test.each([
    ["of a Deployment", worker(FLUENT_BIT)],
    ["if it tolerates the taint", daemon(FLUENT_BIT, ...TOLERATING)],
    ["if it tolerates every taint", daemon(FLUENT_BIT, "tolerations: [{ operator: Exists }]")],
    ["if it selects another pool", daemon(FLUENT_BIT, "nodeSelector: { pool: general }")],
    ["if it rules the pool out", daemon(FLUENT_BIT, ...requiring("{ key: pool, operator: NotIn, values: [batch] }"))],
    ["if it asks for a label that nodes may lack", daemon(CRITICAL, "nodeSelector: { nvidia.com/gpu.present: x }")],
    ["if it asks for what Karpenter may not choose", daemon(CRITICAL, "nodeSelector: { kubernetes.io/arch: arm64 }")],
    ["if its list is not known", daemon(FLUENT_BIT, "tolerations: ${TOLERATIONS}")],
    ["if its selector is not known", daemon(FLUENT_BIT, "nodeSelector: { pool: '${POOL}' }")],
    ["of values for a chart that is not there", lines("kind: DaemonSet", "tolerations: []")],
  ])("%s", async (_, app) => {
    expect(await found({ ...POOLS, "app.yaml": app })).toEqual([]);
  });

  test.each([
    ["a soft taint", nodePool("it", "", taint("spot", "", "PreferNoSchedule"))],
    ["a startup taint", nodePool("it", "", taint("node.cilium.io/agent-not-ready", "true", "NoExecute"))],
    ["one that is still on a node", namedNode("it", "", taint("node.cilium.io/agent-not-ready", "true", "NoExecute"))],
    ["a node that is shut down", namedNode("it", "", taint("node.kubernetes.io/out-of-service", "", "NoExecute"))],
    ["a node that is about to go", namedNode("it", "", taint("ToBeDeletedByClusterAutoscaler", "1"))],
    ["a virtual node", namedNode("it", "type: virtual-kubelet", taint("virtual-kubelet.io/provider", "azure"))],
    ["a Windows pool", nodePool("it", "kubernetes.io/os: windows", DEDICATED)],
    ["a pool that is tainted as one", nodePool("it", "", taint("os", "windows"))],
  ])("of %s", async (_, pool) => {
    expect(await beside(pool, daemon(FLUENT_BIT))).toEqual([]);
  });
});

describe("it is meant for", () => {
  test("a Windows pool if it asks for Windows", async () => {
    const pools = [nodePool("a", "kubernetes.io/os: windows"), nodePool("b", "kubernetes.io/os: windows", DEDICATED)];
    expect(await beside(pools.join("---\n"), daemon("nodeSelector: { kubernetes.io/os: windows }"))).toEqual(INFO);
  });

  test.each([
    ["{ key: kubernetes.io/arch, operator: In, values: [amd64, arm64] }", WARNING],
    ["{ key: eks.amazonaws.com/compute-type, operator: NotIn, values: [fargate, auto] }", WARNING],
    ["{ key: eks.amazonaws.com/compute-type, operator: In, values: [hybrid] }", []],
    ["{ key: nvidia.com/gpu.present, operator: DoesNotExist }", []],
  ])("any usual node, or not: %s", async (term, expected) => {
    const cluster = eksctl("shop", "general", `batch, taints: [${DEDICATED}]`);
    expect(await found({ "cluster.yaml": cluster, "app.yaml": daemon(FLUENT_BIT, ...requiring(term)) })).toEqual(
      expected,
    );
  });

  test.each([
    [running("app"), []],
    [running("aws-ebs-csi-driver:v1"), []],
    [FLUENT_BIT, WARNING],
  ])("the control plane only on evidence, and not for storage: %s", async (spec, expected) => {
    const pool = nodePool("it", "", taint("node-role.kubernetes.io/control-plane"));
    expect(await beside(pool, daemon(spec))).toEqual(expected);
  });

  const PLUGIN = daemon(
    running("nvcr.io/nvidia/k8s-device-plugin:v0.17.0"),
    CRITICAL,
    "tolerations: [{ key: nvidia.com/gpu, operator: Exists }]",
  );
  test.each([
    ["", [DEDICATED], []],
    ["gpu: 'false'", [DEDICATED], []],
    ["", [taint("aws.amazon.com/neuron")], []],
    ["", [taint("amd.com/gpu")], []],
    ["", [taint("nvidia.com/gpu"), DEDICATED], WARNING],
    ["accelerator: nvidia-l4", [DEDICATED], WARNING],
  ])("the pools with its hardware: {%s} %j", async (labels, taints, expected) => {
    expect(await beside(nodePool("it", labels, ...taints), PLUGIN)).toEqual(expected);
  });

  test("no pool in particular, as a plugin for some other device", async () => {
    const volumes = "volumes: [{ name: a, hostPath: { path: /var/lib/kubelet/device-plugins } }]";
    expect(await found({ ...POOLS, "app.yaml": daemon(CRITICAL, volumes) })).toEqual([]);
  });
});

describe("a pool with a copy of its own", () => {
  const general = daemon(FLUENT_BIT);
  const copy = (...spec: readonly string[]) => named("copy", daemon(...spec, ...TOLERATING));

  test.each([
    ["in the same file", { "app.yaml": `${general}---\n${copy(FLUENT_BIT, ...SELECTING)}` }],
    ["in another", { "app.yaml": general, "big/copy.yaml": copy(running("example.com/fluent-bit:4"), ...SELECTING) }],
  ])("is served by it, %s", async (_, files) => {
    expect(await found({ ...POOLS, ...files })).toEqual([]);
  });

  test.each([
    ["another program", copy(...SELECTING)],
    ["one that runs everywhere", copy(FLUENT_BIT)],
  ])("is not served by %s", async (_, other) => {
    expect(await found({ ...POOLS, "app.yaml": general, "other.yaml": other })).toEqual(WARNING);
  });

  test("goes without once the copy is gone", async () => {
    const project = await Project.open({ ...POOLS, "app.yaml": general, "copy.yaml": copy(FLUENT_BIT, ...SELECTING) });
    expect(project.summary("app.yaml")).toEqual([]);
    project.edit("copy.yaml", "");
    expect(project.summary("app.yaml")).toEqual([`app.yaml:2 ${RULE}`]);
  });
});

describe("one fault gives one finding", () => {
  const NEAR = "tolerations: [{ key: dedicated, value: Batch }]";

  test("a near miss", async () => {
    expect(await found({ ...POOLS, "app.yaml": daemon(FLUENT_BIT, NEAR) })).toEqual(["near-miss-toleration warning"]);
  });

  test("but another pool is another fault", async () => {
    const files = { ...POOLS, "spot.yaml": nodePool("spot", "", taint("spot")), "app.yaml": daemon(NEAR) };
    const [gap] = (await Project.open(files)).findings();
    expect(gap?.message).toContain('tolerate "spot:NoSchedule" on the NodePool "spot", so');
  });

  test.each([
    ["tied to its pools", { ...POOLS, "app.yaml": daemon(...SELECTING) }, ["untolerated-taint warning"]],
    ["in a cluster that may have others", { ...BATCH, "app.yaml": daemon() }, INFO],
    [
      "in a complete cluster",
      { ...BATCH, "app.yaml": daemon(), ".taintlint.yaml": "clusters: { prod: { paths: ['**'], complete: true } }" },
      ["untolerated-taint warning"],
    ],
  ])("left with no pool, %s", async (_, files, expected) => {
    expect(await found(files)).toEqual(expected);
  });
});

describe("one fault", () => {
  const MASTER = "tolerations: [{ key: «node-role.kubernetes.io/master», effect: NoSchedule }]";
  const controlPlane = nodePool("control", "", taint("node-role.kubernetes.io/control-plane"));

  test("is a warning about the retired key, if that keeps an agent off the control plane", async () => {
    const files = { ...GENERAL, "pool.yaml": controlPlane, "app.yaml": daemon(FLUENT_BIT, MASTER) };
    const [finding] = await check(files, "legacy-taint-key");
    expect(finding).toMatchObject({ severity: "warning", message: expect.stringContaining('the NodePool "control"') });
  });

  test("stays an info if the agent does not select the control plane", async () => {
    const app = daemon(FLUENT_BIT, "nodeSelector: { pool: general }", MASTER.replace(/[«»]/g, ""));
    expect(await beside(controlPlane, app)).toEqual(["legacy-taint-key info"]);
  });

  test("is not mended in a chart's schema", async () => {
    const spec = "tolerations: {{ toJson .Values.tolerations }}";
    const project = await Project.open({
      ...POOLS,
      "agent/Chart.yaml": "apiVersion: v2\nname: agent\nversion: 1.0.0\n",
      "agent/values.yaml": "tolerations: []\n",
      "agent/values.schema.yaml": "type: object\nproperties:\n  tolerations: { type: array }\n",
      "agent/templates/app.yaml": daemon(spec),
    });
    const edited = project.findings().flatMap(({ fixes }) => fixes.flatMap(({ changes }) => changes));
    expect(new Set(edited.map(({ file }) => nameOf(file)))).toEqual(new Set(["agent/values.yaml"]));
  });
});

describe("with several clusters", () => {
  const clusters = (dev: string) => ({
    "dev/cluster.yaml": eksctl("dev", "general", dev),
    "prod/cluster.yaml": eksctl("prod", "general", `batch, taints: [${DEDICATED}]`),
  });
  const SPOT = `spot, taints: [${taint("spot")}]`;

  test("one that may go to any is reported only if each has a gap", async () => {
    expect(await found({ ...clusters("spot"), "apps/app.yaml": daemon() })).toEqual([]);
    expect(await found({ ...clusters(SPOT), "apps/app.yaml": daemon() })).toEqual(INFO);
  });

  const overlays = {
    "base/app.yaml": daemon(),
    "base/kustomization.yaml": "resources: [app.yaml]\n",
    "dev/kustomization.yaml": "resources: [../base]\n",
    "prod/kustomization.yaml": "resources: [../base]\n",
  };

  test("the finding names the cluster that has it", async () => {
    const [finding] = (await Project.open({ ...clusters("spot"), ...overlays })).findings();
    expect(finding?.message).toMatch(
      /the pool "batch" of the ClusterConfig, so .* This holds for prod, in the cluster "prod"\.$/,
    );
  });

  test("and the pools of them all", async () => {
    const project = await Project.open({ ...clusters(SPOT), ...overlays });
    const [finding, ...others] = project.findings();
    expect(others).toEqual([]);
    expect(finding?.message).toMatch(
      /"spot" of .* "dev" and "prod"\. It also holds for the pool "batch" of the ClusterConfig\.$/,
    );
    expect(finding?.related).toHaveLength(2);
    expect(await found(project.settled("all"))).toEqual([]);
  });
});
