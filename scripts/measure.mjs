// Runs a measuring program: measure.mjs ENTRY [ARGUMENT...]. They are in TypeScript, beside the tests whose parts they share.
import { spawnSync } from "node:child_process";
import { mkdtempSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join, resolve } from "node:path";
import { build } from "esbuild";
import { NODE_BUNDLE } from "./node-bundle.mjs";

const [entry, ...args] = process.argv.slice(2);
const folder = mkdtempSync(join(tmpdir(), "taintlint-measure-"));
try {
  const outfile = join(folder, "measure.cjs");
  await build({
    ...NODE_BUNDLE,
    entryPoints: [entry],
    outfile,
    define: { ...NODE_BUNDLE.define, TAINTLINT_CLI: JSON.stringify(resolve("dist/cli.js")) },
    logLevel: "warning",
  });
  const { status } = spawnSync(process.execPath, [outfile, ...args], {
    // npm has left the folder in which the paths were typed.
    cwd: process.env.INIT_CWD,
    // Its scratch files go when this folder does.
    env: { ...process.env, TMPDIR: folder },
    stdio: "inherit",
  });
  process.exitCode = status ?? 1;
} finally {
  rmSync(folder, { recursive: true, force: true });
}
