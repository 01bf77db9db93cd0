import { rmSync } from "node:fs";
import { runInCodeServer } from "./code-server.mjs";
import { runInDesktop } from "./desktop.mjs";

/** Installs the packaged .vsix in a real VS Code, and runs the sandbox's suite inside it. */
export async function launch(sandbox) {
  const codeServer = process.env.TAINTLINT_CODE_SERVER;
  try {
    await (codeServer ? runInCodeServer(sandbox, codeServer) : runInDesktop(sandbox));
    rmSync(sandbox.root, { recursive: true, force: true, maxRetries: 5 });
  } catch (error) {
    console.error(`${error.message}\nThe editor's logs and a screenshot of each failed test are in ${sandbox.root}.`);
    process.exitCode = 1;
  }
}
