import { dirname, join } from "node:path";
import type { Ignore } from "ignore";
import { uniqueBy } from "../values/group";
import { attempt } from "../values/limits";
import { ancestors, gitRootAmong, relativePath } from "../values/paths";
import type { Cache } from "./cache";
import type { Files } from "./files";
import { configIn, foldersFrom, matcherOf, Scope } from "./scope";

/** Finds the scope of a file, and whether git ignores it. */
export class Scopes {
  private folders: readonly string[] = [];
  private named: ReadonlySet<string> = new Set();

  constructor(
    private readonly files: Files,
    private readonly cache: Cache,
  ) {}

  setFolders(folders: readonly string[]): void {
    this.folders = folders;
    this.cache.expire(["folders"]);
  }

  /** A link that the user names is read and shown wherever it leads, but is edited only inside its scope. */
  setNamed(files: ReadonlySet<string>): void {
    this.named = files;
    this.cache.expire(["named"]);
  }

  of(file: string): Scope {
    return this.at(dirname(file));
  }

  /** That of the files in a folder. */
  at(folder: string): Scope {
    return this.cache.get(`scope-of\0${folder}`, () => {
      const above = foldersFrom(folder, this.files);
      const root = above.find((each) => configIn(each, this.files)) ?? this.topOf(above);
      return new Scope(root ?? folder, root !== undefined, this.files, this.cache, {
        topOf: (folders) => this.topOf(folders),
        isNamed: (file) => this.cache.get("named", () => this.named).has(file),
      });
    });
  }

  /** Each once. */
  ofAll(files: readonly string[]): Scope[] {
    return uniqueBy(
      files.map((file) => this.of(file)),
      ({ root }) => root,
    );
  }

  isGitIgnored(path: string, isDirectory: boolean): boolean {
    for (const { folder, matcher } of this.gitIgnoresAt(dirname(path))) {
      const { ignored, unignored } = matcher.test(relativePath(folder, path) + (isDirectory ? "/" : ""));
      if (ignored || unignored) return ignored;
    }
    return false;
  }

  /** The git root, else the workspace folder. */
  private topOf(above: readonly string[]): string | undefined {
    const folders = this.cache.get("folders", () => this.folders);
    return gitRootAmong(above, this.files) ?? above.find((each) => folders.includes(each));
  }

  /** The nearest first, since it overrules the others. */
  private gitIgnoresAt(folder: string): readonly { folder: string; matcher: Ignore }[] {
    return this.cache.get(`gitignore\0${folder}`, () => {
      const file = join(folder, ".gitignore");
      const text =
        this.files.list(folder).some(({ name }) => name === ".gitignore") && attempt(() => this.files.read(file));
      const own = typeof text === "string" ? [{ folder, matcher: matcherOf(text.split(/\r?\n/)) }] : [];
      const top = this.topOf(ancestors(folder)) ?? folder;
      return top === folder ? own : [...own, ...this.gitIgnoresAt(dirname(folder))];
    });
  }
}
