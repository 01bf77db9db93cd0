// Unpacks a chart archive in memory, within limits that an archive inside it counts towards too.
import { posix } from "node:path";
import { gunzipSync } from "node:zlib";
import { Parser } from "tar/parse";
import type { ReadEntry } from "tar/read-entry";
import { withCommas } from "../base/display";
import { LIMITS, NotChecked } from "../base/limits";
import { startOf } from "../base/span";

const NESTED = /(^|\/)charts\/[^/_.][^/]*\.tgz$/;
const FILE_TYPES = ["File", "OldFile", "ContiguousFile"];
const DAMAGED = "is damaged, or is no gzipped tar file";

export function unpackChart(packed: Uint8Array, file: string): ReadonlyMap<string, Uint8Array> {
  return new Map(new Unpacker(file).unpack(packed, ""));
}

class Unpacker {
  private bytesLeft: number = LIMITS.unpackedBytes;
  private entriesLeft: number = LIMITS.archiveFiles;

  constructor(private readonly file: string) {}

  *unpack(packed: Uint8Array, into: string): Generator<[string, Uint8Array]> {
    for (const [name, content] of this.entriesOf(this.inflate(packed))) {
      const path = posix.join(into, this.belowTop(name));
      if (path.split("/").length > LIMITS.nesting)
        throw this.refusal(`is nested more than ${LIMITS.nesting} deep`, "size");
      if (NESTED.test(path)) yield* this.unpack(content, path);
      // "." is a file beside the top folder, such as the "._chart" that the tar of macOS puts there.
      else if (path !== ".") yield [path, content];
    }
  }

  private inflate(packed: Uint8Array): Buffer {
    try {
      const tar = gunzipSync(packed, { maxOutputLength: Math.max(1, this.bytesLeft) });
      this.bytesLeft -= tar.length;
      return tar;
    } catch (error) {
      const isTooLarge = (error as NodeJS.ErrnoException).code === "ERR_BUFFER_TOO_LARGE";
      throw isTooLarge
        ? this.refusal(`unpacks to more than ${LIMITS.unpackedBytes / 2 ** 20} MB`, "size")
        : this.refusal(DAMAGED);
    }
  }

  private entriesOf(tar: Buffer): [string, Buffer][] {
    // The parser would inflate a second layer of gzip by itself, past our limit.
    if (tar[0] === 0x1f && tar[1] === 0x8b) throw this.refusal(DAMAGED);
    const entries: [string, Buffer[]][] = [];
    const parser = new Parser({ strict: true, brotli: false, zstd: false });
    parser.on("entry", (entry: ReadEntry) => {
      if (entry.type !== "Directory" && --this.entriesLeft < 0)
        throw this.refusal(`has more than ${withCommas(LIMITS.archiveFiles)} files`, "size");
      const chunks: Buffer[] = [];
      if (FILE_TYPES.includes(entry.type)) entries.push([entry.path, chunks]);
      entry.on("data", (chunk) => chunks.push(chunk));
    });
    try {
      parser.end(tar);
    } catch (error) {
      throw error instanceof NotChecked ? error : this.refusal(DAMAGED);
    }
    return entries.map(([name, chunks]) => [name, Buffer.concat(chunks)]);
  }

  /** Helm drops the first name of each path, whatever it is, and refuses a path that then leads outside. */
  private belowTop(name: string): string {
    const path = posix.normalize(name.split(/[\\/]/).slice(1).join("/"));
    if (/^(\/|\.\.(\/|$)|[a-z]:\/)/i.test(path)) throw this.refusal("has a file whose path leads outside it");
    return path;
  }

  private refusal(fault: string, limit?: "size"): NotChecked {
    return new NotChecked(`the archive ${fault}`, startOf(this.file), undefined, limit);
  }
}
