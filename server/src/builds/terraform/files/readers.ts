// Which root modules may read a file of another language. It is told from the plain text, and confirmed by evaluation.
import { basename, dirname, resolve } from "node:path";
import { groupBy } from "../../../base/collections";
import type { Project } from "../../project";
import { leadsTo, mayBeCalled, moduleFolders, rootModulesOf } from "./module-graph";
import { fileTextsIn } from "./outline";

/** A name that follows or precedes a slash, or is all of a string. */
const PATH_NAME = /(?<=["/])[^\s"/${}*]+(?=["/])/g;

/** A call whose path is written out, from the module's folder or else from the root's. */
const PLAIN_READ = /\b(?:templatefile|file|filebase64)\(\s*"(\$\{path\.module\}\/)?([\w./-]+)"/g;

/** The modules that hold the file, or that name it or a folder above it. */
export function mayRead(file: string, project: Project): string[] {
  const { folders, byName } = readersIn(project);
  if (folders.size === 0) return [];
  const above = [];
  for (let path = file; path !== project.root && path !== dirname(path); path = dirname(path)) above.push(path);
  const holders = [project.root, ...above.toReversed()].filter((folder) => folders.has(folder));
  const namers = [file, ...above.map((path) => basename(path))].flatMap((name) => byName.get(name) ?? []);
  return [...new Set([...holders, ...namers.map(({ folder }) => folder)])];
}

/** The HCL grammar has to be loaded. */
export function rootsThatMayRead(file: string, project: Project): string[] {
  return [...new Set(mayRead(file, project).flatMap((folder) => rootModulesOf(folder, project)))];
}

interface Readers {
  readonly folders: ReadonlySet<string>;
  /** By a bare name, or by the whole path where that is known. */
  readonly byName: ReadonlyMap<string, readonly { readonly folder: string }[]>;
}

function readersIn(project: Project): Readers {
  return project.memo("terraform-readers", () => {
    const folders = moduleFolders(project).filter((folder) => leadsTo("reader", folder, project));
    const uses = folders.flatMap((folder) => namesIn(folder, project).map((name) => ({ name, folder })));
    return { folders: new Set(folders), byName: groupBy(uses, ({ name }) => name) };
  });
}

/** Many modules have a values.yaml of their own, and by that name each would be asked about them all. */
function namesIn(folder: string, project: Project): readonly string[] {
  const find = (): string[] => {
    const paths: string[] = [];
    const take = (call: string, fromModule: string | undefined, path: string): string => {
      if (fromModule === undefined && mayBeCalled(folder, project)) return call;
      paths.push(resolve(folder, fromModule === undefined ? path : `./${path}`));
      return "";
    };
    const names = fileTextsIn(folder, project).flatMap(
      (text) => text?.replace(PLAIN_READ, take).match(PATH_NAME) ?? [],
    );
    return [...new Set([...paths, ...names])];
  };
  return project.memo(`terraform-names:${folder}`, find, { comparable: true });
}
