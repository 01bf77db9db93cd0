import { describe, expect, test } from "vitest";
import { accountOf, headlineOf } from "../../server/src/placement/why-words";
import { daemonSet, documents, nodePool, PLATFORM, workload } from "../support/grid-fixtures";
import { lines } from "../support/manifests";
import type { Files } from "../support/project";
import { afterAdvice } from "../support/why";
import { asked, dump, node, pod, taint } from "./fixtures";

const POOLS = { "pools.yaml": documents([nodePool("gpu", "gpu", "costly"), nodePool("batch", "batch")]) };
const ON_BATCH = "nodeSelector: {team: batch}";

/** The advice, once it is seen to leave nothing to advise. */
async function adviceThatHelps(files: Files, name = "web") {
  const { answers, advice } = await asked(files, name);
  const after = await asked(afterAdvice(files, answers[0]?.advice ?? []), name);
  expect(after.answers.map(({ outcome, advice }) => [outcome, advice])).toEqual([["fits", []]]);
  return advice;
}

describe("in a repository", () => {
  test("each pool has its verdict, with the text that decides it", async () => {
    const { answers, where } = await asked({ ...POOLS, "web.yaml": workload("web", ON_BATCH) }, "web");
    const { headline, pools } = accountOf(answers[0]!);
    expect(headline).toBe(
      "0/2 pools are available: 1 pool(s) didn't match Pod's node affinity/selector, 1 pool(s) had untolerated taint(s).",
    );
    expect(
      pools.map(({ label, text, reasons }) => [label, text, ...reasons.flatMap(({ text, at }) => [text, where(at)])]),
    ).toEqual([
      ["blocked", "batch", "untolerated taint batch=yes:NoSchedule", "pools.yaml:20"],
      ["not selected", "gpu", "needs team=batch, and has team=gpu", "web.yaml:8"],
    ]);
  });

  test("what is unknown has its gap and remedy, and no advice", async () => {
    const { answers, where, advice } = await asked(PLATFORM, "batch");
    expect(answers[0]?.outcome).toBe("unknown");
    expect(answers[0]?.pools[0]?.gaps.map(({ reason, remedy, at }) => [reason, remedy, where(at)])).toEqual([
      ["The RuntimeClass is not in scope.", expect.stringContaining("Add its manifest"), "apps/batch.yaml:8"],
    ]);
    expect(advice).toEqual([]);
  });

  test("one that fits is told what is not judged, and gets advice only for a pool that is asked about", async () => {
    const { answers, advice } = await asked(PLATFORM, "web");
    expect([accountOf(answers[0]!).notes, advice]).toEqual([
      [expect.stringContaining("Resources, volumes and pod affinity")],
      [],
    ]);
    expect((await asked(PLATFORM, { name: "web", pool: { name: "gpu" } })).advice).toEqual([
      'tolerate apps/web.yaml:8 To run on the pool "gpu", tolerate "gpu=yes:NoSchedule".',
    ]);
  });

  test("the pool with the fewest taints is the nearest, unless it is the control plane", async () => {
    const reserved = { "control.yaml": nodePool("control", "node-role.kubernetes.io/control-plane") };
    const web = { "web.yaml": workload("web") };
    expect(await adviceThatHelps({ ...POOLS, ...web })).toEqual([expect.stringContaining('pool "batch"')]);
    expect(await adviceThatHelps({ "gpu.yaml": nodePool("gpu", "gpu", "costly"), ...reserved, ...web })).toEqual([
      expect.stringContaining('tolerate "gpu=yes:NoSchedule" and "costly=yes:NoSchedule"'),
    ]);
  });

  test("a near miss is corrected, and only the other taints get an entry", async () => {
    const web = workload("web", "tolerations:", "  - {key: gpu, value: 'Yes'}");
    expect(await adviceThatHelps({ "gpu.yaml": nodePool("gpu", "gpu", "costly"), "web.yaml": web })).toEqual([
      expect.stringMatching(/^correct web.yaml:9 .*Change the value to "yes"\.$/),
      expect.stringMatching(/^tolerate web.yaml:9 .* tolerate "costly=yes:NoSchedule"\.$/),
    ]);
  });

  test("a DaemonSet is told how to get onto every pool that it selects", async () => {
    const files = { ...POOLS, "plain.yaml": nodePool("plain"), "agent.yaml": daemonSet("web") };
    expect(await adviceThatHelps(files)).toEqual([expect.stringContaining('the pools "batch" and "gpu" too')]);
  });

  test.each([
    ["{team: bacth}", 'No pool meets "team=bacth". Did you mean "team=batch"?'],
    ["{Team: batch}", 'No pool meets "Team=batch". Did you mean "team"?'],
    ["{team: other}", 'No pool meets "team=other". The pools have "team in (gpu,batch)". Change the selector'],
    [
      "{team: gpu, karpenter.sh/nodepool: batch}",
      'No pool has all that it selects. Nearest, the pool "batch" lacks "team=gpu".',
    ],
  ])("the selector %s, which no pool meets, is named", async (selector, message) => {
    const { advice } = await asked({ ...POOLS, "web.yaml": workload("web", `nodeSelector: ${selector}`) }, "web");
    expect(advice).toEqual([expect.stringContaining(`select web.yaml:8 ${message}`)]);
  });

  test("a chart's edit goes into its values", async () => {
    const chart = {
      "web/Chart.yaml": "apiVersion: v2\nname: web\nversion: 0.1.0\n",
      "web/values.yaml": "replicas: 1\ntolerations: []\n",
      "web/templates/web.yaml": workload("web", ON_BATCH, "tolerations: {{- toYaml .Values.tolerations | nindent 8 }}"),
    };
    expect(await adviceThatHelps({ ...POOLS, ...chart })).toEqual([
      expect.stringMatching(/^tolerate web\/values.yaml:2 /),
    ]);
  });

  test("Terraform's edit is shown as HCL", async () => {
    const text = lines(
      'resource "kubernetes_pod_v1" "web" {',
      '  metadata { name = "web" }',
      "  spec {",
      '    node_selector = { team = "batch" }',
      "  }",
      "}",
    );
    const files = { ...POOLS, "main.tf": text };
    await adviceThatHelps(files);
    expect(accountOf((await asked(files, "web")).answers[0]!).advice[0]?.code[0]).toBe("toleration {");
  });

  test("clusters with one answer share it, and the worst comes first", async () => {
    const overlay = (name: string, pool: string) => ({
      [`${name}/kustomization.yaml`]: `resources: [../base, ${pool}]\n`,
    });
    const files = {
      "base/kustomization.yaml": "resources: [web.yaml]\n",
      "base/web.yaml": workload("web", ON_BATCH),
      "open/kustomization.yaml": "resources: [pool.yaml]\n",
      "open/pool.yaml": nodePool("batch"),
      "prod/pool.yaml": nodePool("batch", "batch"),
      ...overlay("dev", "../open"),
      ...overlay("staging", "../open"),
      ...overlay("prod", "pool.yaml"),
    };
    const { answers } = await asked(files, "web");
    expect(answers.map(({ clusters, outcome }) => `${clusters.join()} ${outcome}`)).toEqual([
      "prod no-fit",
      "dev,staging fits",
    ]);
  });
});

