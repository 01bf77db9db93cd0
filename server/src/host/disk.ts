import {
  accessSync,
  constants,
  existsSync,
  readdirSync,
  readFileSync,
  realpathSync,
  statSync,
  closeSync,
  openSync,
  readSync,
  type Stats,
} from "node:fs";
import { basename, dirname, join } from "node:path";
import { getSystemErrorMap } from "node:util";
import { LIMITS, NotChecked, orUndefined } from "../base/limits";
import { startOf } from "../base/span";
import type { DirectoryEntry } from "../builds/project";
import { decode, tooLarge, type FileSystem, type OnStamp } from "../project/files";
import { unpackChart } from "./archive";

/** The last is Node's word for a path with a null character. */
const ABSENT = ["ENOENT", "ENOTDIR", "ENAMETOOLONG", "ERR_INVALID_ARG_VALUE"];

/** `onUnlistable` hears of each folder that is there but cannot be read. */
export function realDisk(onUnlistable: (folder: string, cause: string) => void): FileSystem {
  const unlistable = new Map<string, string>();
  return {
    read(file, onStamp) {
      const bytes = readBytes(file, LIMITS.fileBytes, onStamp, readIntoScratch);
      return bytes && decode(bytes, file);
    },
    readPacked: (file, onStamp) => readBytes(file, LIMITS.packedBytes, onStamp),
    unpack: unpackChart,
    readRaw: (file) => orUndefined(() => readBytes(file, LIMITS.skimmedBytes))?.toString("latin1"),
    exists: existsSync,
    realPath,
    list(folder) {
      unlistable.delete(folder);
      try {
        return list(folder);
      } catch (error) {
        if (ABSENT.includes(errorCode(error)) || errorCode(error) === "ELOOP") return [];
        unlistable.set(folder, causeOf(error));
        onUnlistable(folder, causeOf(error));
        return [];
      }
    },
    whyUnlistable: (folder) => unlistable.get(folder),
  };
}

/** "permission denied", without the code and path that Node adds. */
export function causeOf(error: unknown): string {
  const { errno = 0, message } = error as NodeJS.ErrnoException;
  return getSystemErrorMap().get(errno)?.[1] ?? message;
}

function readBytes(file: string, limit: number, onStamp?: OnStamp, read = readFresh): Buffer | undefined {
  try {
    const stats = statSync(file);
    if (stats.isDirectory()) return undefined;
    // Reading one may never end.
    if (!stats.isFile()) throw new NotChecked("it is a pipe, a socket or a device, and no file", startOf(file));
    if (stats.size > limit) throw tooLarge(file, limit);
    onStamp?.(stampOf(stats));
    return read(file, stats.size);
  } catch (error) {
    if (errorCode(error) === "ELOOP") throw new NotChecked("its symbolic links lead in a loop", startOf(file));
    if (ABSENT.includes(errorCode(error))) return undefined;
    if (error instanceof NotChecked) throw error;
    throw new NotChecked(`the file cannot be read (${causeOf(error)})`, startOf(file));
  }
}

const readFresh: (file: string, size: number) => Buffer = (file) => readFileSync(file);

let scratch = Buffer.alloc(0);

/** Fresh memory for each file costs more than reading it does. The bytes last until the next call. */
function readIntoScratch(file: string, size: number): Buffer {
  if (scratch.length <= size) scratch = Buffer.allocUnsafeSlow(2 * size + 1);
  const descriptor = openSync(file, "r");
  try {
    // Asking for a byte more shows a file that has grown, or whose size the system does not know.
    return readSync(descriptor, scratch, 0, size + 1, 0) === size ? scratch.subarray(0, size) : readFileSync(file);
  } finally {
    closeSync(descriptor);
  }
}

/** A small integer, which takes no memory of its own. */
function stampOf({ mtimeMs, ctimeMs, size, ino }: Stats): number {
  return [mtimeMs * 1000, ctimeMs * 1000, size, ino].reduce((hash, part) => Math.imul(hash ^ part, 0x01000193), 1) | 0;
}

/** What cannot be read is listed as a file, so that it is counted as not checked. A link to nothing is left out. */
function list(folder: string): DirectoryEntry[] {
  return readdirSync(folder, { withFileTypes: true }).flatMap((entry) => {
    const [{ name }, isLink] = [entry, entry.isSymbolicLink()];
    try {
      return [{ name, isDirectory: (isLink ? statSync(join(folder, name)) : entry).isDirectory(), isLink }];
    } catch (error) {
      return ABSENT.includes(errorCode(error)) ? [] : [{ name, isDirectory: false, isLink }];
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

export function errorCode(error: unknown): string {
  return (error as NodeJS.ErrnoException).code ?? "";
}

/** False for a file that is not on the disk, such as an editor's unsaved one. */
export function isReadOnly(file: string): boolean {
  try {
    accessSync(file, constants.W_OK);
    // Root has access to any file.
    return (statSync(file).mode & 0o222) === 0;
  } catch (error) {
    return ["EACCES", "EPERM", "EROFS"].includes(errorCode(error));
  }
}
