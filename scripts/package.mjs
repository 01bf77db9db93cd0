// Writes the .vsix. Arguments go on to vsce.
import { readFileSync, statSync, writeFileSync } from "node:fs";
import spawn from "cross-spawn";

const LARGEST_BYTES = 1_500_000;
const STANDALONE_PAGE = "dist/extension-page.md";

const { name, version, repository } = JSON.parse(readFileSync("package.json", "utf8"));
const extra = process.argv.slice(2);
const outAt = extra.findIndex((arg) => arg === "--out" || arg === "-o");
const vsix = outAt < 0 ? `${name}-${version}.vsix` : extra[outAt + 1];

/** vsce points the README's links and picture into the repository. With none they would be broken, so they go. */
function withoutRepository() {
  const page = readFileSync("README.md", "utf8")
    .replace(/^## Docs\n[^]*/m, "The manual is in the `docs` folder of the source.\n")
    .replace(/^!\[.*\n\n/gm, "")
    .replace(/\[([^\]]+)\]\((?!https:|#)[^)]+\)/g, "$1");
  writeFileSync(STANDALONE_PAGE, page);
  return ["--allow-missing-repository", "--no-rewrite-relative-links", "--readme-path", STANDALONE_PAGE];
}

const args = ["package", "--no-dependencies", ...(repository ? [] : withoutRepository()), ...extra];
const { status, error } = spawn.sync("vsce", args, { stdio: "inherit" });
if (error) throw error;
if (status !== 0) process.exit(1);
if (statSync(vsix).size > LARGEST_BYTES) throw new Error(`${vsix} is larger than ${LARGEST_BYTES} bytes.`);
