import { describe, expect, test } from "vitest";
import { nameOf, type Files } from "../support/project";
import { block, check, dynamic, fixed, pod, Project, templated } from "./project";

const INVALID = "invalid-toleration";
const DRIFT = "toleration-drift";
const NOT_READY = '"node.kubernetes.io/not-ready"';
const WEB = ".terraform/modules/web";

const call = (header: string, source: string, ...members: string[]): string =>
  block(`module ${header}`, `source = "${source}"`, ...members.flatMap((member) => ["", member]));
const variable = (...members: string[]): string => block('variable "x"', ...members);
const keyed = (key: string): string => block("toleration", `key = ${key}`);
const requires = (version: string): string =>
  block("terraform", block("required_providers", `kubernetes = { version = "${version}" }`));
const record = (Key: string, Source: string, rest = {}) => ({ Key, Source, Dir: `.terraform/modules/${Key}`, ...rest });
const manifest = (...Modules: unknown[]): Files => ({ ".terraform/modules/modules.json": JSON.stringify({ Modules }) });
const REGISTRY = "registry.terraform.io/a/web/kubernetes";

/** A root that calls one downloaded module. */
const downloaded = (module: string, main: string): Files => ({
  ...manifest(record("web", REGISTRY, { Version: "1.2.0" })),
  [`${WEB}/main.tf`]: module,
  "main.tf": main,
});
const web = (header: string, ...members: string[]): string => call(header, "a/web/kubernetes", ...members);
const TAKES_KEY = variable() + pod(keyed("var.x"));

describe("a downloaded module", () => {
  test("judges what its caller gives, which never says what it is for", async () => {
    const [finding] = await check(downloaded(TAKES_KEY, web('"web"', `x = «${NOT_READY}»`)), DRIFT);
    expect(finding?.fixes.flatMap(({ changes }) => changes.filter(({ file }) => file.includes(WEB)))).toEqual([]);
  });

  test("is not edited though it has a git folder of its own", async () => {
    const files = { ...downloaded(pod(keyed(NOT_READY)), web('"«web»"')), [`${WEB}/.git/HEAD`]: "" };
    const [finding] = await check(files, DRIFT);
    expect(finding).toMatchObject({ fixes: [], message: expect.stringMatching(/^In the downloaded module "web": /) });
    expect(finding?.related.map(({ at }) => nameOf(at.file))).toEqual([`${WEB}/main.tf`]);
  });

  test("has a repeat of the caller's taint reported on the caller's", async () => {
    const own = '[{ key = "a" }]';
    const taints = dynamic(
      "taint",
      `concat(var.x, ${own})`,
      "key    = taint.value.key",
      'value  = ""',
      'effect = "NoSchedule"',
    );
    const module = variable() + block('resource "kubernetes_node_taint" "a"', taints);
    await check(downloaded(module, web('"web"', 'x = [«{ key = "a" }»]')), "duplicate-taint");
  });

  test("keeps its infos and an unused wrong type to itself, but not a syntax error", async () => {
    const typed = variable("type    = map(string)", "default = {}");
    const module =
      typed + pod(keyed('"a"'), keyed('"a"'), dynamic("toleration", "var.x", "key = toleration.value.key"));
    await check(downloaded(module, web('"web"')));
    await check({ ...downloaded(module, web('"«web»"')), [`${WEB}/more.tf`]: "x = [" }, "not-checked");
    await check(downloaded(module, web('"«web»"', 'x = { key = "a" }')), "toleration-type");
  });

  test("gives its outputs", async () => {
    const module = variable() + block('output "key"', "value = var.x");
    await check(downloaded(module, web('"web"', 'x = «"a b"»') + pod(keyed("module.web.key"))), INVALID);
  });

  test("leads on to its own local and remote modules, also below a local one", async () => {
    const files = {
      ...manifest(record("app.web", REGISTRY), record("app.web.inner.pod", "git::https://example.com/pod.git")),
      "main.tf": call('"app"', "./app", 'x = «"a b"»'),
      "app/main.tf": variable() + web('"web"', "x = var.x"),
      ".terraform/modules/app.web/main.tf": variable() + call('"inner"', "./modules/inner", "x = var.x"),
      ".terraform/modules/app.web/modules/inner/main.tf":
        variable() + call('"pod"', "git::https://example.com/pod.git", "x = var.x"),
      ".terraform/modules/app.web.inner.pod/main.tf": TAKES_KEY,
    };
    await check(files, INVALID);
    expect((await Project.open(files)).summary("app/main.tf")).toEqual([`main.tf:4 ${INVALID}`]);
  });

  test("comes into force when init has run", async () => {
    const { ".terraform/modules/modules.json": records = "", ...files } = downloaded(
      TAKES_KEY,
      web('"web"', 'x = "a b"'),
    );
    const project = await Project.open(files);
    expect(project.summary()).toEqual([]);
    project.edit(".terraform/modules/modules.json", records);
    expect(project.summary()).toEqual([`main.tf:4 ${INVALID}`]);
  });

  test("constrains the provider, which a fix can raise only in the user's text", async () => {
    const deployment = templated(
      "kubernetes_deployment_v1",
      block("toleration", `key    = ${NOT_READY}`, 'effect = "NoSchedule"'),
    );
    const [capped] = await check(downloaded(requires("< 2.38") + deployment, web('"«web»"')), DRIFT);
    expect(capped?.fixes).toEqual([]);
    const files = downloaded(requires(">= 2.20") + deployment, requires("2.37.1") + web('"«web»"'));
    const [pinned] = await check(files, DRIFT);
    expect(fixed(files, pinned)["main.tf"]).toContain('"2.38.0"');
  });

  test("that passes a limit says so on its call", async () => {
    const files = downloaded(`x = ${"[".repeat(300)}${"]".repeat(300)}\n`, `# taints\n${web('"web"')}`);
    expect((await Project.open(files)).summary()).toEqual(["main.tf:2 not-checked"]);
  });
});

