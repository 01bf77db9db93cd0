import { describe, expect, test } from "vitest";
import { align } from "../../server/src/terraform/edit/alignment";
import { ItemsSyntax, NodeSyntax } from "../../server/src/terraform/edit/syntax";
import type { Node } from "../../server/src/terraform/syntax/ast";
import { childrenOf } from "../../server/src/terraform/syntax/walk";
import type { Edit, Patch } from "../../server/src/values/edit";
import { applyChanges } from "../../server/src/values/span";
import { parse, resultOf, sketch } from "./hcl";

const descendants = (node: Node): Node[] => [node, ...childrenOf(node).flatMap(descendants)];

/** Edits the outermost node that starts at the ‸. */
function patchOf(marked: string, edit: Edit): Patch | undefined {
  const { items } = parse(marked.replace("‸", ""));
  const node = items.flatMap(descendants).find(({ start }) => start === marked.indexOf("‸"));
  if (!node) throw new Error("Nothing starts at the mark.");
  const isField = node.kind === "attribute" || (node.kind === "block" && ["rename", "append"].includes(edit.op));
  return (isField ? new ItemsSyntax([node]) : new NodeSyntax(node)).write(edit);
}

function expectEdit(marked: string, edit: Edit, expected: string): void {
  for (const newline of ["\n", "\r\n"]) {
    const text = marked.replaceAll("\n", newline);
    const edited = applyChanges(text.replace("‸", ""), patchOf(text, edit)?.changes ?? []);
    expect(edited).toBe(expected.replaceAll("\n", newline));
    expect(() => parse(edited)).not.toThrow();
  }
}

describe("remove", () => {
  test.each([
    ["x = [‸1, 2]\n", "x = [2]\n"],
    ["x = [1, ‸2]\n", "x = [1]\n"],
    ["x = [‸1]\n", "x = []\n"],
    ["x = [\n  ‸1,\n]\n", "x = []\n"],
    ["x = [\n  1,\n  ‸2\n]\n", "x = [\n  1,\n]\n"],
    ["x = [‸{\n  a = 1\n  }, {\n  b = 2\n}]\n", "x = [{\n  b = 2\n}]\n"],
    ["x = { a = 1, ‸b = 2, c = 3 }\n", "x = { a = 1, c = 3 }\n"],
    ["x = { a = ‸1, b = 2 }\n", "x = { b = 2 }\n"],
    ["b { ‸a = 1 }\n", "b {}\n"],
    ["b {\n  a    = 1\n  ‸long = 2\n  bc   = 3\n}\n", "b {\n  a  = 1\n  bc = 3\n}\n"],
    ["r {\n  a {}\n\n  ‸b {\n  }\n\n  c {}\n}\n", "r {\n  a {}\n\n  c {}\n}\n"],
    ["r {\n  a {}\n\n  ‸b {}\n}\n", "r {\n  a {}\n}\n"],
    ["r {\n  ‸a {}\n\n  b {}\n}\n", "r {\n  b {}\n}\n"],
  ])("%j", (marked, expected) => expectEdit(marked, { op: "remove" }, expected));

  test.each([
    ["b {\n  ‸a = 1 # why\n}\n", true],
    ["r {\n  ‸b {\n    // why\n  }\n}\n", true],
    ["b {\n  # why\n  ‸a = 1\n  c = 2 # how\n}\n", false],
  ])("%j loses a comment: %s", (marked, risky) => expect(patchOf(marked, { op: "remove" })?.risky).toBe(risky));

  test("an argument of a function cannot go", () => expect(patchOf("x = f(‸1)\n", { op: "remove" })).toBeUndefined());
});

describe("add-field", () => {
  test.each([
    ["‸b {\n  a = 1\n}\n", 'b {\n  a     = 1\n  value = ""\n}\n'],
    ["r {\n  ‸b {}\n}\n", 'r {\n  b {\n    value = ""\n  }\n}\n'],
    ["‸b { a = 1 }\n", 'b {\n  a     = 1\n  value = ""\n}\n'],
    ["x = ‸{}\n", 'x = { value = "" }\n'],
    ["x = ‸{ a = 1 }\n", 'x = { a = 1, value = "" }\n'],
    ["x = ‸{\n  a = 1, # why\n}\n", 'x = {\n  a     = 1, # why\n  value = "",\n}\n'],
    ["‸b {\n\ta=1\n}\n", 'b {\n\ta=1\n\tvalue = ""\n}\n'],
  ])("%j", (marked, expected) => expectEdit(marked, { op: "add-field", name: "value", value: "" }, expected));
});

describe("append", () => {
  test.each([
    ["x = ‸[]\n", "x = [{ a = 1 }]\n"],
    ["x = ‸[\n  2 # two\n]\n", "x = [\n  2, # two\n  { a = 1 },\n]\n"],
    ["r {\n  ‸b {} # first\n  c {}\n}\n", "r {\n  b {} # first\n  b {\n    a = 1\n  }\n  c {}\n}\n"],
  ])("%j", (marked, expected) => expectEdit(marked, { op: "append", entries: [{ a: 1 }] }, expected));
});

describe("rename", () => {
  test.each([
    ["b {\n  ‸a  = 1 # x\n  bc = 2 # y\n}\n", "b {\n  taint = 1 # x\n  bc    = 2 # y\n}\n"],
    ['x = { ‸"a" : 1 }\n', 'x = { "taint" : 1 }\n'],
    [
      '‸dynamic "t" {\n  for_each = t\n  content {\n    a = "${t.key}!"\n  }\n}\n',
      'dynamic "taint" {\n  for_each = t\n  content {\n    a = "${taint.key}!"\n  }\n}\n',
    ],
  ])("%j", (marked, expected) => expectEdit(marked, { op: "rename", name: "taint" }, expected));
});

describe("set", () => {
  test("realigns trailing comments", () => {
    expectEdit("a = ‸1 # x\nb = 2 # y\n", { op: "set", to: 300 }, "a = 300 # x\nb = 2   # y\n");
  });

  test("a value that grows to several lines leaves the alignment", () => {
    const expected = "a = [\n  { k = 1 },\n]\nlong = 2\n";
    expectEdit("a    = ‸1\nlong = 2\n", { op: "set", to: [{ k: 1 }] }, expected);
  });

  test.each(['${a} %{b} "c" \\ \n \u0007', "$${a}", "a$", "%%{", "😀"])("%j reads back as it was", (to) => {
    const marked = "locals {\n  result = ‸1\n}\n";
    const changes = patchOf(marked, { op: "set", to })?.changes ?? [];
    expect(sketch(resultOf(applyChanges(marked.replace("‸", ""), changes)))).toBe(to);
  });
});

test("wrap and unwrap", () => {
  expectEdit("x = ‸{\n  a = 1\n}\n", { op: "wrap" }, "x = [{\n  a = 1\n}]\n");
  expectEdit('x = ‸["a"]\n', { op: "unwrap" }, 'x = "a"\n');
  expectEdit("x = [\n  ‸[\n    1,\n    2,\n  ],\n]\n", { op: "unwrap" }, "x = [\n  1,\n  2,\n]\n");
  expect(patchOf("x = ‸[1, 2]\n", { op: "unwrap" })).toBeUndefined();
});

test("alignment runs through a heredoc, and ignores what strings hold", () => {
  const aligned = 'a    = <<E\nb = 1\nE\nlong = "${f("}")} = # [" # c\nd    = x == 1            # e\n';
  expect(align(aligned.replaceAll(/ {2,}/g, " "))).toBe(aligned);
});
