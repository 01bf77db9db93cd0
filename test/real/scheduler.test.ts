// Our answer for a pod and a node, against that of kube-scheduler and the DaemonSet controller.
import { setTimeout } from "node:timers/promises";
import { beforeAll, expect, test } from "vitest";
import { parse } from "yaml";
import { verdicts } from "../placement/platform";
import { Project } from "../support/project";
import { daemonSetOf, filesOfSite, nodesOfSite, sites } from "./scheduler/daemons";
import { filesOf, nodeOf, probeOf, runtimeClassOf, workloadOf } from "./scheduler/objects";
import { pairs } from "./scheduler/pairs";
import { request, type Cluster } from "./support/cluster";
import { startControlPlane } from "./support/control-plane";
import { mapInParallel } from "./support/tools";

const SEED = Number(process.env.SEED ?? 1);
const RUNS = Number(process.env.RUNS ?? 200);
const SITES = Math.ceil(RUNS / 8);
const SETTLE_SECONDS = 180;

const COLLECTIONS: Record<string, string> = {
  Node: "/api/v1/nodes",
  RuntimeClass: "/apis/node.k8s.io/v1/runtimeclasses",
  Pod: "/api/v1/namespaces/default/pods",
  DaemonSet: "/apis/apps/v1/namespaces/default/daemonsets",
};

let cluster: Cluster;

beforeAll(async () => {
  const started = await startControlPlane({ schedules: true });
  cluster = started.cluster;
  return started.stop;
}, SETTLE_SECONDS * 1000);

test(`${RUNS} seeded pairs of a pod and a node get the scheduler's answer`, async () => {
  const named = pairs(SEED, RUNS).map((pair, index) => ({ pair, name: `pair-${index}` }));
  await create(
    cluster,
    named.flatMap(({ pair, name }) => [nodeOf(pair, name), runtimeClassOf(pair, name) ?? []].flat()),
  );
  await untilNodesAreSeen(cluster, "last-pair");
  await create(
    cluster,
    named.flatMap(({ pair, name }) => [workloadOf(pair, name), probeOf(pair, name)]),
  );
  const scheduled = await untilSettled(cluster);

  const results = [];
  for (const { pair, name } of named) {
    const real = scheduled.has(name) ? "fits" : scheduled.has(`${name}-probe`) ? "blocked" : "not-selected";
    const files = filesOf(pair, name);
    results.push({ real, ours: Object.values(await verdicts(files)).join(), files });
  }
  expect(results.filter(({ real, ours }) => real !== ours).slice(0, 3)).toEqual([]);

  const counts = ["fits", "blocked", "not-selected"].map(
    (answer) => results.filter(({ real }) => real === answer).length,
  );
  console.log(`fits, blocked, not selected: ${counts.join(", ")}`);
  expect(Math.min(...counts), "each answer is common").toBeGreaterThan(RUNS / 6);
});

