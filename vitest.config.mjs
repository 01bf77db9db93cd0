import { readFileSync } from "node:fs";
import { defineConfig } from "vitest/config";

// Gives tests what esbuild's "binary" loader gives the bundles.
const wasmAsBytes = {
  name: "wasm-as-bytes",
  enforce: "pre",
  load(id) {
    if (!id.endsWith(".wasm")) return undefined;
    return `export default Buffer.from("${readFileSync(id, "base64")}", "base64");`;
  },
};

export default defineConfig({
  plugins: [wasmAsBytes],
  test: {
    include: ["test/**/*.test.ts"],
    exclude: ["test/real/**"],
    testTimeout: 60_000,
    hookTimeout: 60_000,
    server: { deps: { inline: [/\.wasm$/] } },
  },
});
