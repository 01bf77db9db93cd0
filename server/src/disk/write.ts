// Only the command line writes. The server leaves that to its editor.
import { randomUUID } from "node:crypto";
import {
  accessSync,
  closeSync,
  constants,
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

const BOM = "\uFEFF";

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

/**
 * Whatever happens, the file has all of its old text or all of the new, and its mode. The library write-file-atomic
 * takes a short write, as on a full disk, for a whole one.
 */
function writeWhole(file: string, text: string): void {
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
