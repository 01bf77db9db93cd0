// What both launchers need: an empty profile, an empty folder to open, and the suite as an extension.
import { once } from "node:events";
import { mkdirSync, mkdtempSync, readFileSync, realpathSync, writeFileSync } from "node:fs";
import { createServer } from "node:net";
import { tmpdir } from "node:os";
import { dirname, join, resolve } from "node:path";
import { build } from "esbuild";

// Keeps the editor offline, and its own pop-ups off the text under test.
const SETTINGS = {
  "chat.disableAIFeatures": true,
  "editor.minimap.enabled": false,
  "extensions.autoCheckUpdates": false,
  "extensions.ignoreRecommendations": true,
  "files.autoSave": "off",
  "git.enabled": false,
  "json.schemaDownload.enable": false,
  "npm.fetchOnlinePackageInfo": false,
  "remote.autoForwardPorts": false,
  "security.workspace.trust.startupPrompt": "never",
  "telemetry.telemetryLevel": "off",
  "workbench.editor.languageDetection": false,
  "workbench.secondarySideBar.defaultVisibility": "hidden",
  "workbench.startupEditor": "none",
};

const manifest = JSON.parse(readFileSync("package.json", "utf8"));

/** Of the tests that the module `specs` declares, those run whose full titles match the regular expression `titles`. */
export async function createSandbox({ specs, titles = ".", settings = {} }) {
  const root = realpathSync.native(mkdtempSync(join(tmpdir(), "taintlint-")));
  const workspace = join(root, "workspace");
  const userData = join(root, "data");
  mkdirSync(workspace);
  writeJson(join(userData, "User", "settings.json"), { ...SETTINGS, ...settings });
  const debugPort = await freePort();
  return {
    root,
    workspace,
    debugPort,
    vsix: resolve(`${manifest.name}-${manifest.version}.vsix`),
    profileArgs: [`--user-data-dir=${userData}`, `--extensions-dir=${join(root, "extensions")}`],
    env: {
      TAINTLINT_DEBUG_PORT: String(debugPort),
      TAINTLINT_EXAMPLES: resolve("examples"),
      TAINTLINT_SCREENSHOTS: resolve(process.env.TAINTLINT_SCREENSHOTS ?? join(root, "screenshots")),
      TAINTLINT_TITLES: titles,
    },
    ...(await buildSuite(specs)),
  };
}

/** VS Code runs tests only for an extension in development. An empty one leaves taintlint as it was installed. */
async function buildSuite(specs) {
  // Inside the checkout, where the bundles find node_modules.
  const host = resolve(".vscode-test", "suite");
  writeJson(join(host, "package.json"), {
    name: "editor-tests",
    publisher: manifest.publisher,
    version: manifest.version,
    engines: { vscode: manifest.engines.vscode },
    main: "main.js",
    extensionKind: manifest.extensionKind,
    capabilities: manifest.capabilities,
  });
  await build({
    entryPoints: { main: "test/editor/suite/main.ts", specs },
    outdir: host,
    bundle: true,
    platform: "node",
    packages: "external",
  });
  return { host, suite: join(host, "main.js") };
}

function writeJson(path, value) {
  mkdirSync(dirname(path), { recursive: true });
  writeFileSync(path, JSON.stringify(value));
}

async function freePort() {
  const server = createServer().listen(0, "127.0.0.1");
  await once(server, "listening");
  const { port } = server.address();
  await once(server.close(), "close");
  return port;
}
