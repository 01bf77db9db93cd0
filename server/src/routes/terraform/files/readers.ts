// Which root modules may read a file of another language. It is told from the plain text, and confirmed by evaluation.
import { basename, dirname } from "node:path";
import { groupBy } from "../../../values/group";
import { isInside } from "../../../values/paths";
import type { Project } from "../../route";
import { leadsTo, moduleFolders, rootsOf } from "./module-graph";
import { fileTextsIn } from "./outline";

/** A name that follows or precedes a slash, or is all of a string. */
const PATH_NAME = /(?<=["/])[^\s"/${}*]+(?=["/])/g;

/** The modules that hold the file, or that name it or a folder above it. */
export function mayRead(file: string, project: Project): string[] {
  const { folders, byName } = readersIn(project);
  if (folders.length === 0) return [];
  const candidates = new Set(folders.filter((folder) => isInside(folder, file)));
  for (let path = file; path !== project.root && path !== dirname(path); path = dirname(path))
    for (const { folder } of byName.get(basename(path)) ?? []) candidates.add(folder);
  return [...candidates];
}

/** The HCL grammar has to be loaded. */
export function rootsThatMayRead(file: string, project: Project): string[] {
  return [...new Set(mayRead(file, project).flatMap((folder) => rootsOf(folder, project)))];
}

interface Readers {
  readonly folders: readonly string[];
  readonly byName: ReadonlyMap<string, readonly { readonly folder: string }[]>;
}

function readersIn(project: Project): Readers {
  return project.memo("terraform-readers", () => {
    const folders = moduleFolders(project).filter((folder) => leadsTo("reader", folder, project));
    const uses = folders.flatMap((folder) => namesIn(folder, project).map((name) => ({ name, folder })));
    return { folders, byName: groupBy(uses, ({ name }) => name) };
  });
}

function namesIn(folder: string, project: Project): readonly string[] {
  const find = (): string[] => [
    ...new Set(fileTextsIn(folder, project).flatMap((text) => text?.match(PATH_NAME) ?? [])),
  ];
  return project.memo(`terraform-names:${folder}`, find, { comparable: true });
}
