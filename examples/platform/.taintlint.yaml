# This file makes the folder a scope: its workloads are compared with its own pools, and with no others.
kubernetesVersion: "1.34"
