// What bears on how long a pod stays on a node, and on who replaces it.

export const UNREACHABLE = "node.kubernetes.io/unreachable";
export const NOT_READY = "node.kubernetes.io/not-ready";

/** The NoExecute taints of a node that has failed. They have no value. */
export const FAILURE_KEYS: readonly string[] = [UNREACHABLE, NOT_READY];

/** A limit of a year or more is a way of saying "for ever". */
export const ENDLESS_SECONDS = 365 * 24 * 60 * 60;

/** The kinds whose pods never finish, and are replaced when they are evicted. */
export const LONG_RUNNING_KINDS: ReadonlySet<string> = new Set([
  ...["Deployment", "StatefulSet", "DaemonSet", "ReplicaSet", "ReplicationController"],
  ...["Rollout", "Prometheus"],
]);

export const HOSTNAME_LABEL = "kubernetes.io/hostname";

/** The folders in which kubelets look for static pods, and those that repositories keep them in. */
export const STATIC_POD_PATH = /static[-_]?(pod|manifest)|kubernetes[\\/]manifests|pod-manifests|kubelet\.d[\\/]/i;
