// The resources and modules that hand a list on inside a document, and what each makes of it.
import { POD_TOLERATIONS, POOL_TAINTS, type Dialect } from "../dialects";
import { pathOf, paths, type Path } from "../row";

export const HELM_RELEASE = "helm_release";
export const KUBECTL_MANIFEST = "kubectl_manifest";
/** The data source that splits a text into manifests. */
export const KUBECTL_DOCUMENTS = "kubectl_file_documents";

/** The argument of each type that holds settings for a chart that we cannot see. */
export const SETTINGS_ARGUMENTS: Readonly<Record<string, string>> = { aws_eks_addon: "configuration_values" };

/** Their `user_data` may hold Bottlerocket's settings. */
export const MACHINE_TYPES = ["aws_launch_template", "aws_launch_configuration", "aws_instance"];

/** They write their `content` to a file, as for GitOps. */
export const FILE_WRITERS = [
  ...["local_file", "local_sensitive_file"],
  ...["git_repository_file", "github_repository_file", "azuredevops_git_repository_file"],
];

export const DOCUMENT_RECEIVERS = [HELM_RELEASE, KUBECTL_MANIFEST, ...Object.keys(SETTINGS_ARGUMENTS), ...FILE_WRITERS];

/** The fields of an object that hold another document, as text. */
export const EMBEDDED_VALUES: Readonly<Record<string, readonly Path[]>> = {
  "argoproj.io/Application": ["spec.source.helm.values", "spec.sources[].helm.values"].map(pathOf),
  "helm.cattle.io/HelmChart": [pathOf("spec.valuesContent")],
  "helm.cattle.io/HelmChartConfig": [pathOf("spec.valuesContent")],
};

/** It lets through a repeat, and any effect made of letters. The kubelet then refuses those. */
export const BOTTLEROCKET_TAINTS: Dialect = {
  ...POOL_TAINTS,
  form: "table",
  tableTakes: "lists",
  decoder: "Bottlerocket",
  validator: "a Bottlerocket node",
};

export const HELM_SET_TOLERATIONS: Dialect = { ...POD_TOLERATIONS, decoder: "Helm's --set parser" };

/** Public modules that hand their `set` lists to `helm_release` unchanged. */
export const PASSES_SET = /(^|[/:])aws-ia\/(terraform-aws-)?eks-blueprints-addons?\b/;

/** The groups of nodes in a public module that look as if they took `taints`, and drop them. `*` is any name. */
export const UNTAINTABLE_GROUPS = [
  {
    source: /(^|[/:])terraform-aws-modules\/(eks\/aws|terraform-aws-eks(\.git)?)(\?[^/]*)?$/,
    groups: paths("self_managed_node_groups.*", "self_managed_node_group_defaults"),
    resourceKind: "self-managed node group of the EKS module",
  },
];
