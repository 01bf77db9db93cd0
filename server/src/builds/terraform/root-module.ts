import { dirname } from "node:path";
import { reachable, uniqueBy } from "../../base/collections";
import { asInput, attempt, NotChecked } from "../../base/limits";
import { allSecrets, hasSecrets } from "../../base/secrets";
import { isString, type Value } from "../../base/value";
import { listKindOf } from "../../catalog/keywords";
import { mentionsPool } from "../../catalog/placement-keywords";
import { mentionsTerraformPool } from "../../catalog/terraform/nodes";
import { isBlankValue } from "../../lang/hcl/evaluate/placeholders";
import { Budget } from "../../lang/hcl/evaluate/scope";
import { Sensitive } from "../../lang/hcl/evaluate/sensitive";
import { ModuleInstance, type Configuration } from "../../lang/hcl/modules/instance";
import type { Misprint } from "../../lang/hcl/text/misprints";
import { DocumentReader } from "../../lang/hcl/text/document-reader";
import type { BrokenListSite } from "../../model/facts/templates";
import { gapOfNotChecked } from "../../model/gap";
import { unreadPool } from "../../model/pools/pool";
import type { Site } from "../../model/site";
import { unreadWorkloads } from "../../model/unread";
import type { ClusterObject } from "../../model/workloads/workload";
import { withInputs, type Inspection } from "../build";
import type { Project } from "../project";
import { isSetOnRequest, isTerragruntInput, readModule, readRootFiles } from "./files/module-files";
import { callsOf } from "./files/module-graph";
import { ModuleTree } from "./files/module-tree";
import { fileTextsIn, moduleOutlineOf } from "./files/outline";
import { ReadFiles } from "./files/read-files";
import { MEMBER_SOURCES } from "./members";
import { Plan } from "./plan";
import { awaitedPools } from "./pools/members";
import { ProviderVersions } from "./provider-versions";
import { RECEIVERS } from "./receivers";

export interface RootInspection extends Inspection {
  /** The files whose text it reads as a document. */
  readonly documents: ReadonlySet<string>;
  /** The files that it fills in, whatever becomes of their text. */
  readonly templates: ReadonlySet<string>;
  readonly charts: ReadonlySet<string>;
}

/** The lists of a root module and of the modules below it, with the values that a plan would give them. */
export function inspectRoot(root: string, project: Project): RootInspection {
  return project.memo(`terraform-root:${root}`, () => inspect(root, project));
}

/** What the root module would create. A part that cannot be read may hold any pool that its text speaks of. */
export function membersOfRoot(root: string, project: Project): readonly ClusterObject[] {
  return project.memo(`terraform-members:${root}`, () => members(root, project));
}

function members(root: string, project: Project): ClusterObject[] {
  // A list is judged with its default too, but a place depends on the values of each environment.
  const varies = (name: string): boolean => isSetOnRequest(name, root, project) || isTerragruntInput(name, project);
  const sensitive = sensitiveIn(project);
  const { plan, tree, refusal } = planRoot(root, project, sensitive, varies);
  const withoutBlanks = (): Plan =>
    planRoot(root, project, sensitive, (name, value) => varies(name) || (isBlankValue(value) && !isString(value))).plan;
  const outcomes = [...MEMBER_SOURCES, () => awaitedPools(plan, withoutBlanks)].map((membersIn) =>
    attempt(() => [...membersIn(plan)]),
  );
  const refusals = [refusal, ...outcomes, ...tree.files.flatMap(({ skipped }) => skipped)];
  const unread = uniqueBy(
    refusals.filter((each) => each instanceof NotChecked),
    ({ at }) => at.file,
  );
  const withPools = unread.filter(({ at }) =>
    fileTextsIn(dirname(at.file), project).some(
      (text) => mentionsPool(text ?? "", project.settings) || mentionsTerraformPool(text ?? ""),
    ),
  );
  const found = outcomes.flatMap((outcome): ClusterObject[] => (outcome instanceof NotChecked ? [] : outcome));
  const { secrets } = sensitive;
  return [
    ...(hasSecrets(secrets)
      ? found.map((member) => ({ ...member, secrets: allSecrets([secrets, member.secrets]) }))
      : found),
    ...withPools.map((refusal) => unreadPool("module", gapOfNotChecked(refusal))),
    ...unread.flatMap((refusal) => {
      const { at } = refusal;
      const source = attempt(() => project.read(at.file));
      return source instanceof NotChecked
        ? []
        : unreadWorkloads(source?.text ?? "", { resourceKind: "module", at, gap: gapOfNotChecked(refusal) });
    }),
  ];
}

