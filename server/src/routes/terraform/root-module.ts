import { resolve } from "node:path";
import { findTerraformResource } from "../../catalog/terraform";
import type { Site } from "../../scheduling/site";
import { Budget } from "../../terraform/evaluate/scope";
import { expandResource } from "../../terraform/modules/expansion";
import { type Configuration, ModuleInstance } from "../../terraform/modules/instance";
import { localSourceOf, type Module } from "../../terraform/modules/module";
import { providerOf } from "../../terraform/modules/providers";
import { labelOf } from "../../terraform/syntax/walk";
import { attempt, NotChecked } from "../../values/limits";
import type { Inspection, Project } from "../route";
import { isSetOnRequest, readModule, readRootFiles } from "./module-files";
import { callsOf, leadsTo, reach } from "./module-graph";
import { ProviderVersions } from "./provider-versions";
import { typedResourceSites } from "./typed-resource";

/** The lists of a root module and of the local modules below it, with the values that a plan would give them. */
export function inspectRoot(root: string, project: Project): Inspection {
  const configuration: Configuration = {
    budget: new Budget(),
    moduleAt: (folder) => readModule(folder, project).module,
    callsOf: (folder) => callsOf(folder, project),
  };
  const files = [...reach(root, (folder) => calleesOf(configuration.moduleAt(folder)))].map((folder) =>
    readModule(folder, project),
  );
  const { assignments, lock, skipped: skippedAtRoot } = readRootFiles(root, project);
  const modules = files.flatMap(({ module }) => module ?? []);
  const versions = new ProviderVersions(modules, lock, project.settings.providerVersions);
  const sites: Site[] = [];
  const switchedOff = new Set<Module>();

  const visit = (instance: ModuleInstance, isLive: boolean): void => {
    for (const site of sitesOf(instance, isLive, versions)) sites.push(site);
    for (const call of instance.module.blocks("module")) {
      const module = instance.moduleOf(call);
      if (!module || !leadsTo("list", module.folder, project)) continue;
      const children = isLive ? instance.instancesOf(call) : [];
      for (const child of children) visit(child, true);
      if (children.length > 0 || switchedOff.has(module)) continue;
      switchedOff.add(module);
      visit(new ModuleInstance(module, configuration, { assignments: undefined }), false);
    }
  };
  const module = configuration.moduleAt(root);
  const inputs = { assignments, isSetOnRequest: (name: string) => isSetOnRequest(name, root, project) };
  const refusal = module && attempt(() => visit(new ModuleInstance(module, configuration, inputs), true));
  const skipped = [...files.flatMap((read) => read.skipped), ...skippedAtRoot];
  return { sites, skipped: refusal instanceof NotChecked ? [...skipped, refusal] : skipped };
}

function calleesOf(module: Module | undefined): string[] {
  const sources = module?.blocks("module").flatMap((call) => localSourceOf(call) ?? []) ?? [];
  return sources.map((source) => resolve(module?.folder ?? "", source));
}

function* sitesOf(instance: ModuleInstance, isLive: boolean, versions: ProviderVersions): Iterable<Site> {
  for (const block of instance.module.blocks("resource")) {
    const row = findTerraformResource(labelOf(block));
    if (!row || providerOf(block, instance.module) !== row.provider.address) continue;
    const resource = { block, row, module: instance, provider: versions.inForce(row, labelOf(block)) };
    const instances = isLive ? expandResource(block, instance.scope).instances : [];
    for (const { scope } of instances) yield* typedResourceSites(resource, scope);
    if (instances.length === 0) yield* typedResourceSites(resource, undefined);
  }
}
