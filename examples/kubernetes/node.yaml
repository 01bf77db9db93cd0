# The GPU taint is listed twice. The API server refuses a repeated key and effect.
apiVersion: v1
kind: Node
metadata:
  name: gpu-1
spec:
  taints:
    - key: example.com/gpu
      value: "yes"
      effect: NoSchedule
    - key: example.com/spot
      effect: PreferNoSchedule
    - key: example.com/gpu
      value: "yes"
      effect: NoSchedule
