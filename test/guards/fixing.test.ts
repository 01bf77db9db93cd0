import { spawnSync } from "node:child_process";
import { chmodSync, chownSync, cpSync, linkSync, readdirSync, readFileSync, statSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { replaceFiles } from "../../server/src/host/write";
import { DIST, Folder, posixTest } from "../support/folder";
import { tainted } from "../support/manifests";

const TAINT = "- {key: a, effect: NoSchedule}";
const PADDING = "# Long enough to be written in parts.\n".repeat(200);
const [FAULTY, FIXED] = [tainted(TAINT, TAINT) + PADDING, tainted(TAINT) + PADDING];
const NAMES = ["a.yaml", "b.yaml"];
const MODE = 0o640;

function faultyFolder() {
  const folder = new Folder(Object.fromEntries(NAMES.map((name) => [name, FAULTY])));
  for (const name of NAMES) chmodSync(folder.path(name), MODE);
  return folder;
}

const stateOf = (folder: Folder, name: string) => ({ [FAULTY]: "old", [FIXED]: "new" })[folder.read(name)] ?? "torn";
const modeOf = (folder: Folder, name: string) => statSync(folder.path(name)).mode & 0o777;

/** Runs `--fix` after some code of the test's, from a place that any user can read. */
function fixAfter(prelude: string, folder: Folder) {
  const tools = new Folder({ "prelude.cjs": prelude });
  cpSync(DIST, tools.root, { recursive: true });
  for (const name of [".", ...readdirSync(tools.root)]) chmodSync(tools.path(name), 0o755);
  const args = ["--require", tools.path("prelude.cjs"), tools.path("cli.js"), "check", "--fix"];
  return spawnSync(process.execPath, args, { cwd: folder.root, encoding: "utf8" });
}

/** A kill from outside would hit these few microseconds only by luck. One in a write lets half of the text out. */
const killAtStep = (step: number) => `
  const fs = require("node:fs");
  let left = ${step};
  for (const name of ["writeFileSync", "writeSync", "fchmodSync", "chmodSync", "fsyncSync", "renameSync"]) {
    const real = fs[name];
    fs[name] = (target, text, ...rest) => {
      if (left-- !== 0) return real(target, text, ...rest);
      if (name.startsWith("write")) real(target, text.slice(0, text.length / 2));
      process.kill(process.pid, "SIGKILL");
    };
  }`;

posixTest("a kill at any step leaves each file whole and with its mode, and nothing that a tool would read", () => {
  const seen = new Set<string>();
  for (let step = 0; !seen.has("new new"); step++) {
    const folder = faultyFolder();
    const { signal } = fixAfter(killAtStep(step), folder);
    const states = NAMES.map((name) => stateOf(folder, name)).join(" ");
    expect([states, signal]).toEqual(
      signal ? [expect.stringMatching(/^(old|new) old$/), "SIGKILL"] : ["new new", null],
    );
    expect(NAMES.map((name) => modeOf(folder, name))).toEqual([MODE, MODE]);
    // Helm renders every file in templates/ but those with a dot in front.
    expect(readdirSync(folder.root).filter((name) => !/^\..*\.tmp$/.test(name))).toEqual(NAMES);
    seen.add(states);
  }
  expect([...seen]).toEqual(["old old", "new old", "new new"]);
});

posixTest("a write that stops short, as on a full disk, leaves the file as it was", () => {
  const folder = faultyFolder();
  const command = ["-c", 'ulimit -f 2 && exec "$@"', "sh", process.execPath, join(DIST, "cli.js"), "check", "--fix"];
  expect(spawnSync("sh", command, { cwd: folder.root, encoding: "utf8" })).toMatchObject({
    status: 2,
    stderr: NAMES.map((name) => `taintlint: ${name}: not fixed: file too large\n`).join(""),
  });
  expect(readdirSync(folder.root).map((name) => stateOf(folder, name))).toEqual(["old", "old"]);
});

test("a read-only file is named and left alone, by root too, and the others are fixed", () => {
  const folder = faultyFolder();
  chmodSync(folder.path("a.yaml"), 0o444);
  const mode = modeOf(folder, "b.yaml");
  expect(folder.run(["check", "--fix"])).toEqual({
    status: 2,
    stdout: expect.stringMatching(/^a\.yaml:6:7: [^]*Checked 2 files: 1 error/),
    stderr: "taintlint: a.yaml: not fixed: it is read-only\n",
  });
  expect(NAMES.map((name) => [stateOf(folder, name), modeOf(folder, name)])).toEqual([
    ["old", 0o444],
    ["new", mode],
  ]);
});

const NOBODY = 65534;
const isRoot = process.getuid?.() === 0;

posixTest("a file in a read-only folder is named and left alone", () => {
  const folder = new Folder({ "closed/a.yaml": FAULTY, "b.yaml": FAULTY });
  const names = [".", "closed", "closed/a.yaml", "b.yaml"];
  // Permissions do not bind root, so it hands the files to another user and runs as that one.
  for (const name of isRoot ? names : []) chownSync(folder.path(name), NOBODY, NOBODY);
  chmodSync(folder.path("closed"), 0o555);
  const result = fixAfter(isRoot ? `process.setgid(${NOBODY}); process.setuid(${NOBODY});` : "", folder);
  chmodSync(folder.path("closed"), 0o755);
  expect(result).toMatchObject({ status: 2, stderr: "taintlint: closed/a.yaml: not fixed: permission denied\n" });
  expect([stateOf(folder, "closed/a.yaml"), stateOf(folder, "b.yaml")]).toEqual(["old", "new"]);
});

posixTest("a folder that cannot be listed is not checked, unless git ignores it", () => {
  const folder = new Folder({ "closed/a.yaml": FAULTY, "data/a.yaml": FAULTY, ".gitignore": "data/\n" });
  const closed = ["closed", "data"].map((name) => folder.path(name));
  chmodSync(folder.root, 0o755);
  for (const path of closed) chmodSync(path, 0);
  const result = fixAfter(isRoot ? `process.setgid(${NOBODY}); process.setuid(${NOBODY});` : "", folder);
  for (const path of closed) chmodSync(path, 0o755);
  expect([result.status, result.stdout.match(/^.*not-checked.*$/gm)]).toEqual([
    1,
    ["closed:1:1: warning: Not checked: the folder cannot be listed (permission denied). [not-checked]"],
  ]);
});

test("a file keeps its owner, and may have the longest name there is", () => {
  const name = `${"a".repeat(250)}.yaml`;
  const folder = new Folder({ [name]: FAULTY });
  if (isRoot) chownSync(folder.path(name), NOBODY, NOBODY);
  const { uid, gid } = statSync(folder.path(name));
  replaceFiles([[folder.path(name), { before: FAULTY, after: FIXED }]]);
  expect([stateOf(folder, name), statSync(folder.path(name))]).toMatchObject(["new", { uid, gid }]);
});

test("a file that has changed since it was read is left alone", () => {
  const folder = new Folder({ "a.yaml": "other: text\n" });
  const errors = replaceFiles([[folder.path("a.yaml"), { before: FAULTY, after: FIXED }]]);
  expect([...errors.values()]).toEqual([new Error("it changed while it was being checked")]);
  expect(folder.read("a.yaml")).toBe("other: text\n");
});

test("a fix to two files is written to both or to neither, and the other fixes still are", () => {
  const folder = new Folder({ "other.yaml": FAULTY });
  cpSync(join(DIST, "../examples/helm"), folder.root, { recursive: true });
  const values = folder.read("values.yaml");
  chmodSync(folder.path("values.schema.json"), 0o444);
  const { status, stdout, stderr } = folder.run(["check", "--fix"]);
  expect([status, stderr]).toEqual([2, "taintlint: values.schema.json: not fixed: it is read-only\n"]);
  expect(stdout).toContain("Applied 1 fix.");
  expect(stdout).not.toContain("--fix repairs");
  expect([folder.read("values.yaml"), stateOf(folder, "other.yaml")]).toEqual([values, "new"]);
  expect(readdirSync(folder.root).filter((name) => name.endsWith(".tmp"))).toEqual([]);
});

posixTest("a rename that fails takes the earlier ones back", () => {
  const folder = new Folder();
  cpSync(join(DIST, "../examples/helm"), folder.root, { recursive: true });
  const texts = () => ["values.yaml", "values.schema.json"].map(folder.read, folder);
  const before = texts();
  const failSecond = `
    const fs = require("node:fs"), real = fs.renameSync;
    let count = 0;
    fs.renameSync = (...args) => { if (++count === 2) throw new Error("it is locked"); real(...args); };`;
  expect(fixAfter(failSecond, folder)).toMatchObject({ status: 2, stderr: expect.stringContaining("it is locked") });
  expect(texts()).toEqual(before);
});

test("a file with a hard link is named and left alone", () => {
  const folder = new Folder({ "a/node.yaml": FAULTY });
  linkSync(folder.path("a/node.yaml"), folder.path("node.yaml"));
  expect(folder.run(["check", "--fix", "a"])).toMatchObject({
    status: 2,
    stderr: "taintlint: a/node.yaml: not fixed: it has hard links, which a new file would cut\n",
  });
  expect([stateOf(folder, "a/node.yaml"), statSync(folder.path("node.yaml")).nlink]).toEqual(["old", 2]);
});

test("the patterns of a .gitignore count, whatever bytes its comments have", () => {
  const folder = new Folder({
    ".git/HEAD": "",
    "build/a.yaml": FAULTY,
    ".gitignore": Buffer.from("# café\nbuild/\n", "latin1"),
  });
  expect(folder.run(["check", "--fix"]).status).toBe(0);
  expect(stateOf(folder, "build/a.yaml")).toBe("old");
});

test.each([
  ["UTF-16LE", (text: string) => Buffer.from(`\uFEFF# café\n${text}`, "utf16le")],
  ["UTF-16BE", (text: string) => Buffer.from(`\uFEFF# café\n${text}`, "utf16le").swap16()],
])("a file in %s is checked, and fixed in that encoding", (_, encode) => {
  const folder = new Folder({ "a.yaml": encode(FAULTY) });
  expect(folder.run(["check"])).toMatchObject({ status: 1, stdout: expect.stringContaining("a.yaml:7:7: error") });
  expect(folder.run(["check", "--fix"]).status).toBe(0);
  expect(readFileSync(folder.path("a.yaml"))).toEqual(encode(FIXED));
});

test("a file in Latin-1 is checked, but has no fix, and passes through the filter byte for byte", () => {
  const bytes = Buffer.from(`# café\n${FAULTY}`, "latin1");
  const folder = new Folder({ "a.yaml": bytes });
  const { status, stdout } = folder.run(["check", "--unsafe-fixes", "--add-ignores", "--format", "json"]);
  expect([status, JSON.parse(stdout).findings]).toMatchObject([1, [{ rule: "duplicate-taint", fixes: [] }]]);
  expect(readFileSync(folder.path("a.yaml"))).toEqual(bytes);
  const filter = spawnSync(process.execPath, [join(DIST, "cli.js"), "check", "--fix", "-"], {
    cwd: folder.root,
    input: bytes,
  });
  expect(filter.stdout).toEqual(bytes);
});
