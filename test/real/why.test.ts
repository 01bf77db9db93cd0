// What `why` says of real pods, against the scheduler's own message, and whether its advice gets them a node.
import { setTimeout } from "node:timers/promises";
import { expect, onTestFinished, test } from "vitest";
import { parse, stringify } from "yaml";
import { headlineOf } from "../../server/src/placement/why-words";
import { Project, type Files } from "../support/project";
import { afterAdvice, reply } from "../support/why";
import { nodesOf, STATE_TAINTS, workloadsOf } from "./scheduler/fleet";
import { kubectl, request, type Cluster } from "./support/cluster";
import { startControlPlane } from "./support/control-plane";

const SEED = Number(process.env.SEED ?? 1);
const RUNS = Number(process.env.RUNS ?? 40);
const SETTLE_SECONDS = 120;

test(`why agrees with the scheduler on ${RUNS} seeded workloads, and its advice gets them bound`, async () => {
  const { cluster, stop } = await startControlPlane({
    schedules: true,
    controllers: "deployment,replicaset,statefulset,job",
  });
  onTestFinished(stop);
  const nodes = nodesOf(SEED);
  const workloads = workloadsOf(SEED, RUNS, nodes);
  const repository = Object.fromEntries(
    workloads.map((each) => [`${each.metadata.name}.yaml`, stringify(each, { aliasDuplicateObjects: false })]),
  );
  await run(cluster, ["create", "-f", "-"], JSON.stringify({ apiVersion: "v1", kind: "List", items: nodes }));
  await run(cluster, ["create", "-f", "-"], Object.values(repository).join("---\n"));
  // A pod that was refused before the scheduler had seen every node gets a new message.
  const isAnswered = (pod) => pod.spec.nodeName || messageOf(pod)?.startsWith(`0/${nodes.length} `);
  const pods = await podsOnce(cluster, (all) => all.length === RUNS && all.every(isAnswered));

  const dump = await run(cluster, ["get", "nodes,pods", "-A", "-o", "yaml"]);
  const both = await Project.open({ ...repository, "cluster.yaml": dump });
  const withNodes = await Project.open({
    ...repository,
    "nodes.json": await run(cluster, ["get", "nodes", "-o", "json"]),
  });
  const [atOnce, onceRestored, kinds] = [new Array<object>(), new Array<object>(), new Set<string>()];
  for (const pod of pods) {
    const { name, labels } = pod.metadata;
    const [{ answers: live }, { answers: declared }] = [await reply(both, name), await reply(withNodes, name)];
    const isBound = pod.spec.nodeName !== undefined;
    expect(
      [...live, ...declared].map(({ workload, outcome }) => [workload?.name, outcome]),
      name,
    ).toEqual([
      [labels.workload, isBound ? "bound" : "no-fit"],
      [labels.workload, isBound ? "fits" : "no-fit"],
    ]);
    const [answer] = live;
    if (isBound) {
      const fitting = declared[0]?.pools.flatMap(({ verdict, nodes }) => (verdict === "fits" ? nodes : []));
      expect(fitting, name).toContain(pod.spec.nodeName);
      continue;
    }
    const said = messageOf(pod).replace(/\. (no new claims|preemption).*/, ".");
    expect([headlineOf(answer!), headlineOf(declared[0]!)], name).toEqual([said, said]);

    const { advice } = answer!;
    expect(advice, name).not.toEqual([]);
    expect(JSON.stringify(advice.map(({ tolerations, edits }) => [tolerations, edits]))).not.toMatch(/node\.(kub|cil)/);
    for (const { kind } of advice) kinds.add(kind);
    for (const isAlternative of [false, true]) {
      const steps = advice.filter((step) => step.isAlternative === isAlternative);
      if (steps.length === 0 || steps.some(({ kind }) => kind === "select")) continue;
      const edited = podFrom(afterAdvice(repository, steps), labels.workload, isAlternative);
      (steps.some(({ kind }) => kind === "restore") ? onceRestored : atOnce).push(edited);
    }
  }
  console.log(
    `pods: ${pods.length}, Pending: ${pods.filter(({ spec }) => !spec.nodeName).length}, helped by an edit: ${atOnce.length}, by the nodes too: ${onceRestored.length}`,
  );
  expect([...kinds].sort()).toEqual(["correct", "restore", "select", "tolerate"]);

  await expectBound(cluster, atOnce);
  const stateKeys = Object.values(STATE_TAINTS).map(({ key }) => key);
  const restored = nodes.map((node) => ({
    ...node,
    spec: { taints: node.spec.taints.filter(({ key }) => !stateKeys.includes(key)) },
  }));
  await run(cluster, ["replace", "-f", "-"], JSON.stringify({ apiVersion: "v1", kind: "List", items: restored }));
  await expectBound(cluster, onceRestored);
});

async function run(cluster: Cluster, args: readonly string[], input?: string) {
  const { status, stdout, stderr } = await kubectl(cluster, input ? [...args, "--validate=false"] : args, input);
  expect(status, stderr).toBe(0);
  return stdout;
}

const messageOf = ({ status }) => status.conditions?.find(({ reason }) => reason === "Unschedulable")?.message;

/** A pod as the edited workload would make it. */
function podFrom(files: Files, workload: string, isAlternative: boolean) {
  const { spec } = parse(files[`${workload}.yaml`]!);
  const name = `${workload}-${isAlternative ? "other" : "after"}`;
  return { apiVersion: "v1", kind: "Pod", metadata: { name }, spec: spec.template?.spec ?? spec };
}

async function expectBound(cluster: Cluster, pods: readonly { metadata?: { name: string } }[]) {
  expect(pods.length).toBeGreaterThan(2);
  await run(cluster, ["create", "-f", "-"], JSON.stringify({ apiVersion: "v1", kind: "List", items: pods }));
  const names = pods.map(({ metadata }) => metadata?.name);
  await podsOnce(
    cluster,
    (all) => all.filter(({ metadata, spec }) => names.includes(metadata.name) && spec.nodeName).length === names.length,
  );
}

async function podsOnce(cluster: Cluster, isSettled: (pods) => boolean) {
  for (const deadline = Date.now() + SETTLE_SECONDS * 1000; ; await setTimeout(300)) {
    const { items } = JSON.parse((await request(cluster, "/api/v1/pods")).body);
    if (isSettled(items)) return items;
    const waiting = items.filter(({ spec }) => !spec.nodeName).map((pod) => `${pod.metadata.name}: ${messageOf(pod)}`);
    if (Date.now() > deadline) throw new Error(`After ${SETTLE_SECONDS} s these have no node:\n${waiting.join("\n")}`);
  }
}
