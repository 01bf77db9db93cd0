// Valid HCL that the grammar alone gets wrong. Terraform gives each of these values.
import { expect, test } from "vitest";
import { attempt, NotChecked } from "../../server/src/base/limits";
import { parse, resultOf, sketch } from "../terraform/hcl";
import { watched } from "./support/runs";

const LONG = "E".repeat(2000);

test.each([
  ["a heredoc marker with an accent", "<<ÉOT\na\nÉOT", "a\n"],
  ["a very long heredoc marker", `<<${LONG}\na\n${LONG}`, "a\n"],
  ["space in a splat", "[[{ a = 1 }][ * ].a, [{ a = 2 }]. /* why */ * .a]", [[1], [2]]],
  ["space in an old index", "[7, 8]. 1", 8],
  ["an exponent after a bare point", "1.e3", 1000],
  ["a computed key of several lines", '[for b in ["x"] : {\n  a = b\n(\n    b\n  ) = 2\n}]', [{ a: "x", x: 2 }]],
  [
    "a computed key after a block comment",
    '[for b in ["x"] : {\n  a = b /* c */\n  /* d */ (b) = 2\n}]',
    [{ a: "x", x: 2 }],
  ],
  ["a key that starts with a bracket or a sign", '{\n  a = 1\n  ["b"][0] = 2\n  -1 = 3\n}', { a: 1, b: 2, "-1": 3 }],
  ["a space that a % shields from a ~", "<<E\n% \n${~1}\nE", "% 1\n"],
])("%s", (_, expression, value) => {
  expect(sketch(resultOf(`locals {\n  result = ${expression}\n}\n`))).toEqual(value);
});

test.each(["true", "false", "null"])("a function in a namespace may be called %s", (name) => {
  expect(sketch(resultOf(`locals {\n  result = [1, provider::a::${name}()][0]\n}\n`))).toBe(1);
});

test.each([
  ['a = 1\nb = "x\nc = "y"\n', '"x', "this HCL string is not closed"],
  ["a = 1\nb = <<E\nx\n", "<<E", "this HCL heredoc is not closed"],
  ["a = <<E # why\nx\nE\n", "<<E", "an HCL heredoc starts with a name and a line break"],
  ["a = 1\n/* b\n", "/*", "this HCL comment is not closed"],
  ['a = "C:\\dir"\n', '\\dir"', "HCL has no such escape"],
])("%j is refused at %s", (text, word, message) => {
  const start = text.indexOf(word);
  expect(attempt(() => parse(text))).toMatchObject({ message, at: { start, end: start + word.length } });
});

// With time that grows by the square, each of these would take the better part of an hour.
test.each([
  ["a list with no commas", `x = [${'"a" '.repeat(250_000)}]\n`, true],
  ["a run of spaces", `x =${" ".repeat(1_000_000)}1\n`, false],
  ["a run of spaces that HCL does not take", "\u2028".repeat(1_000_000), true],
  ["a run of empty lines", `x = [${"\n".repeat(1_000_000)}]\n`, false],
])("a megabyte of %s comes to an end", (_, text, isRefused) => {
  expect(watched(() => attempt(() => parse(text))) instanceof NotChecked).toBe(isRefused);
});

test("too many tokens pass a limit", () => {
  const refusal = attempt(() => parse(`x = [${"1,".repeat(7_000_000)}]\n`));
  expect(refusal).toMatchObject({ message: "it has more than 500,000 tokens of HCL", unreadable: undefined });
});
