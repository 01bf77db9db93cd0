// Terragrunt units. The expected inputs are those that `terragrunt render` 1.0.6 prints for the same layout.
import { join } from "node:path";
import { afterEach, describe, expect, test, vi } from "vitest";
import { dataOf, valueAt } from "../../server/src/base/value";
import { clusterObjectsOf } from "../../server/src/builds/build";
import { Plan } from "../../server/src/builds/terraform/plan";
import { UnitReader } from "../../server/src/builds/terraform/terragrunt/unit-reader";
import { isWhollyKnown } from "../../server/src/lang/hcl/evaluate/values";
import { findBuilds } from "../../server/src/project/find-builds";
import { lines } from "../support/manifests";
import { poolsOf } from "../support/pools";
import { nameOf, ROOT, type Files } from "../support/project";
import { block, check, fixed, Project } from "./project";

const UNIT = "live/prod/pool/terragrunt.hcl";
const source = (address: string) => block("terraform", `source = "${address}"`);
const LOCAL = source("../../../modules//pool");
const inputs = (...members: readonly string[]) => block("inputs =", ...members);
const include = (name: string, ...members: readonly string[]) =>
  block(`include "${name}"`, `path = find_in_parent_folders("${name}.hcl")`, ...members.flatMap((each) => ["", each]));
const module = (type = "type = list(string)", fallback = "[]") =>
  block('variable "taints"', type, "", `default = ${fallback}`) +
  block('resource "azurerm_kubernetes_cluster_node_pool" "a"', "node_taints = var.taints");
const MODULE = { "modules/pool/main.tf": module() };

/** The unit's input "x", as plain data. Undefined if any of it is unknown. */
async function inputOf(files: Files) {
  const { workspace } = await Project.open({ ".git/HEAD": "", ...files });
  const value = valueAt(new UnitReader(join(ROOT, UNIT), workspace.scopes.at(ROOT)).config?.inputs(), "x");
  const data = value && isWhollyKnown(value) ? dataOf(value) : undefined;
  return typeof data === "string" ? data.replace(ROOT.replaceAll("\\", "/"), "~") : data;
}

afterEach(() => vi.restoreAllMocks());

test("a unit with a syntax error is not checked if its module has a list", async () => {
  const rules = async (main: string) => {
    const files = { "modules/pool/main.tf": main, [UNIT]: `${LOCAL}inputs = {\n  size = ` };
    return (await Project.open(files)).findings().map(({ at, rule }) => `${nameOf(at.file)} ${rule}`);
  };
  expect(await rules(module())).toEqual([`${UNIT} not-checked`]);
  expect(await rules('variable "size" {}\n')).toEqual([]);
});

describe("a function", () => {
  const texts = { "live/a.txt": "live", "live/prod/a.txt": "prod", "live/prod/pool/a.txt": "pool" };

  test.each([
    ["get_terragrunt_dir()", "~/live/prod/pool", "~/live/prod/pool", "~/live/prod"],
    ["get_original_terragrunt_dir()", "~/live/prod/pool", "~/live/prod/pool", "~/live/prod/pool"],
    ["get_parent_terragrunt_dir()", "~/live", "~/live", "~/live/prod"],
    ["path_relative_to_include()", "prod/pool", "prod/pool", "."],
    ["path_relative_from_include()", "../..", "../..", "."],
    ["get_repo_root()", "~", "~", "~"],
    ["get_path_from_repo_root()", "live/prod/pool", "live/prod/pool", "live/prod"],
    ["get_path_to_repo_root()", "../../..", "../../..", "../.."],
    ['find_in_parent_folders("a.txt")', "~/live/prod/a.txt", "~/live/prod/a.txt", "~/live/a.txt"],
    ['find_in_parent_folders("none", "b")', "b", "b", "b"],
    ['try(file(find_in_parent_folders("none")), "b")', "b", "b", "b"],
    ['file("a.txt")', "pool", "live", "prod"],
    ['get_env("STAGE", "dev")', undefined, undefined, undefined],
    ["dependency.cluster.outputs.name", undefined, undefined, undefined],
  ])("%s in a unit, in an included file and in one that is read", async (call, ...expected) => {
    const given = inputs(`x = ${call}`);
    const read = inputs('x = read_terragrunt_config("../env.hcl").inputs.x');
    expect([
      await inputOf({ ...texts, [UNIT]: include("root") + given, "live/root.hcl": "" }),
      await inputOf({ ...texts, [UNIT]: include("root"), "live/root.hcl": given }),
      await inputOf({ ...texts, [UNIT]: read, "live/prod/env.hcl": given }),
    ]).toEqual(expected);
  });
});