interface PlannedRoot {
  readonly plan: Plan;
  readonly tree: ModuleTree;
  readonly read: ReadFiles;
  readonly reading: DocumentReader;
  readonly skippedAtRoot: readonly NotChecked[];
  /** The limit that cut the plan short. */
  readonly refusal: unknown;
}

export function sensitiveIn(project: Project): Sensitive {
  return new Sensitive((file) => project.isHidden(file));
}

export function planRoot(
  root: string,
  project: Project,
  sensitive: Sensitive,
  isInDoubt?: (name: string, value: Value) => boolean,
): PlannedRoot {
  const [read, reading] = [new ReadFiles(root, project), new DocumentReader((name) => listKindOf(name) !== undefined)];
  const tree = new ModuleTree(root, project);
  const configuration: Configuration = {
    root,
    budget: new Budget(),
    files: read,
    reader: reading,
    sensitive,
    moduleOf: (call, key) => tree.moduleOf(call, key),
    callsOf: (folder) => callsOf(folder, project),
  };
  const files = tree.files;
  const { assignments, lock, skipped: skippedAtRoot } = readRootFiles(root, project);
  const versions = new ProviderVersions(files, lock, project.settings.providerVersions);
  const plan = new Plan(project, versions, configuration, files);
  const module = readModule(root, project).module;
  const inputs = {
    assignments,
    isInDoubt,
    isSetOnRequest: (name: string) => isSetOnRequest(name, root, project),
    isTerragruntInput: (name: string) => isTerragruntInput(name, project),
  };
  const refusal = attempt(() => module && plan.add(new ModuleInstance(module, configuration, inputs)));
  return { plan, tree, read, reading, skippedAtRoot, refusal };
}

function inspect(root: string, project: Project): RootInspection {
  const sensitive = sensitiveIn(project);
  const { plan, tree, read, reading, skippedAtRoot, refusal } = planRoot(root, project, sensitive);
  const sites: Site[] = [];
  const outcomes = [
    refusal,
    ...RECEIVERS.map((sitesIn) =>
      attempt(() => {
        for (const site of sitesIn(plan)) if (tree.concernsUser(site)) sites.push(site);
      }),
    ),
  ];
  // Once the budget is spent, everything after is refused for the same reason. Any list may lie beyond it.
  const refusals = outcomes
    .filter((outcome) => outcome instanceof NotChecked)
    .slice(0, 1)
    .map(asInput);
  // Past a limit, not even the plain text tells which modules a file calls.
  const ofModules = tree.files
    .flatMap(({ skipped }) => skipped)
    .map((each) => (each.unreadable ? each : asInput(each)));
  const skipped = [...ofModules, ...[read, reading, plan].flatMap((each) => each.skipped)];
  const folders = (): string[] => [
    ...tree.folders,
    ...reachable(root, (caller) => moduleOutlineOf(caller, project).calls),
  ];
  const inspection = {
    sites: [...sites, ...reading.misprints.map(brokenListSite)],
    skipped: [...skipped, ...skippedAtRoot, ...refusals],
  };
  return {
    ...withInputs(inspection, () => folders().flatMap((folder) => fileTextsIn(folder, project))),
    secrets: allSecrets([sensitive.secrets, ...plan.chartSecrets]),
    documents: reading.files,
    templates: read.templates,
    charts: plan.charts,
    importerOf: (file) => tree.importerOf(file),
  };
}

function brokenListSite({ at, name, fault, isBroken, repair }: Misprint): BrokenListSite {
  const damage = { is: fault === "unencoded" ? fault : "syntax" } as const;
  const holds = listKindOf(name) ?? "tolerations";
  return {
    kind: "broken-list",
    tool: "Terraform",
    at: { span: at },
    names: [name],
    holds,
    damage,
    isRuinedNow: isBroken,
    isEmpty: fault === "empty",
    repair,
  };
}
