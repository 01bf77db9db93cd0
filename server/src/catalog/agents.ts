// Programs that run as DaemonSets, and the nodes that they are for.

export type AgentRole = "network" | "storage" | "log" | "metrics" | "security";

/** A program that every node needs, if the cluster uses it at all. */
export interface Agent {
  readonly name: string;
  readonly role: AgentRole;
  /** The ends of its images' repositories, with as much of the path as it takes to be sure. */
  readonly images: readonly string[];
  /** What its own manifests call the DaemonSet, where no other program would be called so. */
  readonly daemonSets: readonly string[];
}

const agent = (role: AgentRole, name: string, images: string, daemonSets = ""): Agent => ({
  name,
  role,
  images: images.split(" "),
  daemonSets: daemonSets.split(" ").filter(Boolean),
});

const AGENTS: readonly Agent[] = [
  agent("network", "kube-proxy", "kube-proxy", "kube-proxy"),
  agent("network", "Calico", "calico/node", "calico-node"),
  agent("network", "Cilium", "cilium cilium-envoy", "cilium"),
  agent("network", "Flannel", "flannel", "kube-flannel-ds"),
  agent("network", "Weave Net", "weave-kube", "weave-net"),
  agent("network", "kube-router", "kube-router", "kube-router"),
  agent("network", "Antrea", "antrea-agent-ubuntu", "antrea-agent"),
  agent("network", "the Amazon VPC CNI", "amazon-k8s-cni", "aws-node"),
  agent("network", "Multus", "multus-cni", "kube-multus-ds"),
  agent("network", "Istio's CNI", "istio/install-cni", "istio-cni-node"),
  agent("network", "Istio's ztunnel", "ztunnel", "ztunnel"),
  agent("network", "Linkerd's CNI", "linkerd/cni-plugin", "linkerd-cni"),
  agent("network", "NodeLocal DNSCache", "k8s-dns-node-cache", "node-local-dns"),
  agent("network", "ip-masq-agent", "ip-masq-agent", "ip-masq-agent"),

  agent("storage", "the Amazon EBS CSI driver", "aws-ebs-csi-driver", "ebs-csi-node"),
  agent("storage", "the Amazon EFS CSI driver", "aws-efs-csi-driver", "efs-csi-node"),
  agent("storage", "the Secrets Store CSI driver", "csi-secrets-store/driver secrets-store/driver"),
  agent(
    "storage",
    "a provider of the Secrets Store CSI driver",
    "secrets-store-csi-driver-provider-aws secrets-store/provider-azure secrets-store-csi-driver-provider-gcp/plugin vault-csi-provider",
  ),

  agent(
    "log",
    "Fluent Bit",
    "fluent-bit aws-for-fluent-bit newrelic-fluentbit-output",
    "fluent-bit aws-for-fluent-bit",
  ),
  agent("log", "Fluentd", "fluentd fluentd-kubernetes-daemonset fluentd-hec", "fluentd"),
  agent("log", "Filebeat", "filebeat filebeat-oss", "filebeat"),
  agent("log", "Promtail", "promtail", "promtail"),
  agent("log", "Vector", "timberio/vector vectordotdev/vector"),

  agent("metrics", "the Prometheus node exporter", "node-exporter", "node-exporter prometheus-node-exporter"),
  agent("metrics", "cAdvisor", "cadvisor", "cadvisor"),
  agent("metrics", "Metricbeat", "metricbeat metricbeat-oss", "metricbeat"),
  agent("metrics", "Elastic Agent", "elastic-agent", "elastic-agent"),
  agent(
    "metrics",
    "the Datadog Agent",
    "datadog/agent datadoghq/agent registry.datadoghq.com/agent datadoghq.azurecr.io/agent",
    "datadog-agent",
  ),
  agent("metrics", "the CloudWatch agent", "cloudwatch-agent", "cloudwatch-agent"),
  agent("metrics", "Grafana Alloy", "grafana/alloy grafana/agent"),
  agent("metrics", "New Relic's agent", "newrelic/nri-kubernetes newrelic/infrastructure-k8s"),
  agent("metrics", "Dynatrace OneAgent", "oneagent"),
  agent(
    "metrics",
    "the OpenTelemetry Collector",
    "opentelemetry-collector opentelemetry-collector-contrib opentelemetry-collector-k8s aws-otel-collector splunk-otel-collector",
  ),
  agent("metrics", "Node Problem Detector", "node-problem-detector", "node-problem-detector"),

  agent("security", "Falco", "falco falco-no-driver falco-distroless", "falco"),
  agent("security", "Tetragon", "tetragon", "tetragon"),
  agent("security", "Tracee", "aquasec/tracee"),
  agent("security", "KubeArmor", "kubearmor", "kubearmor"),
  agent("security", "the Sysdig agent", "sysdig/agent sysdig/agent-slim", "sysdig-agent"),
  agent("security", "the Falcon sensor", "falcon-sensor", "falcon-sensor"),
  agent("security", "the GuardDuty agent", "aws-guardduty-agent", "aws-guardduty-agent"),
  agent("security", "Auditbeat", "auditbeat", "auditbeat"),
];

