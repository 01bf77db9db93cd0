import { createReadStream, statSync, type Stats } from "node:fs";
import { join, relative, resolve } from "node:path";
import type { Readable } from "node:stream";
import { LIMITS, refusalOf } from "../base/limits";
import { isInside, relativePath } from "../base/paths";
import { causeOf, realDisk } from "../host/disk";
import { listTooLong, Spool, withLongLists } from "../host/long-text";
import { withListingsKept } from "../host/snapshot";
import { isList, startsLikeList, type LongText } from "../lang/yaml/long-list";
import { decode, tooLarge } from "../project/files";
import { Retention } from "../project/retention";
import { Workspace } from "../project/workspace";
import { UsageError } from "./terminal";

/** What the paths on the command line stand for, and the workspace that they are read through. */
export interface Targets {
  readonly workspace: Workspace;
  readonly files: readonly string[];
  /** The files given by name, as opposed to found in a folder. */
  readonly named: ReadonlySet<string>;
  readonly folders: readonly string[];
  /** Piped text stands in a file that does not exist, and is shown under another name. A long List has no `bytes`. */
  readonly piped: ReadonlyMap<string, { readonly name: string; readonly bytes?: Buffer }>;
  /** The folders that could not be listed so far, each with the cause. */
  readonly unlistable: ReadonlyMap<string, string>;
}

interface Purpose {
  /** It checks each file only once. */
  readonly isOneOff?: boolean;
  /** The size up to which a List is read. */
  readonly listBytes?: number;
}

export async function openTargets(paths: readonly string[], purpose: Purpose): Promise<Targets> {
  const { isOneOff = false, listBytes = LIMITS.listBytes } = purpose;
  const spooled = new Map<string, LongText>();
  const unlistable = new Map<string, string>();
  const disk = withListingsKept(realDisk((folder, cause) => unlistable.set(folder, cause)));
  const workspace = new Workspace(withLongLists(disk, listBytes, spooled), [process.cwd()], new Retention(isOneOff));
  const [named, folders] = [new Set<string>(), new Set<string>()];
  const piped = new Map<string, { name: string; bytes?: Buffer }>();
  for (const path of new Set(paths)) {
    const stats = path === "-" ? undefined : statOf(path);
    if (stats?.isDirectory()) folders.add(absolute(path));
    else if (stats?.isFile()) named.add(absolute(path));
    else {
      // In a folder of its own below the working directory, it has the settings but is part of no chart or module.
      const [file, name] = [join(process.cwd(), "<piped>", `${piped.size}.yaml`), stats ? path : "<stdin>"];
      const content = await readAll(stats ? createReadStream(path) : process.stdin, listBytes);
      const refusal = refusalOf(() => {
        if (content instanceof Spool) spooled.set(file, listIn(content, file, listBytes));
        else workspace.files.setBuffer(file, decode(content, file));
      });
      if (refusal) throw new UsageError(`${name}: not checked: ${refusal.message}`);
      piped.set(file, { name, bytes: content instanceof Spool ? undefined : content });
      named.add(file);
    }
  }
  // A folder from elsewhere is a scope of its own, as it would be if it were the working directory.
  const isElsewhere = (folder: string): boolean =>
    !isInside(process.cwd(), folder) ||
    !isInside(workspace.files.realPath(process.cwd()), workspace.files.realPath(folder));
  workspace.scopes.setFolders([process.cwd(), ...[...folders].filter(isElsewhere)]);
  workspace.scopes.setNamed(named, [...folders]);
  const found = [...folders].flatMap((folder) => workspace.filesIn(folder));
  const files = [...new Set([...named, ...found])];
  return { workspace, files, named, folders: [...folders], piped, unlistable };
}

export function displayName(file: string, { piped }: Targets): string {
  return piped.get(file)?.name ?? (relativePath(process.cwd(), file) || ".");
}

/** Spelt as the working directory is, since to Windows `c:\work` and `C:\work` are one folder. */
function absolute(path: string): string {
  return resolve(relative(".", path));
}

function statOf(path: string): Stats {
  try {
    return statSync(path);
  } catch (error) {
    throw new UsageError(`${path}: ${causeOf(error)}`);
  }
}

/** Throws `NotChecked`. */
function listIn(spool: Spool, file: string, listBytes: number): LongText {
  if (spool.size > listBytes) throw listTooLong(file, listBytes);
  const text = spool.text();
  if (!isList(text)) throw tooLarge(file);
  return text;
}

/** It stops once it has more than a file may hold, unless that starts like a List, which may have `listBytes`. */
async function readAll(stream: Readable, listBytes: number): Promise<Buffer | Spool> {
  let chunks: Buffer[] = [];
  let size = 0;
  let spool: Spool | undefined;
  for await (const chunk of stream as AsyncIterable<Buffer>) {
    size += chunk.length;
    chunks.push(chunk);
    if (size <= LIMITS.fileBytes) continue;
    if (!spool && !startsLikeList(Buffer.concat(chunks, 2 ** 16).toString("latin1"))) break;
    spool ??= new Spool();
    for (const each of chunks) spool.add(each);
    chunks = [];
    if (size > listBytes) break;
  }
  return spool ?? Buffer.concat(chunks);
}
