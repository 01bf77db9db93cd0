// Measures the Helm evaluator on chart repositories. The work is in TypeScript, beside the tests whose parts it shares.
import { spawnSync } from "node:child_process";
import { mkdtempSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join, resolve } from "node:path";
import { build } from "esbuild";

const folder = mkdtempSync(join(tmpdir(), "taintlint-measure-"));
try {
  const outfile = join(folder, "measure.cjs");
  await build({
    entryPoints: ["test/real/measure/main.ts"],
    outfile,
    bundle: true,
    platform: "node",
    define: { TAINTLINT_CLI: JSON.stringify(resolve("dist/cli.js")) },
    logLevel: "warning",
  });
  const { status } = spawnSync(process.execPath, [outfile, ...process.argv.slice(2)], {
    // npm has left the folder in which the paths were typed.
    cwd: process.env.INIT_CWD,
    // Its copies of the charts go when this folder does.
    env: { ...process.env, TMPDIR: folder },
    stdio: "inherit",
  });
  process.exitCode = status ?? 1;
} finally {
  rmSync(folder, { recursive: true, force: true });
}
