// Which folders call which.
import { dirname } from "node:path";
import { groupBy, reachable } from "../../../base/collections";
import type { Download } from "../../../lang/hcl/modules/downloads";
import { CONFIGURATION_FILE, localSourceOf } from "../../../lang/hcl/modules/module";
import type { Block } from "../../../lang/hcl/syntax/ast";
import type { Project } from "../../project";
import { calledFolder, downloadsOf, readModule } from "./module-files";
import { moduleOutlineOf } from "./outline";

/** Terraform's own copies of remote modules. */
export function isDownloaded(file: string): boolean {
  return /[/\\]\.terraform[/\\]/.test(file);
}

/** The root modules from which a folder is reached, less those that mention no list anywhere. */
export function rootModulesOf(folder: string, project: Project): readonly string[] {
  const find = (): string[] => {
    const seeming = (callee: string): readonly string[] => callersByFolder(project)[callee] ?? [];
    if (![...reachable(folder, seeming)].some((above) => mayHaveList(above, project))) return [];
    const callers = (callee: string): string[] => seeming(callee).filter((caller) => calls(caller, callee, project));
    const roots = [...reachable(folder, callers)].filter((above) => callers(above).length === 0);
    // Modules that call each other in a ring have no root.
    return (roots.length > 0 ? roots : [folder]).filter((root) => mayHaveList(root, project));
  };
  return project.memo(`terraform-roots:${folder}`, find, { comparable: true });
}

/** By the plain text alone: the module's own folder, and those that it calls at any depth. */
export function foldersBelow(folder: string, project: Project): string[] {
  return [...reachable(folder, (caller) => moduleOutlineOf(caller, project).calls)];
}

/** Whether a module has this, or one that it calls. */
export function leadsTo(wanted: "mention" | "receiver" | "reader", folder: string, project: Project): boolean {
  const find = (): boolean => foldersBelow(folder, project).some((module) => moduleOutlineOf(module, project)[wanted]);
  return project.memo(`terraform-${wanted}:${folder}`, find, { comparable: true });
}

/** By the plain text alone. */
export function mayBeCalled(folder: string, project: Project): boolean {
  return folder in callersByFolder(project);
}

/** The `module` blocks that name a folder. */
export function callsOf(folder: string, project: Project): Block[] {
  return (callersByFolder(project)[folder] ?? []).flatMap((caller) => callsIn(caller, folder, project));
}

/** A download may hold a list that the user's text feeds, or a provider version spoils, without a word of it. */
function mayHaveList(root: string, project: Project): boolean {
  const takesList = ({ folder }: Download): boolean => {
    const { mention, receiver } = moduleOutlineOf(folder, project);
    return mention && receiver;
  };
  return leadsTo("mention", root, project) || downloadsOf(root, project).some(takesList);
}

export function moduleFolders(project: Project): string[] {
  const files = project.find(CONFIGURATION_FILE).filter((file) => !isDownloaded(file));
  return [...new Set(files.map((file) => dirname(file)))];
}

function callersByFolder(project: Project): Readonly<Record<string, readonly string[]>> {
  const collect = (): Record<string, string[]> => {
    const callers: Record<string, string[]> = {};
    for (const folder of moduleFolders(project)) {
      for (const callee of moduleOutlineOf(folder, project).calls)
        if (callee !== folder) (callers[callee] ??= []).push(folder);
    }
    return callers;
  };
  return project.memo("terraform-callers", collect, { comparable: true });
}

/** A `source` may lie in a comment or in another kind of block. A caller that cannot be read is believed. */
function calls(caller: string, callee: string, project: Project): boolean {
  return !readModule(caller, project).module?.isWhole || callsIn(caller, callee, project).length > 0;
}

function callsIn(caller: string, callee: string, project: Project): readonly Block[] {
  const byCallee = (): ReadonlyMap<string | undefined, readonly Block[]> =>
    groupBy(readModule(caller, project).module?.blocks("module") ?? [], (call) => {
      const source = localSourceOf(call);
      return source === undefined ? undefined : calledFolder(caller, source, project);
    });
  return project.memo(`terraform-calls:${caller}`, byCallee).get(callee) ?? [];
}
