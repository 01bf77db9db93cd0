import assert from "node:assert/strict";
import { cpSync, existsSync } from "node:fs";
import { join, resolve } from "node:path";
import spawn from "cross-spawn";

const GIT_IDENTITY = ["-c", "user.name=Test", "-c", "user.email=test@example.com", "-c", "commit.gpgsign=false"];

/** Makes `cwd` a repository of the files as they are now, so that uncommitted changes are tested too. */
export function commitWorkTree(cwd) {
  const files = run("git", ["ls-files", "-z", "--cached", "--others", "--exclude-standard"]).split("\0");
  for (const file of files.filter(existsSync)) cpSync(file, join(cwd, file));
  commitAll(cwd);
  return cwd;
}

export function commitAll(cwd) {
  run("git", ["init", "--quiet"], { cwd });
  run("git", ["add", "."], { cwd });
  run("git", [...GIT_IDENTITY, "commit", "--quiet", "--message", "Snapshot"], { cwd });
}

export function run(command, args, { cwd = resolve(), status = 0, env } = {}) {
  const result = spawn.sync(command, args, { cwd, env, encoding: "utf8" });
  assert.equal(result.status, status, `${command} ${args.join(" ")}\n${result.error ?? result.stdout + result.stderr}`);
  return result.stdout;
}
