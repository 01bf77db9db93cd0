// Asks git about commits. Each command here only reads objects or the index. None compares the working tree, since
// that would run the repository's filters.
import { spawnSync, type SpawnSyncReturns } from "node:child_process";
import { dirname } from "node:path";
import { quote } from "../../base/display";
import { causeOf, errorCode } from "../disk";

/** Its message says what to do. */
export class GitError extends Error {}

export interface TreeEntry {
  /** From the repository's top, with "/". */
  readonly path: string;
  readonly kind: "file" | "link" | "submodule";
  readonly id: string;
}

const KINDS: Readonly<Record<string, TreeEntry["kind"]>> = { "120000": "link", "160000": "submodule" };

/** A hook has these set for its own repository, which need not be the one that is checked. */
const LOCATING = /^GIT_(DIR|WORK_TREE|COMMON_DIR|INDEX_FILE)$/i;

/** An older git does not know the first. With no protocol allowed, its fetch of a missing object fails at once. */
const OFFLINE = { GIT_NO_LAZY_FETCH: "1", GIT_ALLOW_PROTOCOL: "none", GIT_OPTIONAL_LOCKS: "0" };

const MOST_BYTES = 2 ** 30;

const DEEPEN =
  'Run "git fetch --unshallow", or check out with "fetch-depth: 0" in GitHub Actions or "GIT_DEPTH: 0" in GitLab';

export class Repository {
  constructor(readonly top: string) {}

  /** The last commit that HEAD shares with `ref`. */
  mergeBase(ref: string): string {
    const isShallow = this.text("rev-parse", "--is-shallow-repository") === "true";
    const other = this.commitOf(ref);
    if (other === undefined) {
      const fetch =
        'A branch of a remote is "origin/NAME", once "git fetch origin NAME:refs/remotes/origin/NAME" has run';
      const wayOut = isShallow ? `This is a shallow clone. ${DEEPEN}. ${fetch}` : `Check its spelling. ${fetch}`;
      throw new GitError(`git knows no commit ${quote(ref)}. ${wayOut}`);
    }
    const shared = this.answer("merge-base", other, "HEAD");
    if (shared !== undefined) return shared;
    throw new GitError(
      isShallow
        ? `this shallow clone ends before the commit that HEAD shares with ${quote(ref)}. ${DEEPEN}`
        : `HEAD shares no history with ${quote(ref)}. Name the branch that this one was started from`,
    );
  }

  commitOf(ref: string): string | undefined {
    // Git would take it for an option, and no branch or tag is named so.
    if (ref.startsWith("-")) return undefined;
    const id = this.answer("rev-parse", "--verify", "--quiet", `${ref}^{commit}`);
    return id !== undefined && /^[\da-f]+$/.test(id) ? id : undefined;
  }

  filesAt(commit: string): TreeEntry[] {
    return this.records("ls-tree", "-z", "-r", "--full-tree", commit).map((record) => {
      const tab = record.indexOf("\t");
      const [mode = "", , id = ""] = record.slice(0, tab).split(" ");
      return { path: record.slice(tab + 1), kind: KINDS[mode] ?? "file", id };
    });
  }

  /** The untracked files and folders that git ignores. */
  ignored(): string[] {
    const paths = this.records("ls-files", "-z", "--others", "--ignored", "--exclude-standard", "--directory");
    return paths.map((path) => path.replace(/\/$/, ""));
  }

  /** Each tracked file, and whether a sparse checkout leaves it out. */
  tracked(): Map<string, { readonly isSkipped: boolean }> {
    const records = this.records("ls-files", "-z", "-t", "--cached");
    return new Map(records.map((record) => [record.slice(2), { isSkipped: record.startsWith("S") }]));
  }

  /** The content of each of these files of a commit, as it is stored. */
  contents(commit: string, ids: readonly string[]): Map<string, Buffer> {
    const { stdout } = this.run(["cat-file", "--batch"], `${ids.join("\n")}\n`);
    const found = new Map<string, Buffer>();
    let offset = 0;
    for (const id of ids) {
      const start = stdout.indexOf("\n", offset) + 1;
      const size = /^\w+ blob (\d+)\n$/.exec(stdout.toString("latin1", offset, start))?.[1];
      if (size === undefined)
        throw new GitError(
          `the files of commit ${commit.slice(0, 12)} are not all here, as in a partial clone, and taintlint fetches nothing. "git diff --stat ${commit.slice(0, 12)}" fetches them`,
        );
      found.set(id, stdout.subarray(start, start + Number(size)));
      offset = start + Number(size) + 1;
    }
    return found;
  }

  private records(...args: readonly string[]): string[] {
    return this.text(...args)
      .split("\0")
      .filter(Boolean);
  }

  private text(...args: readonly string[]): string {
    const { status, stdout, stderr } = this.run(args);
    if (status !== 0) throw new GitError(`git ${args[0] ?? ""} failed: ${String(stderr).trim().replace(/\s+/g, " ")}`);
    return String(stdout).replace(/\n$/, "");
  }

  private answer(...args: readonly string[]): string | undefined {
    const { status, stdout } = this.run(args);
    return status === 0 ? String(stdout).trim() : undefined;
  }

  private run(args: readonly string[], input = ""): SpawnSyncReturns<Buffer> {
    const inherited = Object.entries(process.env).filter(([name]) => !LOCATING.test(name));
    const result = spawnSync("git", ["-C", this.top, "-c", "core.fsmonitor=", ...args], {
      // Windows looks for a program in the working directory first.
      cwd: dirname(process.execPath),
      env: { ...Object.fromEntries(inherited), ...OFFLINE },
      input,
      maxBuffer: MOST_BYTES,
      windowsHide: true,
    });
    // Git may end before it has read its input, and its status then tells why.
    if (!result.error || errorCode(result.error) === "EPIPE") return result;
    throw new GitError(
      errorCode(result.error) === "ENOENT"
        ? "git was not found. Install it, or add its folder to PATH"
        : `git could not be run: ${causeOf(result.error)}`,
    );
  }
}
