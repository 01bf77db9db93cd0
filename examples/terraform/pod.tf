# The provider hides this toleration when it reads the Pod back, so every apply replaces the Pod.
resource "kubernetes_pod_v1" "watchdog" {
  metadata {
    name = "watchdog"
  }

  spec {
    toleration {
      key                = "node.kubernetes.io/not-ready"
      operator           = "Exists"
      effect             = "NoExecute"
      toleration_seconds = 30
    }

    container {
      name  = "watchdog"
      image = "example.com/watchdog:1.0"
    }
  }
}
