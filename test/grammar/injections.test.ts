import { readFileSync } from "node:fs";
import { describe, expect, test } from "vitest";
import { markOf, withMarks, withoutMarks, type Token } from "./markup";
import { tokenize } from "./tokenizer";

function readFixture(name: string) {
  return readFileSync(new URL(`fixtures/${name}`, import.meta.url), "utf8").replaceAll("\r\n", "\n");
}

async function marked(text: string, host: string) {
  return (await tokenize(text, host)).map(withMarks).join("\n");
}

function characters(lines: Token[][]) {
  return lines.flatMap((tokens, line) =>
    tokens.flatMap(({ text, scopes }) => [...text].map((character) => ({ line: line + 1, text: character, scopes }))),
  );
}

describe.each([
  ["manifest.yaml", "source.yaml"],
  ["manifest.yaml", "source.helm"],
  ["template.yaml", "source.helm"],
  ["module.tf", "source.hcl.terraform"],
  ["module.tf", "source.hcl"],
])("%s as %s", (name, host) => {
  const fixture = readFixture(name);
  const text = withoutMarks(fixture);

  test("colours what is marked and nothing else", async () => {
    expect(await marked(text, host)).toBe(fixture);
  });

  test("leaves every other character to the host grammar", async () => {
    const before = characters(await tokenize(text, host, { injected: false }));
    const after = characters(await tokenize(text, host));
    const isUnmarked = (_: Token, index: number) => !markOf(after[index]);
    expect(after.filter(isUnmarked)).toEqual(before.filter(isUnmarked));
  });
});

test("colours a template when no Helm extension is installed", async () => {
  const fixture = readFixture("template.yaml");
  expect(await marked(withoutMarks(fixture), "source.yaml")).toBe(fixture);
});

test("known gap: a grammar sees one line, so a selector's Exists looks like a toleration's", async () => {
  const selector = "matchExpressions:\n  - key: zone\n    operator: «operator Exists»";
  expect(await marked(withoutMarks(selector), "source.yaml")).toBe(selector);
});
