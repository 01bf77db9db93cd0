// Runs the suite in desktop VS Code, which is downloaded into .vscode-test/ on first use.
import { execFileSync } from "node:child_process";
import { dirname, join } from "node:path";
import { downloadAndUnzipVSCode, runTests, runVSCodeCommand } from "@vscode/test-electron";

export async function runInDesktop({ vsix, profileArgs, workspace, debugPort, host, suite, env }) {
  const executable = await downloadAndUnzipVSCode().catch((error) => {
    throw new Error(
      `VS Code could not be downloaded (${error.message}). CONTRIBUTING.md shows how to use code-server.`,
    );
  });
  await runVSCodeCommand([...profileArgs, "--install-extension", vsix]);
  await runTests({
    vscodeExecutablePath: process.platform === "darwin" ? executableOfBundle(executable) : executable,
    extensionDevelopmentPath: host,
    extensionTestsPath: suite,
    extensionTestsEnv: env,
    launchArgs: [workspace, ...profileArgs, `--remote-debugging-port=${debugPort}`],
  });
}

/** test-electron 2, the last for Node 20, expects Contents/MacOS/Electron, which VS Code 1.131 and later do not have. */
function executableOfBundle(expected) {
  const folder = dirname(expected);
  const args = ["-extract", "CFBundleExecutable", "raw", "-o", "-", join(folder, "..", "Info.plist")];
  return join(folder, execFileSync("plutil", args, { encoding: "utf8" }).trim());
}
