import { dirname, isAbsolute, relative, sep } from "node:path";

/** A path with `.` or `..` for a step, with two separators in a row, or with one at its end. */
const UNTIDY = /[\\/]\.{0,2}(?:[\\/]|$)/;

/** A folder counts as inside itself. */
export function isInside(folder: string, path: string): boolean {
  if (path === folder || isPlainlyBelow(folder, path)) return true;
  const way = relative(folder, path);
  return way !== ".." && !way.startsWith(`..${sep}`) && !isAbsolute(way);
}

/** With "/" on every platform. */
export function relativePath(folder: string, path: string): string {
  const way = isPlainlyBelow(folder, path) ? path.slice(folder.length + 1) : relative(folder, path);
  return sep === "/" ? way : way.replaceAll(sep, "/");
}

/** Spares most paths `relative`, which is slow. */
function isPlainlyBelow(folder: string, path: string): boolean {
  return path[folder.length] === sep && path.startsWith(folder) && !UNTIDY.test(path);
}

/** `join`, for a name from a folder's listing, which leaves nothing to normalize. */
export function childPath(folder: string, name: string): string {
  // Unlike `+`, this gives a flat string, which is smaller and quicker to search.
  return [folder, name].join(folder.endsWith(sep) ? "" : sep);
}

/** The path itself, then each folder above it. */
export function ancestors(path: string): string[] {
  const parent = dirname(path);
  return parent === path ? [path] : [path, ...ancestors(parent)];
}

/** The nearest of a folder's `ancestors` that holds a repository. In a worktree or a submodule, `.git` is a file. */
export function gitRootAmong(above: readonly string[], files: { exists(path: string): boolean }): string | undefined {
  return above.find((folder) => files.exists(childPath(folder, ".git")));
}
