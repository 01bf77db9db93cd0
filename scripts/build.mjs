// Bundles the extension, its page, the language server and the command line into dist/.
import { writeFileSync } from "node:fs";
import { build } from "esbuild";
import { NODE_BUNDLE } from "./node-bundle.mjs";
import { noticesFor } from "./notices.mjs";

const debug = process.argv.includes("--debug");
const common = { outdir: "dist", bundle: true, minify: !debug, sourcemap: debug, metafile: true, logLevel: "warning" };

const hclApart = {
  name: "hcl-apart",
  setup: ({ onResolve }) => onResolve({ filter: /^\.\/binaries$/ }, () => ({ path: "./hcl.js", external: true })),
};

const programs = await build({
  ...common,
  ...NODE_BUNDLE,
  entryPoints: {
    extension: "client/src/extension.ts",
    server: "server/src/lsp/main.ts",
    cli: "server/src/cli/main.ts",
    hcl: "server/src/lang/hcl/syntax/binaries.ts",
  },
  external: ["vscode"],
  plugins: [hclApart],
});

// That is the browser in VS Code 1.91.
const page = await build({
  ...common,
  entryPoints: ["client/page/placement.ts", "client/page/placement.css"],
  target: "chrome122",
});

const inputs = [programs, page].flatMap(({ metafile }) => Object.keys(metafile.inputs));
writeFileSync("dist/THIRD-PARTY-NOTICES.txt", noticesFor(inputs));
