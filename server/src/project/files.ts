import { basename, dirname } from "node:path";
import { getBOMEncoding, legacyHookDecode } from "@exodus/bytes/encoding-lite.js";
import { attempt, LIMITS, NotChecked, NotCheckedInput, pastLimit } from "../base/limits";
import { ancestors, childPath, relativePath } from "../base/paths";
import { isEncrypted } from "../base/secrets";
import { startOf } from "../base/span";
import { archiveOf, type DirectoryEntry } from "../builds/project";
import { holdsList } from "../catalog/keywords";
import type { LongText } from "../lang/yaml/long-list";
import type { Cache, Table } from "./cache";
import { LongLists } from "./long-lists";

export type OnStamp = (stamp: number) => void;

/** The disk, or a stand-in for it. */
export interface FileSystem {
  /**
   * Without a byte order mark. Undefined if there is no such file; throws `NotChecked` if it cannot be read. A disk that
   * can change by itself tells `onStamp` a number that changes with the file.
   */
  read(file: string, onStamp?: OnStamp): string | undefined;
  /** The same for an archive. */
  readPacked(file: string, onStamp?: OnStamp): Uint8Array | undefined;
  /**
   * The files of a chart archive, by their paths with "/" below its top folder. An archive inside it is a folder of that
   * name. Throws `NotChecked`.
   */
  unpack(packed: Uint8Array, file: string): ReadonlyMap<string, Uint8Array>;
  /** For a file that `read` refuses: its bytes, each as one character. Undefined if even those cannot be had. */
  readRaw?(file: string): string | undefined;
  /** For a file that `read` refuses as too large. Only the command line has the time for it. */
  openLong?(file: string): LongText | undefined;
  /** Empty if there is no such folder. */
  list(folder: string): readonly DirectoryEntry[];
  /** Why the last `list` of a folder that is there came out empty, if it was refused. */
  whyUnlistable?(folder: string): string | undefined;
  exists(path: string): boolean;
  /** With its links followed, as far as it exists. A stand-in with no links needs none. */
  realPath?(path: string): string;
}

/** The same files at another time. */
export interface OtherDisk extends FileSystem {
  /** False if both disks give the same answers about the path. */
  differsAt(path: string): boolean;
}

/** What can be told of a file that is too large to parse, or is no text. */
export interface SkimResult {
  readonly isEncrypted: boolean;
  readonly holdsList: boolean;
}

/** Tools keep other people's files in these. */
export const VENDOR_FOLDERS: ReadonlySet<string> = new Set([".git", "node_modules", ".terraform", ".terragrunt-cache"]);

/** The questions that go to the disk. Each has a table of answers, by path. */
const QUESTIONS = ["text", "bytes", "skim", "list", "exists", "real"] as const;
type Question = (typeof QUESTIONS)[number];

export function tooLarge(file: string, limit: number = LIMITS.fileBytes): NotChecked {
  return pastLimit(`the file is larger than ${limit / 2 ** 20} MB`, startOf(file));
}

/**
 * Decodes as kubectl does: UTF-16 after its byte order mark, else UTF-8, with U+FFFD for any other byte. The mark is
 * dropped. Throws `NotChecked`.
 */
export function decode(bytes: Uint8Array, file: string): string {
  if (bytes.length > LIMITS.fileBytes) throw tooLarge(file);
  const text = legacyHookDecode(bytes);
  // UTF-16 with no byte order mark passes for UTF-8 in which every other character is null.
  if (getBOMEncoding(bytes)?.startsWith("utf-16") ? text.includes("\0") : bytes.includes(0))
    throw new NotChecked("the file is neither UTF-8 nor UTF-16 with a byte order mark", startOf(file));
  return text;
}

/** The file system with open buffers laid over it. Every answer goes through the cache, which notes who asked. */
export class Files {
  private readonly buffers = new Map<string, Map<string, string>>();

  readonly longLists: LongLists;
  private readonly answers: Readonly<Record<Question, Table>>;

  constructor(
    private disk: FileSystem,
    private readonly cache: Cache,
  ) {
    this.longLists = new LongLists(
      cache,
      (file) => this.read(file),
      (file) => this.disk.openLong?.(file),
    );
    this.answers = Object.fromEntries(QUESTIONS.map((name) => [name, cache.table(name)])) as Record<Question, Table>;
  }

