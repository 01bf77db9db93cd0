import { defineConfig } from "vitest/config";
import base from "../../vitest.config.mjs";

export default defineConfig({
  ...base,
  test: {
    ...base.test,
    include: ["test/real/*.test.ts"],
    exclude: [],
    globalSetup: "test/real/support/setup.ts",
    // Each file already keeps every core busy with processes.
    fileParallelism: false,
    testTimeout: 600_000,
  },
});
