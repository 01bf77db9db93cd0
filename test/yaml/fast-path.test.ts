import fc from "fast-check";
import { expect, test, vi } from "vitest";
import { Composer } from "yaml";
import { readFastPath } from "../../server/src/lang/yaml/fast-path";
import { parseTree } from "../../server/src/lang/yaml/parse";

const parseWhole = (text: string) => parseTree(text, false);

const KEYS = ["a", "a.b/c", "<<", '"k"', "'k'", "-k", "1", "a b", "a:b", "é", "&k k", "k ", "$p", "a,b]"];
const VALUES = [
  ...[
    "",
    "x",
    "1",
    "-1",
    "~",
    "a b",
    "a:b",
    "a#b",
    "a, [b]",
    "é😀",
    "a\u00a0",
    "a\u2028b",
    "--flag=a:b",
    "<x>",
    "=",
    "-",
  ],
  ...['"q"', "'q'", '""', "'it''s'", '"a\\n"', '"# :"', "[]", "{}", "[ ]", "[a, b]", "{a: b}", "{{ x }}", "${X}"],
  ...['["a", b]', "[a, [1, -1.5], {}]", '{"a":1,"b":[null]}', "{ a: b, c: 'd' }", "[a,]", "{a:b}", "[a b]", "[a] # c"],
  ...['"a\\"\\u00e9\\/"', '"\\x41"', '{\n "a": [\n  1\n ]\n}'],
  ...["a\n      b c\n      d", "a\n   b: c", "a\n     b #c", "a\n\n      b", "a\n      - b", '"a"\n      b'],
  ...[
    "|\n       a\n\n        # b\n       c",
    "|-\n       a: b",
    "|\n       a\n         \n    \n       \tb",
    "|\n a",
    "|\n       a ",
  ],
  ...["&x", "&x y", "*x", "!t", "!!str 1", "|", "|+", ">-", "|2"],
];
// No "?": the parser drops what follows a malformed explicit key, and its offsets after that are wrong.
const SLIPS = ["", "\n", " ", "\t", "\r", "-", "- ", ":", ": ", " #", '"', "'", "[", "]", "{", "@", "%", "word\n"];
const ENDS = ["\n", "\n", "\n", " \n", " # note\n", "\n\n", "\n# note\n", "\n      # note\n", "\n  \n"];

const { block } = fc.letrec((tie) => ({
  block: fc.record({
    isList: fc.boolean(),
    step: fc.constantFrom(0, 1, 2, 2, 4),
    members: fc.array(
      fc.record({
        key: fc.oneof({ arbitrary: fc.constant("key"), weight: 5 }, fc.constantFrom(...KEYS)),
        value: fc.oneof({ arbitrary: fc.constant("word"), weight: 2 }, fc.constantFrom(...VALUES)),
        end: fc.constantFrom(...ENDS),
        below: fc.option(tie("block"), { freq: 2, maxDepth: 3 }),
      }),
      { minLength: 1, maxLength: 3 },
    ),
  }),
}));

function print({ isList, members }, column) {
  return members
    .map(({ key, value, end, below }) => {
      const lead = " ".repeat(column) + (isList ? "-" : `${key}:`);
      if (!below) return `${lead} ${value}${end}`;
      if (isList && value === "word") return `${lead} ${print(below, column + 2).trimStart()}`;
      return `${lead}${/^[&!|>]/.test(value) ? ` ${value}` : ""}${end}${print(below, column + below.step)}`;
    })
    .join("");
}

const documents = fc
  .tuple(block, fc.option(fc.tuple(fc.nat(), fc.nat(3), fc.constantFrom(...SLIPS)), { freq: 2 }), fc.nat(5))
  .map(([root, slip, saved]) => {
    const text = print(root, 0);
    const [at, cut, typed] = slip ? [slip[0] % text.length, slip[1], slip[2]] : [0, 0, ""];
    const slipped = text.slice(0, at) + typed + text.slice(at + cut);
    return saved === 0 ? slipped.replaceAll("\n", "\r\n") : saved === 1 ? slipped.trimEnd() : slipped;
  });

