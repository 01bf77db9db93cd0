import { accessSync, constants, statSync } from "node:fs";

/** False for a file that is not on the disk, such as an editor's unsaved one. */
export function isReadOnly(file: string): boolean {
  try {
    accessSync(file, constants.W_OK);
    // Root has access to any file.
    return (statSync(file).mode & 0o222) === 0;
  } catch (error) {
    return ["EACCES", "EPERM", "EROFS"].includes((error as NodeJS.ErrnoException).code ?? "");
  }
}
