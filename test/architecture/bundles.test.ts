import { readFileSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { DIST } from "../support/folder";

// One other character, as in a regular expression, has V8 keep the whole source at two bytes for each.
test.each(["cli.js", "server.js"])("%s is ASCII", (name) => {
  expect(readFileSync(join(DIST, name), "utf8").match(/.{0,20}[^\0-\x7f]/u)?.[0]).toBeUndefined();
});
