import { describe, expect, test } from "vitest";
import { block, check, dynamic, extend, fixed, pod, Project, templated } from "./project";

const nodeTaint = (...members: string[]): string => block('resource "kubernetes_node_taint" "worker"', ...members);
const taint = (effect: string, value = "a"): string =>
  block("taint", 'key    = "team"', `value  = "${value}"`, `effect = "${effect}"`);
const marked = (text: string): string => `«${text.trimEnd()}»`;
const taintsFrom = (collection: string): string =>
  dynamic("taint", collection, "key    = taint.value.key", 'value  = ""', "effect = taint.value.effect");
const tolerationsFrom = (collection: string): string =>
  dynamic(
    "toleration",
    collection,
    "key    = toleration.value.key",
    'effect = lookup(toleration.value, "effect", null)',
  );
const entry = (effect: string): string => `{ key = "team", effect = ${effect} }`;
const [GOOD, BAD, MARKED] = [entry('"NoSchedule"'), entry('"Never"'), entry('«"Never"»')];
const variable = (fallback: string): string => block('variable "list"', `default = ${fallback}`);

describe("kubernetes_node_taint", () => {
  test("a repeated key and effect", async () => {
    const files = { "main.tf": nodeTaint(taint("NoSchedule"), marked(taint("NoSchedule"))) };
    const [finding] = await check(files, "duplicate-taint");
    expect(finding?.fixes).toMatchObject([{ safe: true }]);
    expect(fixed(files, finding)).toEqual({ "main.tf": nodeTaint(taint("NoSchedule")) });
  });

  test("one key with two effects", async () => {
    await check({ "main.tf": nodeTaint(taint("NoSchedule"), marked(taint("NoExecute"))) }, "same-key-taint");
  });

  test("a repeat that concat makes is blamed on the later element", async () => {
    await check({ "main.tf": nodeTaint(taintsFrom(`concat([${GOOD}], data.x.y, [«${GOOD}»])`)) }, "duplicate-taint");
  });

  test("blocks that may exclude each other are no repeat", async () => {
    const when = (condition: string): string =>
      dynamic("taint", condition, 'key    = "team"', 'value  = ""', 'effect = "NoSchedule"');
    await check({ "main.tf": nodeTaint(when("data.x.y ? [1] : []"), when("data.x.y ? [] : [1]")) });
  });

  test("a field that the content lacks is one fault, however many turns it has", async () => {
    const content = marked(block("content", "key    = taint.value", 'effect = "NoSchedule"'));
    await check({ "main.tf": nodeTaint(block('dynamic "taint"', 'for_each = ["a", "b"]', content)) }, "invalid-taint");
  });

  test("each instance is a list of its own", async () => {
    await check(
      { "main.tf": nodeTaint(`for_each = { a = [${GOOD}], b = [${GOOD}, «${GOOD}»] }`, taintsFrom("each.value")) },
      "duplicate-taint",
    );
    await check(
      { "main.tf": nodeTaint("count = 2", taintsFrom(`[[${GOOD}], [${MARKED}], [${BAD}]][count.index]`)) },
      "invalid-taint",
    );
  });
});

