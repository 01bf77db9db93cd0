// Runs the suite in code-server, which is VS Code served to a browser, with headless Chromium as its window.
import { execFileSync, spawn } from "node:child_process";
import { once } from "node:events";
import { join } from "node:path";
import { createInterface } from "node:readline";
import { setTimeout as delay } from "node:timers/promises";
import { format } from "node:util";
import { chromium } from "playwright-core";
import which from "which";

const TIME_LIMIT_MINUTES = 8;

const SERVER_ARGS = [
  "--bind-addr=127.0.0.1:0",
  "--auth=none",
  "--disable-telemetry",
  "--disable-update-check",
  "--disable-getting-started-override",
  "--disable-proxy",
];

const BROWSER_ARGS = ["--disable-gpu", "--disable-quic", "--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE 127.0.0.1"];

/** `prefix` is a conda environment that holds the code-server package. */
export async function runInCodeServer(sandbox, prefix) {
  // The package's own wrapper script splits arguments again and takes whichever node is on PATH.
  const node = join(prefix, "bin", "node");
  const args = [join(prefix, "share", "code-server", "out", "node", "entry.js"), ...sandbox.profileArgs];
  const env = {
    ...process.env,
    ...sandbox.env,
    EXTENSIONS_GALLERY: "{}",
    XDG_CONFIG_HOME: sandbox.root,
    XDG_DATA_HOME: sandbox.root,
  };
  execFileSync(node, [...args, "--install-extension", sandbox.vsix], { env, stdio: "inherit" });

  // In a process group of its own, so that its extension hosts end with it.
  const server = spawn(node, [...args, ...SERVER_ARGS], { env, detached: true, stdio: ["ignore", "pipe", "ignore"] });
  const exited = once(server, "exit");
  const stop = () => server.exitCode === null && server.signalCode === null && process.kill(-server.pid, "SIGKILL");
  // Ctrl+C reaches only this process's group.
  process.once("exit", stop).once("SIGINT", () => process.exit(130));
  try {
    await runInBrowser(sandbox, await withinTimeLimit(addressOf(server)));
  } finally {
    stop();
    await exited;
  }
}

async function addressOf(server) {
  for await (const line of createInterface(server.stdout)) {
    const address = /listening on (http:\S+)/.exec(line)?.[1];
    if (address) return new URL(address);
  }
  throw new Error("code-server exited before it listened.");
}

async function runInBrowser({ workspace, debugPort, host, suite }, address) {
  const remote = (path) => `vscode-remote://${address.host}${path}`;
  const payload = Object.entries({ extensionDevelopmentPath: remote(host), extensionTestsPath: remote(suite) });
  const url = `${address}?${new URLSearchParams({ folder: workspace, payload: JSON.stringify(payload) })}`;

  // With no profile folder named, Playwright makes a temporary one.
  const browser = await chromium.launchPersistentContext("", {
    executablePath: which.sync("chromium"),
    args: [...BROWSER_ARGS, `--remote-debugging-port=${debugPort}`],
    viewport: { width: 1280, height: 800 },
  });
  try {
    const [page] = browser.pages();
    let finish;
    const exitCode = new Promise((resolve) => (finish = resolve));
    // The workbench calls these two when it runs extension tests.
    await page.exposeFunction("codeAutomationLog", (level, args) => log(level, format(...args)));
    await page.exposeFunction("codeAutomationExit", finish);
    await page.goto(url);
    if ((await withinTimeLimit(exitCode)) !== 0) throw new Error("The editor tests failed.");
  } finally {
    await browser.close();
  }
}

/** Mocha indents its report. The other info lines are the workbench's chatter about its sockets. */
function log(level, line) {
  if (level !== "info" || /^\s/.test(line)) console.log(line);
}

function withinTimeLimit(promise) {
  const timeout = delay(TIME_LIMIT_MINUTES * 60_000, undefined, { ref: false }).then(() => {
    throw new Error(`code-server did not finish in ${TIME_LIMIT_MINUTES} minutes.`);
  });
  return Promise.race([promise, timeout]);
}
