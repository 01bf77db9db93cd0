import { gzipSync } from "node:zlib";
import { Header } from "tar/header";
import type { Files } from "./project";

const BLOCK = 512;

/** A tar file with just these paths. Archives in it are text of one character a byte, as in a `Project`. */
export function tarOf(files: Files) {
  const entries = Object.entries(files).flatMap(([path, text]) => {
    const content = Buffer.from(text, path.endsWith(".tgz") ? "latin1" : "utf8");
    const header = Buffer.alloc(BLOCK);
    new Header({ path, size: content.length, type: "File", mode: 0o644 }).encode(header);
    return [header, content, Buffer.alloc(-content.length & (BLOCK - 1))];
  });
  return Buffer.concat([...entries, Buffer.alloc(2 * BLOCK)]);
}

export const zipped = (bytes: Buffer) => gzipSync(bytes, { level: 1 }).toString("latin1");

export const below = (folder: string, files: Files): Files =>
  Object.fromEntries(Object.entries(files).map(([name, text]) => [`${folder}/${name}`, text]));

/** As `helm package` would leave a chart. */
export const packed = (files: Files) => zipped(tarOf(below("top", files)));
