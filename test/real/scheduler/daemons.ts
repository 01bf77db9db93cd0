// Seeded clusters of a few pools and one DaemonSet. All share one control plane, and the label `site` keeps them apart.
import fc from "fast-check";
import { stringify } from "yaml";
import { one, taint, terms, tolerationFor } from "./pairs";

/** A state of a node is never a gap. */
const lasting = taint.filter(({ key }) => !key.startsWith("node.kubernetes.io/"));

const pool = fc.record({
  labels: fc.record({ pool: one("a", "b"), size: one("4", "8") }),
  taints: fc.uniqueArray(lasting, { maxLength: 2, selector: ({ key, effect }) => `${key}:${effect}` }),
});

const site = fc.array(pool, { minLength: 2, maxLength: 4 }).chain((pools) =>
  fc.record({
    pools: one(pools),
    writtenAs: one("Node", "NodePool"),
    terms: fc.option(terms, { freq: 2, nil: undefined }),
    tolerations: fc.array(tolerationFor(pools.flatMap(({ taints }) => taints)), { maxLength: 2 }),
  }),
);

export const sites = (seed: number, numRuns: number) =>
  fc.sample(site, { seed, numRuns, unbiased: true }).map((each, index) => ({ ...each, name: `site-${index}` }));

type Site = ReturnType<typeof sites>[number];

/** One for each pool, and one with no taint. */
export function nodesOfSite({ name, pools }: Site) {
  return [...pools, { labels: { pool: "a", size: "8" }, taints: [] }].map(({ labels, taints }, index) => ({
    apiVersion: "v1",
    kind: "Node",
    metadata: { name: `${name}-${index}`, labels: { ...labels, site: name } },
    spec: { taints: taints.map(({ key, value, effect }) => ({ key, value: value || undefined, effect })) },
    status: { allocatable: { pods: "100" } },
  }));
}

export function daemonSetOf({ name, terms }: Site, suffix: string, tolerations: readonly object[]) {
  const metadata = { name: `${name}-${suffix}`, labels: { site: `${name}-${suffix}` } };
  const spec = {
    containers: [{ name: "app", image: "app" }],
    nodeSelector: { site: name },
    affinity: terms && {
      nodeAffinity: { requiredDuringSchedulingIgnoredDuringExecution: { nodeSelectorTerms: terms } },
    },
    tolerations,
  };
  const template = { metadata: { labels: metadata.labels }, spec };
  const selector = { matchLabels: metadata.labels };
  return { apiVersion: "apps/v1", kind: "DaemonSet", metadata, spec: { selector, template } };
}

export function filesOfSite(site: Site): Record<string, string> {
  const pools = nodesOfSite(site).map(({ apiVersion, kind, metadata, spec }) =>
    site.writtenAs === "Node"
      ? { apiVersion, kind, metadata, spec }
      : {
          apiVersion: "karpenter.sh/v1",
          kind: "NodePool",
          metadata: { name: metadata.name },
          spec: { template: { metadata: { labels: metadata.labels }, spec } },
        },
  );
  const print = (object: object) => stringify(object, { aliasDuplicateObjects: false });
  return {
    "pools.yaml": pools.map(print).join("---\n"),
    "app.yaml": print(daemonSetOf(site, "written", site.tolerations)),
  };
}
