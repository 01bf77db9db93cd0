import { expect, test } from "vitest";
import { parse } from "yaml";
import { fileSource } from "../../server/src/base/source";
import { dataOf } from "../../server/src/base/value";
import { readDocument } from "../../server/src/lang/yaml/reader";

test.each([
  ["between fields", "# one\n# two\na: x\n  # three\n# four\nb:\n  # five\n  # six\n  - y1\n"],
  ["in a block string", "a: |\n  # one\n  # two\n# three\n# four\nb: x\n"],
  ["in a block string whose key has a comment", "a: | # note\n  # one\n  # two\nb: x\n"],
  ["in a block string in a list", "a:\n  - >-\n    # one\n    # two\n  - x\n"],
  ["in quotes", 'a: "x\n  # one\n  # two\n  z"\n'],
  ["in brackets", "a: [x,\n  # one\n  # two\n  z]\n"],
])("lines that start with # %s are read as the plain parser reads them", (_, text) => {
  for (const saved of [text, text.replaceAll("\n", "\r\n")])
    expect(dataOf(readDocument(fileSource("a.yaml", saved)))).toEqual(parse(saved));
});
