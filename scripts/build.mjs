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

// Few workspaces have a regular expression to evaluate. Evaluation is synchronous and cannot await an import, so the
// programs get getters in place of the library, which load its bundle at the first use.
const RE2JS_GETTERS = `
  for (const name of ["RE2JS", "RE2JSSyntaxException"])
    Object.defineProperty(exports, name, { enumerable: true, get: () => require("./regexp.js")[name] });`;

const regexpApart = {
  name: "regexp-apart",
  setup({ onResolve, onLoad }) {
    const namespace = "getters";
    onResolve({ filter: /^re2js$/ }, ({ kind, path }) => (kind === "entry-point" ? undefined : { path, namespace }));
    onResolve({ filter: /./, namespace }, ({ path }) => ({ path, external: true }));
    onLoad({ filter: /./, namespace }, () => ({ contents: RE2JS_GETTERS }));
  },
};

const programs = await build({
  ...common,
  ...NODE_BUNDLE,
  entryPoints: {
    extension: "client/src/extension.ts",
    server: "server/src/lsp/main.ts",
    cli: "server/src/cli/main.ts",
    hcl: "server/src/lang/hcl/syntax/binaries.ts",
    regexp: "re2js",
  },
  external: ["vscode"],
  plugins: [hclApart, regexpApart],
});

// That is the browser in VS Code 1.91.
const page = await build({
  ...common,
  entryPoints: ["client/page/placement.ts", "client/page/placement.css"],
  target: "chrome122",
});

const inputs = [programs, page].flatMap(({ metafile }) => Object.keys(metafile.inputs));
writeFileSync("dist/THIRD-PARTY-NOTICES.txt", noticesFor(inputs));
