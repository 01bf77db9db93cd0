// The providers whose version matters, and what changes with it.
import gte from "semver/functions/gte";

export interface Provider {
  /** Its name in the `providerVersions` setting. */
  readonly name: string;
  readonly address: string;
  /** Oldest first. */
  readonly releases: readonly string[];
}

/** Every release that has `toleration` blocks. */
export const KUBERNETES_PROVIDER: Provider = {
  name: "kubernetes",
  address: "hashicorp/kubernetes",
  releases: `
    1.8.1 1.9.0 1.10.0 1.11.0 1.11.1 1.11.2 1.11.3 1.11.4 1.12.0 1.13.0 1.13.1 1.13.2 1.13.3 1.13.4
    2.0.0 2.0.1 2.0.2 2.0.3 2.1.0 2.2.0 2.3.0 2.3.1 2.3.2 2.4.0 2.4.1 2.5.0 2.5.1 2.6.0 2.6.1 2.7.0 2.7.1 2.8.0 2.9.0
    2.10.0 2.11.0 2.12.0 2.12.1 2.13.0 2.13.1 2.14.0 2.15.0 2.16.0 2.16.1 2.17.0 2.18.0 2.18.1 2.19.0
    2.20.0 2.21.0 2.21.1 2.22.0 2.23.0 2.24.0 2.25.0 2.25.1 2.25.2 2.26.0 2.27.0 2.28.0 2.28.1 2.29.0
    2.30.0 2.31.0 2.32.0 2.33.0 2.34.0 2.35.0 2.35.1 2.36.0 2.37.0 2.37.1 2.38.0
    3.0.0 3.0.1 3.1.0 3.2.0 3.2.1`
    .trim()
    .split(/\s+/),
};

/** Of a cloud's provider only the releases are listed at which something changes for a pool. */
export const GOOGLE_PROVIDER: Provider = {
  name: "google",
  address: "hashicorp/google",
  releases: ["2.0.0", "3.0.0", "3.34.0", "4.0.0", "5.0.0", "6.0.0", "7.0.0"],
};

export const GOOGLE_BETA_PROVIDER: Provider = {
  ...GOOGLE_PROVIDER,
  name: "google-beta",
  address: "hashicorp/google-beta",
};

export const AZURE_PROVIDER: Provider = {
  name: "azurerm",
  address: "hashicorp/azurerm",
  releases: ["2.0.0", "2.35.0", "2.47.0", "3.0.0", "4.0.0"],
};

const NODE_PREFIX = "node.kubernetes.io/";

const BUILT_IN_KEYS = [
  ...["not-ready", "unreachable", "unschedulable", "network-unavailable"],
  ...["memory-pressure", "disk-pressure", "pid-pressure"],
].map((condition) => NODE_PREFIX + condition);

const hasNodePrefix = (key: string): boolean => key.includes(NODE_PREFIX);
const isBuiltIn = (key: string): boolean => BUILT_IN_KEYS.includes(key);

/** What the provider leaves out when it reads tolerations back, from one version until the next row's. */
const READ_BACK = [
  { since: "1.8.1", pod: hasNodePrefix, template: hasNodePrefix },
  { since: "2.2.0", pod: isBuiltIn, template: isBuiltIn },
  { since: "2.38.0", pod: isBuiltIn, template: () => false },
];

/** Whether this version of the Kubernetes provider leaves a toleration with this key out of the state. */
export function hidesKey(version: string, holder: "pod" | "template", key: string): boolean {
  return READ_BACK.findLast(({ since }) => gte(version, since))?.[holder](key) ?? false;
}

/** The version from which on the key is read back; undefined if even the newest hides it. */
export function readsBackSince(holder: "pod" | "template", key: string): string | undefined {
  return READ_BACK[READ_BACK.findLastIndex((row) => row[holder](key)) + 1]?.since;
}

/** Before this version a `kubernetes_node_taint` adds one taint to the node's list. From it on, it sets the whole list. */
export const WHOLE_TAINT_LIST_SINCE = "2.20.0";

/** Before this version, an unknown field in an entry of a `kubernetes_manifest` fails the plan. Later it is dropped. */
export const DROPS_UNKNOWN_FIELDS_SINCE = "2.19.0";