describe("inputs are merged", () => {
  const parents = {
    "live/root.hcl": inputs('x = { a = 1, list = ["root"] }'),
    "live/prod/env.hcl": inputs('x = { b = 2, list = ["env"] }'),
  };
  const own = inputs('x = { list = ["own"] }');
  const by = (strategy: string) => `merge_strategy = ${strategy}`;

  test.each([
    [include("root") + include("env"), { b: 2, list: ["env"] }],
    [include("root") + own, { list: ["own"] }],
    [include("root", by('"deep"')) + include("env", by('"deep"')) + own, { a: 1, b: 2, list: ["root", "env", "own"] }],
    [include("root") + include("env", by('"no_merge"')), { a: 1, list: ["root"] }],
    [include("missing") + own, { list: ["own"] }],
    [include("missing", by('"deep"')) + own, undefined],
    [include("root") + "inputs = merge(dependency.a.outputs, { y = 1 })\n", undefined],
    [include("root", by('get_env("A")')) + own, undefined],
  ])("by %s", async (unit, expected) => {
    expect(await inputOf({ ...parents, [UNIT]: unit })).toEqual(expected);
  });
});

test("an exposed include gives its locals, with a label or without", async () => {
  const root = { "live/root.hcl": block("locals", 'a = "${local.b}!"', 'b = "b"') };
  const labelled = include("root", "expose = true") + inputs("x = include.root.locals.a");
  expect(await inputOf({ ...root, [UNIT]: labelled })).toBe("b!");
  expect(await inputOf({ ...root, [UNIT]: labelled.replace(' "root"', "").replace(".root.", ".") })).toBe("b!");
});

test.each<Files>([
  { [UNIT]: inputs('x = read_terragrunt_config("terragrunt.hcl").inputs.x') },
  { [UNIT]: block('include "a"', "path = include.a.locals.path") },
  { [UNIT]: block('include "a"', "path = get_parent_terragrunt_dir()") },
  { [UNIT]: block("locals", "a = local.a") + inputs("x = local.a") },
])("a cycle is unknown: %j", async (files) => {
  expect(await inputOf(files)).toBeUndefined();
});

