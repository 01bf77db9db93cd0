// Pools and workloads for the grid. A pool has its name on line 3, and a workload its kind on line 2.
import { indented, lines } from "./manifests";

/** It has the label `team: NAME`, and its taints from line 9 on. */
export const nodePool = (name: string, ...taints: readonly string[]) =>
  lines(
    "apiVersion: karpenter.sh/v1",
    "kind: NodePool",
    `metadata: {name: ${JSON.stringify(name)}}`,
    "spec:",
    "  template:",
    `    metadata: {labels: {team: ${JSON.stringify(name)}}}`,
    "    spec:",
    `      taints:${taints.length === 0 ? " []" : ""}`,
    ...taints.map((key) => `        - {key: ${key}, value: "yes", effect: NoSchedule}`),
  );

/** Its pods' spec starts on line 8. */
export const workload = (name: string, ...spec: readonly string[]) =>
  lines(
    "apiVersion: apps/v1",
    "kind: Deployment",
    `metadata: {name: ${JSON.stringify(name)}}`,
    "spec:",
    "  template:",
    "    spec:",
    ...indented(6, ["containers: [{name: app, image: app}]", ...spec]),
  );

export const daemonSet = (name: string, ...spec: readonly string[]) =>
  workload(name, ...spec).replace("Deployment", "DaemonSet");

export const documents = (all: readonly string[]) => all.join("---\n");

/** Has each verdict. */
export const PLATFORM = {
  "pools/general.yaml": nodePool("general"),
  "pools/gpu.yaml": nodePool("gpu", "gpu", "costly"),
  "apps/batch.yaml": workload("batch", "runtimeClassName: elsewhere"),
  "apps/trainer.yaml": workload("trainer", "nodeSelector: {team: gpu}", "tolerations: [{operator: Exists}]"),
  "apps/web.yaml": workload("web", "tolerations: [{key: costly, operator: Exists}]"),
};

/** With no bare tag, which would be taken for a placeholder. */
export const MARKUP = '<img src="x" onerror="document.title=1">&amp;';
