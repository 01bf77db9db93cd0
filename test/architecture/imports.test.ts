// The project's own ESLint configuration, on text that is in no file.
import { ESLint } from "eslint";
import typescript from "typescript-eslint";
import { expect, test } from "vitest";

const isAboutImports = (ruleId: string) => ruleId.startsWith("imports/") || ruleId.startsWith("no-restricted-");

const eslint = new ESLint({
  overrideConfig: typescript.configs.disableTypeChecked,
  ruleFilter: ({ ruleId }) => isAboutImports(ruleId),
});

async function faultsOf(filePath: string, text: string) {
  const results = await eslint.lintText(text, { filePath });
  return results.flatMap(({ messages }) => messages.map(({ ruleId, message }) => ruleId ?? message));
}

test.each([
  ["server/src/base/new.ts", 'import { a } from "../lang/yaml/reader";'],
  ["server/src/lang/helm/functions/new.ts", 'import { a } from "../../../builds/build";'],
  ["server/src/lang/helm/new.ts", 'import { a } from "../hcl/syntax/ast";'],
  ["server/src/lang/helm/new.ts", 'import type { A } from "../../builds/build";'],
  ["server/src/lang/helm/new.ts", 'type A = import("../../builds/build").Build;'],
  ["server/src/lang/helm/new.ts", 'await import("../../builds/build");'],
  ["server/src/lang/helm/new.ts", 'export * from "../../builds/build";'],
  ["server/src/lang/helm/new.ts", 'export { a } from "../../base/../../src/builds/build.js";'],
  ["server/src/builds/new.ts", 'import { RULES } from "../rules";'],
  ["server/src/rules/new.ts", 'import { a } from "../lang/yaml/reader";'],
  ["server/src/rules/new.ts", 'import { parse } from "yaml";'],
  ["server/src/model/new.ts", 'import { a } from "../lang/helm/evaluate/text";'],
  ["server/src/project/new.ts", 'import { a } from "fs";'],
  ["server/src/project/new.ts", 'import { a } from "node:fs/promises";'],
  ["server/src/ide/new.ts", 'import type { A } from "vscode-languageserver";'],
  ["server/src/rules/new.ts", 'import { a } from "../builds/build";'],
  ["server/src/builds/new.ts", 'import { a } from "../placement/cluster";'],
  ["server/src/project/new.ts", 'import { a } from "../lint/check";'],
  ["server/src/project/new.ts", 'import { a } from "node:zlib";'],
  ["server/src/cli/new.ts", 'import { a } from "node:child_process";'],
  ["server/src/lsp/new.ts", 'import { a } from "../../../client/src/command-ids";'],
  ["server/src/placement/grid.ts", 'import { a } from "../base/span";'],
  ["client/src/new.ts", 'import { a } from "../../server/src/project/workspace";'],
  ["client/page/new.ts", 'import { a } from "vscode";'],
])("%s may not have %s", async (file, text) => {
  expect(await faultsOf(file, text)).toEqual(["imports/only"]);
});

test.each([
  ["server/src/builds/helm/probes/new.ts", 'import { a } from "../../../lang/helm/evaluate/text";'],
  ["server/src/project/new.ts", 'import { RULES } from "../rules";'],
  ["server/src/host/new.ts", 'import { a } from "node:fs";'],
  ["client/src/new.ts", 'import { a } from "../../server/src/lsp/protocol";'],
])("%s may have %s", async (file, text) => {
  expect(await faultsOf(file, text)).toEqual([]);
});

test.each([
  ["server/src/base/span.ts", 'import { a } from "./source";'],
  ["server/src/base/span.ts", 'import type { Value } from "./value";'],
  ["server/src/base/lines.ts", 'import type { Piece } from "./pieces";'],
  ["server/src/lang/helm/evaluate/text.ts", 'import { render } from "./evaluator";'],
])("%s closes a cycle with %s", async (file, text) => {
  expect(await faultsOf(file, text)).toEqual(["imports/no-cycle"]);
});

test.each(["Buffer.from('a');", "process.cwd();", "setImmediate(() => 0);", "globalThis.process.cwd();", "__dirname;"])(
  "only the host and the shells may have %s",
  async (text) => {
    for (const folder of ["base", "lang/hcl", "project", "ide"])
      expect(await faultsOf(`server/src/${folder}/new.ts`, text)).toEqual(["no-restricted-globals"]);
    for (const folder of ["host", "lsp", "cli"])
      expect(await faultsOf(`server/src/${folder}/new.ts`, text)).toEqual([]);
  },
);

test.each(["server/src/new/file.ts", "server/src/file.ts"])("%s is in no layer", async (file) => {
  expect(await faultsOf(file, "export const a = 1;")).toEqual(["no-restricted-syntax"]);
});

test.each(['"Helm drops it"', "`the list ${name} is dropped here`"])("a build may not say %s", async (text) => {
  expect(await faultsOf("server/src/builds/helm/new.ts", `const a = ${text};`)).toEqual(["no-restricted-syntax"]);
  expect(await faultsOf("server/src/rules/new.ts", `const a = ${text};`)).toEqual([]);
});
