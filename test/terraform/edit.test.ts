import { describe, expect, test } from "vitest";
import type { Edit, Patch } from "../../server/src/base/edit";
import { applyChanges } from "../../server/src/base/span";
import { align } from "../../server/src/lang/hcl/edit/alignment";
import { ItemsSyntax, NodeSyntax } from "../../server/src/lang/hcl/edit/syntax";
import type { HclNode } from "../../server/src/lang/hcl/syntax/ast";
import { childrenOf } from "../../server/src/lang/hcl/syntax/walk";
import { parse, resultOf, sketch } from "./hcl";

const descendants = (node: HclNode): HclNode[] => [node, ...childrenOf(node).flatMap(descendants)];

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

/** Moves or merges the property at the ‸ into the object or tuple at the →. */
function relocated(marked: string, path?: readonly string[]): { text: string; risky?: boolean } | undefined {
  const text = marked.replace(/[‸→]/g, "");
  const nodes = parse(text).items.flatMap(descendants);
  const at = (mark: string): NodeSyntax => {
    const offset = marked.slice(0, marked.indexOf(mark)).replace(/[‸→]/g, "").length;
    const node = nodes.find(({ start }) => start === offset);
    if (!node || node.kind === "attribute") throw new Error("No value starts at the mark.");
    return new NodeSyntax(node);
  };
  const patch = at("‸").write(path ? { op: "move", into: at("→"), path } : { op: "merge", into: at("→") });
  return patch && { text: applyChanges(text, patch.changes), risky: patch.risky };
}

function expectRelocated(marked: string, path: readonly string[] | undefined, expected: string): void {
  for (const newline of ["\n", "\r\n"]) {
    const text = expected.replaceAll("\n", newline);
    expect(relocated(marked.replaceAll("\n", newline), path)).toEqual({ text, risky: false });
  }
}

describe("move", () => {
  test.each([
    [
      "x = {\n  long = 1\n  ‸t    = [1], # why\n  s = →{\n    abc = 2\n  }\n}\n",
      [],
      "x = {\n  long = 1\n  s = {\n    abc = 2\n    t   = [1] # why\n  }\n}\n",
    ],
    [
      "x = →{\n  a = 1\n  ‸t = [\n    v,\n  ]\n}\n",
      ["p", "q"],
      "x = {\n  a = 1\n  p = {\n    q = {\n      t = [\n        v,\n      ]\n    }\n  }\n}\n",
    ],
    ["x = { s = →{}, ‸t = [1] }\n", ["p"], "x = { s = { p = { t = [1] } } }\n"],
    [
      "x = {\n  s = →{ a = 1 }\n  ‸t = [{\n    k = 1\n  }]\n}\n",
      [],
      "x = {\n  s = {\n    a = 1\n    t = [{\n      k = 1\n    }]\n  }\n}\n",
    ],
    ["x = →{\n  c = [{\n    ‸t = v\n  }]\n}\n", [], "x = {\n  c = [{}]\n  t = v\n}\n"],
    ["x = [for v in l : { s = →{}, ‸t = v }]\n", [], "x = [for v in l : { s = { t = v } }]\n"],
    ["x = merge({ s = →{} }, { ‸t = v })\n", [], "x = merge({ s = { t = v } }, {})\n"],
  ])("%j", expectRelocated);

  test.each([
    ["out of a loop", "x = →{ c = [for v in l : { ‸t = v }] }\n"],
    ["into a loop", "x = { ‸t = v, c = [for v in l : →{}] }\n"],
    ["out of a branch", "x = merge(→{}, on ? { ‸t = 1 } : {})\n"],
    ["between branches", "x = on ? { ‸t = 1 } : →{}\n"],
    ["into itself", "x = { ‸t = →{} }\n"],
    ["with a name, to another attribute", "x = { ‸t = each.value }\ny = →{}\n"],
    ["with a heredoc", "x = {\n  s = →{}\n  ‸t = <<E\na\nE\n}\n"],
  ])("not %s", (_, marked) => expect(relocated(marked, [])).toBeUndefined());

  test("a constant goes to another attribute after a click", () => {
    expect(relocated("x = { ‸t = 1 }\ny = →{}\n", [])).toEqual({ text: "x = {}\ny = { t = 1 }\n", risky: true });
  });

  test("not to another file", () => {
    const [from = [], to = []] = [1, 2].map(() => parse("x = { t = 1 }\n").items.flatMap(descendants));
    const [property, object] = [
      from.find((node) => node.kind === "property"),
      to.find((node) => node.kind === "object"),
    ];
    if (!property || !object) throw new Error("The object is lost.");
    expect(new NodeSyntax(property).write({ op: "move", into: new NodeSyntax(object), path: [] })).toBeUndefined();
  });
});

