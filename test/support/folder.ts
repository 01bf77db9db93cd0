import { spawnSync } from "node:child_process";
import { mkdirSync, mkdtempSync, readFileSync, realpathSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { dirname, join } from "node:path";
import { expect, onTestFinished, test } from "vitest";
import { realDisk } from "../../server/src/host/disk";
import { Cache } from "../../server/src/project/cache";
import { Files } from "../../server/src/project/files";
import { Scope } from "../../server/src/project/scope";

export const DIST = join(import.meta.dirname, "../../dist");

export const IS_WINDOWS = process.platform === "win32";

/** For what Windows does not have: modes, signals, named pipes and ulimit. There the report lists it as skipped. */
export const posixTest = test.skipIf(IS_WINDOWS);

/** Real files, which go when the test ends. */
export class Folder {
  readonly root = realpathSync.native(mkdtempSync(join(tmpdir(), "taintlint-")));

  constructor(files: Readonly<Record<string, string | Buffer>> = {}) {
    onTestFinished(() => rmSync(this.root, { recursive: true, force: true, maxRetries: 5 }));
    for (const [name, content] of Object.entries(files)) this.write(name, content);
  }

  path(name: string) {
    return join(this.root, name);
  }

  read(name: string) {
    return readFileSync(this.path(name), "utf8");
  }

  write(name: string, content: string | Buffer) {
    mkdirSync(dirname(this.path(name)), { recursive: true });
    writeFileSync(this.path(name), content);
  }

  /** What the routes see of this folder, or of one in it. */
  scope(name = ".") {
    const cache = new Cache();
    return new Scope(this.path(name), true, new Files(realDisk(expect.unreachable), cache), cache);
  }

  /** Runs the built command line here. */
  run(args: readonly string[], { input = "", env = {} } = {}) {
    const options = {
      cwd: this.root,
      input,
      env: { ...process.env, FORCE_COLOR: "0", NO_COLOR: "", ...env },
      maxBuffer: 2 ** 28,
    };
    const { status, stdout, stderr } = spawnSync(process.execPath, [join(DIST, "cli.js"), ...args], {
      ...options,
      encoding: "utf8",
    });
    return { status, stdout, stderr };
  }
}
