import { expect, test } from "vitest";
import { resultOf, sketch } from "./hcl";

const FILES = {
  "d/a.yaml": "a: 1\n",
  "d/.b.yaml": "",
  "d/c.yml": "",
  "d/e/f.yaml": "",
  "t.tpl": "${a}-%{ if b }y%{ endif }",
  "one.tpl": "${a}",
};

// The right-hand sides are what `terraform console` printed.
test.each([
  [
    "yamlencode({ b = [{ y = [], l = [[1, 2]], m = { k = true } }], a = null })",
    '"a": null\n"b":\n- "l":\n  - - 1\n    - 2\n  "m":\n    "k": true\n  "y": []\n',
  ],
  ['jsonencode({ b = "<é>", a = [1.5, false] })', '{"a":[1.5,false],"b":"\\u003cé\\u003e"}'],
  ['yamldecode("a: [b, 1, ~]")', { a: ["b", 1, null] }],
  ['"${yamldecode("yes")}!"', "true!"],
  ['jsondecode("{\\"a\\": 1, \\"a\\": 2}")', { a: 2 }],
  ['indent(2, "a\\n\\nb")', "a\n  \n  b"],
  ['chomp("a\\r\\n\\n")', "a"],
  ['file("${path.module}/d/a.yaml")', "a: 1\n"],
  ['templatefile("t.tpl", { a = 1, b = true })', "1-y"],
  ['templatefile("one.tpl", { a = [1] })', [1]],
  ['fileset("d", "*.yaml")', [".b.yaml", "a.yaml"]],
  ['fileset(".", "d/**/*.{yaml,yml}")', ["d/.b.yaml", "d/a.yaml", "d/c.yml", "d/e/f.yaml"]],
  ['fileset("d/e", "../*.yml")', ["../c.yml"]],
  ['fileset(".", "d/a.yaml")', ["d/a.yaml"]],
])("%s", (expression, expected) => {
  expect(sketch(resultOf(`locals {\n  result = ${expression}\n}\n`, FILES))).toEqual(expected);
});

test.each([
  ['yamlencode({ a = "x\\ny" })', "?"],
  ["yamlencode([data.a.b])", "?"],
  ['yamldecode(yamlencode({ a = data.a.b, c = "x\\ny" }))', { a: "?", c: "x\ny" }],
  ["jsondecode(jsonencode(concat([1], data.a.b)))", [1, "…"]],
  ['yamldecode("[010, 1_000, 2024-01-01]")', ["?", "?", "?"]],
  ['yamldecode("a: 1\\n---\\nb: 2")', "?"],
  ['jsondecode("a: 1")', "?"],
  ['file("gone")', "?"],
  ['fileexists("gone")', "?"],
])("%s is unknown where we cannot be sure", (expression, expected) => {
  expect(sketch(resultOf(`locals {\n  result = ${expression}\n}\n`, FILES))).toEqual(expected);
});