const shapeOf = (tree) =>
  "failure" in tree
    ? tree.failure
    : JSON.stringify(tree, (name, value) => (name === "holder" || name === "parent" ? undefined : value), 1);

test("reading by pattern gives the parser's tree, and refuses what the parser refuses", () => {
  const numRuns = Number(process.env.RUNS ?? 4000);
  let quick = 0;
  const property = fc.property(documents, (text) => {
    const tree = parseTree(text);
    expect(shapeOf(tree)).toEqual(shapeOf(parseWhole(text)));
    if (!("failure" in tree) && readFastPath(text)) quick++;
  });
  fc.assert(property, { seed: Number(process.env.SEED ?? 1), numRuns });
  expect(quick).toBeGreaterThan(numRuns / 4);
}, 0);

test("JSON is read by pattern too, and gives the parser's tree", () => {
  const slip = fc.option(fc.tuple(fc.nat(), fc.nat(3), fc.constantFrom(...SLIPS, ",", "}", "\\")), { freq: 2 });
  const property = fc.property(fc.array(fc.jsonValue()), fc.constantFrom(0, 2, 4), slip, (data, indent, slip) => {
    const text = JSON.stringify({ data }, undefined, indent);
    const [at, cut, typed] = slip ? [slip[0] % text.length, slip[1], slip[2]] : [0, 0, ""];
    const slipped = text.slice(0, at) + typed + text.slice(at + cut);
    expect(shapeOf(parseTree(slipped))).toEqual(shapeOf(parseWhole(slipped)));
    expect(readFastPath(text)).toBeDefined();
  });
  fc.assert(property, { seed: Number(process.env.SEED ?? 1), numRuns: Number(process.env.RUNS ?? 1000) });
}, 0);

test("the values that charts and kubectl commonly write need no call of the library", () => {
  const compose = vi.spyOn(Composer.prototype, "compose");
  const text =
    'a:\n  drop: ["ALL"]\n  b: { c: d }\n  config: |\n    x\n\n    y\n  # note\n  e: one\n    two\n  f: "\\n"\n';
  expect(readFastPath(text)).toBeDefined();
  expect(compose).not.toHaveBeenCalled();
  expect(shapeOf(parseTree(text))).toEqual(shapeOf(parseWhole(text)));
  expect(compose).toHaveBeenCalledOnce();
  compose.mockRestore();
});

test.each([
  ["a key with no colon yet", "spec:\n  a: 1\n  tolerat\n  b: 2\n"],
  ["a key with no colon at the end", "spec:\n  a: 1\n  tolerat\n"],
  ["a second colon", "spec:\n  - key: a: b\n  - key: c\n"],
  ["a key below a value", "spec:\n  a: 1\n    b: 2\nc: 3\n"],
])("%s is refused as the parser refuses it, without a parse of the whole", (_, text) => {
  expect(() => readFastPath(text)).toThrow();
  expect(parseTree(text)).toEqual(parseWhole(text));
});

// The lines are those that kubectl names.
test.each([
  ["a:\n  b: x\n    «tolerations:\n", "This key is indented under a value"],
  ["a:\n  b: x\n    y\n    «tolerations: []\nc: 1\n", "This key is indented under a value"],
  ["a:\n  b: {}\n  # note\n    «tolerations:\n", "All mapping items must start at the same column"],
  ["a:\n  b: «x: y\n", "A value with a colon and a space in it needs quotes"],
])("the slip in %j is blamed on its own line", (marked, message) => {
  const expected = { failure: "syntax", message, offset: marked.indexOf("«") };
  for (const parse of [parseTree, parseWhole]) expect(parse(marked.replace("«", ""))).toEqual(expected);
});

test("a long line that nearly goes on with a scalar is given up at once", () => {
  const text = `a: one\n  ${"word".repeat(30)} ${"word".repeat(30)}\t#\nb: 2\n`;
  expect(parseTree(text)).toEqual(parseWhole(text));
});
