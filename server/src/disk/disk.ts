import { accessSync, constants, existsSync, readdirSync, readFileSync, type Stats, statSync } from "node:fs";
import { join } from "node:path";
import { getSystemErrorMap } from "node:util";
import writeFileAtomic from "write-file-atomic";
import type { DirectoryEntry } from "../routes/route";
import { LIMITS, NotChecked } from "../values/limits";
import { startOf } from "../values/span";
import { decode, type FileSystem, tooLarge } from "../workspace/files";

const BOM = "\uFEFF";
const ABSENT = ["ENOENT", "ENOTDIR", "ELOOP", "ENAMETOOLONG"];

/** `onUnlistable` hears of each folder that is there but cannot be read. */
export function realDisk(onUnlistable: (folder: string, cause: string) => void): FileSystem {
  return {
    read(file) {
      const bytes = readBytes(file, LIMITS.fileBytes);
      return bytes && decode(bytes, file);
    },
    readPacked: (file) => readBytes(file, LIMITS.packedBytes),
    exists: existsSync,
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
  // A rename would replace a read-only file without complaint.
  accessSync(file, constants.W_OK);
  const current = readFileSync(file, "utf8");
  const bom = bomIn(current);
  // Another name for the same file, through a link, has had its turn.
  if (current === bom + after) return;
  if (current !== bom + before) throw new Error("it changed while it was being checked");
  writeFileAtomic.sync(file, bom + after);
}

/** "permission denied", without the code and path that Node adds. */
export function causeOf(error: unknown): string {
  const { errno = 0, message } = error as NodeJS.ErrnoException;
  return getSystemErrorMap().get(errno)?.[1] ?? message;
}

function readBytes(file: string, limit: number): Buffer | undefined {
  try {
    const stats = statSync(file);
    // Reading a pipe or a device may never end.
    if (!stats.isFile()) return undefined;
    if (stats.size > limit) throw tooLarge(file, limit);
    return readFileSync(file);
  } catch (error) {
    if (isAbsent(error)) return undefined;
    if (error instanceof NotChecked) throw error;
    throw new NotChecked(`the file cannot be read (${causeOf(error)})`, startOf(file));
  }
}

function list(folder: string): DirectoryEntry[] {
  return readdirSync(folder, { withFileTypes: true }).flatMap((entry) => {
    const isLink = entry.isSymbolicLink();
    const target = isLink ? targetOf(join(folder, entry.name)) : entry;
    return target?.isFile() || target?.isDirectory()
      ? [{ name: entry.name, isDirectory: target.isDirectory(), isLink }]
      : [];
  });
}

function targetOf(link: string): Stats | undefined {
  return existsSync(link) ? statSync(link) : undefined;
}

function isAbsent(error: unknown): boolean {
  return ABSENT.includes((error as NodeJS.ErrnoException).code ?? "");
}
