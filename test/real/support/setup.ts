import type { TestProject } from "vitest/node";
import type { Cluster } from "./cluster";
import { startControlPlane } from "./control-plane";
import { requireTools } from "./tools";

declare module "vitest" {
  interface ProvidedContext {
    cluster: Cluster;
  }
}

export default async function setup(project: TestProject) {
  requireTools("helm", "kubectl", "etcd", "kube-apiserver", "terraform");
  const { cluster, stop } = await startControlPlane();
  project.provide("cluster", cluster);
  return stop;
}