/** It is known by a sidecar, which nothing else has. */
const CSI_NODE_PLUGIN = agent(
  "storage",
  "a CSI driver's node plugin",
  "csi-node-driver-registrar node-driver-registrar",
);

/** Only the first container counts, since any program may have a log shipper or an exporter as its sidecar. */
export function findAgent(images: readonly (string | undefined)[], daemonSet = ""): Agent | undefined {
  const runs = (image: string | undefined, { images: known }: Agent): boolean =>
    image !== undefined && known.some((repository) => isImageOf(image, repository));
  return (
    AGENTS.find((each) => runs(images[0], each) || each.daemonSets.includes(daemonSet)) ??
    (images.some((image) => runs(image, CSI_NODE_PLUGIN)) ? CSI_NODE_PLUGIN : undefined)
  );
}

/** In any registry. A mirror may put more path in front, or flatten `calico/node` to `mirrored-calico-node`. */
function isImageOf(image: string, repository: string): boolean {
  const path = `/${repositoryOf(image)}`.replace("/mirrored-", "/");
  return path.endsWith(`/${repository}`) || path.endsWith(`/${repository.replaceAll("/", "-")}`);
}

/** An image without its tag and its digest. */
export function repositoryOf(image: string): string {
  const [named = ""] = image.split("@");
  const tag = named.lastIndexOf(":");
  return tag > named.lastIndexOf("/") ? named.slice(0, tag) : named;
}

export const NODE_CRITICAL = "system-node-critical";

/** Special hardware, whose drivers, plugins and exporters are only for the nodes that have it. */
export interface Device {
  /** Matches the name or the image of such a program. */
  readonly program: RegExp;
  /** Matches a label or a taint of such nodes. */
  readonly nodes: RegExp;
}

const words = (pattern: string): RegExp => new RegExp(`(?<![a-z])(${pattern})(?![a-z])`, "i");
const device = (program: string, nodes: string): Device => ({ program: words(program), nodes: words(nodes) });

/** The first that matches counts. */
const DEVICES: readonly Device[] = [
  device("efa", "efa"),
  device("rdma|sriov|infiniband|mellanox", "rdma|sriov|infiniband"),
  device("neuron", "neuron|inferentia|trainium"),
  device("tpus?", "tpus?"),
  device("rocm|amd-?gpu", String.raw`amd\.com`),
  device("intel-gpu|habana|gaudi", String.raw`gpu\.intel\.com|habana|gaudi`),
  device("nvidia|dcgm|cuda|nccl|gpus?", String.raw`nvidia|(?<!amd\.com/)gpus?(?!\.intel)|gke-accelerator`),
];

/** No pool shows that it has this. */
const OTHER_DEVICE: Device = { program: /device-?plugin/i, nodes: /(?!)/ };

/** By the names of a program, and the paths that it mounts: a device plugin registers in the kubelet's `device-plugins`. */
export function findDevice(names: readonly string[], hostPaths: readonly string[]): Device | undefined {
  const isFor = ({ program }: Device, texts: readonly string[]): boolean => texts.some((text) => program.test(text));
  const known = DEVICES.find((each) => isFor(each, names));
  return known ?? (isFor(OTHER_DEVICE, [...names, ...hostPaths]) ? OTHER_DEVICE : undefined);
}

/** The values that a node may have for a label that its pool does not declare. Undefined stands for none. */
export const USUAL_VALUES: ReadonlyMap<string, readonly (string | undefined)[]> = new Map([
  ["kubernetes.io/os", ["linux"]],
  ["beta.kubernetes.io/os", ["linux"]],
  ["kubernetes.io/arch", ["amd64", "arm64"]],
  ["beta.kubernetes.io/arch", ["amd64", "arm64"]],
  ["eks.amazonaws.com/compute-type", [undefined]],
]);

/** Those of nodes that run only the cluster's own components. */
export const CONTROL_PLANE_KEY = /^node-role\.kubernetes\.io\/(control-?plane|master|etcd)$/;
