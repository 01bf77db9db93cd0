import { describe, expect, test } from "vitest";
import { attempt, NotChecked } from "../../server/src/base/limits";
import { nameOf } from "../../server/src/lang/hcl/syntax/walk";
import { parse, resultOf, sketch } from "./hcl";

const valueOf = (expression: string): unknown => sketch(resultOf(`locals {\n  result = ${expression}\n}\n`));

function refusalOf(text: string): NotChecked {
  const result = attempt(() => parse(text));
  if (!(result instanceof NotChecked)) throw new Error("It parsed.");
  return result;
}

describe("valid HCL that the grammar misreads", () => {
  test("an exponent with no decimal point", () => {
    expect(parse("x = 1e3\nblock {\n}\n").items.map(nameOf)).toEqual(["x", "block"]);
    expect(valueOf('[1e3, 2E+2, "1e3"]')).toEqual([1000, 200, "1e3"]);
  });

  test("a computed key below a bare name", () => {
    expect(valueOf('[for b in ["x"] : {\n    a = b # why\n\n    (b) = 2\n  }]')).toEqual([{ a: "x", x: 2 }]);
  });

  test("a chain of conditionals", () => {
    expect(valueOf('true ? "a" : false ? "b" : "c"')).toBe("a");
    expect(valueOf('false ? "a" : true ? "b" : false ? "c" : "d"')).toBe("b");
  });

  test("an index after each kind of splat", () => {
    expect(valueOf("[{ a = [1, 2] }, { a = [3, 4] }][*].a[0]")).toEqual([1, 3]);
    expect(valueOf("[{ a = [1, 2] }, { a = [3, 4] }].*.a[0]")).toEqual([1, 2]);
  });

  test("spaces at the ends of a string", () => {
    expect(valueOf('["  x ", " ${1} ", " "]')).toEqual(["  x ", " 1 ", " "]);
  });
});

describe("strings", () => {
  test.each([
    [String.raw`"a\n\"\\\u00e9\U0001F600"`, 'a\n"\\é😀'],
    ['"$${a} %%{b}"', "${a} %{b}"],
    ['"a ${~ "b" ~} c"', "abc"],
    ['"%{ if false }a%{ else } b%{ endif }"', " b"],
    ["<<-E\n    a\\n\n\n      ${1}\n    E", "a\\n\n\n  1\n"],
    ["<<E\n%{ for i, x in [7, 8] ~}\n  ${i}: ${x}\n%{ endfor ~}\nE", "  0: 7\n  1: 8\n"],
  ])("%j", (written, value) => expect(valueOf(written)).toBe(value));

  test("a lone interpolation keeps its type", () => expect(valueOf('"${[1]}"')).toEqual([1]));
});

test("offsets count UTF-16 units, with either line end", () => {
  const text = 'a = "😀" # é\r\nb = 2\r\n';
  expect(parse(text).items.map(({ start, end }) => text.slice(start, end))).toEqual(['a = "😀"', "b = 2"]);
});

test.each([
  ["two arguments on a line", "x = 1 y = 2\n"],
  ["two properties with no comma", "x = { a = 1 b = 2 }\n"],
  ["a lone word above a block", "word\nblock {\n}\n"],
  ["a value on the next line", "x =\n[1]\n"],
  ["an argument given twice", "x = 1\nx = 2\n"],
  ["an open string", 'x = "a\ny = "b"\n'],
  ["an open bracket", "a {\n  x = [\n}\nb {\n}\n"],
  ["an open block", "a {\n  b {\n}\n"],
  ["an unfinished reference", "a {\n  x = var.\n}\n"],
  ["an empty interpolation", 'x = "${}"\n'],
  ["JSON", '{ "a": 1 }\n'],
])("%s spoils the whole file", (_, text) => {
  const { at, unreadable } = refusalOf(text);
  expect(unreadable).toEqual({ file: "/main.tf", start: 0, end: text.length });
  expect(text.slice(at.start, at.end)).toMatch(/^\S+$/);
});

test("a syntax error is placed after what still parses", () => {
  const text = "a = 1\nb {\n  c = 2\n}\nd = ]\n";
  expect(refusalOf(text).at.start).toBeGreaterThanOrEqual(text.indexOf("d ="));
});

test.each([
  ["brackets", `x = ${"[".repeat(20_000)}${"]".repeat(20_000)}\n`],
  ["operators", `x = 1${" + 1".repeat(20_000)}\n`],
  ["blocks", `${"a {\n".repeat(500)}${"}\n".repeat(500)}`],
  ["steps", `x = a${".b".repeat(20_000)}\n`],
])("too many %s pass a limit", (_, text) => {
  expect(refusalOf(text)).toMatchObject({ message: expect.stringContaining("more than 200"), unreadable: undefined });
});
