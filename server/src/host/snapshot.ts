// For a command, which runs once: a folder that was listed answers the questions about its entries, with no system call.
import { basename, dirname } from "node:path";
import { childPath } from "../base/paths";
import type { DirectoryEntry } from "../builds/project";
import type { FileSystem } from "../project/files";

/** A name that no file system knows under another spelling, but for its case. */
const SIMPLE_NAME = /^[\w.-]*\w$/;

export function withListingsKept(disk: FileSystem): FileSystem {
  /** The entries by their names in lower case. */
  const listings = new Map<string, ReadonlyMap<string, DirectoryEntry>>();
  const realFolders = new Map<string, string>();

  const realPath = (path: string): string => {
    const [folder, name] = [dirname(path), basename(path)];
    const entry = listings.get(folder)?.get(name.toLowerCase());
    if (entry?.name !== name || entry.isLink) return disk.realPath?.(path) ?? path;
    const real = realFolders.get(folder) ?? realPath(folder);
    realFolders.set(folder, real);
    return real === folder ? path : childPath(real, name);
  };

  return {
    ...disk,
    realPath,
    list(folder) {
      const entries = disk.list(folder);
      // An empty one may be a folder that cannot be listed, and yet has files.
      if (entries.length > 0) listings.set(folder, new Map(entries.map((entry) => [entry.name.toLowerCase(), entry])));
      return entries;
    },
    exists(path) {
      const name = basename(path);
      const listing = SIMPLE_NAME.test(name) ? listings.get(dirname(path)) : undefined;
      return listing?.has(name.toLowerCase()) !== false && disk.exists(path);
    },
  };
}