describe("the form of the blocks", () => {
  const exists = block("toleration", 'operator = "Exists"');

  test.each([
    ['«toleration» = [{ operator = "Exists" }]', "toleration-type"],
    ['«tolerations» = [{ operator = "Exists" }]', "unknown-field"],
    [block("«tolerations»", 'operator = "Exists"'), "unknown-field"],
    [block("«tolaration»", 'operator = "Exists"'), "unknown-field"],
  ])("%j", async (written, rule) => {
    const files = { "main.tf": pod(written) };
    expect(fixed(files, (await check(files, rule))[0])).toEqual({ "main.tf": pod(exists) });
  });

  test("an argument that is no literal becomes a dynamic block, after a click", async () => {
    const files = { "main.tf": pod("«tolerations» = var.list") };
    const [finding] = await check(files, "unknown-field");
    expect(finding?.fixes).toMatchObject([{ safe: false }]);
    expect(fixed(files, finding)["main.tf"]).toMatch(/dynamic "toleration" \{\s+for_each = var.list/);
  });

  test("a misplaced block moves to the pod's spec with its comment", async () => {
    const stray = 'operator = "Exists" # all';
    const files = { "main.tf": pod(block("container", 'name = "app"', block("«toleration»", stray))) };
    const repaired = pod(block("container", 'name = "app"'), block("toleration", stray));
    expect(fixed(files, (await check(files, "misplaced-field"))[0])).toEqual({ "main.tf": repaired });
  });

  test("look-alikes are left alone", async () => {
    const spread = block("topology_spread_constraint", 'node_taints_policy = "Honor"');
    const labels = 'node_selector = { taint = "a", tolerations = "b" }';
    await check({
      "main.tf": extend(templated("kubernetes_job", labels, spread), block("metadata", "labels = { taints = 1 }")),
    });
  });

  test("a spec that may be one of several is still the right place", async () => {
    const spec = (condition: string): string => dynamic("spec", condition, exists);
    await check({ "main.tf": block('resource "kubernetes_pod" "a"', spec("data.x.y"), spec("data.x.z")) });
  });

  test("where a block is switched off, names and a written effect count, and other values do not", async () => {
    const dormant = (...content: string[]) => ({
      "main.tf": variable("[]") + pod(dynamic("toleration", "var.list", ...content)),
    });
    await check(dormant('key     = "a b"', '«seconds» = "x"'), "unknown-field");
    await check(dormant('effect = «"NoSchedul"»'), "invalid-toleration");
    const off = (field: string) => ({ "main.tf": extend(pod(block("toleration", field)), "count = 0") });
    await check(off('effect = «"NoSchedul"»'), "invalid-toleration");
    await check(off('key = "a b"'));
    await check({ "main.tf": pod(dynamic("toleration", "[]", "seconds = 1")) });
  });
});

describe("where values come from", () => {
  const main = pod(tolerationsFrom("var.list"));

  test("the last variable file wins", async () => {
    const assign = (value: string): string => `list = [${value}]\n`;
    const files = {
      "main.tf": variable(`[${BAD}]`) + main,
      "terraform.tfvars": assign(BAD),
    };
    await check({ ...files, "a.auto.tfvars": assign(BAD), "b.auto.tfvars": assign(MARKED) }, "invalid-toleration");
  });

  test("a variable file that cannot be read hides the default", async () => {
    await check({ "main.tf": variable(`[${BAD}]`) + main, "terraform.tfvars.json": "«{»" }, "not-checked");
    await check({ "main.tf": variable(`[${BAD}]`) + main, "terraform.tfvars": "«list» = [\n" }, "not-checked");
  });

  test("an override file and a .tofu file replace what they name", async () => {
    await check(
      { "main.tf": variable(`[${BAD}]`) + main, "a_override.tf": variable(`[${MARKED}]`) },
      "invalid-toleration",
    );
    await check({ "main.tf": variable(`[${BAD}]`) + main, "main.tofu": variable(`[${GOOD}]`) + main });
  });

  const call = (...members: string[]): string => block('module "web"', 'source = "./web"', ...members);
  const web = { "web/main.tf": main, "web/variables.tf": variable(`[${BAD}]`) };

  test("a module is judged with its caller's arguments, from whichever file is checked", async () => {
    const files = { "main.tf": call(`list   = [${MARKED}]`), ...web };
    const findings = await check(files, "invalid-toleration");
    expect(findings[0]?.fixes).not.toEqual([]);
    expect((await Project.open(files)).verifiedFindings("web/variables.tf")).toEqual(findings);
  });

  test("a module that is switched off takes no values", async () => {
    await check({ "main.tf": call("count  = 0"), ...web });
  });

  test("a call in a comment is no call", async () => {
    const files = { "main.tf": `/*\n${call("list   = []")}*/\n`, ...web, "web/variables.tf": variable(`[${MARKED}]`) };
    await check(files, "invalid-toleration");
  });

  test("an output is followed into a module that never mentions a list", async () => {
    const files = {
      "main.tf": block('module "pools"', 'source = "./pools"') + pod(tolerationsFrom("module.pools.all")),
      "pools/main.tf": block('output "all"', `value = [${MARKED}]`),
    };
    const findings = await check(files, "invalid-toleration");
    expect((await Project.open(files)).verifiedFindings("pools/main.tf")).toEqual(findings);
  });

  test("modules that call each other are judged once", async () => {
    const web = block('module "«back»"', 'source = "../"') + pod(tolerationsFrom(`[${MARKED}]`));
    await check(
      { "main.tf": call().replace("web", "«web»"), "web/main.tf": web },
      "not-checked",
      "not-checked",
      "invalid-toleration",
    );
  });

  test("a syntax error costs only its own file", async () => {
    const files = { "main.tf": pod(tolerationsFrom(`[${BAD}]`)), "other.tf": "locals {\n  taints = [\n}\n" };
    expect((await Project.open(files)).findings().map(({ rule }) => rule)).toEqual([
      "invalid-toleration",
      "not-checked",
    ]);
  });
});

describe("which edits are safe", () => {
  const cloud = entry('«"NO_SCHEDULE"»');
  const locals = (...entries: string[]): string => block("locals", `all = [${entries.join(", ")}]`);
  const safety = async (main: string, rule: string): Promise<boolean[] | undefined> =>
    (await check({ "main.tf": main }, rule))[0]?.fixes.map(({ safe }) => safe);

  test("a value with one reader is, and one with another is not", async () => {
    const main = locals(cloud) + pod(tolerationsFrom("local.all"));
    expect(await safety(main, "invalid-toleration")).toEqual([true]);
    expect(await safety(main + block('output "all"', "value = local.all"), "invalid-toleration")).toEqual([false]);
  });

  test("an effect that a cloud resource reads too is blamed at its use, with no fix", async () => {
    const pool = block('resource "aws_eks_node_group" "a"', taintsFrom("local.all"));
    const use = pod(block("toleration", 'key    = "team"', "effect = «local.all[0].effect»"));
    expect(await safety(locals(entry('"NO_SCHEDULE"')) + pool + use, "invalid-toleration")).toEqual([]);
  });

  test("a block is not removed unasked for the sake of one caller", async () => {
    const files = {
      "main.tf": block('module "a"', 'source = "./a"', `list   = [${GOOD}]`),
      "a/main.tf": variable("[]") + nodeTaint(taintsFrom("var.list"), marked(taint("NoSchedule", ""))),
    };
    expect((await check(files, "duplicate-taint"))[0]?.fixes).toMatchObject([{ safe: false }]);
  });

  test("a node selector is not removed along with the toleration that is made from it", async () => {
    const selector = block("locals", 'selector = { «team» = "a" }');
    const made = dynamic("toleration", "local.selector", "key   = toleration.key", "value = toleration.value");
    const main =
      selector +
      pod("node_selector = local.selector", block("toleration", 'key      = "team"', 'operator = "Exists"'), made);
    expect(await safety(main, "redundant-toleration")).toEqual([]);
  });

  test("a field that is computed goes by becoming null", async () => {
    const main = (effect: string): string => locals(entry(effect)) + pod(tolerationsFrom("local.all"));
    const files = { "main.tf": main('«""»') };
    expect(fixed(files, (await check(files, "invalid-toleration"))[0])).toEqual({ "main.tf": main("null") });
  });
});

describe("declared types", () => {
  const typed = (type: string, fallback: string): string =>
    block('variable "list"', `type    = ${type}`, `default = ${fallback}`);

  test("plain values whose fields are read", async () => {
    const files = { "main.tf": typed("«map(string)»", "{}") + pod(tolerationsFrom("var.list")) };
    const type = "type = list(object({\n  key    = optional(string)\n  effect = optional(string)\n}))";
    const repaired = block('variable "list"', type, "default = []") + pod(tolerationsFrom("var.list"));
    expect(fixed(files, (await check(files, "toleration-type"))[0])).toEqual({ "main.tf": repaired });
  });

  test("plain values that are read as such", async () => {
    const content = ["key   = toleration.key", "value = toleration.value"];
    await check({
      "main.tf": typed("map(string)", '{ team = "a" }') + pod(dynamic("toleration", "var.list", ...content)),
    });
  });

  test("a field that the type discards is renamed to the type's own spelling", async () => {
    const type = "list(object({ key = string, tolerationSeconds = optional(number) }))";
    const main = (name: string): string =>
      typed(type, `[{ key = "a", ${name} = 1, note = 2 }]`) + pod(tolerationsFrom("var.list"));
    const files = { "main.tf": main("«toleration_seconds»") };
    expect(fixed(files, (await check(files, "unknown-field"))[0])).toEqual({ "main.tf": main("tolerationSeconds") });
  });
});

test("no half-typed text makes it fail, or puts a finding outside the file", async () => {
  const text =
    variable(`[for e in ["a\${1}"] : ${BAD}]`) +
    pod(tolerationsFrom("var.list"), "tolerations = <<E\n%{ if a }b%{ endif }\nE");
  const project = await Project.open({ "main.tf": text });
  for (let cut = 0; cut < text.length; cut++) {
    for (const typed of [text.slice(0, cut), text.slice(0, cut) + text.slice(cut + 1)]) {
      project.edit("main.tf", typed);
      expect(project.findings().filter(({ at }) => at.start < 0 || at.end > typed.length)).toEqual([]);
    }
  }
});