describe("a record of a download", () => {
  const isFollowed = async (source: string, version: string[], records: Files): Promise<boolean> => {
    const main = call('"web"', source, 'x = "a b"', ...version);
    const files = { ...records, "main.tf": main, [`${WEB}/main.tf`]: TAKES_KEY, "../web/main.tf": TAKES_KEY };
    return (await Project.open(files)).findings("main.tf").length > 0;
  };

  test.each([
    ["a/web/kubernetes//sub", "registry.opentofu.org/a/web/kubernetes//sub", true],
    ["github.com/a/b/sub", "git::https://github.com/a/b.git//sub", true],
    ["git@github.com:a/b.git//sub?ref=v1", "git::ssh://git@github.com/a/b.git//sub?ref=v1", true],
    ["git::ssh://git@github.com/a/b.git//sub/", "git::ssh://git@github.com/a/b.git//sub", true],
    ["github.com/a/b?ref=v2", "git::https://github.com/a/b.git?ref=v1", false],
    ["b/web/kubernetes", REGISTRY, false],
  ])("%s, noted as %s: %s", async (source, noted, expected) => {
    expect(await isFollowed(source, [], manifest(record("web", noted)))).toBe(expected);
  });

  test.each([
    ["~> 1.0", "1.2.0", true],
    ["~> 2.0", "1.2.0", false],
    ["2.0.0-rc1", "2.0.0-rc1", true],
    ["1.2.0", "", false],
  ])("version %s, with %j installed: %s", async (wanted, Version, expected) => {
    const records = manifest(record("web", REGISTRY, { Version }));
    expect(await isFollowed(REGISTRY, [`version = "${wanted}"`], records)).toBe(expected);
  });

  test.each([
    manifest(record("web", REGISTRY, { Dir: "../web" })),
    manifest(null, record("web", REGISTRY, { Dir: 1 })),
    { ".terraform/modules/modules.json": "{" },
  ])("%j is ignored", async (records) => expect(await isFollowed(REGISTRY, [], records)).toBe(false));
});

test("a module elsewhere in the repository is followed, but never shown or edited", async () => {
  const module = variable() + pod(keyed("var.x"), block("toleration", 'key    = "b"', 'effect = "noschedule"'));
  const project = await Project.open({
    "main.tf": call('"web"', "../web", `x = ${NOT_READY}`),
    ".taintlint.yaml": "",
    "../.git/HEAD": "",
    "../web/main.tf": module,
  });
  expect(project.summary("main.tf")).toEqual([`main.tf:1 ${INVALID}`, `main.tf:4 ${DRIFT}`]);
  const places = project
    .findings("main.tf")
    .flatMap(({ related, fixes }) => [...related.map(({ at }) => at), ...fixes.flatMap(({ changes }) => changes)]);
  expect(places.filter(({ file }) => nameOf(file) !== "main.tf")).toEqual([]);
});

describe("the outputs of a repeated call", () => {
  const keys = { "keys/main.tf": variable() + block('output "key"', "value = var.x") };
  const reading = (collection: string): string => pod(dynamic("toleration", collection, "key = toleration.value"));
  const COUNTED = ["count = 2", 'x = ["a", «"b c"»][count.index]'];
  const EACH = ['for_each = { a = "a", b = «"b c"» }', "x = each.value"];

  test.each([
    ["[module.keys[1].key]", COUNTED],
    ["module.keys[*].key", COUNTED],
    ["[for one in module.keys : one.key]", COUNTED],
    ['[module.keys["b"].key]', EACH],
    ["values(module.keys)[*].key", EACH],
    ["{ for name, one in module.keys : name => one.key }", EACH],
    ["values(module.keys)", ['x = «"b c"»']],
    ['[try(module.keys[0].key, «"b c"»)]', ["count = 0", 'x = "d e"']],
  ])("%s", async (collection, members) => {
    await check({ ...keys, "main.tf": call('"keys"', "./keys", ...members) + reading(collection) }, INVALID);
  });

  test.each([
    ["[module.keys[0].key]", ["count = 2", 'x = ["a", "b c"][count.index]']],
    ['[try(module.keys[0].key, "b c")]', ["count = data.a.b.c", 'x = "d e"']],
    ['length(module.keys) == 0 ? ["b c"] : []', ["count = length(module.keys)", 'x = "a"']],
    ['[try(module.keys["a"].key, "b c")]', ["for_each = data.a.b.c", 'x = "d e"']],
  ])("%s is sound or unknown", async (collection, members) => {
    await check({ ...keys, "main.tf": call('"keys"', "./keys", ...members) + reading(collection) });
  });
});
