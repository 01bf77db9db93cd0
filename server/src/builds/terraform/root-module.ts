// A root module as a build. It is planned once, and each pass over the plan waits until it is asked for.
//
// Evaluation leaves marks on a plan: steps spent, values computed, secrets met and files read. So the passes that share
// one always run in the same order, lists, placement, edits, and no result depends on who asked first.
import { attempt, NotChecked, unlessRefused } from "../../base/limits";
import { allSecrets } from "../../base/secrets";
import type { Span } from "../../base/span";
import type { ClusterObject } from "../../model/objects/cluster-objects";
import { dataObject, type Build, type BuiltObject, type Evaluation, type Interest } from "../build";
import type { Project } from "../project";
import { setOnRequest, terragruntInputs, variablesOf } from "./files/module-files";
import { sensitiveTextBelow } from "./files/sensitive-text";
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

interface RootModule {
  readonly inputFiles: () => ListPass;
  readonly lists: () => RootLists;
  readonly clusterObjects: () => ReadonlyMap<string, readonly ClusterObject[]>;
  /** With every argument evaluated. */
  readonly whole: () => ReadonlyMap<string, BuiltObject> | NotChecked;
}

export function rootBuild(root: string, project: Project): Build {
  return {
    id: `terraform:${root}`,
    evaluate: (interest) => evaluateRoot(root, interest, project),
    secretSpans: () => secretSpansOf(root, project),
  };
}

export function inputFilesOf(root: string, project: Project): Pick<ListPass, "documents" | "templates" | "charts"> {
  return rootModule(root, project).inputFiles();
}

function rootModule(root: string, project: Project): RootModule {
  return project.memo(`terraform-root:${root}`, (): RootModule => {
    const lists = project.lazy(() => listPass(new Plan(root, project)));
    // Goes on with the plan of the lists. If that meets a limit, the pass gets a new plan with a whole budget.
    const next = <Item>(run: (plan: Plan) => Pass<Item>): Pass<Item> => {
      const { plan } = lists();
      const shared = plan.refusals.length === 0 ? run(plan) : undefined;
      return shared?.refusals.length === 0 ? shared : run(new Plan(root, project));
    };
    // Lists are judged with a variable's default even if it varies. Placement takes it as unknown, in a plan of its own.
    const varying = project.lazy(() => varyingVariables(root, project));
    const placement = project.lazy(() =>
      varying().size > 0 ? placementPass(new Plan(root, project, (name) => varying().has(name))) : next(placementPass),
    );
    return {
      inputFiles: lists,
      lists: project.lazy(() => finishLists(lists())),
      clusterObjects: project.lazy(() => finishPlacement(placement())),
      whole: project.lazy(() => {
        // Keeps the order of the passes.
        if (varying().size === 0) placement();
        return attempt(() => finishEdit(next(editPass)));
      }),
    };
  });
}

/** Those that `-var-file` or Terragrunt may set. */
function varyingVariables(root: string, project: Project): ReadonlySet<string> {
  const [requested, inputs] = [setOnRequest(root, project), terragruntInputs(project)];
  return new Set([...requested, ...variablesOf(root, project).filter((name) => inputs.has(name))]);
}

function evaluateRoot(root: string, interest: Interest, project: Project): Evaluation {
  const { lists, clusterObjects, whole } = rootModule(root, project);
  const objectOf = (id: string): BuiltObject => {
    const evaluated = (): BuiltObject | undefined => unlessRefused(whole())?.get(id);
    return {
      id,
      value: () => evaluated()?.value(),
      lists: () => ({ sites: lists().sitesById.get(id) ?? [], skipped: [] }),
      clusterObjects: () => clusterObjects().get(id) ?? [],
      delivery: () => evaluated()?.delivery() ?? { receiver: "unknown" },
    };
  };
  if (interest === "placement") return { objects: [...clusterObjects().keys()].map(objectOf) };
  const { sitesById, ...rest } = lists();
  if (interest === "lists") {
    const ids = [...sitesById.keys()].filter((id) => id !== root);
    return { ...rest, objects: ids.map(objectOf), sites: sitesById.get(root) };
  }
  const objects = whole();
  if (objects instanceof NotChecked) throw objects;
  // A repair in one block may bring a fault to light in another, so the lists are compared for the plan as a whole.
  const plan = dataObject(root, undefined, { receiver: "cluster", failures: rest.skipped.map(({ at }) => at.file) });
  return {
    objects: [{ ...plan, lists: () => ({ sites: [...sitesById.values()].flat(), skipped: [] }) }, ...objects.values()],
  };
}

/** Evaluation adds what is written elsewhere and only becomes sensitive on its way, as a local can. */
function secretSpansOf(root: string, project: Project): readonly Span[] {
  return project.memo(`terraform-secret-spans:${root}`, () => {
    const { lists, clusterObjects } = rootModule(root, project);
    const evaluated = allSecrets([lists(), ...[...clusterObjects().values()].flat()].map(({ secrets }) => secrets));
    return [...sensitiveTextBelow(root, project), ...evaluated.spans];
  });
}
