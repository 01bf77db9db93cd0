// Bundles the extension, its page, the language server and the command line into dist/.
import { build } from "esbuild";
import { NODE_BUNDLE } from "./node-bundle.mjs";

const debug = process.argv.includes("--debug");
const common = { outdir: "dist", bundle: true, minify: !debug, sourcemap: debug, logLevel: "warning" };

const hclApart = {
  name: "hcl-apart",
  setup: ({ onResolve }) => onResolve({ filter: /^\.\/binaries$/ }, () => ({ path: "./hcl.js", external: true })),
};

await build({
  ...common,
  ...NODE_BUNDLE,
  entryPoints: {
    extension: "client/src/extension.ts",
    server: "server/src/lsp/main.ts",
    cli: "server/src/cli/main.ts",
    hcl: "server/src/terraform/syntax/binaries.ts",
  },
  external: ["vscode"],
  plugins: [hclApart],
});

// That is the browser in VS Code 1.91.
await build({ ...common, entryPoints: ["client/page/placement.ts", "client/page/placement.css"], target: "chrome122" });
