// The ways in which a plan hands something on to a cluster. To support a new kind of resource, add it to the catalog
// if one of these readers fits it, and else add a reader here.
import type { Interest } from "../build";
import { readNamespaces, readTypedResources } from "./blocks/typed-resources";
import { readBottlerocketSettings } from "./documents/bottlerocket";
import { readHelmReleases } from "./documents/helm-release";
import { readRemoteModules } from "./documents/remote-modules";
import { readAddOns, readKubectlManifests, readWrittenFiles } from "./documents/text-resources";
import { readKubernetesManifests } from "./manifests/kubernetes-manifest";
import { readManagedNodes } from "./blocks/node-taints";
import { Plan, type PlannedObject } from "./plan";
import { readMachines } from "./pools/machines";
import { readAwaitedPools, readPools, readUnknownPools } from "./pools/node-pools";
import { readVariables } from "./variables";

interface Reader {
  /** Finds its resources. Their arguments are evaluated when an object is first asked for something. */
  readonly read: (plan: Plan) => Iterable<PlannedObject>;
  /** Set if it has nothing for the other interest, which then need not even expand its resources. */
  readonly only?: "lists" | "placement";
}

/** Where two readers find a fault in the same text, the earlier one words it. */
const READERS: readonly Reader[] = [
  { read: readPools },
  { read: readMachines },
  { read: readUnknownPools, only: "placement" },
  { read: readTypedResources },
  { read: readNamespaces, only: "placement" },
  { read: readKubectlManifests },
  { read: readHelmReleases },
  { read: readAddOns },
  { read: readWrittenFiles, only: "lists" },
  { read: readBottlerocketSettings, only: "lists" },
  { read: readRemoteModules },
  { read: readKubernetesManifests },
  { read: readManagedNodes, only: "lists" },
  { read: readVariables, only: "lists" },
  { read: readAwaitedPools, only: "placement" },
];

/** Visits the objects that can matter to an interest. A limit ends only the reader that meets it. */
export function visitObjects(plan: Plan, interest: Interest, visit: (object: PlannedObject) => void): void {
  for (const { read } of READERS.filter(({ only }) => only === undefined || only === interest)) {
    plan.attempt(() => {
      for (const object of plan.objectsOf(read)) visit(object);
    });
  }
}
