// The builds that deployers ask for, and how they take the place of a file's own.
import { basename } from "node:path";
import { uniqueBy } from "../../base/collections";
import { asInput, attempt, NotChecked, pastLimit } from "../../base/limits";
import { namesDeployer } from "../../catalog/keywords";
import { mayHoldList, mentionsClusterObject } from "../../catalog/placement-keywords";
import type { Gap } from "../../model/gap";
import { namespaceMutations, namespaceSites } from "../../model/mutations/namespace-defaults";
import { withGaps, workloadsMentioned, type ClusterObject } from "../../model/objects/cluster-objects";
import { REFUSALS } from "../../model/refusals";
import { mapClusterObjects, type Build, type BuildFinder, type Evaluation, type Interest } from "../build";
import { standInObject } from "../helm/objects";
import { gapsOfUninstalled } from "../helm/uninstalled";
import { evaluateUnbuilt } from "../kustomize/finder";
import { evaluationOf } from "../kustomize/objects";
import { isKustomization } from "../kustomize/read/layer";
import { isOnlyCrds } from "../manifest/documents";
import { fileText, type Project } from "../project";
import { batchBuild, batchOf } from "./batches";
import { READ_FILE } from "./deployers";
import { deployedAs, deployedFrom, destinationsIn, entryPointAround, type Deployed } from "./graph";
import { evaluateInstall } from "./install-build";
import { folderKeywords, folderSays, installKeywords } from "./keywords";
import { DATA } from "./printed";
import { topRefOf } from "./refs";
import { builtFolder, orderOf, referencesOfChild } from "./tree";

const NOTHING: Evaluation = { objects: [] };

/** It comes last, and so claims only a file that no other tool reads, such as a generator's `.env`. */
export const gitopsFinder: BuildFinder = {
  buildsOf: (file, project) => (isInput(file) && deployedFrom(file, project).length > 0 ? [] : undefined),
  otherReadersOf: (file, project) => deployedFrom(file, project).flatMap((each) => buildsOfDeployed(each, project)),
  destinationsIn,
};

/** What is deployed is built only as its deployers have it built. `own` are the builds that the file's own tool gives it. */
export function throughDeployers(
  file: string,
  own: readonly Build[],
  maySearch: boolean,
  project: Project,
): readonly Build[] {
  if (!isInput(file) && !READ_FILE.test(basename(file))) return own;
  const isManifest = own.length > 0 && own.every((build) => build.file !== undefined);
  if (isManifest && !needsSearch(file, maySearch, project)) return own;
  const deployed = deployedFrom(file, project).flatMap((each) => buildsOfDeployed(each, project));
  return uniqueBy([...own.flatMap((build) => asDeployed(build, project)), ...deployed], ({ id }) => id);
}

function isInput(file: string): boolean {
  return /\.(env|gotmpl)$/.test(file);
}

/** A deployer is always followed. Some objects, such as a Service, can have no part in a finding. */
function needsSearch(file: string, maySearch: boolean, project: Project): boolean {
  const part = project.memoData(`part-in-deploying:${file}`, () => {
    const text = fileText(file, project);
    if (isOnlyCrds(text)) return "none";
    if (namesDeployer(text)) return "deployer";
    const isData = !/^kind:/m.test(text) || DATA.isInFile(text);
    return isData || isKustomization(file) || mentionsClusterObject(text, project.settings) ? "deployed" : "none";
  });
  return part === "deployer" || (part === "deployed" && maySearch);
}

function asDeployed(build: Build, project: Project): Build[] {
  const { file, provenance } = build;
  if (file === undefined || !provenance) return [build];
  const deployers = deployedFrom(file, project).filter(({ applies }) => applies.includes(file));
  if (deployers.length === 0) {
    const destination = entryPointAround(file, project);
    return [
      destination
        ? { ...build, id: `${build.id} at ${destination.id}`, provenance: { ...provenance, destination } }
        : build,
    ];
  }
  // A manifest that is applied as it is has the same lists wherever it goes.
  const plain = deployers.filter(({ isPlain }) => isPlain);
  if (plain.length === 0) return [];
  const unplaced = { ...build, id: `${build.id} unplaced`, isUnplaced: true };
  const copies = plain.map((deployed) => ({
    ...build,
    listedIn: unplaced,
    ...buildOf(
      `${build.id} ${deployed.ref.id}`,
      deployed,
      (_, interest) => (interest === "placement" ? build.evaluate(interest) : NOTHING),
      project,
    ),
  }));
  return [unplaced, ...copies];
}

