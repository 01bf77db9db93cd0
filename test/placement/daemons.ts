// Small DaemonSets for the tests of daemonset-gap.
import { lines } from "../support/manifests";
import { Project, type Files } from "../support/project";
import { BATCH, nodePool, workload } from "./platform";

export const RULE = "daemonset-gap";

/** A pool with no taint, beside the tainted one. */
export const GENERAL = { "pools/general.yaml": nodePool("general", "pool: general") };
export const POOLS = { ...GENERAL, ...BATCH };

export const daemon = (...spec: readonly string[]) => workload("DaemonSet", ...spec);
export const marked = (text: string) => text.replace("kind: DaemonSet", "«kind»: DaemonSet");
export const named = (name: string, text: string) => text.replace("name: worker", `name: ${name}`);
export const running = (...images: readonly string[]) =>
  `containers: [${images.map((image, index) => `{ name: c${index}, image: "${image}" }`).join(", ")}]`;

export const CRITICAL = "priorityClassName: system-node-critical";

/** With a node group for each of these, which may go on with more of its fields. */
export const eksctl = (cluster: string, ...groups: readonly string[]) =>
  lines(
    "apiVersion: eksctl.io/v1alpha5",
    "kind: ClusterConfig",
    `metadata: { name: ${cluster}, region: eu-west-1 }`,
    "managedNodeGroups:",
    ...groups.map((group) => `  - { name: ${group} }`),
  );

/** Each finding, as its rule and its severity. */
export async function found(files: Files) {
  return (await Project.open(files)).findings().map(({ rule, severity }) => `${rule} ${severity}`);
}

export const [INFO, WARNING] = [[`${RULE} info`], [`${RULE} warning`]];
