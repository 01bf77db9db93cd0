// Checks .ci/run, the workflows, and those that docs/ci.md gives to users. Needs shellcheck and actionlint on PATH.
import spawn from "cross-spawn";
import { codeBlocks } from "./code-blocks.mjs";

function lint(command, args, input) {
  const { status, error } = spawn.sync(command, args, { input, stdio: ["pipe", "inherit", "inherit"] });
  if (error) console.error(`${command} could not be run: ${error.message}`);
  if (status !== 0) process.exitCode = 1;
}

// This also shows that shellcheck is there. Without it actionlint passes over the scripts in silence.
lint("shellcheck", [".ci/run"]);
lint("actionlint", []);

const recipes = codeBlocks("docs/ci.md", "yaml").filter((block) => /^jobs:/m.test(block));
if (recipes.length === 0) throw new Error("docs/ci.md has no workflow.");
for (const [index, recipe] of recipes.entries()) {
  lint("actionlint", ["-stdin-filename", `docs/ci.md, workflow ${index + 1}`, "-"], recipe);
}
