import { describe, expect, test } from "vitest";
import { valueAt, write } from "../../server/src/values/value";
import { resultOf, sketch } from "./hcl";

const moduleWith = (expression: string, rest = ""): string => `locals {\n  result = ${expression}\n}\n${rest}`;
const valueOf = (expression: string, rest = ""): unknown => sketch(resultOf(moduleWith(expression, rest)));

test.each([
  ["1 + 2 * 3 - 8 / 2 % 3", 6],
  ['!(1 < 2) || "a" != "b"', true],
  ['[for k, v in { b = 1, a = 2 } : "${k}${v}"]', ["a2", "b1"]],
  ['{ for x in ["a", "b", "a"] : x => 1... if x != "b" }', { a: [1, 1] }],
  ['[for k, v in toset(["b", "a", "b"]) : k]', ["a", "b"]],
  ['true ? ["b", "a", "b"] : toset([])', ["a", "b"]],
  ["null[*]", []],
  ['concat([1], [], ["a"])', [1, "a"]],
  ["merge([{ a = 1, b = 1 }, null, { a = 2 }]...)", { a: 2, b: 1 }],
  ['[lookup({ a = 1 }, "a", 0), lookup({}, "a", 0)]', [1, 0]],
  ["[try({}.a, [][0], 3), can({}.a), can(1)]", [3, false, true]],
  ['try(concat(toset(["a"])), "refused")', "refused"],
  ["flatten([[1, [2]], 3])", [1, 2, 3]],
  ['compact(["a", "", null, 1])', ["a", "1"]],
  ["distinct([{ a = 1 }, { a = 2 }, { a = 1 }])", [{ a: 1 }, { a: 2 }]],
  ['setunion(["b"], ["a", "b"])', ["a", "b"]],
  ['[coalesce(null, "", "a"), coalescelist([], [1])]', ["a", [1]]],
  ["zipmap(keys({ b = 1, a = 2 }), reverse(values({ b = 1, a = 2 })))", { a: 1, b: 2 }],
  ['[length("abc"), element([1, 2], 3), one([4]), min(2, 1), max(2, 1)]', [3, 2, 4, 1, 2]],
  ['[contains(["a"], "a"), alltrue([true, false]), anytrue([true, false])]', [true, false, true]],
  [
    '[range(2), range(5, 0, -2), slice(sort(["b", "c", "a"]), 0, 2)]',
    [
      [0, 1],
      [5, 3, 1],
      ["a", "b"],
    ],
  ],
  ['[tostring(1.50), tonumber("0300"), tobool("true")]', ["1.5", 300, true]],
  ['replace(title(lower(replace("NO_SCHEDULE", "_", " "))), " ", "")', "NoSchedule"],
  ['join("+", split("=", upper(trimspace(" a=b "))))', "A+B"],
  ['[trimprefix("ab", "a"), trimsuffix("ab", "b"), substr("abc", 1, -1)]', ["b", "a", "bc"]],
  ['[startswith("ab", "a"), endswith("ab", "a"), strcontains("abc", "b")]', [true, false, true]],
  ['format("%s-%d%%", "a", 2)', "a-2%"],
])("%s", (expression, value) => expect(valueOf(expression)).toEqual(value));

