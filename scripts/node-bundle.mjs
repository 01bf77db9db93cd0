/** esbuild's options for any bundle that holds the engine. */
export const NODE_BUNDLE = {
  bundle: true,
  platform: "node",
  format: "cjs",
  target: "node20",
  loader: { ".wasm": "binary" },
  // The same code as ES modules: what is unused is left out, and it does not read process.env at every token.
  alias: { yaml: "./node_modules/yaml/browser/index.js" },
  // web-tree-sitter reads import.meta.url, which a CommonJS bundle lacks.
  define: { "import.meta.url": "__bundleUrl" },
  banner: { js: 'const __bundleUrl = require("node:url").pathToFileURL(__filename).href;' },
};
