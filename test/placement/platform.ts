// Small pools and workloads for the tests of placement.
import { join } from "node:path";
import { placementAround } from "../../server/src/project/placement/listed-workloads";
import { indented, lines } from "../support/manifests";
import { Project, ROOT, type Files } from "../support/project";

export const DEDICATED = "{ key: dedicated, value: batch, effect: NoSchedule }";

export const nodePool = (name: string, labels: string, ...taints: readonly string[]) =>
  lines(
    "apiVersion: karpenter.sh/v1",
    "kind: NodePool",
    `metadata: { name: ${name} }`,
    "spec:",
    "  template:",
    `    metadata: { labels: { ${labels} } }`,
    "    spec:",
    `      taints: [${taints.join(", ")}]`,
  );

export const namedNode = (name: string, labels: string, ...taints: readonly string[]) =>
  lines(
    "apiVersion: v1",
    "kind: Node",
    `metadata: { name: ${name}, labels: { ${labels} } }`,
    `spec: { taints: [${taints.join(", ")}] }`,
  );

/** One pool, labelled `pool=batch` and tainted `dedicated=batch:NoSchedule`. */
export const BATCH = { "pools/batch.yaml": nodePool("batch", "pool: batch", DEDICATED) };

export const workload = (kind: string, ...spec: readonly string[]) =>
  lines(
    "apiVersion: apps/v1",
    `kind: ${kind}`,
    "metadata:",
    "  name: worker",
    "spec:",
    "  template:",
    "    spec:",
    ...indented(
      6,
      spec.some((line) => line.startsWith("containers")) ? spec : ["containers: [{ name: app, image: app }]", ...spec],
    ),
  );

export const worker = (...spec: readonly string[]) => workload("Deployment", ...spec);

export const PINNED = ["nodeSelector:", "  «pool: batch»"];
export const SELECTING = ["nodeSelector:", "  pool: batch"];
export const TOLERATING = [
  "tolerations:",
  "  - key: dedicated",
  "    operator: Equal",
  "    value: batch",
  "    effect: NoSchedule",
];

export const requiring = (...terms: readonly string[]) => [
  "affinity:",
  "  nodeAffinity:",
  "    requiredDuringSchedulingIgnoredDuringExecution:",
  "      nodeSelectorTerms:",
  ...terms.map((term) => `        - matchExpressions: [${term}]`),
];

/** For each workload, such as `Deployment worker (values-prod.yaml)`, its verdict on each pool. */
export async function verdicts(files: Files) {
  const { workspace } = await Project.open(files);
  const { cluster, workloads } = await placementAround(workspace, join(ROOT, "any"));
  return Object.fromEntries(
    workloads.map((each) => [
      [each.resourceKind, each.name, each.variant && `(${each.variant})`].filter(Boolean).join(" "),
      cluster.pools.map((pool) => cluster.fit(each, pool).verdict).join(" "),
    ]),
  );
}
