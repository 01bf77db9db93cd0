// Which folders call which, and which have any list. It is read from the plain text, so that nothing else is parsed.
import { dirname, join, resolve } from "node:path";
import { mentionsList } from "../../catalog/keywords";
import { mentionsTerraformResource } from "../../catalog/terraform";
import { CONFIGURATION_FILE, configurationFiles } from "../../terraform/modules/file-names";
import { localSourceOf } from "../../terraform/modules/module";
import type { Block } from "../../terraform/syntax/ast";
import { attempt, NotChecked } from "../../values/limits";
import type { Project } from "../route";
import { fileNamesIn, readModule } from "./module-files";

interface Outline {
  /** Whether it speaks of taints or tolerations at all, and so is worth parsing. */
  readonly mention: boolean;
  /** Whether it may hold a list that we judge, and so is worth evaluating. */
  readonly list: boolean;
  /** The folders that it seems to call. */
  readonly calls: readonly string[];
}

const LOCAL_SOURCE = /\bsource"?\s*[=:]\s*"(\.\.?[/\\][^"\n]*)"/g;

/** Terraform's own copies of remote modules. */
export function isDownloaded(file: string): boolean {
  return /[/\\]\.terraform[/\\]/.test(file);
}

/** The root modules from which a folder is reached, less those that mention no list anywhere. */
export function rootsOf(folder: string, project: Project): readonly string[] {
  const find = (): string[] => {
    const seeming = (callee: string): readonly string[] => callersByFolder(project)[callee] ?? [];
    if (![...reach(folder, seeming)].some((above) => leadsTo("mention", above, project))) return [];
    const callers = (callee: string): string[] => seeming(callee).filter((caller) => calls(caller, callee, project));
    const roots = [...reach(folder, callers)].filter((above) => callers(above).length === 0);
    // Modules that call each other in a ring have no root.
    return (roots.length > 0 ? roots : [folder]).filter((root) => leadsTo("mention", root, project));
  };
  return project.memo(`terraform-roots:${folder}`, find, { comparable: true });
}

/** Whether a module has this, or one that it calls. */
export function leadsTo(wanted: "mention" | "list", folder: string, project: Project): boolean {
  const find = (): boolean => {
    const below = reach(folder, (caller) => outlineOf(caller, project).calls);
    return [...below].some((module) => outlineOf(module, project)[wanted]);
  };
  return project.memo(`terraform-${wanted}:${folder}`, find, { comparable: true });
}

/** The `module` blocks that name a folder. */
export function callsOf(folder: string, project: Project): Block[] {
  return (callersByFolder(project)[folder] ?? []).flatMap((caller) => callsIn(caller, folder, project));
}

export function reach<T>(from: T, next: (node: T) => readonly T[]): Set<T> {
  const reached = new Set([from]);
  for (const node of reached) for (const neighbour of next(node)) reached.add(neighbour);
  return reached;
}

function outlineOf(folder: string, project: Project): Outline {
  const read = (): Outline => {
    const sources = configurationFiles(fileNamesIn(folder, project)).map((name) =>
      attempt(() => project.read(join(folder, name))),
    );
    const texts = sources.flatMap((source) => (source instanceof NotChecked ? [] : (source?.text ?? [])));
    const paths = texts.flatMap((text) => [...text.matchAll(LOCAL_SOURCE)].map(([, path = ""]) => path));
    return {
      mention: sources.some((source) => source instanceof NotChecked) || texts.some(mentionsList),
      list: texts.some((text) => mentionsTerraformResource(text) && mentionsList(text)),
      calls: [...new Set(paths.map((path) => resolve(folder, path.replaceAll("\\\\", "/"))))],
    };
  };
  return project.memo(`terraform-outline:${folder}`, read, { comparable: true });
}

function callersByFolder(project: Project): Readonly<Record<string, readonly string[]>> {
  const collect = (): Record<string, string[]> => {
    const callers: Record<string, string[]> = {};
    const files = project.find(CONFIGURATION_FILE).filter((file) => !isDownloaded(file));
    for (const folder of new Set(files.map((file) => dirname(file)))) {
      for (const callee of outlineOf(folder, project).calls)
        if (callee !== folder) (callers[callee] ??= []).push(folder);
    }
    return callers;
  };
  return project.memo("terraform-callers", collect, { comparable: true });
}

/** A `source` may lie in a comment or in another kind of block. A caller that cannot be read is believed. */
function calls(caller: string, callee: string, project: Project): boolean {
  return !readModule(caller, project).isWhole || callsIn(caller, callee, project).length > 0;
}

function callsIn(caller: string, callee: string, project: Project): Block[] {
  return (readModule(caller, project).module?.blocks("module") ?? []).filter((call) => {
    const source = localSourceOf(call);
    return source !== undefined && resolve(caller, source) === callee;
  });
}
