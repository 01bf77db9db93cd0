// A seeded cluster of a few pools, some of whose nodes are in a bad state, and workloads that aim at them.
import fc from "fast-check";

const one = <const T>(...choices: readonly T[]) => fc.constantFrom(...choices);
const ZONE = "topology.kubernetes.io/zone";

const taint = fc.record({
  key: one("dedicated", "spot", "example.com/gpu"),
  value: one("", "batch", "true"),
  effect: one("NoSchedule", "NoSchedule", "NoExecute", "PreferNoSchedule"),
});
const taints = fc.uniqueArray(taint, { maxLength: 2, selector: ({ key, effect }) => `${key}:${effect}` });

export const STATE_TAINTS = {
  pressed: { key: "node.kubernetes.io/memory-pressure", effect: "NoSchedule" },
  starting: { key: "node.cilium.io/agent-not-ready", value: "true", effect: "NoSchedule" },
};

/** Each pool's nodes, by their state. */
const POOLS = {
  a: ["well", "well", "cordoned"],
  b: ["well", "pressed"],
  c: ["well", "well"],
  d: ["cordoned", "cordoned"],
  e: ["starting", "starting"],
  f: ["pressed"],
};

export function nodesOf(seed: number) {
  const amounts = { pods: "200", cpu: "8", memory: "8Gi" };
  const own = fc.sample(taints, { seed, numRuns: Object.keys(POOLS).length, unbiased: true });
  return Object.entries(POOLS).flatMap(([pool, states], index) =>
    states.map((state, number) => ({
      apiVersion: "v1",
      kind: "Node",
      metadata: { name: `${pool}-${number}`, labels: { pool, [ZONE]: `zone-${number}`, size: String(2 ** index) } },
      spec: { taints: [...own[index]!, STATE_TAINTS[state] ?? []].flat(), unschedulable: state === "cordoned" },
      status: { capacity: amounts, allocatable: amounts },
    })),
  );
}

type Node = ReturnType<typeof nodesOf>[number];

const expression = fc.oneof(
  fc.record({ key: one(ZONE), operator: one("In", "NotIn"), values: one(["zone-0"], ["zone-1", "zone-2"]) }),
  fc.record({ key: one("size"), operator: one("Gt", "Lt"), values: one(["1"], ["4"], ["16"]) }),
  fc.record({ key: one("pool", "disk"), operator: one("Exists", "DoesNotExist") }),
);

/** It has a toleration for some of the node's own taints, which may be a little off. */
const aimingAt = ({ metadata, spec }: Node) =>
  fc.record({
    kind: one("Deployment", "StatefulSet", "Job", "Pod", "pinned"),
    pool: one(...Array<string>(6).fill(metadata.labels.pool), "none", undefined),
    terms: fc.option(fc.array(expression, { minLength: 1, maxLength: 2 }), { freq: 2, nil: undefined }),
    node: one(metadata.name),
    tolerations: fc.tuple(
      ...spec.taints
        .filter((each) => !Object.values(STATE_TAINTS).includes(each))
        .map((each) => one([each], [], [], [{ ...each, value: "Batch" }], [{ ...each, effect: "PreferNoSchedule" }])),
    ),
  });

export function workloadsOf(seed: number, count: number, nodes: readonly Node[]) {
  const samples = fc.sample(one(...nodes).chain(aimingAt), { seed, numRuns: count, unbiased: true });
  return samples.map(({ kind, pool, terms, node, tolerations }, index) => {
    const name = index % 7 === 0 ? `w${index}-with-a-name-that-is-too-long-for-that-of-its-pod` : `w${index}`;
    // The DaemonSet controller gives each pod such a term.
    const pinned = [{ matchFields: [{ key: "metadata.name", operator: "In", values: [node] }] }];
    const nodeSelectorTerms = kind === "pinned" ? pinned : terms?.map((each) => ({ matchExpressions: [each] }));
    const spec = {
      containers: [{ name: "app", image: "app" }],
      restartPolicy: kind === "Job" ? "Never" : "Always",
      nodeSelector: pool && { pool },
      affinity: nodeSelectorTerms && {
        nodeAffinity: { requiredDuringSchedulingIgnoredDuringExecution: { nodeSelectorTerms } },
      },
      tolerations: tolerations.flat().length > 0 ? tolerations.flat() : undefined,
    };
    const labels = { workload: name };
    if (kind === "Pod" || kind === "pinned") return { apiVersion: "v1", kind: "Pod", metadata: { name, labels }, spec };
    const template = { metadata: { labels }, spec };
    return kind === "Job"
      ? { apiVersion: "batch/v1", kind, metadata: { name }, spec: { template } }
      : { apiVersion: "apps/v1", kind, metadata: { name }, spec: { selector: { matchLabels: labels }, template } };
  });
}
