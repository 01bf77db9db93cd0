// Terraform whose taints are lost, each with its repair. The repaired texts are as `terraform fmt` has them.
const FLAG = "--register-with-taints=«job=render:NoSchedule»";
const ARGUMENTS = `"--kubelet-extra-args '${FLAG}'"`;
const TAINT = '{ key = "job", value = "render", effect = "NO_SCHEDULE" }';
const TAG = "k8s.io/cluster-autoscaler/node-template/taint/job";
const ENABLED = '"k8s.io/cluster-autoscaler/enabled"';
const [MANAGED, SELF] = ["eks_managed_node_groups", "self_managed_node_groups"];

const indented = (lines: readonly string[], by: number) => lines.map((line) => `${" ".repeat(by)}${line}\n`).join("");

function call(source: string, version: string, body: string): string {
  const head = version ? `source  = "${source}"\n  version = "${version}"` : `source = "${source}"`;
  return `module "lab" {\n  ${head}\n\n${body}}\n`;
}

/** It keeps a cluster's DNS from being stranded. */
const PLAIN_POOL = '\nresource "google_container_node_pool" "plain" {}\n';

export function eks(version: string, kind: string, ...lines: readonly string[]): string {
  const isListed = kind.startsWith("worker");
  const groups = `${isListed ? "[\n    {" : "{\n    render = {"}\n${indented(lines, 6)}    }${isListed ? ",\n  ]" : "\n  }"}`;
  return `${PLAIN_POOL.trim()}\n\n${call("terraform-aws-modules/eks/aws", version, `  ${kind} = ${groups}\n`)}`;
}

const submodule = (...lines: readonly string[]) =>
  call("terraform-aws-modules/eks/aws//modules/eks-managed-node-group", "~> 20.0", indented(lines, 2));

export function gke(pools: string, name: string): string {
  const body = `  node_pools = ${pools}\n\n  node_pools_taints = {\n    ${name} = [${TAINT}]\n  }\n`;
  return call("terraform-google-modules/kubernetes-engine/google", "~> 44.0", body) + PLAIN_POOL;
}

const tagBlock = (key: string, value: string) =>
  `  tag {\n    key                 = ${key}\n    value               = ${value}\n    propagate_at_launch = false\n  }\n`;

const group = (...tags: readonly string[]) => `resource "aws_launch_template" "render" {
  user_data = base64encode(<<-EOT
    #!/bin/bash
    /etc/eks/bootstrap.sh lab --kubelet-extra-args '${FLAG}'
  EOT
  )
}

resource "aws_autoscaling_group" "render" {
  min_size = 0
  max_size = 5
  launch_template {
    id = aws_launch_template.render.id
  }
${tagBlock(ENABLED, '"true"')}${tags.join("")}}
`;

export const ASG = group();

const scaleSet = (...tags: readonly string[]) => `resource "azurerm_linux_virtual_machine_scale_set" "render" {
  custom_data = base64encode("kubelet --register-with-taints=«example.com/big_job:NoSchedule»")
  tags = {
${indented(tags, 4)}  }
}
`;

export const SCALE_SET = scaleSet('cluster-autoscaler-enabled = "true"', 'min                        = "0"');

const talos = (...lines: readonly string[]) => `data "talos_machine_configuration" "render" {
  machine_type = "worker"
  config_patches = [yamlencode({
    machine = {
${indented(lines, 6)}    }
  })]
}
`;

const SPOT = '{ key = "spot", effect = "NO_EXECUTE" }';
const AZURE_TAG = '"k8s.io_cluster-autoscaler_node-template_taint_example.com_big~2job"';
const NODE_CONFIG = String.raw`apiVersion: node.eks.aws/v1alpha1\nkind: NodeConfig\nspec:\n  kubelet:\n    flags:\n      - ${FLAG}\n`;
const plain = (text: string) => text.replace(/[«»]/g, "");

