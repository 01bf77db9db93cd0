import js from "@eslint/js";
import { defineConfig } from "eslint/config";
import globals from "globals";
import typescript from "typescript-eslint";
import imports from "./scripts/import-rules.mjs";

// A folder of server/src may import from the rows above its own, and from no other folder.
const LAYERS = [
  ["base"],
  ["lang/yaml"],
  ["lang/helm", "lang/hcl"],
  ["catalog"],
  ["model"],
  ["builds", "placement"],
  ["rules"],
  ["project"],
  ["lint"],
  ["ide", "host"],
  ["lsp"],
  ["cli"],
];

// What a folder must not know, though it lies above. The model reads YAML only for a list in an annotation.
const EVALUATORS = ["lang/helm", "lang/hcl"];
const CLOSED_TO = {
  catalog: ["lang/yaml", ...EVALUATORS],
  model: EVALUATORS,
  placement: ["lang/yaml", ...EVALUATORS],
  rules: ["lang/yaml", ...EVALUATORS, "builds"],
};

// Modules are listed by name, so that only the host and the shells know Node, and nothing opens a socket. Only the host starts a process: git.
const PURE_MODULES = ["node:path", "diff", "fastest-levenshtein", "ignore", "picomatch/", "semver/"];
const OWN_MODULES = {
  base: ["re2js"],
  "lang/yaml": ["yaml"],
  "lang/hcl": ["web-tree-sitter", "web-tree-sitter/", "@tree-sitter-grammars/", "toml-eslint-parser", "@exodus/bytes/"],
  "lang/helm": ["jsonschema"],
  project: ["@exodus/bytes/", "jsonschema", "vscode-languageserver-textdocument"],
  host: ["node:child_process", "node:crypto", "node:fs", "node:util", "node:zlib", "@exodus/bytes/", "tar/"],
  lsp: [
    "package.json",
    "node:crypto",
    "node:os",
    "node:timers/promises",
    "node:v8",
    "vscode-languageserver",
    "vscode-languageserver/",
    "vscode-languageserver-textdocument",
    "vscode-uri",
  ],
  cli: ["package.json", "node:crypto", "node:fs", "node:module", "node:stream", "commander", "picocolors"],
};

const MAY_KNOW_NODE = ["host", "lsp", "cli"];
const NODE_GLOBALS = Object.keys(globals.node).filter((name) => !(name in globals["shared-node-browser"]));

const CLIENT_MODULES = ["node:crypto", "node:fs/promises", "node:os", "node:path", "vscode", "vscode-languageclient/"];

// The client bundles these, so they import only each other.
const SHARED_WITH_CLIENT = [
  "lsp/protocol",
  "base/collections",
  "base/display",
  "placement/attention",
  "placement/grid",
  "placement/summary",
  "placement/why",
  "placement/why-words",
].map((name) => `server/src/${name}.ts`);

const mayImport = (files, allowed) => ({ files, rules: { "imports/only": ["error", allowed] } });

const layerRules = LAYERS.flatMap((row, index) =>
  row.map((folder) => {
    const above = LAYERS.slice(0, index).flat();
    const open = above.filter((other) => !CLOSED_TO[folder]?.includes(other));
    const folders = [folder, ...open].map((name) => `server/src/${name}/`);
    return mayImport([`server/src/${folder}/**/*.ts`], [...folders, ...PURE_MODULES, ...(OWN_MODULES[folder] ?? [])]);
  }),
);

const THREE_WORDS = "/[a-z] [a-z]+ [a-z]/i";

const importRules = [
  {
    files: ["client/**/*.ts", "server/src/**/*.ts"],
    plugins: { imports },
    rules: { "imports/no-cycle": "error" },
  },
  {
    files: ["server/src/**/*.ts"],
    ignores: LAYERS.flat().map((folder) => `server/src/${folder}/**`),
    rules: {
      "no-restricted-syntax": ["error", { selector: "Program", message: "This file is in no folder of LAYERS." }],
    },
  },
  ...layerRules,
  {
    files: ["server/src/builds/**/*.ts"],
    rules: {
      "no-restricted-syntax": [
        "error",
        {
          selector: `Literal[value=${THREE_WORDS}], TemplateElement[value.raw=${THREE_WORDS}]`,
          message:
            "A build gives facts. Word this in rules/, or in model/ if it is a gap, a refusal or a trail's step.",
        },
      ],
    },
  },
  {
    files: ["server/src/**/*.ts"],
    ignores: MAY_KNOW_NODE.map((folder) => `server/src/${folder}/**`),
    rules: { "no-restricted-globals": ["error", { globals: NODE_GLOBALS, checkGlobalObject: true }] },
  },
  mayImport(SHARED_WITH_CLIENT, SHARED_WITH_CLIENT),
  mayImport(["client/src/**/*.ts"], ["client/src/", ...SHARED_WITH_CLIENT, ...CLIENT_MODULES]),
  mayImport(["client/page/**/*.ts"], ["client/page/", "client/src/placement/messages.ts", ...SHARED_WITH_CLIENT]),
];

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
  importRules,
);
