// Runs the suite in desktop VS Code, which is downloaded into .vscode-test/ on first use.
import { downloadAndUnzipVSCode, runTests, runVSCodeCommand } from "@vscode/test-electron";

export async function runInDesktop({ vsix, profileArgs, workspace, debugPort, host, suite, env }) {
  const vscodeExecutablePath = await downloadAndUnzipVSCode().catch((error) => {
    throw new Error(`VS Code could not be downloaded (${error.message}). docs/editor.md shows how to use code-server.`);
  });
  await runVSCodeCommand([...profileArgs, "--install-extension", vsix]);
  await runTests({
    vscodeExecutablePath,
    extensionDevelopmentPath: host,
    extensionTestsPath: suite,
    extensionTestsEnv: env,
    launchArgs: [workspace, ...profileArgs, `--remote-debugging-port=${debugPort}`],
  });
}
