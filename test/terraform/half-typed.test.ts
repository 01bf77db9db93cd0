import { describe, expect, test } from "vitest";
import type { Files } from "../support/project";
import { block, check, dynamic, pod, Project, templated } from "./project";

const INVALID = "invalid-toleration";
const keyed = (key: string): string => block("toleration", `key = ${key}`);
const locals = (...members: string[]): string => block("locals", ...members);
const call = (name: string, source: string, ...members: string[]): string =>
  block(`module "${name}"`, `source = "${source}"`, ...members.flatMap((member) => ["", member]));
const rulesOf = async (files: Files): Promise<string[]> =>
  (await Project.open(files)).findings().map(({ rule }) => rule);

describe("valid HCL that the grammar misreads", () => {
  test.each([
    [
      "an exponent",
      locals("x = 1e3") + pod(block("toleration", "toleration_seconds = 1e3", 'effect = "NoExecute"', 'key = "a b"')),
    ],
    [
      "a computed key below a name",
      locals('x = [for b in ["c"] : {\n  a = b\n  (b) = "a b"\n}]') + pod(keyed("local.x[0].c")),
    ],
    ["a space at the end of a string", pod(keyed('"a "'))],
    ["a function of a provider", locals("x = provider::a::f()") + pod(keyed('"a b"'))],
  ])("%s gives the right result", async (_, text) => expect(await rulesOf({ "main.tf": text })).toEqual([INVALID]));

  test.each([
    ["300 nested interpolations", `${'"${'.repeat(300)}1${'}"'.repeat(300)}`],
    ["20,000 brackets", "[".repeat(20_000) + "]".repeat(20_000)],
  ])("%s is not checked", async (_, value) => {
    expect(await rulesOf({ "main.tf": `locals {\n  x = ${value}\n}\n${pod(keyed('"a"'))}` })).toEqual(["not-checked"]);
  });
});

const UNFINISHED = [
  ...["x =", "x = [", "x = f(", "x = var.", 'x = "', 'x = "${', 'x = "%{ if a }"', "x = <<E", "x = {", "x {", "x"],
  ...["x = 1 y = 2", "x = a ?", "x = 1 +", "x = !", "x = [for a in", "x = { a = }", "x = a[", "/*", 'dynamic "', "}"],
];

describe.each(UNFINISHED)("%s", (line) => {
  // Read without the line, or with the next one swallowed, each of these would have a fault.
  const entry = ['key = "a b"', 'operator = "Exists"', 'value = "c"'];

  test.each([
    ["above a resource", `${line}\n${pod(keyed('"a b"'))}`],
    ["in a block above it", locals(line) + pod(keyed('"a b"'))],
    ["above a nested block", pod(line, keyed('"a b"'))],
    ["above an argument", pod(block("toleration", line, ...entry))],
    ["at the end of a block", pod(block("toleration", ...entry, line))],
    ["in an object", locals(`a = [{\n${line}\n${entry.join("\n")}\n}]`) + pod(keyed("local.a[0].key"))],
    ["at the end of the file", pod(keyed('"a b"')) + line],
  ])("%s is not checked", async (_, text) => expect(await rulesOf({ "main.tf": text })).toEqual(["not-checked"]));
});

