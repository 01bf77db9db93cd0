// The library write-file-atomic takes a short write, as on a full disk, for a whole one.
import { randomUUID } from "node:crypto";
import {
  closeSync,
  fchmodSync,
  fchownSync,
  fsyncSync,
  openSync,
  renameSync,
  rmSync,
  statSync,
  writeFileSync,
} from "node:fs";
import { dirname, join } from "node:path";

/** Whatever happens, the file has all of its old text or all of the new, and its mode. */
export function writeWhole(file: string, text: string): void {
  // A kill may leave it behind. With this name neither we nor Helm, Terraform or kubectl read it.
  const draft = join(dirname(file), `.taintlint-${randomUUID()}.tmp`);
  try {
    writeLike(file, draft, text);
    renameSync(draft, file);
  } catch (error) {
    rmSync(draft, { force: true });
    throw error;
  }
}

function writeLike(model: string, file: string, text: string): void {
  const { mode, uid, gid } = statSync(model);
  const descriptor = openSync(file, "wx", 0o600);
  try {
    writeFileSync(descriptor, text);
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
    if (!["EPERM", "EINVAL", "ENOSYS", "ENOTSUP"].includes((error as NodeJS.ErrnoException).code ?? "")) throw error;
  }
}
