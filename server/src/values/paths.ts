import { isAbsolute, relative, sep } from "node:path";

/** A folder counts as inside itself. */
export function isInside(folder: string, path: string): boolean {
  // It is asked for every file, and `relative` is slow.
  if (path.startsWith(folder) && path[folder.length] === sep && !path.includes("..")) return true;
  const way = relative(folder, path);
  return way !== ".." && !way.startsWith(`..${sep}`) && !isAbsolute(way);
}
