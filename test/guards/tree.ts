import { execFileSync } from "node:child_process";
import { mkdirSync, symlinkSync } from "node:fs";
import { dirname } from "node:path";
import { expect } from "vitest";
import { realDisk } from "../../server/src/host/disk";
import { Workspace } from "../../server/src/project/workspace";
import { Folder } from "../support/folder";

export const PIPE = { isPipe: true };
export const linkTo = (target: string) => ({ target });

/** An archive is text of one character a byte, as in a `Project`. */
export type Tree = Readonly<Record<string, string | Buffer | ReturnType<typeof linkTo> | typeof PIPE>>;

export const within = (folder: string, tree: Tree): Tree =>
  Object.fromEntries(Object.entries(tree).map(([name, entry]) => [`${folder}/${name}`, entry]));

/** A real folder with files, links and pipes. */
export function plant(tree: Tree) {
  const folder = new Folder();
  const isLink = (entry: Tree[string]) => Number(typeof entry === "object" && "target" in entry);
  // Links come last, since Windows has to know whether one leads to a folder.
  for (const [name, entry] of Object.entries(tree).toSorted(([, a], [, b]) => isLink(a) - isLink(b))) {
    mkdirSync(dirname(folder.path(name)), { recursive: true });
    if (typeof entry === "string") folder.write(name, Buffer.from(entry, name.endsWith(".tgz") ? "latin1" : "utf8"));
    else if ("target" in entry) symlinkSync(entry.target, folder.path(name));
    else if ("isPipe" in entry) execFileSync("mkfifo", [folder.path(name)]);
    else folder.write(name, entry);
  }
  return folder;
}

/** The engine on a real folder, as the editor has it. */
export async function open(root: string) {
  const workspace = new Workspace(realDisk(expect.unreachable), [root]);
  const files = workspace.filesIn(root);
  await workspace.prepare(files);
  return { workspace, files };
}