export function buildsOfDeployed(deployed: Deployed, project: Project): Build[] {
  const own = buildsOfRequest(deployed, project);
  const id = `namespace:${deployed.ref.id}`;
  return deployed.annotatesNamespace ? [...own, buildOf(id, deployed, evaluateNamespace, project)] : own;
}

function buildsOfRequest(deployed: Deployed, project: Project): Build[] {
  const { ref, folder, isCut, isPlain } = deployed;
  const id = `deployed:${ref.id}`;
  if (isCut || ref.kind === "unread") return [buildOf(id, deployed, evaluateUnread, project)];
  if (ref.kind === "folder")
    return isPlain ? [] : [{ ...buildOf(id, deployed, evaluateFolder, project), ...folderKeywords(ref, project) }];
  const install = { ...buildOf(id, deployed, evaluateInstall, project), ...installKeywords(ref, project) };
  const batch = batchOf(deployed, project);
  if (folder === undefined || batch === undefined) return [install];
  const listedIn = batchBuild(folder, batch, project);
  return [listedIn, { ...install, listedIn }];
}

type Evaluator = (deployed: Deployed, interest: Interest, project: Project) => Evaluation;

/** Results are kept by a build's id, so an evaluation looks up again all that an edit may have changed. */
function buildOf(id: string, { ref, provenance }: Deployed, evaluator: Evaluator, project: Project): Build {
  const evaluate = (interest: Interest): Evaluation => {
    const deployed = deployedAs(ref, project);
    if (!deployed || (interest === "placement" && deployed.isDisabled)) return NOTHING;
    const evaluation = evaluator(deployed, interest, project);
    return interest === "placement"
      ? { objects: mapClusterObjects(evaluation.objects, placer(deployed, project)) }
      : evaluation;
  };
  return { id, provenance, evaluate };
}

/** Adds what holds for all pools, workloads and pod mutations of one request. */
function placer({ ref, provenance }: Deployed, project: Project): (object: ClusterObject) => ClusterObject {
  const { namespace, gaps = [] } = orderOf(ref, project)?.request ?? {};
  const { kind, path, valuesFile, id } = topRefOf(ref);
  const above =
    kind === "chart"
      ? project.memoData(`uninstalled-gaps:${id}`, () => gapsOfUninstalled(path, valuesFile, project))
      : [];
  // A release has its own gaps among those of its values.
  const all = ref.kind === "chart" ? above : [...gaps, ...above];
  return (built) => {
    const object = withGaps({ ...built, provenance }, all);
    return object.kind === "pool" ? object : { ...object, namespace: object.namespace ?? namespace };
  };
}

function evaluateFolder({ ref, writtenIn, applies }: Deployed, interest: Interest, project: Project): Evaluation {
  const hasList = (text: string): boolean => mayHoldList(text, project.settings);
  if (interest === "lists" && !folderSays(ref, "list", hasList, project)) return NOTHING;
  const built = attempt(() => builtFolder(ref, project));
  if (built instanceof NotChecked) return evaluateUnbuilt(referencesOfChild(ref, project), built, interest, project);
  // A variable may reach any of its objects.
  const isAllEdited = typeof interest === "object" && interest.edited.some((file) => writtenIn.includes(file));
  const wanted = isAllEdited ? { edited: [...interest.edited, ...applies] } : interest;
  return built ? evaluationOf(built, ref.id, wanted, project) : NOTHING;
}

/** Its annotations act in the cluster that it deploys to. */
function evaluateNamespace({ ref }: Deployed, interest: Interest, project: Project): Evaluation {
  const request = orderOf(ref, project)?.request;
  if (!request) return NOTHING;
  const namespace = { name: request.namespace, annotations: request.namespaceAnnotations };
  if (interest !== "placement") return { objects: [], sites: namespaceSites(namespace) };
  return { objects: [standInObject(`${ref.id} namespace`, namespaceMutations(namespace))] };
}

/** One row of the grid stands for all that it may deploy. */
function evaluateUnread(
  { ref, resourceKind, name, isCut }: Deployed,
  interest: Interest,
  project: Project,
): Evaluation {
  const order = orderOf(ref, project);
  if (!order) return NOTHING;
  const { request, at } = order;
  const refusal = isCut ? asInput(pastLimit(REFUSALS.tooManyDeployed, at)) : undefined;
  if (refusal && typeof interest === "object") throw refusal;
  const gap: Gap = request.kind === "unread" ? request.gap : { reason: "limit", at };
  if (interest !== "placement") return { objects: [], skipped: refusal ? [refusal] : [] };
  return { objects: [standInObject(ref.id, workloadsMentioned("workload", { resourceKind, name, at, gap }))] };
}
