// What `kubectl get nodes,pods -A` prints, with pods of about 5 KB as YAML.
import { stringify } from "yaml";

export type Format = "yaml" | "json";

const TIME = "2025-03-04T10:11:12Z";
const uid = (n: number | string) => `6f1c2a90-3b7e-4c58-9d21-${String(n).padStart(12, "0")}`;
const DIGEST = `sha256:${"4e9a1c07".repeat(8)}`;

const DEFAULT_TOLERATIONS = ["not-ready", "unreachable"].map((name) => ({
  effect: "NoExecute",
  key: `node.kubernetes.io/${name}`,
  operator: "Exists",
  tolerationSeconds: 300,
}));

const condition = (type: string) => ({ lastProbeTime: null, lastTransitionTime: TIME, status: "True", type });
const MOUNTS = [{ mountPath: "/var/run/secrets/kubernetes.io/serviceaccount", name: "api-access", readOnly: true }];
const probe = (path: string) => ({ failureThreshold: 3, httpGet: { path, port: 8080 }, periodSeconds: 10 });

/** With no node it is Pending. */
function podOf(name: string, pool: string, tolerated: string, nodeName?: string) {
  const image = "registry.example.com/team/app:1.42.0";
  const resources = { limits: { memory: "512Mi" }, requests: { cpu: "100m", memory: "256Mi" } };
  const env = Array.from({ length: 16 }, (_, n) => ({
    name: `SETTING_NUMBER_${n}`,
    value: `https://svc-${n}.example`,
  }));
  const sources = [
    { serviceAccountToken: { expirationSeconds: 3607, path: "token" } },
    { configMap: { items: [{ key: "ca.crt", path: "ca.crt" }], name: "kube-root-ca.crt" } },
    {
      downwardAPI: { items: [{ fieldRef: { apiVersion: "v1", fieldPath: "metadata.namespace" }, path: "namespace" }] },
    },
  ];
  const owner = { apiVersion: "apps/v1", controller: true, kind: "ReplicaSet", name: "app-5d8f7c", uid: uid(1) };
  return {
    apiVersion: "v1",
    kind: "Pod",
    metadata: {
      annotations: { "example.com/owner": "Zoë's team", "example.com/config": '{"a":1}\n', "prometheus.io/port": "80" },
      creationTimestamp: TIME,
      labels: { "app.kubernetes.io/name": "app", "app.kubernetes.io/part-of": "shop", "pod-template-hash": "5d8f7c" },
      name,
      namespace: "shop",
      ownerReferences: [owner],
      resourceVersion: "81234567",
      uid: uid(2),
    },
    spec: {
      containers: [
        {
          ...{ env, image, imagePullPolicy: "IfNotPresent", livenessProbe: probe("/live"), name: "app" },
          ...{ ports: [{ containerPort: 8080, name: "http", protocol: "TCP" }], readinessProbe: probe("/ready") },
          ...{ resources, terminationMessagePath: "/dev/termination-log", volumeMounts: MOUNTS },
        },
      ],
      dnsPolicy: "ClusterFirst",
      nodeName,
      nodeSelector: { pool },
      ...{ preemptionPolicy: "PreemptLowerPriority", priority: 0, restartPolicy: "Always" },
      ...{ schedulerName: "default-scheduler", securityContext: {}, serviceAccountName: "app" },
      terminationGracePeriodSeconds: 30,
      tolerations: [{ effect: "NoSchedule", key: "dedicated", value: tolerated }, ...DEFAULT_TOLERATIONS],
      volumes: [{ name: "api-access", projected: { defaultMode: 420, sources } }],
    },
    status: {
      conditions: ["PodReadyToStartContainers", "Initialized", "Ready", "ContainersReady", "PodScheduled"].map(
        condition,
      ),
      containerStatuses: [
        {
          ...{ containerID: `containerd://${DIGEST.slice(7)}`, image, imageID: `registry.example.com/app@${DIGEST}` },
          ...{ lastState: {}, name: "app", ready: true, resources, restartCount: 0, started: true },
          ...{ state: { running: { startedAt: TIME } }, volumeMounts: MOUNTS },
        },
      ],
      ...{ hostIP: "10.0.1.2", phase: nodeName ? "Running" : "Pending", podIP: "10.4.1.2", qosClass: "Burstable" },
      startTime: TIME,
    },
  };
}

function nodeOf(name: string, pool: string) {
  const system = { arch: "amd64", hostname: name, os: "linux" };
  const labels = Object.fromEntries(Object.entries(system).map(([key, value]) => [`kubernetes.io/${key}`, value]));
  const image = (n: number) => ({ names: [`example.com/${n}@${DIGEST}`, `example.com/${n}:1.0`], sizeBytes: 1e8 });
  return {
    apiVersion: "v1",
    kind: "Node",
    metadata: { creationTimestamp: TIME, labels: { ...labels, pool }, name, uid: uid(3) },
    spec: { podCIDR: "10.4.1.0/24", taints: [{ effect: "NoSchedule", key: "dedicated", value: pool }] },
    status: {
      capacity: { cpu: "16", memory: "64Gi", pods: "110" },
      conditions: ["MemoryPressure", "DiskPressure", "PIDPressure", "Ready"].map(condition),
      images: Array.from({ length: 30 }, (_, n) => image(n)),
    },
  };
}

function printed(item: object, format: Format) {
  return format === "yaml"
    ? stringify([item], { indentSeq: false, aliasDuplicateObjects: false, version: "1.1" })
    : JSON.stringify(item, undefined, 4).replace(/^/gm, " ".repeat(8));
}

/** In pieces, since the whole may be too long for a string. Each thousandth pod is Pending, with a near miss. */
export function* kubectlList(nodes: number, pods: number, format: Format): Generator<string> {
  const filled = (model: string, n: number) =>
    model.replace(/NUMBER\b|NODE|POOL/g, (word) =>
      String(word === "NUMBER" ? n : word === "NODE" ? n % nodes : (n % nodes) % 20),
    );
  const [node, running, pending] = [
    nodeOf("node-NODE", "pool-POOL"),
    podOf("app-NUMBER", "pool-POOL", "pool-POOL", "node-NODE"),
    podOf("app-NUMBER", "pool-POOL", "Pool-POOL"),
  ].map((item) => printed(item, format));
  yield format === "yaml" ? "apiVersion: v1\nitems:\n" : '{\n    "apiVersion": "v1",\n    "items": [\n';
  for (let n = 0; n < nodes + pods; n++) {
    const item = n < nodes ? filled(node!, n) : filled((n - nodes) % 1000 === 0 ? pending! : running!, n - nodes);
    yield format === "json" && n > 0 ? `,\n${item}` : item;
  }
  yield format === "yaml"
    ? 'kind: List\nmetadata:\n  resourceVersion: ""\n'
    : '\n    ],\n    "kind": "List",\n    "metadata": {\n        "resourceVersion": ""\n    }\n}\n';
}
