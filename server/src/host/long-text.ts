// Files and piped text that are too long to hold as a string, read a stretch at a time.
import { closeSync, openSync, readSync, statSync } from "node:fs";
import { deflateRawSync, inflateRawSync } from "node:zlib";
import { attempt, NotChecked, pastLimit } from "../base/limits";
import { startOf } from "../base/span";
import { isList, type LongText } from "../lang/yaml/long-list";
import { tooLarge, type FileSystem } from "../project/files";
import { causeOf } from "./disk";

const BLOCK = 256 * 1024;

/** Lets a List be read in parts up to `limit` bytes. `piped` has the texts that stand in files which do not exist. */
export function withLongLists(disk: FileSystem, limit: number, piped: ReadonlyMap<string, LongText>): FileSystem {
  const open = (file: string): LongText => piped.get(file) ?? textOfFile(file);
  return {
    ...disk,
    exists: (path) => piped.has(path) || disk.exists(path),
    read(file, onStamp) {
      const text = piped.has(file) ? tooLarge(file) : attempt(() => disk.read(file, onStamp));
      if (!(text instanceof NotChecked)) return text;
      const long = text.limit === "size" ? open(file) : undefined;
      throw long && long.size > limit && isList(long) ? listTooLong(file, limit) : text;
    },
    openLong(file) {
      const long = open(file);
      return long.size > limit ? undefined : long;
    },
  };
}

export function listTooLong(file: string, limit: number): NotChecked {
  const size = limit < 2 ** 30 ? `${limit / 2 ** 20} MB` : `${limit / 2 ** 30} GB`;
  const wayOut = 'Take one namespace at a time, with "kubectl get nodes,pods -n NAME -o yaml"';
  return pastLimit(`the list is larger than ${size}. ${wayOut}`, startOf(file));
}

function textOfFile(file: string): LongText {
  const bytesAt = (start: number, end: number): Buffer => {
    const bytes = Buffer.allocUnsafe(end - start);
    const descriptor = openSync(file, "r");
    try {
      return bytes.subarray(0, readSync(descriptor, bytes, 0, bytes.length, start));
    } finally {
      closeSync(descriptor);
    }
  };
  return textOfBytes(statSync(file, { throwIfNoEntry: false })?.size ?? 0, (start, end) => {
    try {
      return bytesAt(start, end);
    } catch (error) {
      throw new NotChecked(`the file cannot be read (${causeOf(error)})`, startOf(file));
    }
  });
}

/** Piped text is kept compressed, to a small part of its size, so that nothing has to be written to the disk. */
export class Spool {
  size = 0;
  private readonly blocks: Buffer[] = [];
  private rest: Buffer = Buffer.alloc(0);
  private latest?: { readonly index: number; readonly bytes: Buffer };

  add(chunk: Buffer): void {
    this.size += chunk.length;
    for (
      this.rest = Buffer.concat([this.rest, chunk]);
      this.rest.length >= BLOCK;
      this.rest = this.rest.subarray(BLOCK)
    )
      // The copy has no spare room.
      this.blocks.push(Buffer.from(deflateRawSync(this.rest.subarray(0, BLOCK), { level: 1 })));
  }

  text(): LongText {
    return textOfBytes(this.size, (start, end) => {
      const pieces: Buffer[] = [];
      for (let index = Math.floor(start / BLOCK); index * BLOCK < end; index++)
        pieces.push(this.block(index).subarray(Math.max(0, start - index * BLOCK), end - index * BLOCK));
      return Buffer.concat(pieces);
    });
  }

  private block(index: number): Buffer {
    const packed = this.blocks[index];
    if (!packed) return this.rest;
    if (this.latest?.index !== index) this.latest = { index, bytes: inflateRawSync(packed, { chunkSize: BLOCK + 1 }) };
    return this.latest.bytes;
  }
}

function textOfBytes(size: number, bytesAt: (start: number, end: number) => Buffer): LongText {
  const within = (start: number, end: number): Buffer => bytesAt(start, Math.min(end, size));
  return {
    size,
    raw: (start, end) => within(start, end).toString("latin1"),
    text: (start, end) => within(start, end).toString("utf8"),
  };
}