describe("on live nodes", () => {
  const [NAME, OWNER] = ["web-6d4cf56db6-x7k2p", "ReplicaSet/web-6d4cf56db6"];
  const BATCH = { taints: [taint("batch", "yes")] };
  const selecting = { nodeSelector: { team: "batch" } };

  test("nodes are counted as the scheduler does, and like ones are split where a selector tells them apart", async () => {
    const zone = (name: string) => ({ team: "batch", "topology.kubernetes.io/zone": name });
    const live = dump(
      ...["a", "a", "b"].map((name, index) => node(`batch-${index}`, zone(name), BATCH)),
      node("plain", {}),
      node("closed", {}, { unschedulable: true }),
      pod(NAME, OWNER, { nodeSelector: zone("a") }, "0/5 nodes are available: so it is."),
    );
    const [answer] = (await asked({ "live.yaml": live }, NAME)).answers;
    const { headline, about, notes } = accountOf(answer!);
    expect(headline).toBe(
      "0/5 nodes are available: 1 node(s) didn't match Pod's node affinity/selector, 1 node(s) were unschedulable, 3 node(s) had untolerated taint(s).",
    );
    expect(answer?.pools.slice(0, 2).map(({ verdict, nodes }) => `${verdict} ${nodes.join()}`)).toEqual([
      "blocked batch-0,batch-1",
      "not-selected batch-2",
    ]);
    expect([about[0]?.text, notes[0]]).toEqual([
      "Made by the Deployment web, which is not among the files.",
      "The scheduler said: 0/5 nodes are available: so it is.",
    ]);
    expect(answer?.advice).toMatchObject([
      {
        at: undefined,
        edits: [],
        tolerations: [{ key: "batch", operator: "Equal", value: "yes", effect: "NoSchedule" }],
      },
    ]);
  });

  test.each([
    [{ unschedulable: true }, "is cordoned. Once the work there is done, run `kubectl uncordon one`."],
    [{ taints: [taint("node.kubernetes.io/disk-pressure")] }, "is short of disk space. Kubernetes takes the taint off"],
    [{ taints: [taint("ToBeDeletedByClusterAutoscaler", "1")] }, "is about to be removed."],
    [{ taints: [taint("node.cilium.io/agent-not-ready", "true")] }, "has not finished starting. Cilium's agent takes"],
  ])("%j is a state to end, and never to tolerate", async (spec, message) => {
    for (const app of [workload("web"), daemonSet("other")]) {
      const files = { "live.yaml": dump(node("one", {}, spec), pod(NAME, OWNER)), "web.yaml": app };
      const { answers, advice } = await asked(files, "web");
      expect(advice).toEqual([expect.stringContaining(`The node "one" ${message}`)]);
      expect(answers).toMatchObject([{ outcome: "no-fit", advice: [{ kind: "restore", tolerations: [], edits: [] }] }]);
    }
  });

  test("a pool that needs no edit comes first, and one that needs only an edit is another way", async () => {
    const live = dump(
      node("one", {}, { unschedulable: true }),
      node("two", { team: "batch" }, BATCH),
      pod(NAME, OWNER),
    );
    const [answer] = (await asked({ "live.yaml": live }, NAME)).answers;
    expect(accountOf(answer!).advice.map(({ text }) => text)).toEqual([
      expect.stringContaining("kubectl uncordon one"),
      'Another way: To run on the node "two", tolerate "batch=yes:NoSchedule".',
    ]);
  });

  test("a node's name goes into a command only if a shell would leave it alone", async () => {
    const live = dump(node("a;reboot", {}, { unschedulable: true }), pod(NAME, OWNER));
    expect((await asked({ "live.yaml": live }, NAME)).advice).toEqual([
      expect.stringContaining("`kubectl uncordon NODE`"),
    ]);
  });

  test("the edit for a live pod is in its workload, and once it is made there is only to deploy it", async () => {
    const live = dump(node("one", { team: "batch" }, BATCH), pod(NAME, OWNER, selecting));
    const files = { "live.yaml": live, "web.yaml": workload("web", ON_BATCH) };
    const { answers, advice } = await asked(files, NAME);
    expect(advice).toEqual([expect.stringMatching(/^tolerate web.yaml:8 /)]);
    const after = await asked(afterAdvice(files, answers[0]!.advice), NAME);
    expect([after.who, after.advice]).toEqual([
      [`${NAME} < Deployment web: no-fit`],
      [expect.stringMatching(/^deploy web.yaml:2 /)],
    ]);
  });

  test("a live taint is traced to the pool that declares it", async () => {
    const live = dump(node("one", { team: "batch" }, BATCH), pod(NAME, OWNER, selecting));
    const { answers, where } = await asked({ ...POOLS, "live.yaml": live }, NAME);
    const [taint] = answers[0]?.pools.find(({ name }) => name === "one")?.blockers ?? [];
    expect([taint?.at, taint?.declaredAt].map(where)).toEqual(["live.yaml:13", "pools.yaml:20"]);
  });

  test("of several overlays, a live pod is led to the one that it looks like", async () => {
    const overlay = (team: string) => ({
      [`${team}/kustomization.yaml`]: "resources: [../base]\npatches: [{path: web.yaml}]\n",
      [`${team}/web.yaml`]: workload("web", `nodeSelector: {team: ${team}}`),
    });
    const files = {
      "live.yaml": dump(node("one", { team: "batch" }, BATCH), pod(NAME, OWNER, selecting)),
      "base/kustomization.yaml": "resources: [web.yaml]\n",
      "base/web.yaml": workload("web"),
      ...overlay("gpu"),
      ...overlay("batch"),
    };
    expect((await asked(files, NAME)).advice).toEqual([expect.stringMatching(/^tolerate batch\/web.yaml:/)]);
  });

  test("a DaemonSet's pod is tried on its own node alone", async () => {
    const pinned = (name: string) => {
      const nodeSelectorTerms = [{ matchFields: [{ key: "metadata.name", operator: "In", values: [name] }] }];
      const affinity = { nodeAffinity: { requiredDuringSchedulingIgnoredDuringExecution: { nodeSelectorTerms } } };
      return pod(`agent-${name}`, "DaemonSet/agent", { affinity });
    };
    const live = dump(node("one", {}, BATCH), node("two", {}, BATCH), node("plain", {}), pinned("two"), pinned("gone"));
    const files = { "live.yaml": live, "agent.yaml": daemonSet("agent") };
    const { answers, advice } = await asked(files, "agent-two");
    expect(headlineOf(answers[0]!)).toBe(
      "0/3 nodes are available: 1 node(s) had untolerated taint(s), 2 node(s) didn't satisfy plugin(s) [NodeAffinity].",
    );
    expect(advice).toEqual([expect.stringMatching(/^tolerate agent.yaml:/)]);
    expect((await asked(files, "agent-gone")).advice).toEqual([expect.stringContaining('There is no node "gone".')]);
  });

  test("a live pod has all that admission adds, so its RuntimeClass and resources leave nothing unknown", async () => {
    const spec = {
      runtimeClassName: "kata",
      containers: [{ name: "app", resources: { limits: { "example.com/gpu": 1 } } }],
    };
    const live = dump(node("one", {}, { taints: [taint("example.com/gpu")] }), pod(NAME, OWNER, spec));
    expect((await asked({ "live.yaml": live }, NAME)).who).toEqual([`${NAME}: no-fit`]);
  });

  test("a pool of the files that has no node yet does not make a live pod fit", async () => {
    const files = { "pool.yaml": nodePool("batch"), "live.yaml": dump(node("one", {}), pod(NAME, OWNER, selecting)) };
    const { answers, advice } = await asked(files, NAME);
    expect([answers[0]?.outcome, advice]).toEqual(["no-fit", []]);
    expect(accountOf(answers[0]!).notes[0]).toBe(
      "It fits batch as the files declare it, but no node is like that now.",
    );
  });
});
