import { readFileSync } from "node:fs";
import { availableParallelism } from "node:os";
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
    // Loading the engine anew for each file would take a sixth of the time.
    isolate: false,
    maxWorkers: availableParallelism(),
    testTimeout: 60_000,
    hookTimeout: 60_000,
    server: { deps: { inline: [/\.wasm$/] } },
  },
});