  read(file: string): string | undefined {
    return this.cache.get(this.answers.text, file, this.load, "content");
  }

  /** It changes whenever `read` gives another answer. */
  versionOf(file: string): number {
    return this.cache.versionOf(this.answers.text, file, this.load);
  }

  /** Whether the disk had two texts for the file, with no word of a change between them. */
  isUnsteady(file: string): boolean {
    return this.cache.unsteady.has(file);
  }

  /** For a file that `read` refuses. Undefined if it cannot even be opened. */
  skim(file: string): SkimResult | undefined {
    const skim = (text: string | undefined): SkimResult | undefined => {
      if (text === undefined) return undefined;
      const printable = text.replaceAll("\0", "").replace(/[^\t -~]/g, "\n");
      return { isEncrypted: isEncrypted(text), holdsList: holdsList(printable) };
    };
    return (
      skim(this.bufferOf(file)) ??
      this.cache.get(this.answers.skim, file, () => skim(this.disk.readRaw?.(file)), "data")
    );
  }

  /** Whether a buffer has other text than the disk. An editor may make mixed line ends alike. */
  isUnsaved(file: string): boolean {
    const buffer = this.bufferOf(file)?.slice(this.bomLengthOf(file));
    const stored = attempt(() => this.stored(file));
    if (buffer === undefined || stored instanceof NotChecked) return false;
    return buffer.replaceAll("\r", "") !== stored?.replaceAll("\r", "");
  }

  list(folder: string): readonly DirectoryEntry[] {
    const load = (): DirectoryEntry[] => {
      const unsaved = [...(this.buffers.get(folder)?.keys() ?? [])].map((name) => ({ name, isDirectory: false }));
      const packed = this.packed(folder);
      const stored = packed ? packed.archive.list(packed.path) : this.disk.list(folder);
      const byName = new Map([...unsaved, ...stored].map((entry) => [entry.name, entry]));
      return [...byName.values()].sort((a, b) => (a.name < b.name ? -1 : 1));
    };
    return this.cache.get(this.answers.list, folder, load, "data");
  }

  /** For a folder that cannot be listed, and so may hold anything. */
  refusalToList(folder: string): NotChecked | undefined {
    const cause = this.disk.whyUnlistable?.(folder);
    if (cause === undefined) return undefined;
    return new NotCheckedInput(`the folder cannot be listed (${cause})`, startOf(folder));
  }

  exists(path: string): boolean {
    const load = (): boolean => {
      const packed = attempt(() => this.packed(path));
      if (packed instanceof NotChecked) return path === packed.at.file;
      return packed ? packed.archive.exists(packed.path) : this.bufferOf(path) !== undefined || this.disk.exists(path);
    };
    return this.cache.get(this.answers.exists, path, load, "data");
  }

  realPath(path: string): string {
    return this.cache.get(this.answers.real, path, () => this.disk.realPath?.(path) ?? path, "data");
  }

  /**
   * The files below a folder that `admits` lets through, and the folders there that cannot be listed. It follows no link
   * to a folder, and so meets no loop.
   */
  walk(folder: string, admits: (path: string, isDirectory: boolean) => boolean): string[] {
    const found: string[] = [];
    const visit = (parent: string): void => {
      for (const { name, isDirectory, isLink } of this.list(parent)) {
        const path = childPath(parent, name);
        if ((isDirectory && (isLink || VENDOR_FOLDERS.has(name))) || !admits(path, isDirectory)) continue;
        if (isDirectory) visit(path);
        if (!isDirectory || (this.refusalToList(path) && admits(path, false))) found.push(path);
      }
    };
    visit(folder);
    return found;
  }

  bufferOf(file: string): string | undefined {
    return this.buffers.size === 0 ? undefined : this.buffers.get(dirname(file))?.get(basename(file));
  }

  /** 1 if an editor has passed on a byte order mark, which `read` drops but the editor's columns count. Else 0. */
  bomLengthOf(file: string): number {
    return Number(this.bufferOf(file)?.startsWith("\uFEFF") === true);
  }

  /** With no text, the disk counts again. */
  setBuffer(file: string, text: string | undefined): void {
    const isOnlyEdit = text !== undefined && this.bufferOf(file) !== undefined;
    this.setText(file, text);
    if (isOnlyEdit) return;
    this.cache.expire(this.answers.exists, [file]);
    this.cache.expire(this.answers.list, [dirname(file)]);
  }

