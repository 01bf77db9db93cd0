// Only the command line writes. The server leaves that to its editor.
import { randomUUID } from "node:crypto";
import {
  closeSync,
  fchmodSync,
  fchownSync,
  fsyncSync,
  openSync,
  readFileSync,
  realpathSync,
  renameSync,
  rmSync,
  statSync,
  writeFileSync,
} from "node:fs";
import { dirname, join } from "node:path";
import { getBOMEncoding } from "@exodus/bytes/encoding-lite.js";
import type { Rewrite } from "../project/overlay";
import { errorCode, isReadOnly } from "./disk";

const BOM = "\uFEFF";

/** The byte order mark of UTF-8 that `read` has dropped, or "". */
export function bomOf(file: string): string {
  return readFileSync(file, "utf8").startsWith(BOM) ? BOM : "";
}

/** In the encoding of `model`, and with its byte order mark. */
export function encodeLike(model: Uint8Array, text: string): Buffer {
  const encoding = getBOMEncoding(model);
  if (encoding === null) return Buffer.from(text);
  const bytes = Buffer.from(BOM + text, encoding === "utf-8" ? "utf8" : "utf16le");
  return encoding === "utf-16be" ? bytes.swap16() : bytes;
}

/**
 * Replaces all of the files or none, and returns why each one that stood in the way could not be written. Every new
 * text is first written whole beside its file, so that only renames are left to fail. A file `isUnsteady` if its fixes may be for an earlier text.
 */
export function replaceFiles(
  rewrites: Iterable<readonly [string, Rewrite]>,
  isUnsteady?: (file: string) => boolean,
): Map<string, unknown> {
  const [staged, errors] = [new Array<Replacement>(), new Map<string, unknown>()];
  const each = (file: string, step: () => void): void => {
    try {
      step();
    } catch (error) {
      errors.set(file, error);
    }
  };
  for (const [file, texts] of rewrites) each(file, () => staged.push(new Replacement(file, texts, isUnsteady?.(file))));
  for (const replacement of staged) if (errors.size === 0) each(replacement.file, () => replacement.commit());
  for (const replacement of errors.size > 0 ? staged : []) each(replacement.file, () => replacement.undo());
  return errors;
}

/** Whatever happens, the file has all of its old text or all of the new, in its own encoding and with its mode. */
class Replacement {
  private readonly target: string;
  private readonly old: Buffer;
  private readonly temporary: string;
  private isCommitted = false;

  /** Throws if the file is not to be written, or no longer holds `before`. */
  constructor(
    readonly file: string,
    { before, after }: Rewrite,
    isUnsteady = false,
  ) {
    // A rename would replace a read-only file without complaint.
    if (isReadOnly(file)) throw new Error("it is read-only");
    if (statSync(file).nlink > 1) throw new Error("it has hard links, which a new file would cut");
    [this.target, this.old] = [realpathSync(file), readFileSync(file)];
    if (isUnsteady || !this.old.equals(encodeLike(this.old, before)))
      throw new Error("it changed while it was being checked");
    this.temporary = writeBeside(this.target, encodeLike(this.old, after));
  }

  commit(): void {
    renameSync(this.temporary, this.target);
    this.isCommitted = true;
  }

  undo(): void {
    if (this.isCommitted) renameSync(writeBeside(this.target, this.old), this.target);
    else rmSync(this.temporary, { force: true });
  }
}

/** Returns the new file. The library write-file-atomic takes a short write, as on a full disk, for a whole one. */
function writeBeside(file: string, bytes: Buffer): string {
  // A kill may leave it behind. With this name neither we nor Helm, Terraform or kubectl read it.
  const temporary = join(dirname(file), `.taintlint-${randomUUID()}.tmp`);
  try {
    writeLike(file, temporary, bytes);
    return temporary;
  } catch (error) {
    rmSync(temporary, { force: true });
    throw error;
  }
}

function writeLike(model: string, file: string, bytes: Buffer): void {
  const { mode, uid, gid } = statSync(model);
  const descriptor = openSync(file, "wx", 0o600);
  try {
    writeFileSync(descriptor, bytes);
    // Only root may give a file away, but others may keep its group. Some file systems have neither owners nor modes.
    ifAllowed(() => fchownSync(descriptor, -1, gid));
    ifAllowed(() => fchownSync(descriptor, uid, -1));
    ifAllowed(() => fchmodSync(descriptor, mode));
    fsyncSync(descriptor);
  } finally {
    closeSync(descriptor);
  }
}

function ifAllowed(change: () => void): void {
  try {
    change();
  } catch (error) {
    if (!["EPERM", "EINVAL", "ENOSYS", "ENOTSUP"].includes(errorCode(error))) throw error;
  }
}
