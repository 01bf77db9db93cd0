apiVersion: apps/v1
kind: DaemonSet
metadata:
  name: log-agent
spec:
  selector:
    matchLabels:
      app: log-agent
  template:
    metadata:
      labels:
        app: log-agent
    spec:
      containers:
        - name: log-agent
          image: example.com/log-agent:1.0
      tolerations:
        - key: dedicated
          operator: Exists
          effect: NoSchedule
        - key: example.com/interruptible
          operator: Exists
          effect: NoExecute
