// Bundles the extension, its page, the language server and the command line into dist/.
import { build } from "esbuild";

const debug = process.argv.includes("--debug");
const common = { outdir: "dist", bundle: true, minify: !debug, sourcemap: debug, logLevel: "warning" };

await build({
  ...common,
  entryPoints: {
    extension: "client/src/extension.ts",
    server: "server/src/lsp/main.ts",
    cli: "server/src/cli/main.ts",
  },
  platform: "node",
  format: "cjs",
  target: "node20",
  external: ["vscode"],
  loader: { ".wasm": "binary" },
  // web-tree-sitter reads import.meta.url, which a CommonJS bundle lacks.
  define: { "import.meta.url": "__bundleUrl" },
  banner: { js: 'const __bundleUrl = require("node:url").pathToFileURL(__filename).href;' },
});

// That is the browser in VS Code 1.91.
await build({ ...common, entryPoints: ["client/page/placement.ts", "client/page/placement.css"], target: "chrome122" });
