module "eks" {
  source  = "terraform-aws-modules/eks/aws"
  version = "~> 21.0"

  name = "platform"

  eks_managed_node_groups = {
    general = {
      labels = { pool = "general" }
    }

    batch = {
      labels = { pool = "batch" }
      taints = {
        dedicated = { key = "dedicated", value = "batch", effect = "NO_SCHEDULE" }
      }
    }
  }
}
