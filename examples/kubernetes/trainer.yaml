# kubectl reads an unquoted yes as a boolean, and the API server wants a string.
apiVersion: batch/v1
kind: Job
metadata:
  name: trainer
spec:
  template:
    spec:
      tolerations:
        - key: example.com/gpu
          operator: Equal
          value: yes
          effect: NoSchedule
      restartPolicy: Never
      containers:
        - name: trainer
          image: example.com/trainer:1.0
