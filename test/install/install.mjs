// Installs the command line outside the checkout, as a user would, and runs it there.
import assert from "node:assert/strict";
import { cpSync, mkdirSync, mkdtempSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { after, test } from "node:test";
import { pathToFileURL } from "node:url";
import { listFiles, PackageManager } from "@vscode/vsce";
import spawn from "cross-spawn";
import { createMessageConnection } from "vscode-languageserver/node";
import { commitWorkTree, run } from "./support.mjs";

const NPM_INSTALL = ["install", "--prefer-offline", "--no-audit", "--no-fund"];
const EXIT_FINDINGS = 1;

const root = mkdtempSync(join(tmpdir(), "taintlint-install-"));
after(() => rmSync(root, { recursive: true, force: true, maxRetries: 5 }));

test("the tarball holds only what runs, and installs globally", async () => {
  const [tarball] = JSON.parse(
    run("npm", ["pack", "--json", "--foreground-scripts=false", "--pack-destination", root]),
  );
  assert.deepEqual(tarball.files.map(({ path }) => path).sort(), [
    "LICENSE",
    "README.md",
    "dist/THIRD-PARTY-NOTICES.txt",
    "dist/cli.js",
    "dist/hcl.js",
    "dist/regexp.js",
    "dist/server.js",
    "package.json",
    "server/taintlint.schema.json",
  ]);
  const prefix = newFolder("global");
  run("npm", [...NPM_INSTALL, "--global", "--prefix", prefix, join(root, tarball.filename)], { cwd: root });
  await expectWorking(join(prefix, process.platform === "win32" ? "" : "bin", "taintlint"));
});

test("a git URL installs into a project", async () => {
  const project = newFolder("project");
  writeFileSync(join(project, "package.json"), "{}");
  run("npm", [...NPM_INSTALL, `git+${pathToFileURL(commitWorkTree(newFolder("repository")))}`], { cwd: project });
  await expectWorking(join(project, "node_modules", ".bin", "taintlint"));
});

test("the .vsix holds only what runs", async () => {
  const files = (await listFiles({ packageManager: PackageManager.None })).sort();
  const isOfWalkthrough = (file) => /^(examples|client\/walkthrough)\//.test(file);
  assert.deepEqual(
    files.filter((file) => !isOfWalkthrough(file)),
    [
      "CHANGELOG.md",
      "LICENSE",
      "README.md",
      "client/media/icon.png",
      "dist/THIRD-PARTY-NOTICES.txt",
      "dist/extension.js",
      "dist/hcl.js",
      "dist/placement.css",
      "dist/placement.js",
      "dist/regexp.js",
      "dist/server.js",
      "package.json",
      "server/taintlint.schema.json",
      "syntaxes/ignore-comments.tmLanguage.json",
      "syntaxes/values.tmLanguage.json",
    ],
  );
});

async function expectWorking(taintlint) {
  const cwd = mkdtempSync(join(root, "use-"));
  // The .tf file needs the HCL parser, which is WebAssembly inside the bundle.
  cpSync("examples/kubernetes/node.yaml", join(cwd, "node.yaml"));
  cpSync("examples/terraform/node.tf", join(cwd, "node.tf"));
  const { findings } = JSON.parse(run(taintlint, ["check", "--format", "json"], { cwd, status: EXIT_FINDINGS }));
  assert.deepEqual(findings.map(({ file, rule }) => `${file} ${rule}`).sort(), [
    "node.tf duplicate-taint",
    "node.yaml duplicate-taint",
  ]);
  await expectServer(taintlint, cwd);
}

async function expectServer(taintlint, cwd) {
  const server = spawn(taintlint, ["server", "--stdio"], { cwd, stdio: ["pipe", "pipe", "inherit"], timeout: 60_000 });
  const connection = createMessageConnection(server.stdout, server.stdin);
  // Disposing rejects the request, which would otherwise wait for ever on a server that has died.
  server.on("close", () => connection.dispose());
  connection.listen();
  try {
    const { capabilities } = await connection.sendRequest("initialize", { processId: null, capabilities: {} });
    assert.ok(capabilities.codeActionProvider);
  } finally {
    server.stdin.end();
  }
}

function newFolder(name) {
  const folder = join(root, name);
  mkdirSync(folder);
  return folder;
}
