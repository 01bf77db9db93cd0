import { expect, test } from "vitest";
import { startOf } from "../../server/src/base/span";
import { dataOf } from "../../server/src/base/value";
import { parseSetPath, parseSetValue, printSetPath } from "../../server/src/builds/helm/values/set-syntax";

// Each result is what `helm template` printed for `toJson .Values`.
test.each([
  ["a", ["a"]],
  ["a.b[0].c", ["a", "b", 0, "c"]],
  ["a[1][2]", ["a", 1, 2]],
  ["a.example\\.com/é", ["a", "example.com/é"]],
  ["a.0", ["a", "0"]],
  ["a\\[0]", ["a[0]"]],
])("the name %s", (name, path) => {
  expect(parseSetPath(name)).toEqual(path);
  expect(printSetPath(path)).toBe(name);
});

test.each(["a[x]", "a[-1]", "a[0]b", "a[65537]", "a,b", `a${".a".repeat(31)}`])("the name %s is refused", (name) => {
  expect(parseSetPath(name)).toBeUndefined();
});

test.each([
  ["TRUE", true, "TRUE"],
  ["yes", "yes", "yes"],
  ["null", null, "null"],
  ["0", 0, "0"],
  ["-05", -5, "-05"],
  ["007", "007", "007"],
  ["1.5", "1.5", "1.5"],
  ["9223372036854775808", "9223372036854775808", "9223372036854775808"],
  ["", "", ""],
  ["[]", "[]", "[]"],
  ["{}", [""], [""]],
  ["{1,a\\,b,}", [1, "a,b", ""], ["1", "a,b", ""]],
  ["a\\,b=c", "a,b=c", "a,b=c"],
  ["a,b", undefined, undefined],
  ["{a", undefined, undefined],
])("the value %j", (text, typed, asString) => {
  const read = (isString: boolean) => dataOf(parseSetValue(text, isString, { span: startOf("") }));
  expect([read(false), read(true)]).toEqual([typed, asString]);
});