describe("what cannot be computed", () => {
  test.each([
    ["aws_instance.a.id", "?"],
    ['"a${data.x.y}"', "?"],
    ["data.x.y ? 1 : 2", "?"],
    ["uuid()", "?"],
    ["constructor(1)", "?"],
    ["{}.missing", "?"],
    ["0.1 + 0.2", "?"],
    ['replace("ab", "/a/", "")', "?"],
    ['format("%03d", 1)', "?"],
    ["[] == []", "?"],
    ['true ? reverse(["a", "a"]) : toset([])', "?"],
    ['1 == "1"', "?"],
    ["try(data.x.y, 1)", "?"],
    ["try(false && {}.missing, true)", "?"],
    ["data.x.y || true", true],
    ["concat([1], data.x.y)", [1, "…"]],
    ["concat(data.x.y, [1])[0]", "?"],
    ["length(concat([1], data.x.y))", "?"],
    ["[for x in [1, 2] : x if x == 1 || data.x.y]", [1, "…"]],
    ["flatten([[1], data.x.y])", [1, "…"]],
    ["merge({ a = 1 }, data.x.y, { b = 2 })", { a: "?", b: 2, "…": "?" }],
    ['lookup(merge(data.x.y, { b = 2 }), "a", 0)', "?"],
    ["{ a = 1, (data.x.y) = 2, b = 3 }", { b: 3, "…": "?" }],
  ])("%s", (expression, value) => expect(valueOf(expression)).toEqual(value));

  test("locals in a cycle", () => {
    expect(valueOf("[local.a, 1]", "locals {\n  a = local.b\n  b = local.a\n}\n")).toEqual(["?", 1]);
  });
});

describe("variables", () => {
  const variable = (...lines: string[]): unknown => valueOf("var.v", `variable "v" {\n${lines.join("\n")}\n}\n`);

  test("are converted to their type", () => {
    expect(variable("type = map(string)", "default = { a = 1, b = true }")).toEqual({ a: "1", b: "true" });
    expect(variable("type = set(string)", 'default = ["b", "a", "b"]')).toEqual(["a", "b"]);
    expect(variable("type = tuple([number, bool])", 'default = ["1", "false"]')).toEqual([1, false]);
  });

  test("gain optional attributes and lose undeclared ones", () => {
    const type = 'type = object({ a = optional(string, "x"), b = optional(number) })';
    expect(variable(type, "default = { a = null, c = 1 }")).toEqual({ a: "x", b: null });
  });

  test("are unknown with no value, or one that their type refuses", () => {
    expect(variable("type = string")).toBe("?");
    expect(variable("type = list(string)", "default = {}")).toBe("?");
  });
});

describe("origins", () => {
  const locals = 'locals {\n  pool = { key = "gpu", effect = "NoSchedule" }\n  key  = local.pool.key\n}\n';

  test("a value keeps its place, and a trail of the references that it passed", () => {
    const text = moduleWith("{ a = local.key }", locals);
    const origin = valueAt(resultOf(text), "a")?.origin;
    const places = [origin?.span, ...(origin?.trail ?? []).map(({ at }) => at)];
    expect(places.map((at) => text.slice(at?.start, at?.end))).toEqual(['"gpu"', "local.pool.key", "local.key"]);
  });

  test.each([
    ["local.pool.effect", false],
    ['lookup(local.pool, "effect", "")', false],
    ["local.pool.key", true],
    ["jsonencode(local.pool)", true],
  ])("with %s elsewhere, an edit is risky: %s", (other, risky) => {
    const value = resultOf(moduleWith("local.key", `${locals}output "o" {\n  value = ${other}\n}\n`));
    expect(write(value, { op: "set", to: "a" })?.risky).toBe(risky);
  });

  test("a computed value cannot be set", () => {
    expect(write(resultOf(moduleWith('lower("A")')), { op: "set", to: "b" })).toBeUndefined();
  });
});

describe("limits", () => {
  const chain = (length: number, link: (previous: string) => string): string => {
    const lines = Array.from({ length }, (_, index) => `  v${index + 1} = ${link(`local.v${index}`)}\n`);
    return moduleWith(`local.v${length}`, `locals {\n  v0 = "ab"\n${lines.join("")}}\n`);
  };

  test.each([
    ["a list that doubles", chain(60, (v) => `[${v}, ${v}]`), /steps/],
    ["a string that doubles", chain(60, (v) => `"\${${v}}\${${v}}"`), /steps/],
    ["a string that squares", chain(12, (v) => `replace(${v}, "a", "a\${${v}}")`), /steps/],
    ["nested loops", moduleWith("[for a in range(999) : [for b in range(999) : [for c in range(999) : 1]]]"), /steps/],
    ["a long chain of locals", chain(5000, (v) => v), /deep/],
  ])("%s", (_, text, message) => expect(() => resultOf(text)).toThrow(message));
});
