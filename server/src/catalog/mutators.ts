// Objects that change the pods of others.
import { pathOf, type Path } from "./path";

/** By `group/kind`, the field that holds what a policy writes. */
export const MUTATING_POLICIES: Readonly<Record<string, string>> = {
  "kyverno.io/ClusterPolicy": "mutate",
  "kyverno.io/Policy": "mutate",
  "policies.kyverno.io/MutatingPolicy": "mutations",
  "policies.kyverno.io/NamespacedMutatingPolicy": "mutations",
  "admissionregistration.k8s.io/MutatingAdmissionPolicy": "mutations",
  "mutations.gatekeeper.sh/Assign": "spec",
  "mutations.gatekeeper.sh/ModifySet": "spec",
  "kueue.x-k8s.io/ResourceFlavor": "spec",
};

/** The kinds of kustomize's `transformers` that hold a patch, or name its file. */
export const TRANSFORMERS = ["PatchTransformer", "PatchJson6902Transformer", "PatchStrategicMergeTransformer"];

/** The fields that one of kustomize's `replacements` writes. */
export const REPLACED_FIELDS = "fieldPaths";

/** On a Namespace, for the PodTolerationRestriction plugin. */
export const DEFAULT_TOLERATIONS_ANNOTATION = "scheduler.alpha.kubernetes.io/defaultTolerations";

export interface NamespaceMaker {
  readonly name: Path;
  readonly annotations: Path;
}

const OWN_METADATA: NamespaceMaker = { name: pathOf("metadata.name"), annotations: pathOf("metadata.annotations") };

function managedByArgo(spec: string): NamespaceMaker {
  return {
    name: pathOf(`${spec}.destination.namespace`),
    annotations: pathOf(`${spec}.syncPolicy.managedNamespaceMetadata.annotations`),
  };
}

/** By kind, where an object that makes a namespace describes it. */
export const NAMESPACE_MAKERS: ReadonlyMap<string, NamespaceMaker> = new Map([
  ["Namespace", OWN_METADATA],
  // OpenShift's.
  ["Project", OWN_METADATA],
  ["Application", managedByArgo("spec")],
  ["ApplicationSet", managedByArgo("spec.template.spec")],
]);
