// Small git repositories, and `check --base` on them without a process of its own.
import { execFileSync } from "node:child_process";
import { rmSync } from "node:fs";
import { vi } from "vitest";
import { check, type CheckOptions } from "../../server/src/cli/check";
import { Folder } from "./folder";

/** `null` deletes a file. */
export type Edits = Readonly<Record<string, string | Buffer | null>>;

const IDENTITY = ["user.name=Test", "user.email=test@example.com", "commit.gpgsign=false", "maintenance.auto=false"];

export class History extends Folder {
  /** With these files as its first commit, on the branch `main`. */
  constructor(files: Edits = {}) {
    super();
    this.git("init", "--quiet", "--template=", "--initial-branch=main");
    this.commit(files);
  }

  git(...args: readonly string[]) {
    const settings = IDENTITY.flatMap((each) => ["-c", each]);
    return execFileSync("git", [...settings, ...args], { cwd: this.root, encoding: "utf8", stdio: "pipe" }).trim();
  }

  edit(files: Edits) {
    for (const [name, content] of Object.entries(files))
      if (content === null) rmSync(this.path(name), { recursive: true });
      else this.write(name, content);
    return this;
  }

  commit(files: Edits = {}) {
    this.edit(files).git("add", "--all");
    this.git("commit", "--quiet", "--allow-empty", "--message=A change");
    return this;
  }

  /** What the command prints, with `folder` as the working directory. */
  async print(options: Partial<CheckOptions> = {}, paths = ["."], folder = ".") {
    const [cwd, limit] = [process.cwd(), Error.stackTraceLimit];
    let stdout = "";
    const spy = vi.spyOn(process.stdout, "write").mockImplementation((chunk) => Boolean((stdout += String(chunk))));
    process.chdir(this.path(folder));
    try {
      const status = await check(paths, { base: "HEAD", format: "text", failOn: "warning", ...options });
      return { status, stdout };
    } finally {
      process.chdir(cwd);
      Error.stackTraceLimit = limit;
      spy.mockRestore();
    }
  }

  /** Each finding as its place and rule, and each change as its sentence. */
  async since(options: Partial<CheckOptions> = {}, paths = ["."], folder = ".") {
    const { findings, changes } = JSON.parse((await this.print({ format: "json", ...options }, paths, folder)).stdout);
    return [
      ...findings.map(
        ({ file, start, rule }: { file: string; start: { line: number }; rule: string }) =>
          `${file}:${start.line} ${rule}`,
      ),
      ...changes.map(({ message }: { message: string }) => message),
    ];
  }
}