test(`daemonset-gap names the nodes that get no pod in ${SITES} seeded clusters, and its fix gives them one`, async () => {
  const judged = [];
  for (const site of sites(SEED, SITES)) {
    const project = await Project.open(filesOfSite(site));
    const findings = project.findings();
    const pools = findings
      .filter(({ rule }) => rule === "daemonset-gap")
      .flatMap(({ related }) => related.flatMap(({ message }) => /(?<=")site-[\w-]+/.exec(message) ?? []));
    const hasOthers = findings.some(({ rule }) => rule === "near-miss-toleration" || rule === "untolerated-taint");
    const { tolerations } = parse(project.settled("all")["app.yaml"] ?? "").spec.template.spec;
    judged.push({ site, named: [...new Set(pools)].sort(), hasOthers, tolerations });
  }
  await create(
    cluster,
    judged.flatMap(({ site }) => nodesOfSite(site)),
  );
  await untilNodesAreSeen(cluster, "last-site");
  await create(
    cluster,
    judged.flatMap(({ site, tolerations }) => [
      daemonSetOf(site, "written", site.tolerations),
      daemonSetOf(site, "fixed", tolerations),
      daemonSetOf(site, "anywhere", [{ operator: "Exists" }]),
    ]),
  );
  const nodesWith = await untilDaemonsRun(cluster);

  for (const { site, named, hasOthers } of judged) {
    const [written, fixed, selected] = ["written", "fixed", "anywhere"].map((each) =>
      nodesWith(`${site.name}-${each}`),
    );
    const missed = selected.filter((node) => !written.includes(node));
    // Another rule may have taken some of the pools.
    expect(hasOthers ? named.filter((node) => missed.includes(node)) : missed, JSON.stringify(site)).toEqual(named);
    expect(fixed, JSON.stringify(site)).toEqual(selected);
  }
  const exact = judged.filter(({ hasOthers }) => !hasOthers);
  const counts = [true, false].map((hasGap) => exact.filter(({ named }) => named.length > 0 === hasGap).length);
  console.log(`with a gap, with none: ${counts.join(", ")}`);
  expect(Math.min(...counts), "each answer is common").toBeGreaterThan(SITES / 10);
});

/** Gives the nodes that a DaemonSet has a pod on, once each has all that its controller wants. */
async function untilDaemonsRun(cluster: Cluster) {
  return until("Not every DaemonSet got its pods", async () => {
    const [sets, pods] = [await list(cluster, "DaemonSet", "site"), await list(cluster, "Pod", "site")];
    const nodesWith = (name: string): string[] =>
      pods.flatMap(({ metadata, spec }) => (metadata.labels.site === name && spec.nodeName) || []).sort();
    const isDone = ({ metadata, status }) =>
      status.observedGeneration && nodesWith(metadata.name).length === status.desiredNumberScheduled;
    return sets.every(isDone) ? nodesWith : undefined;
  });
}

function create(cluster: Cluster, objects: readonly { kind: string }[]) {
  return mapInParallel(objects, async (object) => {
    const { status, body } = await request(cluster, COLLECTIONS[object.kind] ?? "", JSON.stringify(object));
    expect(status, body).toBe(201);
  });
}

/** All objects of a kind, or those with a label. */
const list = async (cluster: Cluster, kind: string, label = "") =>
  JSON.parse((await request(cluster, `${COLLECTIONS[kind]}?labelSelector=${label}`)).body).items;

async function until<T>(what: string, read: () => Promise<T | undefined>) {
  for (const deadline = Date.now() + SETTLE_SECONDS * 1000; Date.now() < deadline; await setTimeout(500)) {
    const result = await read();
    if (result !== undefined) return result;
  }
  throw new Error(`${what} within ${SETTLE_SECONDS} s.`);
}

/** A pod that is refused before its node is known would pass for blocked. Both controllers see nodes in order. */
async function untilNodesAreSeen(cluster: Cluster, name: string) {
  const [pair] = pairs(SEED, 1);
  if (!pair) throw new Error("There is no pair.");
  const plain = {
    ...pair,
    kind: "DaemonSet",
    node: { ...pair.node, taints: [] },
    nodeSelector: {},
    terms: undefined,
    runtimeClass: undefined,
  } as const;
  await create(cluster, [nodeOf(plain, name), workloadOf(plain, name)]);
  await until("The last node got no pod", async () =>
    (await list(cluster, "Pod")).find(({ spec }) => spec.nodeName === name),
  );
}

/** The names of the pods and DaemonSets that have a node, once every one has had its answer. */
function untilSettled(cluster: Cluster) {
  return until("Not every pod had an answer", async () => {
    const sets = await list(cluster, "DaemonSet");
    const pods = await list(cluster, "Pod");
    const nameOf = ({ metadata }) => metadata.labels?.pair ?? metadata.name;
    const made = new Set(pods.map(nameOf));
    const isDone = (set) =>
      set.status.observedGeneration && (set.status.desiredNumberScheduled === 0 || made.has(nameOf(set)));
    const isAnswered = ({ spec, status }) =>
      spec.nodeName || status.conditions?.some(({ reason }) => reason === "Unschedulable");
    return sets.every(isDone) && pods.every(isAnswered)
      ? new Set(pods.filter(({ spec }) => spec.nodeName).map(nameOf))
      : undefined;
  });
}
