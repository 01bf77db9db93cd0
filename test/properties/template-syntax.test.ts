import { expect, test } from "vitest";
import { evaluate } from "../helm/evaluate";

test.each([
  ["{{ list -017 -0x1e 01.5 0x1p-2 0x1.8p1 | toJson }}", "[-15,-30,1.5,0.25,3]"],
  [String.raw`{{ "\a\b\f\v" }}`, "\x07\b\f\v"],
  [String.raw`{{ "\101\xc3\xa9\U0001F600\\x41" }}`, "Aé😀\\x41"],
  [String.raw`{{ '\xe9' }} {{ '\101' }} {{ '\\' }}`, "233 65 92"],
])("%s prints what it prints in Helm", (template, output) => expect(evaluate(template, "{}")).toBe(output));

test("a string of 15 MB overflows no stack", () => {
  expect(evaluate(`{{ len "${"a".repeat(15e6)}" | lt 0 }}`, "{}")).toBe("true");
});
