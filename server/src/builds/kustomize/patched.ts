import { basename, dirname } from "node:path";
import { attempt, NotChecked } from "../../base/limits";
import { fieldOf, isNull, itemsAt, valueAt, type Value } from "../../base/value";
import { mentionsClusterObject } from "../../catalog/placement-keywords";
import { readDocument } from "../../lang/yaml/reader";
import type { Gap } from "../../model/gap";
import { valuesIn } from "../../model/lists/by-name";
import { clusterObjectsIn, headerOf } from "../../model/objects/cluster-objects";
import { identityOf, resourceOf } from "../../model/objects/lists";
import { openPool } from "../../model/pools/pool";
import type { Requirements } from "../../model/requirement";
import { mutationsInPatch } from "../../model/workloads/read-mutation";
import { tolerationData } from "../../model/workloads/toleration";
import type { ClusterObject, Workload } from "../../model/workloads/workload";
import { parsedDocuments } from "../manifest/documents";
import type { Project } from "../project";
import { lineageOf, resourceFilesOf, type Patching } from "./kustomization";
import { changedPools } from "./transformers";

/** Whether a merge patch deletes a selector or an affinity, which `patched` would take for one left alone. */
export function dropsSelector(patch: Value): boolean {
  return valuesIn(patch)
    .flatMap((value) => (value.kind === "map" ? value.fields : []))
    .some(({ name, value }) => /^(nodeSelector|affinity|nodeAffinity|requiredDuring)/.test(name) && isNull(value));
}

/** A merge patch replaces the tolerations and the terms of an affinity whole, and merges the node selector. */
export function patched(base: Workload, patch: Workload): Workload {
  const keys = new Set(patch.selector.known.map(({ key }) => key));
  const inherited = patch.list ? [] : base.tolerations.known.map(tolerationData);
  // A patch that replaces the list is to blame for what the base's selector then meets.
  const kept = ({ known, gaps }: Requirements): Requirements => ({
    known: known.map((each) => ({ ...each, at: patch.list?.origin ?? each.at })),
    gaps,
  });
  return {
    ...base,
    at: patch.at,
    ...(patch.list && { tolerations: patch.tolerations, list: patch.list }),
    selector: {
      known: [...patch.selector.known, ...kept(base.selector).known.filter(({ key }) => !keys.has(key))],
      gaps: [...base.selector.gaps, ...patch.selector.gaps],
    },
    terms: patch.terms.length > 0 ? patch.terms : base.terms.map(kept),
    nodeName: patch.nodeName ?? base.nodeName,
    runtimeClass: patch.runtimeClass ?? base.runtimeClass,
    hostNetwork: patch.hostNetwork === false ? base.hostNetwork : patch.hostNetwork,
    resources: [...base.resources, ...patch.resources],
    tolerate: (entries) =>
      inherited.every((entry) => entry !== undefined) ? patch.tolerate([...inherited, ...entries]) : undefined,
  };
}

/** A patch may help any workload that it names. Laid over the one that its kustomization has, it is a workload too. */
export function clusterObjectsOfPatch(patch: Value, { target, name, by }: Patching, project: Project): ClusterObject[] {
  const identity = target ?? identityOf(patch);
  const to = { resourceKind: identity.kind, name: target ? name : headerOf(patch, "").name };
  const lineage = by === undefined ? undefined : lineageOf(by, project);
  const mutations = mutationsInPatch(patch, { by: { resourceKind: "Kustomization" }, to, lineage }, "patch");
  const own = clusterObjectsIn(patch, project.settings, identity);
  const bases = by === undefined || mutations.length === 0 ? [] : workloadsBelow(by, project);
  const workloads = own.flatMap((member): ClusterObject[] => {
    if (member.kind !== "workload") return [asFragment(member)];
    const named = bases.filter(
      (base) => base.resourceKind === to.resourceKind && base.name === to.name && !base.unknownReceiver,
    );
    const variant = by && basename(dirname(by));
    return named.length === 1 && named[0] && !member.unknownReceiver && !dropsSelector(patch)
      ? [{ ...patched(named[0], member), variant, lineage }]
      : mutations.length > 0
        ? [asFragment({ ...member, name: to.name, variant: member.variant ?? variant, lineage })]
        : [];
  });
  return [...mutations, ...workloads, ...(own.length === 0 ? changedPools(patch, to) : [])];
}

function workloadsBelow(kustomization: string, project: Project): Workload[] {
  return resourceFilesOf(kustomization, project).flatMap((file) =>
    project.memo(`base-workloads:${file}`, () => {
      const documents = attempt(() =>
        parsedDocuments(file, project, (text) => mentionsClusterObject(text, project.settings)).map(
          ({ source, tree }) => readDocument(source, { tree }),
        ),
      );
      const members =
        documents instanceof NotChecked ? [] : documents.flatMap((each) => clusterObjectsIn(each, project.settings));
      return members.filter((member) => member.kind === "workload");
    }),
  );
}

/** A workload with no image is a patch for `kubectl patch`, or for a tool that we do not follow. */
export function lacksImages(document: Value, { settings }: Project): boolean {
  const pods = resourceOf(identityOf(document), settings)?.pods ?? [];
  const hasImage = (containers: Value | undefined): boolean =>
    containers?.kind === "unknown" || itemsAt(containers).some((each) => fieldOf(each, "image"));
  return pods.some((pod) => !hasImage(valueAt(document, ...pod, "spec", "containers")));
}

/** The rest of it is somewhere else, and may have anything. */
export function asFragment(member: ClusterObject): ClusterObject {
  const gap: Gap = { reason: "fragment", at: member.at };
  if (member.kind === "pool") return openPool(member, [gap]);
  return member.kind === "workload" ? { ...member, unknownReceiver: member.unknownReceiver ?? gap } : member;
}
