// A Terraform module of the size of a public one, and root modules that call it.
import { times } from "./shapes";

const WORDS = "Whether the setting of this name is passed on to the resources that the module makes, if it is given";

const setting = (n: number) => `variable "setting_${n}" {
  description = "${WORDS} (${n})"
  type        = string
  default     = "value-${n}"
}

`;

const policy = (n: number) => `# ${WORDS}.
resource "aws_iam_policy" "policy_${n}" {
  count = var.create ? 1 : 0

  name        = "\${local.prefix}-${n}"
  description = var.setting_${n}
  policy = jsonencode({
    Version   = "2012-10-17"
    Statement = [for action in ["Get", "List"] : { Effect = "Allow", Action = "s3:\${action}*", Resource = "*" }]
  })
  tags = merge(var.tags, { Name = "policy-${n}" })
}

`;

const VARIABLES = `${times(120, setting)}variable "create" {
  description = "${WORDS}"
  type        = bool
  default     = true
}

variable "name" {
  type = string
}

variable "tags" {
  type    = map(string)
  default = {}
}

variable "effect" {
  type    = string
  default = "NO_SCHEDULE"
}

variable "node_groups" {
  description = "The node groups, each with its labels and taints"
  type = map(object({
    # Settings of the launch template.
${times(100, (n) => `    option_${String(n).padStart(3, "0")} = optional(string)\n`)}    labels     = optional(map(string), {})
    taints     = optional(list(object({ key = string, value = optional(string), effect = optional(string) })), [])
  }))
  default = {}
}

${times(120, (n) => setting(n + 120))}`;

const MAIN = `locals {
  prefix = "\${var.name}-eks"
  owner  = "platform"
}

${times(60, policy)}resource "aws_eks_node_group" "this" {
  for_each = var.create ? var.node_groups : {}

  cluster_name    = var.name
  node_group_name = "\${local.prefix}-\${each.key}"
  labels          = merge(each.value.labels, { cluster = var.name })

  dynamic "taint" {
    for_each = each.value.taints
    content {
      key    = taint.value.key
      value  = taint.value.value
      effect = coalesce(taint.value.effect, var.effect)
    }
  }
}

resource "kubernetes_pod_v1" "agent" {
  metadata {
    name = "agent"
  }
  spec {
    node_selector = { cluster = var.name, role = "batch" }
    toleration {
      key      = "dedicated"
      operator = "exists"
    }
  }
}

${times(60, (n) => policy(n + 60))}`;

const root = (n: number) => `# The cluster of team ${n}.
module "eks" {
  source = "../../modules/eks"

  name      = "team-${n}"
  setting_0 = "own"
${n === 0 ? "" : '  effect    = "NO_SCHEDULE"\n'}
  node_groups = {
    general = { labels = { role = "general" } }
    batch   = { labels = { role = "batch" }, taints = [{ key = "dedicated", value = "batch" }] }
    gpu     = { labels = { role = "gpu" }, taints = [{ key = "nvidia.com/gpu", effect = "NO_SCHEDULE" }] }
  }
}
`;

/** The module has one fault, below the places where one types. Only the first root takes the default of `effect`. */
export function moduleWithRoots(count: number): Record<string, string> {
  return {
    "modules/eks/variables.tf": VARIABLES,
    "modules/eks/main.tf": MAIN,
    ...Object.fromEntries(Array.from({ length: count }, (_, n) => [`roots/team-${n}/main.tf`, root(n)])),
  };
}