describe("beside a half-typed file", () => {
  const broken = (text: string): string => `${text}x = [\n`;
  const declared = block('variable "x"', 'default = "a b"');

  test.each([
    ["its local", { "a.tf": broken(locals('x = "a b"')), "main.tf": pod(keyed('try(local.x, "c d")')) }],
    ["its variable", { "a.tf": broken(declared), "main.tf": pod(keyed('try(var.x, "c d")')) }],
    ["what it may override", { "override.tf": broken(""), "main.tf": locals('x = "a b"') + pod(keyed("local.x")) }],
    ["the same in JSON", { "override.tf.json": "{", "main.tf": locals('x = "a b"') + pod(keyed("local.x")) }],
    ["what it may assign", { "a.auto.tfvars.json": '{"x": ', "main.tf": declared + pod(keyed("var.x")) }],
    ["the file that it replaces", { "main.tofu": broken(""), "main.tf": pod(keyed('"a b"')) }],
    ["a module that it calls", { "main.tf": broken(call("a", "./a")), "a/main.tf": declared + pod(keyed("var.x")) }],
    ["its output", { "a/main.tf": broken(""), "main.tf": call("a", "./a") + pod(keyed('try(module.a.x, "c d")')) }],
  ])("%s is unknown", async (title, files) =>
    // The module whose only file is replaced has no list left.
    expect(await rulesOf(files)).toEqual(title === "the file that it replaces" ? [] : ["not-checked"]),
  );

  test.each(["versions.tf", ".terraform.lock.hcl"])("the provider version in %s is unknown", async (name) => {
    const old = block('provider "kubernetes"', 'version = ">= 2.20"');
    const files = { "main.tf": old + templated("kubernetes_job_v1", keyed('"node.kubernetes.io/disk-pressure"')) };
    expect(await rulesOf(files)).toEqual(["toleration-drift"]);
    expect(await rulesOf({ ...files, [name]: "terraform {\n  required_providers {\n" })).toEqual(["not-checked"]);
  });

  test("a local is still judged, but it may have another reader, so its fix waits for a click", async () => {
    const main = locals('x = «"noschedule"»') + pod(block("toleration", 'key    = "a"', "effect = local.x"));
    const safety = async (files: Files, ...others: string[]) =>
      (await check(files, INVALID, ...others))[0]?.fixes[0]?.safe;
    expect([
      await safety({ "main.tf": main }),
      await safety({ "main.tf": main, "a.tf": "«x» = [\n" }, "not-checked"),
    ]).toEqual([true, false]);
  });
});

describe("a cycle is unknown, and the rest is judged", () => {
  const judged = (key: string): string => pod(keyed(key), keyed('«"a b"»'));
  const echo = { "echo/main.tf": block('variable "x"') + block('output "x"', "value = var.x") };
  const repeated = (name: string, other: string): string =>
    call(name, "./echo", `for_each = module.${other}`, "x = each.key");

  test.each([
    ["locals", locals("a = local.b", 'b = "${local.a} "') + judged('try(local.a, "c d")')],
    [
      "a list in itself",
      locals('a = concat(local.a, ["c"])') +
        pod(dynamic("toleration", "local.a", "key = toleration.value"), keyed('«"a b"»')),
    ],
    ["a list around itself", locals("a = [local.b]", "b = [local.a]") + judged("local.a")],
    ["an output and its input", call("a", "./echo", "x = module.a.x") + judged("module.a.x")],
    ["two modules", call("a", "./echo", "x = module.b") + call("b", "./echo", "x = module.a") + judged("module.a.x")],
    ["two collections", repeated("a", "b") + repeated("b", "a") + judged('try(module.a["k"].x, "c d")')],
  ])("%s", async (_, main) => void (await check({ ...echo, "main.tf": main }, INVALID)));

  test("a module that calls itself, which is also said", async () => {
    const main = call("«a»", "./") + call("«b»", "./echo/..") + judged("module.a.x");
    await check({ ...echo, "main.tf": main }, "not-checked", "not-checked", INVALID);
  });

  test("a ring of sources below a root", async () => {
    const ring = (next: string): string =>
      call("a", next) + call("b", next) + block('output "x"', "value = module.a.x");
    await check(
      { "main.tf": call("a", "./a") + judged("module.a.x"), "a/main.tf": ring("../b"), "b/main.tf": ring("../a") },
      INVALID,
    );
  });

  test("calls that double at each level end at the limit", async () => {
    const level = (index: number) => [
      `m${index}/main.tf`,
      call("a", `../m${index + 1}`) + call("b", `../m${index + 1}`) + "# taints\n",
    ];
    const files = Object.fromEntries(Array.from({ length: 40 }, (_, index) => level(index)));
    expect(await rulesOf({ ...files, "m40/main.tf": pod(keyed('"a"')) })).toEqual(["not-checked"]);
  });
});
