import type { Site } from "../../scheduling/site";
import { userDataSites } from "./documents/bottlerocket";
import { helmReleaseSites } from "./documents/helm-release";
import { kubectlSites } from "./documents/kubectl-manifest";
import { remoteModuleSites } from "./documents/remote-modules";
import { addOnSites } from "./documents/unseen-charts";
import { admittedPods } from "./admitted-pods";
import { managedNodes } from "./managed-nodes";
import { manifestSites } from "./manifest";
import type { Plan } from "./plan";
import { typedResourceSites } from "./typed-resource";

/** One for each way in which a plan hands a list on. */
export const RECEIVERS: readonly ((plan: Plan) => Iterable<Site>)[] = [
  typedResourceSites,
  kubectlSites,
  helmReleaseSites,
  addOnSites,
  userDataSites,
  remoteModuleSites,
  manifestSites,
  admittedPods,
  managedNodes,
];
