import { createReadStream, statSync, type Stats } from "node:fs";
import { join, relative, resolve } from "node:path";
import type { Readable } from "node:stream";
import { LIMITS, refusalOf } from "../base/limits";
import { isInside, relativePath } from "../base/paths";
import { causeOf, realDisk } from "../host/disk";
import { listTooLong, Spool, withLongLists } from "../host/long-text";
import { withListingsKept } from "../host/snapshot";
import { isList, startsLikeList, type LongText } from "../lang/yaml/long-list";
import { decode, tooLarge, type FileSystem } from "../project/files";
import { Retention } from "../project/retention";
import { Workspace } from "../project/workspace";
import { UsageError } from "./terminal";

/** What the paths on the command line stand for, and the workspace that they are read through. */
export interface Targets {
  readonly workspace: Workspace;
  readonly disk: FileSystem;
  readonly files: readonly string[];
  /** The files given by name, as opposed to found in a folder. */
  readonly named: ReadonlySet<string>;
  readonly folders: readonly string[];
  /** Piped text stands in a file that does not exist, and is shown under another name. A long List has no `bytes`. */
  readonly piped: ReadonlyMap<string, { readonly name: string; readonly bytes?: Buffer }>;
  /** The name to show for each file that stands in for other text, whether that is checked or only read. */
  readonly standIns: ReadonlyMap<string, string>;
  /** The folders that could not be listed so far, each with the cause. */
  readonly unlistable: ReadonlyMap<string, string>;
}

interface Purpose {
  /** What is read too, but neither reported nor edited. */
  readonly with?: readonly string[];
  /** It checks each file only once. */
  readonly isOneOff?: boolean;
  /** The size up to which a List is read. */
  readonly listBytes?: number;
}

const KNOWN_NAME = /\.(ya?ml|json|tf|tofu|tfvars|hcl)$/i;

export async function openTargets(paths: readonly string[], purpose: Purpose): Promise<Targets> {
  const { isOneOff = false, listBytes = LIMITS.listBytes } = purpose;
  const spooled = new Map<string, LongText>();
  const unlistable = new Map<string, string>();
  const listed = withListingsKept(realDisk((folder, cause) => unlistable.set(folder, cause)));
  const disk = withLongLists(listed, listBytes, spooled);
  const workspace = new Workspace(disk, [process.cwd()], new Retention(isOneOff));
  const [named, folders] = [new Set<string>(), new Set<string>()];
  const piped = new Map<string, { name: string; bytes?: Buffer }>();
  const standIns = new Map<string, string>();
  const pipe = async (path: string): Promise<{ file: string; name: string; bytes?: Buffer }> => {
    // In a folder of its own below the working directory, it has the settings but is part of no chart or module.
    const [folder, name] = path === "-" ? ["<stdin>", "<stdin>"] : [`<input ${standIns.size + 1}>`, path];
    const file = join(process.cwd(), folder, "text.yaml");
    const content = await readAll(path === "-" ? process.stdin : createReadStream(path), listBytes);
    const refusal = refusalOf(() => {
      if (content instanceof Spool) spooled.set(file, listIn(content, file, listBytes));
      else workspace.files.setBuffer(file, decode(content, file));
    });
    if (refusal) throw new UsageError(`${name}: not checked: ${refusal.message}`);
    standIns.set(file, name);
    return { file, name, bytes: content instanceof Spool ? undefined : content };
  };
  const both = purpose.with?.find(
    (path) => paths.some((each) => absolute(each) === absolute(path)) && !statOf(path)?.isFile(),
  );
  if (both !== undefined) throw new UsageError(`${both}: --with only reads a path, so it cannot be checked too`);
  for (const path of new Set(paths)) {
    const stats = statOf(path);
    if (stats?.isDirectory()) folders.add(absolute(path));
    else if (stats?.isFile()) named.add(absolute(path));
    else {
      const { file, ...text } = await pipe(path);
      piped.set(file, text);
      named.add(file);
    }
  }
  const given: string[] = [];
  for (const path of new Set(purpose.with)) {
    const stats = statOf(path);
    // The output of kubectl may have been saved under any name.
    const isRead = stats?.isDirectory() || (stats?.isFile() && KNOWN_NAME.test(path));
    given.push(isRead ? absolute(path) : (await pipe(path)).file);
  }
  // A path around the working directory stands for the rest of what it holds.
  const checked = [...folders, ...piped.keys(), ...(given.includes(process.cwd()) ? [] : [process.cwd()])];
  workspace.scopes.companions.set({ given, checked });
  // A folder from elsewhere is a scope of its own, as it would be if it were the working directory.
  const isElsewhere = (folder: string): boolean =>
    !isInside(process.cwd(), folder) ||
    !isInside(workspace.files.realPath(process.cwd()), workspace.files.realPath(folder));
  workspace.scopes.setFolders([process.cwd(), ...[...folders].filter(isElsewhere)]);
  workspace.scopes.setNamed(named, [...folders]);
  const found = [...folders].flatMap((folder) => workspace.filesIn(folder));
  const files = [...new Set([...named, ...found])];
  return { workspace, disk, files, named, folders: [...folders], piped, standIns, unlistable };
}

export function displayName(file: string, { standIns }: Targets): string {
  return standIns.get(file) ?? (relativePath(process.cwd(), file) || ".");
}

/** Spelt as the working directory is, since to Windows `c:\work` and `C:\work` are one folder. */
function absolute(path: string): string {
  return resolve(relative(".", path));
}

/** Undefined for standard input. */
function statOf(path: string): Stats | undefined {
  try {
    return path === "-" ? undefined : statSync(path);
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
