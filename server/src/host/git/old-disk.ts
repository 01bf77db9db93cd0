// The disk as it would be with another commit checked out.
import { lstatSync } from "node:fs";
import { basename, dirname, isAbsolute, parse, sep } from "node:path";
import { getOrSet } from "../../base/collections";
import { LIMITS } from "../../base/limits";
import { childPath, isInside } from "../../base/paths";
import type { DirectoryEntry } from "../../builds/project";
import { decode, tooLarge, type FileSystem, type OtherDisk } from "../../project/files";
import { Commit, type OldEntry, type OldFolder } from "./commit";
import { GitError, type Repository } from "./repository";

/** Where a path leads once its links are followed. */
interface Target {
  readonly real: string;
  readonly entry: OldEntry;
  readonly isLink?: boolean;
}

/** With their links followed, as the repository's top is. */
interface Paths {
  /** One that git ignores is in no commit, so all of it is new. */
  readonly checked: readonly string[];
  /** Those of `--with` are as the working tree has them. */
  readonly given: readonly string[];
}

/** As in Linux. */
const MOST_LINKS = 40;

export class OldDisk implements OtherDisk {
  /** The engine takes a file that fails to load for an unreadable one, so the caller has to ask for this. */
  failure?: GitError;
  private readonly root: OldFolder;
  private readonly top: string;
  private readonly targets = new Map<string, Target>();
  private readonly listings = new Map<string, readonly DirectoryEntry[]>();

  constructor(
    private readonly disk: FileSystem,
    repository: Repository,
    commit: string,
    private readonly paths: Paths,
  ) {
    this.top = repository.top;
    this.root = new Commit(repository, commit).folderAt(this.top);
  }

  read: FileSystem["read"] = (file, onStamp) => {
    const { real, content } = this.contentOf(file);
    return content === "shared" ? this.disk.read(real, onStamp) : content && decode(content, file);
  };

  readPacked: FileSystem["readPacked"] = (file, onStamp) => {
    const { real, content } = this.contentOf(file);
    if (content === "shared") return this.disk.readPacked(real, onStamp);
    if (content && content.length > LIMITS.packedBytes) throw tooLarge(file, LIMITS.packedBytes);
    return content;
  };

  readRaw: FileSystem["readRaw"] = (file) => {
    const { real, content } = this.contentOf(file);
    return content === "shared" ? this.disk.readRaw?.(real) : content?.toString("latin1", 0, LIMITS.skimmedBytes);
  };

  openLong: FileSystem["openLong"] = (file) => {
    const { real, content } = this.contentOf(file);
    return content === "shared" ? this.disk.openLong?.(real) : undefined;
  };

  unpack: FileSystem["unpack"] = (packed, file) => this.disk.unpack(packed, file);

  whyUnlistable: FileSystem["whyUnlistable"] = (folder) => this.disk.whyUnlistable?.(folder);

  realPath(path: string): string {
    return this.targetOf(path).real;
  }

  exists(path: string): boolean {
    const { real, entry } = this.targetOf(path);
    return entry === "shared" ? this.disk.exists(real) : entry !== undefined;
  }

  list(folder: string): readonly DirectoryEntry[] {
    const { real, entry } = this.targetOf(folder);
    if (entry !== "shared" && entry?.kind !== "folder") return [];
    const now = this.listNow(real);
    if (entry === "shared") return now;
    const byName = new Map(now.map((each) => [each.name, each]));
    return [...new Set([...byName.keys(), ...this.noting(entry.names, [])])].flatMap((name) => {
      const { real: own, entry: child, isLink = false } = this.targetOf(childPath(real, name));
      if (child === undefined) return [];
      if (child !== "shared") return { name, isDirectory: child.kind === "folder", isLink };
      if (!isLink) return byName.get(name) ?? [];
      const end = this.listNow(dirname(own)).find((each) => each.name === basename(own));
      return end ? { name, isDirectory: end.isDirectory, isLink } : [];
    });
  }

  differsAt(path: string): boolean {
    const { real, entry, isLink } = this.targetOf(path);
    if ((real !== path || isLink) && real !== this.realNow(path)) return true;
    if (entry === undefined) return this.disk.exists(path);
    if (entry === "shared") return false;
    if (entry.kind !== "folder") return !this.noting(entry.isUnchanged, false);
    const keyOf = (entries: readonly DirectoryEntry[]): string =>
      JSON.stringify(entries.map(({ name, isDirectory, isLink }) => [name, isDirectory, isLink]).sort());
    return keyOf(this.list(path)) !== keyOf(this.listNow(real));
  }

  private contentOf(file: string): { real: string; content: Buffer | "shared" | undefined } {
    const { real, entry } = this.targetOf(file);
    if (entry === "shared") return { real, content: entry };
    if (entry?.kind !== "file") return { real, content: undefined };
    return { real, content: this.noting(() => (entry.isUnchanged() ? "shared" : entry.content()), undefined) };
  }

  private targetOf(path: string, links = 0): Target {
    return getOrSet(this.targets, path, () => {
      const folder = dirname(path);
      if (folder === path) return this.outside(path);
      return this.step(this.targetOf(folder, links), basename(path), links);
    });
  }

  private step(parent: Target, name: string, links: number): Target {
    const real = childPath(parent.real, name);
    if (real === this.top) return this.outside(real);
    const holdsChecked = (): boolean => this.paths.checked.some((path) => isInside(real, path));
    if (parent.entry === "shared" || (this.paths.given.includes(real) && !holdsChecked()))
      return this.onDisk(real, links);
    const { entry: folder } = parent;
    const entry = folder?.kind === "folder" ? this.noting(() => folder.child(name), undefined) : undefined;
    if (entry === "shared") return holdsChecked() ? { real, entry: undefined } : this.onDisk(real, links);
    if (entry?.kind !== "link") return { real, entry };
    if (links >= MOST_LINKS) return { real, entry: undefined };
    // Where git cannot make links, as on Windows, it writes each as a file.
    const isFile = lstatSync(real, { throwIfNoEntry: false })?.isFile() === true;
    if (isFile && this.noting(entry.isUnchanged, false)) return { real, entry: "shared" };
    const way = this.noting(() => String(entry.content()), "");
    let target = isAbsolute(way) ? this.targetOf(parse(way).root) : parent;
    for (const next of way.slice(parse(way).root.length).split(sep === "/" ? "/" : /[\\/]/))
      if (next === "..") target = this.targetOf(dirname(target.real), links + 1);
      else if (next !== "" && next !== ".") target = this.targetOf(childPath(target.real, next), links + 1);
    return { ...target, isLink: true };
  }

  /** A link there may lead into the repository. */
  private onDisk(path: string, links: number): Target {
    const real = this.realNow(path);
    const leadsIn = real !== path && isInside(this.top, real) && links < MOST_LINKS;
    return { ...(leadsIn ? this.targetOf(real, links + 1) : this.outside(real)), isLink: real !== path };
  }

  private outside(real: string): Target {
    return { real, entry: real === this.top ? this.root : "shared" };
  }

  private realNow(path: string): string {
    return this.disk.realPath?.(path) ?? path;
  }

  private listNow(folder: string): readonly DirectoryEntry[] {
    return getOrSet(this.listings, folder, () => this.disk.list(folder));
  }

  private noting<T>(ask: () => T, fallback: T): T {
    try {
      return this.failure ? fallback : ask();
    } catch (error) {
      if (!(error instanceof GitError)) throw error;
      this.failure = error;
      return fallback;
    }
  }
}
