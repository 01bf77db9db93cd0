import { posix } from "node:path";
import { gunzipSync } from "node:zlib";
import { Parser } from "tar/parse";
import type { ReadEntry } from "tar/read-entry";
import { LIMITS, NotChecked } from "../../base/limits";
import { startOf } from "../../base/span";
import type { DirectoryEntry } from "../../builds/project";

const NESTED = /(^|\/)charts\/[^/_.][^/]*\.tgz$/;
const FILE_TYPES = ["File", "OldFile", "ContiguousFile"];

/**
 * A packed chart, in memory. Paths have "/" and start below its top folder. An archive inside it is a folder of that
 * name, and counts towards the same limits.
 */
export class Archive {
  private readonly contents = new Map<string, Uint8Array>();
  /** For each folder, whether each name in it is a folder. */
  private readonly folders = new Map<string, Map<string, boolean>>();
  private bytesLeft: number = LIMITS.unpackedBytes;
  private entriesLeft: number = LIMITS.archiveFiles;

  /** Throws `NotChecked`. */
  constructor(
    private readonly file: string,
    packed: Uint8Array,
  ) {
    this.unpack(packed, "");
  }

  read(path: string): Uint8Array | undefined {
    return this.contents.get(path);
  }

  exists(path: string): boolean {
    return this.contents.has(path) || this.folders.has(path);
  }

  list(folder: string): DirectoryEntry[] {
    return [...(this.folders.get(folder) ?? [])].map(([name, isDirectory]) => ({ name, isDirectory }));
  }

  private unpack(packed: Uint8Array, into: string): void {
    for (const [name, content] of this.entriesOf(this.inflate(packed))) {
      const path = posix.join(into, this.belowTop(name));
      if (path.split("/").length > LIMITS.nesting) throw this.refusal(`is nested more than ${LIMITS.nesting} deep`);
      if (NESTED.test(path)) this.unpack(content, path);
      else this.add(path, content);
    }
  }

  private inflate(packed: Uint8Array): Buffer {
    try {
      const tar = gunzipSync(packed, { maxOutputLength: Math.max(1, this.bytesLeft) });
      this.bytesLeft -= tar.length;
      return tar;
    } catch (error) {
      const isTooLarge = (error as NodeJS.ErrnoException).code === "ERR_BUFFER_TOO_LARGE";
      throw isTooLarge ? this.refusal(`unpacks to more than ${LIMITS.unpackedBytes / 2 ** 20} MB`) : this.damaged();
    }
  }

  private entriesOf(tar: Buffer): [string, Buffer][] {
    // The parser would inflate a second layer of gzip by itself, past our limit.
    if (tar[0] === 0x1f && tar[1] === 0x8b) throw this.damaged();
    const entries: [string, Buffer[]][] = [];
    const parser = new Parser({ strict: true, brotli: false, zstd: false });
    parser.on("entry", (entry: ReadEntry) => {
      if (entry.type !== "Directory" && --this.entriesLeft < 0)
        throw this.refusal(`has more than ${LIMITS.archiveFiles.toLocaleString("en")} files`);
      const chunks: Buffer[] = [];
      if (FILE_TYPES.includes(entry.type)) entries.push([entry.path, chunks]);
      entry.on("data", (chunk) => chunks.push(chunk));
    });
    try {
      parser.end(tar);
    } catch (error) {
      throw error instanceof NotChecked ? error : this.damaged();
    }
    return entries.map(([name, chunks]) => [name, Buffer.concat(chunks)]);
  }

  /** Helm drops the first name of each path, whatever it is, and refuses a path that then leads outside. */
  private belowTop(name: string): string {
    const path = posix.normalize(name.split(/[\\/]/).slice(1).join("/"));
    if (/^(\/|\.\.(\/|$)|[a-z]:\/)/i.test(path)) throw this.refusal("has a file whose path leads outside it");
    return path;
  }

  private add(path: string, content: Uint8Array): void {
    // Such as the "._chart" that the tar of macOS puts beside the top folder.
    if (path === ".") return;
    this.contents.set(path, content);
    const names = path.split("/");
    let folder = "";
    for (const [depth, name] of names.entries()) {
      const inFolder = this.folders.get(folder) ?? new Map<string, boolean>();
      this.folders.set(folder, inFolder.set(name, depth < names.length - 1));
      folder = depth === 0 ? name : `${folder}/${name}`;
    }
  }

  private damaged(): NotChecked {
    return this.refusal("is damaged, or is no gzipped tar file");
  }

  private refusal(fault: string): NotChecked {
    return new NotChecked(`the archive ${fault}`, startOf(this.file));
  }
}
