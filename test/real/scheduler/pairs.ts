// Seeded pairs of a node and a pod. The words are few, so that near misses are common.
import fc from "fast-check";

const GPU = "example.com/gpu";
const KEYS = [
  "dedicated",
  "Dedicated",
  "spot",
  GPU,
  "node.kubernetes.io/not-ready",
  "node.kubernetes.io/network-unavailable",
];
const VALUES = ["", "batch", "Batch"];
const LABELS = ["pool", "disk", "size"];
const LABEL_VALUES = ["a", "b", "4", "8"];

export const one = <const T>(...choices: readonly T[]) => fc.constantFrom(...choices);
const rarely = <T>(value: fc.Arbitrary<T>) =>
  fc.oneof({ weight: 3, arbitrary: one(undefined) }, { weight: 1, arbitrary: value });

const effect = one("NoSchedule", "NoSchedule", "NoExecute", "PreferNoSchedule");
export const taint = fc.record({ key: one(...KEYS), value: one(...VALUES), effect });
export type Taint = typeof taint extends fc.Arbitrary<infer T> ? T : never;

/** Mostly one that is meant for a taint of the node, with any part of it left out or wrong. */
export const tolerationFor = (taints: readonly Taint[]) =>
  fc
    .record({
      aim: taints.length > 0 ? one(...taints) : taint,
      other: taint,
      key: one("same", "same", "same", "same", "other", "none"),
      value: one("same", "same", "other", "none", "exists", "exists"),
      effect: one("same", "same", "same", "other", "none"),
      isSpeltOut: fc.boolean(),
      seconds: rarely(one(0, 60)),
    })
    .map(({ aim, other, isSpeltOut, seconds, ...how }) => {
      const part = (name: keyof Taint) =>
        how[name] === "same" ? aim[name] : how[name] === "other" ? other[name] : undefined;
      const isExists = how.value === "exists" || how.key === "none";
      return {
        key: part("key"),
        operator: isExists ? "Exists" : isSpeltOut ? "Equal" : undefined,
        value: isExists ? undefined : part("value"),
        effect: part("effect"),
        tolerationSeconds: part("effect") === "NoExecute" ? seconds : undefined,
      };
    });

const expression = fc.oneof(
  fc.record({ key: one(...LABELS), operator: one("In", "NotIn"), values: fc.subarray(LABEL_VALUES, { minLength: 1 }) }),
  fc.record({ key: one(...LABELS), operator: one("Exists", "DoesNotExist") }),
  fc.record({ key: one(...LABELS), operator: one("Gt", "Lt"), values: one(["4"], ["6"], ["8"]) }),
);
export const terms = fc.array(fc.record({ matchExpressions: fc.array(expression, { minLength: 1, maxLength: 2 }) }), {
  minLength: 1,
  maxLength: 2,
});

const pair = fc
  .record({
    labels: fc.dictionary(one(...LABELS), one(...LABEL_VALUES), { minKeys: 1 }),
    taints: fc.uniqueArray(taint, { minLength: 1, maxLength: 3, selector: ({ key, effect }) => `${key}:${effect}` }),
    writtenAs: one("Node", "NodePool", "aws_eks_node_group"),
  })
  .chain((node) => {
    const selector = fc.subarray(Object.entries(node.labels)).map(Object.fromEntries);
    return fc.record({
      node: one(node),
      kind: one("Pod", "Pod", "DaemonSet"),
      nodeSelector: fc.oneof({ weight: 7, arbitrary: selector }, { weight: 1, arbitrary: one({ pool: "a" }) }),
      terms: fc.option(terms, { freq: 2, nil: undefined }),
      tolerations: fc.array(tolerationFor(node.taints), { maxLength: 2 }),
      runtimeClass: rarely(
        fc.record({
          nodeSelector: rarely(one({ zone: "a" })),
          tolerations: fc.array(tolerationFor(node.taints), { minLength: 1, maxLength: 1 }),
        }),
      ),
      hostNetwork: fc.boolean(),
      // Nothing tells whether the cluster of a plain Node has the plugin that this needs.
      resource: node.writtenAs === "Node" ? one(undefined) : one(GPU, undefined),
    });
  });

export type Pair = typeof pair extends fc.Arbitrary<infer T> ? T : never;

export const pairs = (seed: number, numRuns: number) => fc.sample(pair, { seed, numRuns, unbiased: true });
