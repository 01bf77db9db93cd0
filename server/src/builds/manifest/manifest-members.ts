// The members of a file that kubectl or kustomize reads.
import { basename, dirname } from "node:path";
import { attempt, NotChecked } from "../../base/limits";
import { fieldOf, itemsAt, valueAt, type Value } from "../../base/value";
import { mentionsClusterObject } from "../../catalog/placement-keywords";
import { readDocument } from "../../lang/yaml/reader";
import { asTemplate, markTemplate } from "../../lang/yaml/templates";
import { aboutOf, clusterObjectsIn } from "../../model/objects/cluster-objects";
import { identityOf, resourceOf } from "../../model/objects/lists";
import { openPool } from "../../model/pools/pool";
import { unreadObjects } from "../../model/unread";
import { amendmentIn } from "../../model/workloads/read-mutation";
import type { ClusterObject, Workload } from "../../model/workloads/workload";
import type { Project } from "../build";
import {
  inlinePatches,
  isKustomization,
  lineageOf,
  objectPatches,
  patchFilesOf,
  patchingsOf,
  resourceFilesOf,
  type Patching,
} from "../kustomize/kustomization";
import { dropsSelector, patched } from "../kustomize/patched";
import { changedPools, membersOfTransformers } from "../kustomize/transformers";
import { candidates, parsedDocuments } from "./documents";
import { hasTagLines } from "./unfilled";

export function membersOfManifest(file: string, project: Project): ClusterObject[] {
  const matters = (text: string): boolean => mentionsClusterObject(text, project.settings);
  // The index finds a patch through its kustomization, since nothing in a patch's own text says that it is one.
  const listed = isKustomization(file) ? patchFilesOf(file, project).filter((each) => !isKustomization(each)) : [];
  const ofPatches = listed.flatMap((patch) => [attempt(() => membersOfManifest(patch, project))].flat());
  const own = parsedDocuments(file, project, matters).flatMap(({ source, tree }) => {
    const document = attempt(() => readDocument(source, { tree }));
    if (document instanceof NotChecked) {
      const refusal = hasTagLines(source.text) ? asTemplate(document) : markTemplate(document, source.text);
      return unreadObjects(source.text, { resourceKind: "document", at: document.at, refusal }, project.settings);
    }

    const inline = inlinePatches(document, file).flatMap(({ source: text, ...patching }) =>
      candidates(text, matters).flatMap((each) => {
        const patch = attempt(() => readDocument(each));
        return patch instanceof NotChecked ? [] : membersOfPatch(patch, patching, project);
      }),
    );
    const asObjects = objectPatches(document, file).flatMap(({ patch, ...patching }) =>
      membersOfPatch(patch, patching, project),
    );
    const patchings = patchingsOf(file, project);
    if (patchings.length > 0) return patchings.flatMap((patching) => membersOfPatch(document, patching, project));
    const members = clusterObjectsIn(document, project.settings);
    const transformed = membersOfTransformers(document, file, project);
    return [
      ...inline,
      ...asObjects,
      ...transformed,
      ...(lacksImages(document, project) ? members.map(asFragment) : members),
    ];
  });
  return [...own, ...ofPatches.filter((each): each is ClusterObject => "kind" in each && each.kind !== "workload")];
}

/** A patch may help any workload that it names. Laid over the one that its kustomization has, it is a workload too. */
function membersOfPatch(patch: Value, { target, name, by }: Patching, project: Project): ClusterObject[] {
  const identity = target ?? identityOf(patch);
  const to = { resourceKind: identity.kind, name: target ? name : aboutOf(patch, "").name };
  const lineage = by === undefined ? undefined : lineageOf(by, project);
  const mutations = amendmentIn(patch, { by: "a kustomize patch", to, lineage });
  const own = clusterObjectsIn(patch, project.settings, identity);
  const bases = by === undefined || mutations.length === 0 ? [] : workloadsBelow(by, project);
  const workloads = own.flatMap((member): ClusterObject[] => {
    if (member.kind !== "workload") return [asFragment(member)];
    const named = bases.filter(
      (base) => base.resourceKind === to.resourceKind && base.name === to.name && !base.isPassedOn,
    );
    const variant = by && basename(dirname(by));
    return named.length === 1 && named[0] && !member.isPassedOn && !dropsSelector(patch)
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
function asFragment(member: ClusterObject): ClusterObject {
  if (member.kind === "pool") return openPool(member);
  return member.kind === "workload" ? { ...member, isPassedOn: true } : member;
}