const PAIRS: readonly (readonly [string, string, string])[] = [
  [
    "a managed group's arguments",
    eks("~> 19.0", MANAGED, "max_size             = 5", `bootstrap_extra_args = ${ARGUMENTS}`),
    eks("~> 19.0", MANAGED, "max_size = 5", `taints   = { job = ${TAINT} }`),
  ],
  [
    "those of a group with its own image",
    eks("~> 20.0", MANAGED, 'ami_id               = "ami-0a"', `bootstrap_extra_args = ${ARGUMENTS}`),
    eks(
      "~> 20.0",
      MANAGED,
      'ami_id                     = "ami-0a"',
      `bootstrap_extra_args       = ${ARGUMENTS}`,
      "enable_bootstrap_user_data = true",
    ),
  ],
  [
    "those of the module for one group",
    submodule(`bootstrap_extra_args = ${ARGUMENTS}`),
    submodule(`bootstrap_extra_args = ${ARGUMENTS}`, `taints               = { job = ${TAINT} }`),
  ],
  [
    "arguments for Amazon Linux 2023",
    eks("~> 21.0", SELF, "max_size             = 5", `bootstrap_extra_args = ${ARGUMENTS}`),
    eks(
      "~> 21.0",
      SELF,
      "max_size = 5",
      "cloudinit_pre_nodeadm = [",
      `  { content_type = "application/node.eks.aws", content = "${NODE_CONFIG}" },`,
      "]",
    ),
  ],
  [
    "a setting of version 17 in a later one",
    eks("~> 18.0", SELF, `kubelet_extra_args = "${FLAG}"`),
    eks("~> 18.0", SELF, `bootstrap_extra_args = ${ARGUMENTS}`),
  ],
  [
    "a group of version 17 with no launch template",
    eks("17.24.0", "node_groups", `kubelet_extra_args = "${FLAG}"`),
    eks("17.24.0", "node_groups", `kubelet_extra_args     = "${FLAG}"`, "create_launch_template = true"),
  ],
  [
    "a worker group's taints",
    eks("17.24.0", "worker_groups", `«taints» = [${TAINT}]`),
    eks("17.24.0", "worker_groups", `kubelet_extra_args = "${FLAG}"`),
  ],
  [
    "a worker group's tags",
    eks(
      "17.24.0",
      "worker_groups",
      "asg_min_size       = 0",
      `kubelet_extra_args = "${FLAG}"`,
      "tags = [",
      `  { key = ${ENABLED}, value = "true" },`,
      "]",
    ),
    eks(
      "17.24.0",
      "worker_groups",
      "asg_min_size       = 0",
      `kubelet_extra_args = "${FLAG}"`,
      "tags = [",
      `  { key = ${ENABLED}, value = "true" },`,
      `  { key = "${TAG}", value = "render:NoSchedule", propagate_at_launch = false },`,
      "]",
    ),
  ],
  [
    "a self-managed group's tags",
    eks(
      "~> 20.0",
      SELF,
      `bootstrap_extra_args = ${ARGUMENTS}`,
      "autoscaling_group_tags = {",
      `  ${ENABLED} = true`,
      "}",
    ),
    eks(
      "~> 20.0",
      SELF,
      `bootstrap_extra_args = ${ARGUMENTS}`,
      "autoscaling_group_tags = {",
      `  ${ENABLED.padEnd(TAG.length + 2)} = true`,
      `  "${TAG}" = "render:NoSchedule"`,
      "}",
    ),
  ],
  [
    "arguments beside other taints",
    eks("~> 20.0", MANAGED, `bootstrap_extra_args = ${ARGUMENTS}`, `taints               = [${SPOT}]`),
    eks("~> 20.0", MANAGED, `bootstrap_extra_args = ${ARGUMENTS}`, `taints               = [${SPOT}, ${TAINT}]`),
  ],
  [
    "a patch for Talos",
    talos('«nodeTaints» = { job = "NoSchedule" }', 'kubelet    = { image = "kubelet" }'),
    talos(
      'nodeTaints = { job = "NoSchedule" }',
      "kubelet = {",
      '  image = "kubelet"',
      "  extraConfig = {",
      "    registerWithTaints = [",
      '      { key = "job", effect = "NoSchedule" },',
      "    ]",
      "  }",
      "}",
    ),
  ],
  ["a missing tag block", ASG, group(tagBlock(`"${TAG}"`, '"render:NoSchedule"'))],
  [
    "a tag block with another value",
    plain(group(tagBlock(`"${TAG}"`, "VALUE"))).replace("VALUE", '«"true:NoSchedule"»'),
    group(tagBlock(`"${TAG}"`, '"render:NoSchedule"')),
  ],
  [
    "a tag block with another key",
    plain(group(tagBlock("KEY", '"render:NoSchedule"'))).replace("KEY", `«"${TAG}s"»`),
    group(tagBlock(`"${TAG}"`, '"render:NoSchedule"')),
  ],
  [
    "a scale set's tags",
    SCALE_SET,
    scaleSet(
      `${"cluster-autoscaler-enabled".padEnd(AZURE_TAG.length)} = "true"`,
      `${"min".padEnd(AZURE_TAG.length)} = "0"`,
      `${AZURE_TAG} = ":NoSchedule"`,
    ),
  ],
  ["a misspelt pool", gke('[{ name = "render" }]', "«rendr»"), gke('[{ name = "render" }]', "render")],
  ["a renamed pool", gke('[{ name = "render-2" }]', "«render»"), gke('[{ name = "render-2" }]', "render-2")],
];

/** What it is about, the text with its finding marked, and the text after the preferred fix. */
export const REPAIRS = PAIRS.map(([about, faulty, repaired]) => [about, faulty, plain(repaired)] as const);
