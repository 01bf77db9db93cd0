// What a root module's plan has found, kept without the plan. It is worked out again only when an edit touches a part
// of a module that the plan has read. After any other edit, its spans are moved.
//
// Evaluation leaves marks on a plan: steps spent, values computed, secrets met and files read. So the passes that share
// one always run in the same order, lists, placement, edits, and no result depends on who asked first.
import { attempt, NotChecked } from "../../base/limits";
import { mayPause } from "../../base/pause";
import { Reads } from "../../lang/hcl/syntax/reads";
import type { ClusterObject } from "../../model/objects/cluster-objects";
import type { BuiltObject } from "../build";
import type { Project } from "../project";
import { counterparts, detached, isStandIn, moved, type LookUp } from "./detach";
import { ModuleVersions } from "./files/edits";
import { setOnRequest, terragruntInputs, variablesOf, type ReadModule } from "./files/module-files";
import {
  editPass,
  finishEdit,
  finishLists,
  finishPlacement,
  listPass,
  placementPass,
  type ListPass,
  type Pass,
  type RootLists,
} from "./passes";
import { Plan } from "./plan";

export interface Outcome {
  readonly inputFiles: Pick<ListPass, "documents" | "templates" | "charts">;
  readonly lists: RootLists;
  readonly clusterObjects: ReadonlyMap<string, readonly ClusterObject[]>;
}

/** An outcome, in the positions of the modules as they were when it was found. */
interface Snapshot {
  readonly id: symbol;
  readonly outcome: Outcome;
  readonly modules: ModuleVersions;
}

/** A plan that has been through the passes for lists and placement. */
interface Planned extends Omit<Snapshot, "id"> {
  readonly plan: Plan;
}

/** A fault of ours: a stand-in is used after the files of its root have changed. */
class OutdatedOutcome extends Error {}

interface Latest extends Planned {
  readonly of: Snapshot;
  handedOut?: Outcome;
  /** From the parts of the outcome that is handed out to those of its own. */
  pairs?: ReadonlyMap<unknown, unknown>;
}

/**
 * A plan takes megabytes, so only one is kept. It answers for the stand-ins of its root's outcome, which are asked when
 * a fix is written.
 */
let latest: Latest | undefined;

export function outcomeOf(root: string, project: Project): Outcome {
  const current = (): Outcome => {
    const { outcome, modules } = keptSnapshotOf(root, project);
    if (modules.isCurrent) return outcome;
    const mover = modules.mover();
    return (mover && moved(outcome, mover)) ?? detached(plannedNow(root, project).outcome, lookUpIn(root, project));
  };
  return project.readByMeaning(
    () => meaningOf(root, project),
    () => project.memo(`terraform-outcome:${root}`, current),
  );
}

/** It is the same for as long as the outcome differs only in positions. */
export function meaningOf(root: string, project: Project): symbol {
  return project.memoData(`terraform-meaning:${root}`, () => keptSnapshotOf(root, project).id);
}

export function inputFilesOf(root: string, project: Project): Outcome["inputFiles"] {
  return project.memoData(`terraform-inputs:${root}`, () => keptSnapshotOf(root, project).outcome.inputFiles);
}

/** A plan is lost if it is cut off, so the pause comes once its outcome is kept. */
function keptSnapshotOf(root: string, project: Project): Snapshot {
  const snapshot = snapshotOf(root, project);
  mayPause();
  return snapshot;
}

function snapshotOf(root: string, project: Project): Snapshot {
  return project.memoByMeaning(`terraform-snapshot:${root}`, () => {
    const [modules, reads] = [new ModuleVersions(project), new Reads()];
    const planned = reads.during(() => planRoot(root, project, modules, readerOf(modules, reads, project)));
    const snapshot = { id: Symbol(), outcome: detached(planned.outcome, lookUpIn(root, project)), modules };
    latest = { ...planned, of: snapshot };
    return snapshot;
  });
}

/** The outcome, and every argument evaluated. An edit may reach any text, so this is never kept. */
export function wholeOf(
  root: string,
  project: Project,
): Outcome & { whole: ReadonlyMap<string, BuiltObject> | NotChecked } {
  const { plan, outcome } = project.untracked(() => latestOf(root, project)) ?? planAnew(root, project);
  latest = undefined;
  return { ...outcome, whole: attempt(() => finishEdit(nextPass(plan, editPass))) };
}

/** Reads modules so that only an edit to one of the parts in `reads` counts as a change. */
function readerOf(modules: ModuleVersions, reads: Reads, project: Project): ReadModule {
  const isSpared = (): boolean => modules.spare(reads);
  project.readByMeaning(isSpared, () => undefined);
  return (folder) => project.untracked(() => modules.read(folder));
}

function planRoot(root: string, project: Project, modules: ModuleVersions, read: ReadModule): Planned {
  const pass = listPass(new Plan(root, project, read));
  const { plan, documents, templates, charts } = pass;
  const lists = finishLists(pass);
  // Lists are judged with a variable's default even if it varies. Placement takes it as unknown, in a plan of its own.
  const varying = varyingVariables(root, project);
  const placement =
    varying.size > 0
      ? placementPass(new Plan(root, project, read, (name) => varying.has(name)))
      : nextPass(plan, placementPass);
  const inputFiles = { documents, templates, charts };
  return { plan, modules, outcome: { inputFiles, lists, clusterObjects: finishPlacement(placement) } };
}

/** Goes on with the plan of the lists. If that meets a limit, the pass gets a new plan with a whole budget. */
function nextPass<Item>(plan: Plan, run: (plan: Plan) => Pass<Item>): Pass<Item> {
  const shared = plan.refusals.length === 0 ? run(plan) : undefined;
  return shared?.refusals.length === 0 ? shared : run(new Plan(plan.root, plan.project, plan.readModule));
}

/** Those that `-var-file` or Terragrunt may set. */
function varyingVariables(root: string, project: Project): ReadonlySet<string> {
  return project.memoData(`terraform-varying:${root}`, () => {
    const [requested, inputs] = [setOnRequest(root, project), terragruntInputs(project)];
    return new Set([...requested, ...variablesOf(root, project).filter((name) => inputs.has(name))]);
  });
}

function planAnew(root: string, project: Project): Planned {
  const modules = new ModuleVersions(project);
  return planRoot(root, project, modules, (folder) => modules.read(folder));
}

/** Undefined unless the latest plan is one of this root, as it is now. */
function latestOf(root: string, project: Project): Latest | undefined {
  if (latest?.plan.root !== root || latest.plan.project.root !== project.root || !latest.modules.isCurrent)
    return undefined;
  const of = snapshotOf(root, project);
  return latest.of === of ? latest : undefined;
}

/** Whoever asks has the outcome already, and follows changes through that. */
function plannedNow(root: string, project: Project): Latest {
  return project.untracked(() => {
    const of = snapshotOf(root, project);
    return (latest = latestOf(root, project) ?? { ...planAnew(root, project), of });
  });
}

function lookUpIn(root: string, project: Project): LookUp {
  return (part) => {
    const outcome = project.untracked(() => outcomeOf(root, project));
    // Any edit to a module gives another outcome, so each of many fixes need not look at every module again.
    const planned = latest?.handedOut === outcome ? latest : plannedNow(root, project);
    planned.handedOut = outcome;
    planned.pairs ??= project.untracked(() => counterparts(outcome, planned.outcome));
    if (planned.pairs.has(part)) return planned.pairs.get(part);
    if (isStandIn(part)) throw new OutdatedOutcome(root);
    return part;
  };
}
