import { dirname, isAbsolute, join, relative, sep } from "node:path";

/** A folder counts as inside itself. */
export function isInside(folder: string, path: string): boolean {
  // It is asked for every file, and `relative` is slow.
  if (path.startsWith(folder) && path[folder.length] === sep && !path.includes("..")) return true;
  const way = relative(folder, path);
  return way !== ".." && !way.startsWith(`..${sep}`) && !isAbsolute(way);
}

/** With "/" on every platform. */
export function relativePath(folder: string, path: string): string {
  return relative(folder, path).replaceAll(sep, "/");
}

/** The path itself, then each folder above it. */
export function ancestors(path: string): string[] {
  const parent = dirname(path);
  return parent === path ? [path] : [path, ...ancestors(parent)];
}

/** The nearest of a folder's `ancestors` that holds a repository. In a worktree or a submodule, `.git` is a file. */
export function gitRootAmong(above: readonly string[], files: { exists(path: string): boolean }): string | undefined {
  return above.find((folder) => files.exists(join(folder, ".git")));
}
