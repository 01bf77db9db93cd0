import { describe, expect, test } from "vitest";
import { valueAt, write } from "../../server/src/base/value";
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
  ['format("%03d %[1]x|%-3s|%q|%.2f|%v|%t", 10, "a", "b", 1.5, 2, true)', '010 a|a  |"b"|1.50|2|true'],
  ['formatlist("%s=%s", ["a", "b"], 1)', ["a=1", "b=1"]],
  ['regex("^([^=]+)=?(.+)?:(.*)$", "a:NoSchedule")', ["a", null, "NoSchedule"]],
  [
    '[regex("(?P<key>[a-z]+)", "1ab"), regexall("a*", "baac"), can(regex("x", "a"))]',
    [{ key: "ab" }, ["", "aa", ""], false],
  ],
  ['[replace("a=b", "/(.)=(.)/", "$2$1x$${1}"), replace("ab", "", "-")]', ["ba", "-a-b-"]],
  ['[regex("(?i)a", "A"), regex("(a*)?", "b"), regex("(?<k>a)(?P<v>b)?", "a")]', ["A", [""], { k: "a", v: null }]],
  ['can(regex("(a+)+$", "aaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaab"))', false],
  ['can(regex("a*a*a*a*a*a*a*a*a*a*a*a*b", "aaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaa"))', false],
  [String.raw`[regexall("\\pL+", "é 1 α"), replace("😀b", "//", "-")]`, [["é", "α"], "-😀-b-"]],
  [
    '[can(regexall("(", "a")), can(regexall("(?P<a>a)(b)", "")), can(replace("a", "/(?=a)/", ""))]',
    [false, false, false],
  ],
  ['[base64encode("é😀"), sort(["😀", "～", "😀a", "😁"])]', ["w6nwn5iA", ["～", "😀", "😀a", "😁"]]],
  ['[trim("-a-b_", "_-"), basename("a/b.yaml"), dirname("a/../b/c"), strrev("ab")]', ["a-b", "b.yaml", "b", "ba"]],
  ['[abs(-2), ceil(1.5), floor(1.5), sum([1, "2"]), parseint("ff", 16), index(["a", "b"], "b")]', [2, 2, 1, 3, 255, 1]],
  ['[setsubtract(["b", "a"], ["b"]), setintersection(["b", 1], ["1"])]', [["a"], ["1"]]],
  ['[for pair in setproduct(["a", "b"], [1, 2]) : join("", pair)]', ["a1", "a2", "b1", "b2"]],
  ['[chunklist([1, 2, 3], 2)[1], matchkeys(["a", "b"], ["x", "y"], ["y"])]', [[3], ["b"]]],
  ['transpose({ a = ["x"], b = ["x", "y"] })', { x: ["a", "b"], y: ["b"] }],
  ["core::try(core::length(1, 2), core::length([1]))", 1],
  ['"e\\u0301" == "\\u00e9"', true],
  ["[base64decode(base64encode(true)), yamlencode(1)]", ["true", "1\n...\n"]],
  ['jsondecode("{\\"on\\": \\"2024-01-01\\"}")', { on: "2024-01-01" }],
])("%s", (expression, value) => expect(valueOf(expression)).toEqual(value));

describe("values that must share a type", () => {
  test.each([
    ['true ? 1 : "a"', "1"],
    ["true ? 1 : null", 1],
    ["true ? 1 : tostring(null)", "1"],
    ["true ? 1 : {}.missing", 1],
    ['true ? { key = "a", value = true } : {}', { key: "a", value: "true" }],
    ['true ? [{ key = "a", value = true }] : []', [{ key: "a", value: true }]],
    ['true ? [{ key = "a", value = true }, { key = "b" }] : []', [{ key: "a", value: "true" }, { key: "b" }]],
    ["true ? { a = [1] } : { a = null }", { a: [1] }],
    ['true ? reverse(["a", "a"]) : toset([])', ["a"]],
    ['true ? tolist(["a", "a"]) : toset(["b"])', ["a", "a"]],
    [
      '[tolist([1, "a"]), distinct([true, "true"]), values(tomap({ a = 1, b = "" }))]',
      [["1", "a"], ["true"], ["1", ""]],
    ],
    ['concat(tolist([1]), split(",", "a"))', ["1", "a"]],
    ['[coalesce(1, "a"), lookup(tomap({ a = "" }), "b", 1), lookup({ a = "" }, "b", 1)]', ["1", "1", 1]],
    ['[[] == [], compact([]) == [], 1 == "1", jsondecode(jsonencode(tomap({}))) == {}]', [true, false, false, true]],
    ["[can((false ? [] : null)[*]), can(tobool(tonumber(null)))]", [false, false]],
    ["[can(true ? 1 : true), can(tolist([[], {}])), can(tolist(null)[*])]", [false, false, false]],
  ])("%s", (expression, value) => expect(valueOf(expression)).toEqual(value));
});

describe("what cannot be computed", () => {
  test.each([
    ["aws_instance.a.id", "?"],
    ['"a${data.x.y}"', "?"],
    ["data.x.y ? 1 : 2", "?"],
    ["uuid()", "?"],
    ["constructor(1)", "?"],
    ["{}.missing", "?"],
    ["0.1 + 0.2", "?"],
    ['format("%e", 1)', "?"],
    ['format("%.1f", 0.25)', "?"],
    ['can(regex("(?P<a>x)|(?P<a>y)", "x"))', "?"],
    [String.raw`can(regex("\\p{ASCII}", "x"))`, "?"],
    ['regexall("a*[bc]|a", replace(format("%5000s", ""), " ", "a"))', "?"],
    ['true ? [1, "a"] : data.x.y', ["?", "a", "…"]],
    ["true ? concat([{ a = data.x.y }, { a = data.x.z }], data.x.y) : []", [{ a: "?" }, { a: "?" }, "…"]],
    ["coalesce(true, data.x.y)", "?"],
    ["true ? [{ a = data.x.y, b = 1 }] : []", [{ a: "?", b: 1 }]],
    ['setsubtract(["a"], concat(["b"], data.x.y))', "?"],
    ['yamldecode("on: a\\n08: b\\nc: d")', { c: "d", "…": "?" }],
    ['yamldecode("!x a: b")', "?"],
    ["yamldecode(\"a: !!int '1'\")", "?"],
    ['yamldecode("a: 1\\n---\\n")', "?"],
    ['jsondecode("{\\"<<\\": {\\"a\\": 1}}")', "?"],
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
    expect(variable("type = list(any)", 'default = [{ a = true }, { a = "b" }]')).toEqual([{ a: "true" }, { a: "b" }]);
  });

  test("gain optional attributes and lose undeclared ones", () => {
    const type = 'type = object({ a = optional(string, "x"), b = optional(number) })';
    expect(variable(type, "default = { a = null, c = 1 }")).toEqual({ a: "x", b: null });
  });

  test("are unknown with no value, or one that their type refuses", () => {
    expect(variable("type = string")).toBe("?");
    expect(variable("type = list(string)", "default = {}")).toBe("?");
    expect(variable("type = tuple([number])", "default = [1, 2]")).toBe("?");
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
    ["a product of lists", moduleWith("setproduct(range(999), range(999), range(999))"), /steps/],
    ["matching in a loop", moduleWith('[for a in range(999) : regexall(".{50}b|c", format("%9999s", a))]'), /steps/],
    ["a wide format", moduleWith('format("%999999999s", "a")'), /steps/],
    ["a long chain of locals", chain(5000, (v) => v), /deep/],
  ])("%s", (_, text, message) => expect(() => resultOf(text)).toThrow(message));
});