describe("a fault is reported and fixed where it is written", () => {
  const [BAD, GOOD] = ['taints = ["a=b:«noschedule»"]', 'taints = ["a=b:NoSchedule"]'];
  const fromEnv = block("locals", 'env = read_terragrunt_config(find_in_parent_folders("env.hcl"))');
  const extra = block(
    "terraform",
    'source = "../../../modules/pool"',
    block('extra_arguments "a"', 'commands = ["apply"]', "", 'optional_var_files = ["../a.tfvars", "none.tfvars"]'),
  );

  test.each<[string, (list: string) => Files]>([
    ["the unit", (list) => ({ [UNIT]: LOCAL + inputs(list) })],
    ["an included file", (list) => ({ [UNIT]: include("root"), "live/root.hcl": LOCAL + inputs(list) })],
    [
      "a file that is read",
      (list) => ({
        [UNIT]: LOCAL + fromEnv + "inputs = local.env.locals\n",
        "live/prod/env.hcl": block("locals", list),
      }),
    ],
    [
      "a YAML file",
      (list) => ({
        [UNIT]: `${LOCAL}inputs = yamldecode(file("../env.yaml"))\n`,
        "live/prod/env.yaml": `${list.replace(" =", ":")}\n`,
      }),
    ],
    [
      "the unit's variable file",
      (list) => ({ [UNIT]: LOCAL + inputs('taints = ["a"]'), "live/prod/pool/terraform.tfvars": `${list}\n` }),
    ],
    [
      "one of its extra arguments",
      (list) => ({ [UNIT]: extra + inputs('taints = ["a"]'), "live/prod/a.tfvars": `${list}\n` }),
    ],
  ])("in %s", async (_, filesWith) => {
    const files = { ...MODULE, ...filesWith(BAD) };
    const [finding] = await check(files, "invalid-taint");
    expect(fixed(files, finding)).toEqual({ ...MODULE, ...filesWith(GOOD) });
    const alone = (await Project.open(files)).findings(nameOf(finding?.at.file ?? ""));
    expect(alone.map(({ rule }) => rule)).toEqual(["invalid-taint"]);
  });

  test("but not safely if another unit reads the text for something else", async () => {
    const bucket = block('variable "taints"', "type = list(string)") + block('resource "a_b" "c"', "d = var.taints");
    const files = { ...MODULE, [UNIT]: LOCAL + include("root"), "live/root.hcl": inputs(BAD) };
    const other = { "live/other/terragrunt.hcl": include("root"), "live/other/main.tf": bucket };
    const isSafe = async (all: Files) => (await check(all, "invalid-taint"))[0]?.fixes[0]?.safe;
    expect([await isSafe(files), await isSafe({ ...files, ...other })]).toEqual([true, false]);
  });
});

describe("a module's default", () => {
  const withDefault = (taint: string) => ({ "modules/pool/main.tf": module(undefined, `[${taint}]`) });

  test("is judged only where a unit leaves it in force", async () => {
    await check({ ...withDefault('«"a"»'), [UNIT]: LOCAL }, "invalid-taint");
    await check({ ...withDefault('"a"'), [UNIT]: LOCAL + inputs("taints = []") });
  });

  test.each([
    `${LOCAL}inputs = dependency.a.outputs\n`,
    LOCAL + include("missing"),
    block(
      "terraform",
      'source = "../../../modules/pool"',
      block('extra_arguments "a"', 'commands  = ["apply"]', 'arguments = ["-var", "taints=[]"]'),
    ),
  ])("is not judged if it may be replaced: %s", async (unit) => {
    await check({ ...withDefault('"a"'), [UNIT]: unit });
  });
});

test("an input is unknown where Terraform reads its text in another way than it was written", async () => {
  await check({ "modules/pool/main.tf": module('description = "Untyped."'), [UNIT]: LOCAL + inputs('taints = ["a"]') });
  await check({ ...MODULE, [UNIT]: LOCAL + inputs('taints = jsonencode(["a=b:NoSchedule"])') });
});

describe("a module that is not on disk", () => {
  const groups = (effect: string) =>
    inputs(
      "bootstrap_self_managed_addons = false",
      `eks_managed_node_groups       = { gpu = { taints = { a = { key = "a", effect = ${effect} } } } }`,
    );

  test.each([
    "tfr:///terraform-aws-modules/eks/aws?version=20.8.0",
    "tfr://registry.terraform.io/terraform-aws-modules/eks/aws//.?version=20.8.0",
    "git::https://github.com/terraform-aws-modules/terraform-aws-eks.git//?ref=v20.8.0",
  ])("is judged by the catalog: %s", async (address) => {
    await check({ [UNIT]: source(address) + groups('«"NoSchedule"»') }, "invalid-taint");
    const files = { [UNIT]: source(address) + groups('"NO_SCHEDULE"') };
    expect(await poolsOf(files)).toEqual([expect.stringMatching(/^gpu \/.* \/ a:NoSchedule$/)]);
    const { workspace } = await Project.open(files);
    const [pool] = findBuilds(join(ROOT, UNIT), workspace.scopes.at(ROOT))?.builds.flatMap(clusterObjectsOf) ?? [];
    expect(pool?.provenance).toEqual({
      path: join(ROOT, "live/prod/pool"),
      label: "live/prod/pool",
      makesCluster: { completeness: "complete" },
    });
  });

  test("may have any pools if its inputs name some", async () => {
    const unknown = source("git::https://example.com/modules.git//platform");
    expect(await poolsOf({ [UNIT]: unknown + groups('"NO_SCHEDULE"') })).toEqual(["- / ? / ?"]);
    expect(await poolsOf({ [UNIT]: unknown + inputs("size = 1") })).toEqual([]);
  });
});

