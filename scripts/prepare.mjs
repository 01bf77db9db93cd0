// Fetches the build tools for a global install from a git URL, which is how pre-commit 4.7 installs a hook.
// npm means to fetch them itself, but its inner install inherits --global and so leaves them out.
import { spawnSync } from "node:child_process";
import { existsSync } from "node:fs";

const { npm_config_global: global, npm_config_install_links: installLinks, npm_execpath: npm } = process.env;

if (global === "true" && !existsSync("node_modules/esbuild")) {
  if (installLinks !== "true") {
    // npm would report success, and leave a link to a temporary clone that it has deleted.
    console.error("A global install of taintlint from its source needs --install-links.");
    process.exit(1);
  }
  const flags = ["--global=false", "--prefix=.", "--include=dev", "--ignore-scripts", "--no-audit", "--no-fund"];
  process.exitCode = spawnSync(process.execPath, [npm, "ci", ...flags], { stdio: "inherit" }).status ?? 1;
}
