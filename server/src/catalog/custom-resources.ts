// Operators' kinds that hand tolerations on to pods. Each may have further lists, which are found by their shape.
import { POD_TOLERATIONS } from "./dialects";
import { kindsOf, pathOf, place, type Kind } from "./row";

/** `holders` are the paths of the maps that have `tolerations`. */
function custom(tool: string, group: string, kinds: readonly string[], ...holders: readonly string[]): Kind {
  const lists = holders.map((holder) => place(`${holder}.tolerations`, POD_TOLERATIONS));
  return { ...kindsOf(tool, group, ...kinds), lists };
}

function withPodTemplate(tool: string, group: string, kind: string, template: string): Kind {
  return { ...custom(tool, group, [kind], `${template}.spec`), pods: [pathOf(template)] };
}

export const CUSTOM_RESOURCES: readonly Kind[] = [
  { ...custom("Prometheus Operator", "monitoring.coreos.com", ["Prometheus"], "spec"), podSettings: [["spec"]] },
  {
    ...custom("Argo Workflows", "argoproj.io", ["Workflow"], "spec", "spec.templates[]", "spec.templateDefaults"),
    isUntyped: true,
  },
  withPodTemplate("Argo Rollouts", "argoproj.io", "Rollout", "spec.template"),
  { ...custom("Knative", "serving.knative.dev", ["Service"], "spec.template.spec"), isUntyped: true },
  custom(
    "Tekton",
    "tekton.dev",
    ["PipelineRun"],
    ...["spec.taskRunTemplate.podTemplate", "spec.taskRunSpecs[].podTemplate"],
    // In v1beta1.
    ...["spec.podTemplate", "spec.taskRunSpecs[].taskPodTemplate"],
  ),
  custom("Strimzi", "kafka.strimzi.io", ["KafkaNodePool"], "spec.template.pod"),
  custom("CloudNativePG", "postgresql.cnpg.io", ["Cluster"], "spec.affinity"),
  withPodTemplate("KEDA", "keda.sh", "ScaledJob", "spec.jobTargetRef.template"),
  custom("Spark Operator", "sparkoperator.k8s.io", ["SparkApplication"], "spec.driver", "spec.executor"),
];
