// Bundles the extension, the language server and the command line into dist/.
import { build } from "esbuild";

const debug = process.argv.includes("--debug");

await build({
  entryPoints: {
    extension: "client/src/extension.ts",
    server: "server/src/lsp/main.ts",
    cli: "server/src/cli/main.ts",
  },
  outdir: "dist",
  bundle: true,
  platform: "node",
  format: "cjs",
  target: "node20",
  external: ["vscode"],
  loader: { ".wasm": "binary" },
  // web-tree-sitter reads import.meta.url, which a CommonJS bundle lacks.
  define: { "import.meta.url": "__bundleUrl" },
  banner: { js: 'const __bundleUrl = require("node:url").pathToFileURL(__filename).href;' },
  minify: !debug,
  sourcemap: debug,
  logLevel: "warning",
});
