apiVersion: batch/v1
kind: Job
metadata:
  name: trainer
spec:
  template:
    spec:
      restartPolicy: Never
      containers:
        - name: trainer
          image: example.com/trainer:1.0
          resources:
            limits:
              nvidia.com/gpu: 1
      nodeSelector:
        pool: gpu
