import { posix } from "node:path";
import { beforeAll } from "vitest";
import { fileSource } from "../../server/src/base/source";
import { dataOf, type Value } from "../../server/src/base/value";
import { Budget } from "../../server/src/lang/hcl/evaluate/scope";
import { Sensitive } from "../../server/src/lang/hcl/evaluate/sensitive";
import { ModuleInstance } from "../../server/src/lang/hcl/modules/instance";
import { Module } from "../../server/src/lang/hcl/modules/module";
import type { HclFile } from "../../server/src/lang/hcl/syntax/ast";
import { loadGrammar } from "../../server/src/lang/hcl/syntax/grammar";
import { parseHcl, parseTemplateFile } from "../../server/src/lang/hcl/syntax/parse";
import { DocumentReader } from "../../server/src/lang/hcl/text/document-reader";

beforeAll(() => loadGrammar());

export function parse(text: string): HclFile {
  return parseHcl(fileSource("/main.tf", text));
}

/** The value of `local.result` in a root module of one file, with other files beside it. */
export function resultOf(text: string, files: Readonly<Record<string, string>> = {}): Value {
  const read = (path: string) => {
    const content = files[posix.normalize(path)];
    return content === undefined ? undefined : fileSource(posix.join("/", path), content);
  };
  const configuration = {
    root: "/",
    budget: new Budget(),
    sensitive: new Sensitive(),
    files: {
      read,
      template: (path: string) => [read(path) ?? []].flat().map(parseTemplateFile)[0],
      below: (path: string) =>
        Object.keys(files)
          .map((name) => posix.relative(path, name))
          .filter((name) => !name.startsWith("..")),
    },
    reader: new DocumentReader(() => false),
    moduleOf: () => undefined,
    callsOf: () => [],
  };
  const root = new ModuleInstance(new Module("/", [parse(text)]), configuration, { assignments: new Map() });
  const result = root.resolve("local", "result", undefined);
  if (!result) throw new Error("The module has no local.result.");
  return result;
}

/** Plain data in which "?" stands for an unknown value, and "…" for the entries that cannot be seen. */
export function sketch(value: Value): unknown {
  switch (value.kind) {
    case "unknown":
      return "?";
    case "scalar":
      return dataOf(value);
    case "list":
      return [...value.items.map(sketch), ...(value.partial ? ["…"] : [])];
    case "map":
      return {
        ...Object.fromEntries(value.fields.map((field) => [field.name, sketch(field.value)])),
        ...(value.partial && { "…": "?" }),
      };
  }
}
