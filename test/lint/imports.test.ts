// The project's own ESLint configuration, on text that is in no file.
import { ESLint } from "eslint";
import typescript from "typescript-eslint";
import { expect, test } from "vitest";

const isAboutImports = (ruleId: string) => ruleId.startsWith("imports/") || ruleId === "no-restricted-syntax";

const eslint = new ESLint({
  overrideConfig: typescript.configs.disableTypeChecked,
  ruleFilter: ({ ruleId }) => isAboutImports(ruleId),
});

async function faultsOf(filePath: string, text: string) {
  const results = await eslint.lintText(text, { filePath });
  return results.flatMap(({ messages }) => messages.map(({ ruleId, message }) => ruleId ?? message));
}

test.each([
  ["server/src/values/new.ts", 'import { a } from "../yaml/reader";'],
  ["server/src/helm/functions/new.ts", 'import { a } from "../../routes/route";'],
  ["server/src/helm/new.ts", 'import { a } from "../terraform/syntax/ast";'],
  ["server/src/helm/new.ts", 'import type { A } from "../routes/route";'],
  ["server/src/helm/new.ts", 'type A = import("../routes/route").Route;'],
  ["server/src/helm/new.ts", 'await import("../routes/route");'],
  ["server/src/helm/new.ts", 'export * from "../routes/route";'],
  ["server/src/helm/new.ts", 'export { a } from "../values/../../src/routes/route.js";'],
  ["server/src/routes/new.ts", 'import { RULES } from "../rules";'],
  ["server/src/rules/new.ts", 'import { a } from "../yaml/reader";'],
  ["server/src/rules/new.ts", 'import { parse } from "yaml";'],
  ["server/src/scheduling/new.ts", 'import { a } from "../helm/text";'],
  ["server/src/workspace/new.ts", 'import { a } from "fs";'],
  ["server/src/workspace/new.ts", 'import { a } from "node:fs/promises";'],
  ["server/src/features/new.ts", 'import type { A } from "vscode-languageserver";'],
  ["server/src/cli/new.ts", 'import { a } from "node:child_process";'],
  ["server/src/lsp/new.ts", 'import { a } from "../../../client/src/command-ids";'],
  ["server/src/workspace/grid.ts", 'import { a } from "../values/span";'],
  ["client/src/new.ts", 'import { a } from "../../server/src/project/workspace";'],
  ["client/page/new.ts", 'import { a } from "vscode";'],
])("%s may not have %s", async (file, text) => {
  expect(await faultsOf(file, text)).toEqual(["imports/only"]);
});

test.each([
  ["server/src/routes/helm/faults/new.ts", 'import { a } from "../../../helm/text";'],
  ["server/src/workspace/new.ts", 'import { RULES } from "../rules";'],
  ["server/src/disk/new.ts", 'import { a } from "node:fs";'],
  ["server/src/helm/text.ts", 'import type { Datum } from "./datum";'],
  ["client/src/new.ts", 'import { a } from "../../server/src/lsp/protocol";'],
])("%s may have %s", async (file, text) => {
  expect(await faultsOf(file, text)).toEqual([]);
});

test.each([
  ["server/src/values/span.ts", 'import { a } from "./source";'],
  ["server/src/values/span.ts", 'import type { Value } from "./value";'],
  ["server/src/values/lines.ts", 'import type { Content } from "./content";'],
  ["server/src/helm/text.ts", 'import { NIL } from "./datum";'],
])("%s closes a cycle with %s", async (file, text) => {
  expect(await faultsOf(file, text)).toEqual(["imports/no-cycle"]);
});

test.each(["server/src/new/file.ts", "server/src/file.ts"])("%s is in no layer", async (file) => {
  expect(await faultsOf(file, "export const a = 1;")).toEqual(["no-restricted-syntax"]);
});
