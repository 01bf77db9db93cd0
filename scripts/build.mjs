// Bundles the extension, its page, the language server and the command line into dist/.
import { build } from "esbuild";
import { NODE_BUNDLE } from "./node-bundle.mjs";

const debug = process.argv.includes("--debug");
const common = { outdir: "dist", bundle: true, minify: !debug, sourcemap: debug, logLevel: "warning" };

await build({
  ...common,
  ...NODE_BUNDLE,
  entryPoints: {
    extension: "client/src/extension.ts",
    server: "server/src/lsp/main.ts",
    cli: "server/src/cli/main.ts",
  },
  external: ["vscode"],
});

// That is the browser in VS Code 1.91.
await build({ ...common, entryPoints: ["client/page/placement.ts", "client/page/placement.css"], target: "chrome122" });
