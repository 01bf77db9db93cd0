import { accessSync, constants, existsSync, readdirSync, readFileSync, realpathSync, statSync } from "node:fs";
import { basename, dirname, join } from "node:path";
import { getSystemErrorMap } from "node:util";
import type { DirectoryEntry } from "../routes/route";
import { LIMITS, NotChecked } from "../values/limits";
import { startOf } from "../values/span";
import { decode, type FileSystem, tooLarge } from "../workspace/files";
import { writeWhole } from "./write";

const BOM = "\uFEFF";
/** The last is Node's word for a path with a null character. */
const ABSENT = ["ENOENT", "ENOTDIR", "ELOOP", "ENAMETOOLONG", "ERR_INVALID_ARG_VALUE"];

/** `onUnlistable` hears of each folder that is there but cannot be read. */
export function realDisk(onUnlistable: (folder: string, cause: string) => void): FileSystem {
  return {
    read(file) {
      const bytes = readBytes(file, LIMITS.fileBytes);
      return bytes && decode(bytes, file);
    },
    readPacked: (file) => readBytes(file, LIMITS.packedBytes),
    exists: existsSync,
    realPath,
    list(folder) {
      try {
        return list(folder);
      } catch (error) {
        if (!isAbsent(error)) onUnlistable(folder, causeOf(error));
        return [];
      }
    },
  };
}

/** The byte order mark that `read` has dropped, or "". */
export function bomOf(file: string): string {
  return bomIn(readFileSync(file, "utf8"));
}

function bomIn(text: string): string {
  return text.startsWith(BOM) ? BOM : "";
}

/** Replaces a file in one step, keeping its mode and byte order mark. Throws if it no longer holds `before`. */
export function replaceFile(file: string, before: string, after: string): void {
  // A rename would replace a read-only file without complaint, and root has access to any.
  if ((statSync(file).mode & 0o222) === 0) throw new Error("it is read-only");
  accessSync(file, constants.W_OK);
  const current = readFileSync(file, "utf8");
  const bom = bomIn(current);
  // Another name for the same file, through a link, has had its turn.
  if (current === bom + after) return;
  if (current !== bom + before) throw new Error("it changed while it was being checked");
  writeWhole(realpathSync(file), bom + after);
}

/** "permission denied", without the code and path that Node adds. */
export function causeOf(error: unknown): string {
  const { errno = 0, message } = error as NodeJS.ErrnoException;
  return getSystemErrorMap().get(errno)?.[1] ?? message;
}

function readBytes(file: string, limit: number): Buffer | undefined {
  try {
    const stats = statSync(file);
    if (stats.isDirectory()) return undefined;
    // Reading one may never end.
    if (!stats.isFile()) throw new NotChecked("it is a pipe, a socket or a device, and no file", startOf(file));
    if (stats.size > limit) throw tooLarge(file, limit);
    return readFileSync(file);
  } catch (error) {
    if (isLoop(error)) throw new NotChecked("its symbolic links lead in a loop", startOf(file));
    if (isAbsent(error)) return undefined;
    if (error instanceof NotChecked) throw error;
    throw new NotChecked(`the file cannot be read (${causeOf(error)})`, startOf(file));
  }
}

/** What cannot be read is listed as a file, so that it is counted as not checked. A link to nothing is left out. */
function list(folder: string): DirectoryEntry[] {
  return readdirSync(folder, { withFileTypes: true }).flatMap((entry) => {
    const [{ name }, isLink] = [entry, entry.isSymbolicLink()];
    try {
      return [{ name, isDirectory: (isLink ? statSync(join(folder, name)) : entry).isDirectory(), isLink }];
    } catch (error) {
      return isAbsent(error) && !isLoop(error) ? [] : [{ name, isDirectory: false, isLink }];
    }
  });
}

function realPath(path: string): string {
  try {
    return realpathSync.native(path);
  } catch {
    const folder = dirname(path);
    return folder === path ? path : join(realPath(folder), basename(path));
  }
}

function isLoop(error: unknown): boolean {
  return (error as NodeJS.ErrnoException).code === "ELOOP";
}

function isAbsent(error: unknown): boolean {
  return ABSENT.includes((error as NodeJS.ErrnoException).code ?? "");
}