describe("merge", () => {
  test.each([
    ["x = { ‸a = [1, 2], b = →[3] }\n", "x = { b = [3, 1, 2] }\n"],
    ["x = { ‸a = [], b = →[] }\n", "x = { b = [] }\n"],
    ["x = {\n  ‸a = [\n    1, # one\n  ]\n  b = →[2]\n}\n", "x = {\n  b = [\n    2,\n    1, # one\n  ]\n}\n"],
    [
      "x = {\n  b = →[{\n    k = 1\n  }]\n  ‸a = [{\n    k = 2\n    }, {\n    k = 3\n  }]\n}\n",
      "x = {\n  b = [\n    {\n      k = 1\n    },\n    {\n      k = 2\n    },\n    {\n      k = 3\n    },\n  ]\n}\n",
    ],
  ])("%j", (marked, expected) => expectRelocated(marked, undefined, expected));

  test("not a list that is computed", () => expect(relocated("x = { ‸a = v, b = →[] }\n")).toBeUndefined());
});

describe("join", () => {
  const join = { op: "join", count: 2 } as const;

  test.each([
    ["x = [‸{ a = 1 }, { b = 2 }, { c = 3 }, 4]\n", "x = [{ a = 1, b = 2, c = 3 }, 4]\n"],
    [
      "x = [\n  ‸{\n    a = 1\n  },\n  {\n    long = 2 # why\n  },\n  { bc = 3 },\n]\n",
      "x = [\n  {\n    a    = 1\n    long = 2 # why\n    bc   = 3\n  },\n]\n",
    ],
    ["x = [‸{\n  a = 1\n  }, {\n  b = 2\n  }, {\n  c = 3\n}]\n", "x = [{\n  a = 1\n  b = 2\n  c = 3\n}]\n"],
  ])("%j", (marked, expected) => expectEdit(marked, join, expected));

  test.each(["x = [‸{ a = 1 }, v, { c = 3 }]\n", "x = [‸{ a = 1 }, { b = 2 }, { a = 3 }]\n"])("not %j", (marked) => {
    expect(patchOf(marked, join)).toBeUndefined();
  });
});

test("split", () => {
  expectEdit("x = [{ a = 1, ‸a = 2, b = 3 }]\n", { op: "split" }, "x = [{ a = 1 }, { a = 2, b = 3 }]\n");
  const halves = "x = [\n  {\n    long = 1\n  },\n  {\n    a = 2\n  },\n]\n";
  expectEdit("x = [\n  {\n    long = 1\n    ‸a    = 2\n  },\n]\n", { op: "split" }, halves);
});

test("unquote", () => {
  const list = 'x = [\n  { key = "a" },\n]\n';
  expectEdit('x = ‸"[{\\"key\\": \\"a\\"}]"\n', { op: "unquote" }, list);
  expectEdit("x = ‸<<-E\n  - key: a\nE\n", { op: "unquote" }, list);
  expect(patchOf('x = ‸"[{key: ${a}}]"\n', { op: "unquote" })).toBeUndefined();
});

test("alignment runs through a heredoc, and ignores what strings hold", () => {
  const aligned = 'a    = <<E\nb = 1\nE\nlong = "${f("}")} = # [" # c\nd    = x == 1            # e\n';
  expect(align(aligned.replaceAll(/ {2,}/g, " "))).toBe(aligned);
});
