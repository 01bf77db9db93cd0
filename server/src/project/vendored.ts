import { basename, dirname } from "node:path";
import { ancestors, isInside } from "../base/paths";
import { BUILD_FINDERS } from "../builds";
import type { Project } from "../builds/project";
import { VENDOR_FOLDERS } from "./files/files";

/** Whether a file is a copy of someone else's, such as a downloaded module. */
export function isVendored(file: string, project: Project): boolean {
  const { root } = project;
  if (BUILD_FINDERS.some((finder) => finder.isVendored?.(file, project))) return true;
  return ancestors(dirname(file)).some(
    (folder) => VENDOR_FOLDERS.has(basename(folder)) && folder !== root && isInside(root, folder),
  );
}