test("a syntax error is reported if a list depends on the file", async () => {
  await check({ ...MODULE, [UNIT]: lines("«inputs» = {", "  taints = [") }, "not-checked");
  await check({ ...MODULE, [UNIT]: LOCAL + include("root"), "live/root.hcl": "inputs = «{»\n" }, "not-checked");
  await check({ [UNIT]: "inputs = {\n", "packer.pkr.hcl": "taints = [\n" });
});

test("an edit to one unit has only that unit planned again", async () => {
  const unit = (value: string) => source("../../modules/pool") + inputs(`taints = ["a=${value}:NoSchedule"]`);
  const units = Object.fromEntries(["a", "b", "c"].map((name) => [`live/${name}/terragrunt.hcl`, unit(name)]));
  const project = await Project.open({ ...MODULE, ...units });
  expect(project.findings()).toEqual([]);
  const attempts = vi.spyOn(Plan.prototype, "attempt");
  project.edit("live/b/terragrunt.hcl", unit("?"));
  expect(project.summary()).toEqual(["live/b/terragrunt.hcl:5 invalid-taint"]);
  expect(new Set(attempts.mock.contexts).size).toBe(1);
});

test("files that each read the next one twice end at a limit", async () => {
  const read = (index: number) => `read_terragrunt_config("f${index}.hcl")`;
  const twice = (index: number) => [
    `live/prod/pool/f${index}.hcl`,
    block("locals", `a = ${read(index + 1)}`, `b = ${read(index + 1)}`),
  ];
  const chain = Object.fromEntries(Array.from({ length: 40 }, (_, index) => twice(index)));
  const project = await Project.open({ ...MODULE, ...chain, [UNIT]: LOCAL + inputs(`taints = ${read(0)}.locals.a`) });
  expect(project.findings().map(({ rule }) => rule)).toEqual(["not-checked"]);
});

test("the input of a sensitive variable is a secret, whether or not a list uses it", async () => {
  const unit = `${LOCAL}inputs = { password = "wombat", size = "large" }\n`;
  const main = module() + block('variable "password"', "sensitive = true");
  const { workspace } = await Project.open({ "modules/pool/main.tf": main, [UNIT]: unit });
  const spans = findBuilds(join(ROOT, UNIT), workspace.scopes.at(ROOT))?.builds.flatMap(
    (build) => build.secretSpans?.() ?? [],
  );
  expect(spans?.map((span) => workspace.textAt(span))).toEqual([expect.stringContaining("wombat")]);
});

describe("a unit whose module is named in an included file", () => {
  const naming = (name: string) => source(`\${get_parent_terragrunt_dir()}/../modules//${name}`);
  const files = { ...MODULE, "live/root.hcl": naming("pool"), [UNIT]: include("root") + inputs('taints = ["a=b"]') };

  test("follows an edit of that name", async () => {
    const project = await Project.open({ ...files, "modules/other/main.tf": block('variable "taints"') });
    expect(project.summary(UNIT)).toEqual([`${UNIT}:5 invalid-taint`]);
    project.edit("live/root.hcl", naming("other"));
    expect(project.summary(UNIT)).toEqual([]);
  });

  test("does not pass as checked if that file is broken", async () => {
    const project = await Project.open({ ...files, "live/root.hcl": 'terraform {\n  source = "' });
    expect(project.summary(UNIT)).toEqual(["live/root.hcl:2 not-checked"]);
  });
});
