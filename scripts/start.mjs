// Builds and packages the extension, checks the examples, and opens them in VS Code if it is installed.
import { resolve } from "node:path";
import spawn from "cross-spawn";
import which from "which";

const EXIT_FINDINGS = 1;
const FAULTY_EXAMPLES = ["kubernetes/node.yaml", "helm/values.yaml", "terraform/pod.tf"];

function run(command, args, acceptedStatus = 0) {
  const { status, error } = spawn.sync(command, args, { stdio: "inherit" });
  if (status === 0 || status === acceptedStatus) return;
  console.error(`${[command, ...args].join(" ")} failed${error ? `: ${error.message}` : "."}`);
  process.exit(1);
}

run("npm", ["run", "--silent", "package"]);

console.log("\nThe examples are faulty on purpose. This is what taintlint finds in them:\n");
run(process.execPath, ["dist/cli.js", "check", "examples"], EXIT_FINDINGS);

if (which.sync("code", { nothrow: true })) {
  console.log("\nOpening the examples in VS Code, with the extension loaded.");
  const files = FAULTY_EXAMPLES.map((file) => resolve("examples", file));
  run("code", [`--extensionDevelopmentPath=${resolve()}`, resolve("examples"), ...files]);
} else {
  console.log('\nTo see them in VS Code, run "Extensions: Install from VSIX..." there and open the examples folder.');
}
