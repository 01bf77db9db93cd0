import type { Site } from "../../model/site";
import { typedResourceSites } from "./blocks/typed-resource";
import { userDataSites } from "./documents/bottlerocket";
import { helmReleaseSites } from "./documents/helm-release";
import { kubectlSites } from "./documents/kubectl-manifest";
import { remoteModuleSites } from "./documents/remote-modules";
import { addOnSites } from "./documents/unseen-charts";
import { writtenFileSites } from "./documents/written-files";
import { admittedPods } from "./manifests/admitted-pods";
import { manifestSites } from "./manifests/manifest";
import { managedNodes } from "./nodes/managed-nodes";
import type { Plan } from "./plan";
import { poolSites } from "./pools/pool-lists";
import { flagAndTagSites } from "./pools/user-data";
import { variableSites } from "./variables";

/** One for each way in which a plan hands a list on. */
export const RECEIVERS: readonly ((plan: Plan) => Iterable<Site>)[] = [
  typedResourceSites,
  kubectlSites,
  helmReleaseSites,
  addOnSites,
  writtenFileSites,
  userDataSites,
  remoteModuleSites,
  manifestSites,
  admittedPods,
  managedNodes,
  poolSites,
  flagAndTagSites,
  variableSites,
];
