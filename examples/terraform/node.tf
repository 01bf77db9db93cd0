# The same taint is declared twice, so terraform plan fails.
resource "kubernetes_node_taint" "batch" {
  metadata {
    name = "batch-1"
  }

  taint {
    key    = "dedicated"
    value  = "batch"
    effect = "NoSchedule"
  }

  taint {
    key    = "dedicated"
    value  = "batch"
    effect = "NoSchedule"
  }
}
