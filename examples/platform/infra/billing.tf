# The spot pool's taint is NoExecute, which a toleration for NoSchedule does not cover.
resource "kubernetes_deployment_v1" "billing" {
  metadata {
    name = "billing"
  }

  spec {
    selector {
      match_labels = { app = "billing" }
    }

    template {
      metadata {
        labels = { app = "billing" }
      }

      spec {
        node_selector = { "karpenter.sh/nodepool" = "spot" }

        toleration {
          key      = "example.com/interruptible"
          operator = "Exists"
          effect   = "NoSchedule"
        }

        container {
          name  = "billing"
          image = "example.com/billing:1.0"
        }
      }
    }
  }
}
