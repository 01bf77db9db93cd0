import js from "@eslint/js";
import { defineConfig } from "eslint/config";
import globals from "globals";
import typescript from "typescript-eslint";

// A folder of server/src may import from the rows above its own, and from no other folder.
const LAYERS = [
  ["values"],
  ["yaml"],
  ["helm", "terraform"],
  ["catalog"],
  ["scheduling"],
  ["placement"],
  ["routes", "rules"],
  ["workspace"],
  ["features", "disk"],
  ["lsp"],
  ["cli"],
];
const READERS = ["yaml", "helm", "terraform"];
const SHELLS = ["disk", "lsp", "cli"];

const layerRules = LAYERS.flatMap((row, index) =>
  row.map((folder) => {
    const closed = [...LAYERS.slice(index).flat(), ...(folder === "rules" ? READERS : [])];
    const patterns = [
      {
        regex: `^(\\.\\./)+(${closed.filter((other) => other !== folder).join("|") || "$^"})/`,
        message: "Imports point one way: see docs/architecture.md.",
      },
      ...(SHELLS.includes(folder)
        ? []
        : [{ regex: "^(node:fs|vscode-languageserver(/|$))", message: "Only the shells know the disk and LSP." }]),
    ];
    return { files: [`server/src/${folder}/**`], rules: { "no-restricted-imports": ["error", { patterns }] } };
  }),
);

export default defineConfig(
  { ignores: ["dist/", ".vscode-test/"] },
  js.configs.recommended,
  { languageOptions: { globals: globals.node } },
  { files: ["test/**/*.ts", "scripts/*.ts"], extends: [typescript.configs.recommended] },
  {
    files: ["client/**/*.ts", "server/src/**/*.ts"],
    extends: [typescript.configs.strictTypeChecked],
    languageOptions: { parserOptions: { projectService: true } },
    rules: {
      "@typescript-eslint/explicit-function-return-type": ["error", { allowExpressions: true }],
      "@typescript-eslint/restrict-template-expressions": ["error", { allowNumber: true }],
      "@typescript-eslint/no-confusing-void-expression": ["error", { ignoreArrowShorthand: true }],
    },
  },
  layerRules,
);
