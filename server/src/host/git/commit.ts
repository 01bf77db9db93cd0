// The files of one commit, and which of them the working tree still has.
import { createHash } from "node:crypto";
import { existsSync, lstatSync, readFileSync, readlinkSync } from "node:fs";
import { basename, dirname, join } from "node:path";
import { getOrSet } from "../../base/collections";
import { memoizeByIdentity, once } from "../../base/memoize";
import { childPath, relativePath } from "../../base/paths";
import { VENDOR_FOLDERS } from "../../project/files";
import { READABLE } from "../../project/placement/cluster-index";
import { GitError, Repository, type TreeEntry } from "./repository";

export interface OldFile {
  readonly kind: "file" | "link";
  /** Whether the working tree has the same, but for line ends. */
  readonly isUnchanged: () => boolean;
  readonly content: () => Buffer;
}

export interface OldFolder {
  readonly kind: "folder";
  readonly names: () => Iterable<string>;
  /** `shared` stands for whatever the working tree has there. */
  readonly child: (name: string) => OldEntry;
}

export type OldEntry = OldFile | OldFolder | "shared" | undefined;

/** What `helm dependency build` downloads. */
const DEPENDENCY = /(^|\/)charts\/[^/]+\.tgz$/;

/** Git LFS stores this in place of a file. */
const POINTER = /^version https:\/\/git-lfs\.github\.com\/spec\/v1\r?\noid sha256:([\da-f]{64})\r?\n/;

/** No file that git hosts take is larger. */
const MOST_HASHED_BYTES = 2 ** 28;

export class Commit {
  private readonly files: readonly TreeEntry[];
  /** By folder and name: a file's position in `files`, or -1 for a folder. */
  private readonly folders = new Map<string, Map<string, number>>();
  private readonly ignored: ReadonlySet<string>;
  private readonly tracked = once(() => this.repository.tracked());
  private readonly contents = new Map<string, Buffer>();
  /** How many files are looked at when one has to be fetched. It doubles, so that a large change takes few processes. */
  private lookahead = 1;

  constructor(
    private readonly repository: Repository,
    private readonly id: string,
  ) {
    this.files = repository.filesAt(id);
    this.ignored = new Set(repository.ignored());
    for (const [index, { path }] of this.files.entries()) this.add(join(repository.top, path), index);
  }

  folderAt(folder: string): OldFolder {
    const entries = this.folders.get(folder) ?? new Map<string, number>();
    return {
      kind: "folder",
      names: () => entries.keys(),
      child: (name) => {
        const [path, index] = [childPath(folder, name), entries.get(name)];
        if (index === undefined) return this.isShared(path) ? "shared" : undefined;
        const file = this.files[index];
        return file ? this.entryOf(file, index, path) : this.folderAt(path);
      },
    };
  }

  private add(path: string, index: number): void {
    const folder = dirname(path);
    if (!this.folders.has(folder) && folder !== this.repository.top && folder !== path) this.add(folder, -1);
    getOrSet(this.folders, folder, () => new Map()).set(basename(path), index);
  }

  /** What is downloaded or ignored is no part of a change. */
  private isShared(path: string): boolean {
    const name = relativePath(this.repository.top, path);
    if (this.ignored.has(name) || VENDOR_FOLDERS.has(basename(path))) return true;
    return DEPENDENCY.test(name) && !this.tracked().has(name);
  }

  private entryOf(file: TreeEntry, index: number, path: string): OldEntry {
    if (file.kind === "submodule") return this.submoduleAt(file, path);
    const content = (): Buffer =>
      (this.isUnchanged(file) ? workingBytes(path) : undefined) ?? this.contentOf(file, index);
    const isUnchanged = once(() => this.isUnchanged(file) || isPointerTo(content(), workingBytes(path)));
    return { kind: file.kind, isUnchanged, content };
  }

  private submoduleAt({ id, path: name }: TreeEntry, path: string): OldEntry {
    if (!existsSync(join(path, ".git"))) return "shared";
    const open = once(() => {
      const repository = new Repository(path);
      if (repository.commitOf(id) !== undefined) return new Commit(repository, id).folderAt(path);
      throw new GitError(`the submodule ${name} lacks its old commit. Run "git fetch origin ${id}" in it`);
    });
    return { kind: "folder", names: () => open().names(), child: (child) => open().child(child) };
  }

  private readonly isUnchanged = memoizeByIdentity(({ path, id }: TreeEntry): boolean => {
    const bytes = workingBytes(join(this.repository.top, path));
    if (!bytes) return this.tracked().get(path)?.isSkipped === true;
    const hasId = (content: Buffer): boolean =>
      createHash(id.length === 40 ? "sha1" : "sha256")
        .update(`blob ${content.length}\0`)
        .update(content)
        .digest("hex") === id;
    return hasId(bytes) || hasId(Buffer.from(bytes.toString("latin1").replaceAll("\r\n", "\n"), "latin1"));
  });

  private contentOf({ id }: TreeEntry, index: number): Buffer {
    if (!this.contents.has(id)) {
      const next = this.files
        .slice(index + 1, index + (this.lookahead *= 2))
        .filter((each) => each.kind === "file" && READABLE.test(basename(each.path)))
        .filter((each) => !this.contents.has(each.id) && !this.isUnchanged(each));
      const fetched = this.repository.contents(this.id, [id, ...next.map((each) => each.id)]);
      for (const [key, content] of fetched) this.contents.set(key, content);
    }
    return this.contents.get(id) ?? Buffer.alloc(0);
  }
}

/** What git would store: for a link, where it leads. */
function workingBytes(path: string): Buffer | undefined {
  try {
    const stats = lstatSync(path);
    if (stats.isSymbolicLink()) return readlinkSync(path, "buffer");
    return stats.isFile() && stats.size <= MOST_HASHED_BYTES ? readFileSync(path) : undefined;
  } catch {
    return undefined;
  }
}

function isPointerTo(stored: Buffer, working: Buffer | undefined): boolean {
  const hash = POINTER.exec(stored.toString("latin1", 0, 200))?.[1];
  return hash !== undefined && working !== undefined && hash === createHash("sha256").update(working).digest("hex");
}
