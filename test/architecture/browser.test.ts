// ESLint sees only our own imports. A bundle also shows what the libraries import.
import { readdirSync } from "node:fs";
import { join } from "node:path";
import { build } from "esbuild";
import { expect, test } from "vitest";

const SOURCE = join(import.meta.dirname, "../../server/src");

test("the engine bundles for a browser, with only node:path and the grammar's loader left to supply", async () => {
  const engine = readdirSync(SOURCE, { recursive: true, encoding: "utf8" }).filter(
    (file) => file.endsWith(".ts") && !/^(host|lsp|cli)[\\/]|binaries\.ts$|\.d\.ts$/.test(file),
  );
  const { metafile } = await build({
    stdin: {
      contents: engine.map((file, index) => `export * as m${index} from ${JSON.stringify(`./${file}`)};`).join("\n"),
      resolveDir: SOURCE,
    },
    bundle: true,
    platform: "browser",
    format: "esm",
    external: ["node:path", "./binaries"],
    write: false,
    metafile: true,
    logLevel: "silent",
  });
  const imported = Object.values(metafile.outputs).flatMap(({ imports }) => imports.map(({ path }) => path));
  expect(new Set(imported)).toEqual(new Set(["node:path", "./binaries"]));
});
