// The members that a plan hands on inside documents.
import { stringOf } from "../../../base/pieces";
import type { Value } from "../../../base/value";
import { mentionsClusterObject } from "../../../catalog/placement-keywords";
import { HELM_RELEASE, KUBECTL_MANIFEST, SETTINGS_ARGUMENTS } from "../../../catalog/terraform/documents";
import { withoutBlanks } from "../../../lang/hcl/evaluate/placeholders";
import { labelOf, nameOf, spanOf } from "../../../lang/hcl/syntax/walk";
import { piecesOf } from "../../../lang/hcl/text/pieces";
import { clusterObjectsIn } from "../../../model/objects/cluster-objects";
import { identityOf } from "../../../model/objects/lists";
import { unreadObjects } from "../../../model/unread";
import { passedOnIn } from "../../../model/workloads/passed-on";
import type { About } from "../../../model/workloads/read-workload";
import type { ClusterObject } from "../../../model/workloads/workload";
import { membersOfRelease, membersOfValues } from "../../helm/members";
import { argumentOf, knownText, liveResources, remoteCalls, textsIn, type Live } from "../arguments";
import { manifestResourcesOf } from "../manifests/read-manifests";
import type { Plan } from "../plan";
import { readRelease } from "./helm-release";

export function manifestMembers(plan: Plan): ClusterObject[] {
  return manifestResourcesOf(plan).flatMap(({ object }) => clusterObjectsIn(object, plan.project.settings));
}

export function kubectlMembers(plan: Plan): ClusterObject[] {
  return liveResources(plan, [KUBECTL_MANIFEST]).flatMap((resource) =>
    membersOfText(argumentOf(resource, "yaml_body"), resource, plan),
  );
}

export function releaseMembers(plan: Plan): ClusterObject[] {
  return liveResources(plan, [HELM_RELEASE]).flatMap((resource) => {
    const { folder, given, isOpen } = readRelease(resource, plan);
    const name = knownText(argumentOf(resource, "name")) ?? labelOf(resource.block, 1);
    if (folder === undefined) return membersOfValues(given, HELM_RELEASE, name);
    const isRewritten = resource.block.items.some((item) => nameOf(item) === "postrender");
    const deployed = { name, given, isOpen: isOpen || isRewritten, variant: `${HELM_RELEASE} ${name}` };
    return membersOfRelease(folder, deployed, plan.project);
  });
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
      ...passedOnIn(withoutBlanks(given), aboutOf(call)),
      ...textsIn(given).flatMap((text) => membersOfText(text, call, plan)),
    ];
  });
}

function membersOfText(text: Value | undefined, resource: Live, { project: { settings } }: Plan): ClusterObject[] {
  const printed = text ? stringOf(piecesOf(text)) : "";
  if (!text || !mentionsClusterObject(printed, settings)) return [];
  const documents = resource.scope.reading.documents(text, { isTentative: true });
  const about = aboutOf(resource);
  if (!documents) return unreadObjects(printed, about, settings);
  return documents.flatMap((each) =>
    identityOf(each).kind ? clusterObjectsIn(each, settings) : passedOnIn(each, about),
  );
}

function aboutOf({ block }: Live): About {
  const [resourceKind, name] =
    block.type === "module" ? [block.type, labelOf(block)] : [labelOf(block), labelOf(block, 1)];
  return { resourceKind, name, namespace: undefined, at: spanOf(block, block.labels.at(-1)) };
}
