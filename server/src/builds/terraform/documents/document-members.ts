// The members that a plan hands on inside documents.
import { stringOf } from "../../../base/pieces";
import type { Value } from "../../../base/value";
import { mentionsClusterObject } from "../../../catalog/placement-keywords";
import { KUBECTL_MANIFEST, SETTINGS_ARGUMENTS } from "../../../catalog/terraform/documents";
import { withoutBlanks } from "../../../lang/hcl/evaluate/placeholders";
import { labelOf, spanOf } from "../../../lang/hcl/syntax/walk";
import { piecesOf } from "../../../lang/hcl/text/pieces";
import type { Gap } from "../../../model/gap";
import { clusterObjectsIn } from "../../../model/objects/cluster-objects";
import { identityOf } from "../../../model/objects/lists";
import { unreadObjects } from "../../../model/unread";
import { clusterObjectsInValues } from "../../../model/workloads/passed-on";
import type { ObjectHeader } from "../../../model/workloads/read-workload";
import type { ClusterObject } from "../../../model/workloads/workload";
import { argumentOf, liveResources, remoteCalls, textsIn, type Live } from "../arguments";
import { manifestResourcesOf } from "../manifests/read-manifests";
import type { Plan } from "../plan";
import { releaseObjects } from "./helm-release";

export function manifestMembers(plan: Plan): ClusterObject[] {
  return manifestResourcesOf(plan).flatMap(({ object }) => clusterObjectsIn(object, plan.project.settings));
}

export function kubectlMembers(plan: Plan): ClusterObject[] {
  return liveResources(plan, [KUBECTL_MANIFEST]).flatMap((resource) =>
    membersOfText(argumentOf(resource, "yaml_body"), resource, plan),
  );
}

export function releaseMembers(plan: Plan): ClusterObject[] {
  return releaseObjects(plan, "placement").flatMap((object) => object.clusterObjects());
}

export function addOnMembers(plan: Plan): ClusterObject[] {
  return liveResources(plan, Object.keys(SETTINGS_ARGUMENTS)).flatMap((addOn) =>
    membersOfText(argumentOf(addOn, SETTINGS_ARGUMENTS[labelOf(addOn.block)] ?? ""), addOn, plan),
  );
}

/** Of the modules that are not on disk. */
export function passedToModules(plan: Plan): ClusterObject[] {
  const calls = plan.once(remoteCalls).filter(({ block, module }) => !module.moduleOf(block));
  return calls.flatMap((call) => {
    const { given } = call;
    return [
      ...clusterObjectsInValues(withoutBlanks(given), aboutOf(call), { reason: "absent-module", at: aboutOf(call).at }),
      ...textsIn(given).flatMap((text) => membersOfText(text, call, plan)),
    ];
  });
}

function membersOfText(text: Value | undefined, resource: Live, { project: { settings } }: Plan): ClusterObject[] {
  const printed = text ? stringOf(piecesOf(text)) : "";
  if (!text || !mentionsClusterObject(printed, settings)) return [];
  const documents = resource.scope.reader.documents(text, { isTentative: true });
  const about = aboutOf(resource);
  if (!documents)
    return unreadObjects(printed, { ...about, gap: { reason: "invalid-output", at: text.origin.span } }, settings);
  const receiver: Gap = { reason: resource.block.type === "module" ? "absent-module" : "operator", at: about.at };
  return documents.flatMap((each) =>
    identityOf(each).kind ? clusterObjectsIn(each, settings) : clusterObjectsInValues(each, about, receiver),
  );
}

function aboutOf({ block }: Live): ObjectHeader {
  const [resourceKind, name] =
    block.type === "module" ? [block.type, labelOf(block)] : [labelOf(block), labelOf(block, 1)];
  return { resourceKind, name, namespace: undefined, at: spanOf(block, block.labels.at(-1)) };
}