  /** The same for a file that exists either way, so that its folder need not be listed again. */
  setText(file: string, text: string | undefined): void {
    const [folder, name] = [dirname(file), basename(file)];
    const inFolder = this.buffers.get(folder) ?? new Map<string, string>();
    if (text === undefined) inFolder.delete(name);
    else this.buffers.set(folder, inFolder.set(name, text));
    if (inFolder.size === 0) this.buffers.delete(folder);
    this.cache.expire(this.answers.text, [file]);
  }

  contentChanged(files: readonly string[]): void {
    // A file may have become a link, or a link may now lead elsewhere.
    const { text, bytes, skim, real, list } = this.answers;
    for (const table of [text, bytes, skim, real]) this.cache.expire(table, files);
    this.cache.expire(list, files.map(dirname));
  }

  /** For files or whole folders that were created or deleted. */
  createdOrDeleted(paths: readonly string[]): void {
    const [changed, above] = [new Set(paths), new Set(paths.flatMap(ancestors))];
    this.forget((path) => above.has(path) || ancestors(path).some((folder) => changed.has(folder)));
  }

  /** The next question about these paths goes to the disk. */
  forget(matches: (path: string) => boolean): void {
    for (const table of Object.values(this.answers)) this.cache.expire(table, [...table.keys()].filter(matches));
  }

  /** Every path that the disk has been asked about. */
  asked(): Set<string> {
    return new Set(Object.values(this.answers).flatMap((table) => [...table.keys()]));
  }

  /** Lets `work` see another disk. Only what depends on a difference is computed again, for it and after it. */
  async on<T>(other: OtherDisk, work: () => Promise<T>): Promise<T> {
    const own = this.disk;
    const use = (disk: FileSystem): void => {
      this.disk = disk;
      this.forget((path) => other.differsAt(path));
    };
    use(other);
    try {
      return await work();
    } finally {
      use(own);
    }
  }

  /** One function serves all files, since the cache keeps it for each. */
  private readonly load = (_: unknown, file: string): string | undefined => {
    const buffer = this.bufferOf(file);
    if (buffer !== undefined && buffer.length > LIMITS.fileBytes) throw tooLarge(file);
    const text = buffer?.slice(this.bomLengthOf(file)) ?? this.stored(file);
    if (text?.includes("\n") !== false || !/\r./.test(text)) return text;
    throw new NotChecked("its lines end in CR alone, not in LF or CRLF", startOf(file));
  };

  private stored(file: string): string | undefined {
    const packed = this.packed(file);
    if (!packed) return this.disk.read(file, this.cache.noteStamp);
    const bytes = packed.archive.contents.get(packed.path);
    return bytes && decode(bytes, file);
  }

  /** The archive that a path leads into, and the rest of the way. Throws `NotChecked`. */
  private packed(path: string): { archive: Archive; path: string } | undefined {
    const file = archiveOf(path);
    if (file === undefined) return undefined;
    const archive = this.cache.get(this.cache.table("archive"), file, () => {
      const bytes = this.cache.get(
        this.answers.bytes,
        file,
        () => this.disk.readPacked(file, this.cache.noteStamp),
        "content",
      );
      return bytes && new Archive(this.disk.unpack(bytes, file));
    });
    return archive && { archive, path: relativePath(file, path) };
  }
}

/** The files of an archive, with the folders that their paths imply. */
class Archive {
  /** For each folder, whether each name in it is a folder. */
  private readonly folders = new Map<string, Map<string, boolean>>();

  constructor(readonly contents: ReadonlyMap<string, Uint8Array>) {
    for (const path of contents.keys()) {
      const names = path.split("/");
      let folder = "";
      for (const [depth, name] of names.entries()) {
        const inFolder = this.folders.get(folder) ?? new Map<string, boolean>();
        this.folders.set(folder, inFolder.set(name, depth < names.length - 1));
        folder = depth === 0 ? name : `${folder}/${name}`;
      }
    }
  }

  exists(path: string): boolean {
    return this.contents.has(path) || this.folders.has(path);
  }

  list(folder: string): DirectoryEntry[] {
    return [...(this.folders.get(folder) ?? [])].map(([name, isDirectory]) => ({ name, isDirectory }));
  }
}
