// What misleading-seconds says of a pod's time on a node, and its silence, against the controller that evicts pods.
import { readFileSync } from "node:fs";
import { join } from "node:path";
import fc from "fast-check";
import { expect, onTestFinished, test } from "vitest";
import { stringify } from "yaml";
import { Project } from "../support/project";
import { request, type Cluster } from "./support/cluster";
import { startControlPlane } from "./support/control-plane";
import { mapInParallel } from "./support/tools";

const SEED = Number(process.env.SEED ?? 1);
const RUNS = Number(process.env.RUNS ?? 60);
const UNREACHABLE = "node.kubernetes.io/unreachable";
const PATIENCE = { timeout: 120_000, interval: 200 };

const one = <const T>(...choices: readonly T[]) => fc.constantFrom(...choices);

/** Long enough that no pod goes during the test. */
const seconds = one(undefined, 600, 900, 3600);
const exists = (key: string | undefined, tolerationSeconds?: number) => ({
  key,
  operator: "Exists",
  effect: "NoExecute",
  tolerationSeconds,
});

const tolerationOf = (...keys: readonly (string | undefined)[]) =>
  fc.oneof(
    { weight: 3, arbitrary: fc.tuple(one(...keys), seconds).map(([key, limit]) => exists(key, limit)) },
    { weight: 1, arbitrary: one(...keys).map((key) => ({ key, operator: "Exists" })) },
    { weight: 1, arbitrary: seconds.map((limit) => ({ ...exists("a", limit), operator: "Equal", value: "other" })) },
  );

/** The last toleration of each is sure to match. The files show a pool's own taints, and not one that comes later. */
const scene = fc.record({
  kind: one("ReplicaSet", "DaemonSet"),
  taints: one(["a"], ["a", "b"], [UNREACHABLE], [UNREACHABLE]),
  earlier: fc.array(tolerationOf(undefined, "a", "b", UNREACHABLE), { maxLength: 2 }),
  last: seconds,
});
type Scene = typeof scene extends fc.Arbitrary<infer T> ? T : never;

const isOwn = ({ taints }: Scene) => !taints.includes(UNREACHABLE);

function nodeOf(taints: readonly string[], name: string) {
  const amounts = { pods: "10" };
  return {
    apiVersion: "v1",
    kind: "Node",
    metadata: { name, labels: { pool: name } },
    spec: { taints: taints.map((key) => ({ key, effect: "NoExecute" })) },
    status: { capacity: amounts, allocatable: amounts },
  };
}

function workloadOf({ kind, taints, earlier, last }: Scene, name: string) {
  const labels = { app: name };
  const tolerations = [...earlier, ...taints.map((key, index) => exists(key, last && last + index))];
  const spec = { containers: [{ name: "app", image: "app" }], nodeSelector: { pool: name }, tolerations };
  const template = { metadata: { labels }, spec };
  return { apiVersion: "apps/v1", kind, metadata: { name }, spec: { selector: { matchLabels: labels }, template } };
}

/** The seconds that a user expects after reading the findings. With none, a pool keeps its pods, and an entry holds. */
async function told(each: Scene, name: string) {
  const text = stringify(workloadOf(each, name), { aliasDuplicateObjects: false });
  const files = { "node.yaml": stringify(nodeOf(isOwn(each) ? each.taints : [], name)), "app.yaml": text };
  const findings = (await Project.open(files)).findings().filter(({ rule }) => rule === "misleading-seconds");
  const finding = findings.find(({ message, at }) =>
    isOwn(each) ? message.includes("lands there again") : at.start > text.lastIndexOf("- key:"),
  );
  const stated = /(?:is evicted|evicts it) after (\d+) seconds/.exec(finding?.message ?? "")?.[1];
  const unsaid = isOwn(each) ? undefined : each.last;
  return { isReported: !!finding, seconds: Number((finding ? stated : unsaid) ?? Infinity), files };
}

test(`${RUNS} seeded pods are evicted after the time that misleading-seconds gives, or kept`, async () => {
  const { cluster, stop } = await startControlPlane({ schedules: true, evicts: true });
  onTestFinished(stop);
  const scenes = fc.sample(scene, { seed: SEED, numRuns: RUNS }).map((each, index) => ({ each, name: `s${index}` }));
  await mapInParallel(scenes, ({ each, name }) => create(cluster, "/api/v1/nodes", nodeOf(each.taints, name)));
  await mapInParallel(scenes, ({ each, name }) =>
    create(cluster, `/apis/apps/v1/namespaces/default/${each.kind.toLowerCase()}s`, workloadOf(each, name)),
  );
  const results = [];
  for (const { each, name } of scenes) results.push({ name, isOwn: isOwn(each), ...(await told(each, name)) });

  await expect.poll(() => evictionsIn(cluster).size, PATIENCE).toBe(RUNS);
  const real = evictionsIn(cluster);
  const compared = results.map((each) => ({ ...each, real: real.get(each.name) }));
  expect(compared.filter((each) => each.real !== each.seconds).slice(0, 3)).toEqual([]);

  const counts = [true, false].flatMap((own) =>
    [true, false].map(
      (reported) => results.filter((each) => each.isOwn === own && each.isReported === reported).length,
    ),
  );
  console.log(`loops, kept, overruled, as written: ${counts.join(", ")}`);
  expect(Math.min(...counts), "each answer is common").toBeGreaterThan(RUNS / 20);
});

async function create(cluster: Cluster, collection: string, object: object) {
  const { status, body } = await request(cluster, collection, JSON.stringify(object));
  expect(status, body).toBe(201);
}

/** By the workload's name, the seconds until its pod's eviction. The controller also logs each pod that it keeps. */
function evictionsIn({ folder }: Cluster) {
  const log = readFileSync(join(folder, "kube-controller-manager.log"), "utf8");
  const kept = log.matchAll(/tolerate forever.*"default\/(s\d+)-/g);
  const queued = log.matchAll(
    /Adding TimedWorkerQueue item.*"default\/(s\d+)-.*createTime="(.{19}).*firedTime="(.{19})/g,
  );
  const secondsAt = (time = "") => Date.parse(`${time}Z`) / 1000;
  return new Map([
    ...[...kept].map(([, name]) => [name, Infinity] as const),
    ...[...queued].map(([, name, from, to]) => [name, secondsAt(to) - secondsAt(from)] as const),
  ]);
}
