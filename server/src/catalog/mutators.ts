// Objects that change the pods of others.

/** By `group/kind`, the field that holds what a policy writes. */
export const MUTATING_POLICIES: Readonly<Record<string, string>> = {
  "kyverno.io/ClusterPolicy": "mutate",
  "kyverno.io/Policy": "mutate",
  "policies.kyverno.io/MutatingPolicy": "mutations",
  "admissionregistration.k8s.io/MutatingAdmissionPolicy": "mutations",
  "mutations.gatekeeper.sh/Assign": "spec",
  "mutations.gatekeeper.sh/ModifySet": "spec",
};

/** On a Namespace, for the PodTolerationRestriction plugin. */
export const DEFAULT_TOLERATIONS_ANNOTATION = "scheduler.alpha.kubernetes.io/defaultTolerations";
