import { join, relative } from "node:path";
import { isInside } from "../../base/paths";
import type { Workspace } from "../workspace";
import { VENDOR_FOLDERS } from "./files";

/** Every name that symbolic links in the repository give a file, its own first. The first call searches the repository. */
export function namesOf(file: string, workspace: Workspace): string[] {
  const { files } = workspace;
  const scope = workspace.scopes.of(file);
  const linksBelow = (folder: string): string[] =>
    files.list(folder).flatMap(({ name, isDirectory, isLink }) => {
      if (isLink) return [join(folder, name)];
      return isDirectory && scope.deep && !VENDOR_FOLDERS.has(name) ? linksBelow(join(folder, name)) : [];
    });
  const links = scope.memo("symbolic-links", () => linksBelow(scope.top), { comparable: true });
  const real = files.realPath(file);
  const through = links.flatMap((link) => {
    const target = files.realPath(link);
    return isInside(target, real) ? join(link, relative(target, real)) : [];
  });
  return [...new Set([file, scope.follow(file), ...through])];
}
