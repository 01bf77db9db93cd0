import { describe, expect, test } from "vitest";
import { check, checkFix } from "../../support/check";
import { poolsOf } from "../../support/pools";
import { unmarked } from "../../support/project";
import { ASG, eks, gke, REPAIRS, SCALE_SET } from "./ineffective-inputs";

const RULE = "ineffective-taint";
const FLAG = "--register-with-taints=«job=render:NoSchedule»";
const ARGUMENTS = `bootstrap_extra_args = "--kubelet-extra-args '${FLAG}'"`;
const TAG = "k8s.io/cluster-autoscaler/node-template/taint/job";
const [MANAGED, SELF] = ["eks_managed_node_groups", "self_managed_node_groups"];

const reported = (text: string) => check({ "main.tf": text }, RULE);
const silent = (text: string) => check(unmarked({ "main.tf": text }));

test.each(REPAIRS)("repairs %s", (_, faulty, repaired) =>
  checkFix(faulty, RULE, repaired, { name: "main.tf", safe: false }),
);

describe("the EKS module", () => {
  test.each([
    ["", MANAGED, [ARGUMENTS]],
    ["~> 18.0", MANAGED, [`post_bootstrap_user_data = "kubelet ${FLAG}"`]],
    ["~> 20.0", SELF, ['ami_type = "AL2023_ARM_64_STANDARD"', ARGUMENTS]],
    ["~> 21.0", MANAGED, ["enable_bootstrap_user_data = true", ARGUMENTS]],
    ["~> 21.0", SELF, [`pre_bootstrap_user_data = "export FLAGS=${FLAG}"`]],
    ["~> 20.0", SELF, [`cloudinit_pre_nodeadm = [{ content = "flags: [${FLAG}]" }]`]],
    ["~> 19.0", MANAGED, ["use_custom_launch_template = false", `pre_bootstrap_user_data = "export FLAGS=${FLAG}"`]],
    ["17.24.0", "node_groups", ["create_launch_template = true", ARGUMENTS]],
  ])("drops the flag in %j of %s with %j", (version, kind, lines) => reported(eks(version, kind, ...lines)));

  test.each([
    ["", SELF, [ARGUMENTS]],
    [">= 20.0", SELF, [ARGUMENTS]],
    ["20.4.0", SELF, ['ami_type = "AL2023_ARM_64_STANDARD"', ARGUMENTS]],
    ["~> 21.0", SELF, ['ami_type = "AL2_x86_64"', ARGUMENTS]],
    ["~> 21.0", SELF, ["ami_type = data.external.image.result.type", ARGUMENTS]],
    ["~> 21.0", SELF, ['user_data_template_path = "join.tpl"', ARGUMENTS]],
    ["~> 21.0", SELF, ["cloudinit_pre_nodeadm = data.external.parts.result", ARGUMENTS]],
    ["~> 21.0", SELF, [`cloudinit_pre_nodeadm = [{ content = "flags: [${FLAG}]" }]`, ARGUMENTS]],
    ["~> 21.0", SELF, ["create = false", ARGUMENTS]],
    ["~> 20.0", MANAGED, ["enable_bootstrap_user_data = data.external.own.result.on", ARGUMENTS]],
    ["~> 20.0", MANAGED, ['taints = [{ key = "job", value = "render", effect = "NO_SCHEDULE" }]', ARGUMENTS]],
    ["~> 20.0", MANAGED, ['launch_template_id = "lt-0a"', ARGUMENTS]],
    ["~> 20.0", MANAGED, ['pre_bootstrap_user_data = "/opt/join.sh"', ARGUMENTS]],
    ["~> 20.0", MANAGED, [`pre_bootstrap_user_data = "export FLAGS=${FLAG}"`]],
    ["17.24.0", "node_groups", ["create_launch_template = true", `kubelet_extra_args = "${FLAG}"`]],
  ])("may pass it on in %j of %s with %j", (version, kind, lines) => silent(eks(version, kind, ...lines)));

  test("a switch in the defaults counts, and the defaults are not edited for one group", async () => {
    const withDefaults = (setting: string, ...lines: readonly string[]) =>
      eks("~> 20.0", MANAGED, ...lines).replace(/}\n$/, `  eks_managed_node_group_defaults = { ${setting} }\n}\n`);
    await silent(withDefaults("enable_bootstrap_user_data = true", ARGUMENTS));
    const [finding] = await reported(withDefaults("taints = []", ARGUMENTS));
    expect(finding?.fixes).toEqual([]);
  });

  test("a dropped taint is not the pool's", async () => {
    const taintsIn = async (version: string) =>
      (await poolsOf(unmarked({ "main.tf": eks(version, SELF, ARGUMENTS) }))).join();
    expect(await taintsIn("~> 21.0")).not.toContain("NoSchedule");
    expect(await taintsIn("~> 20.0")).toContain("job=render:NoSchedule");
  });

  test("a self-managed group is empty by default only before version 21", async () => {
    const lines = [
      'ami_type = "AL2_x86_64"',
      ARGUMENTS,
      'tags = { "k8s.io/cluster-autoscaler/${data.external.a.id}" = "owned", "k8s.io/cluster-autoscaler/enabled" = true }',
    ];
    await reported(eks("~> 20.0", SELF, ...lines));
    await silent(eks("~> 21.0", SELF, ...lines));
    await silent(eks("", SELF, ...lines));
    await silent(eks("~> 20.0", SELF, ...lines, "autoscaling_group_tags = data.external.tags.result"));
    await silent(eks("~> 20.0", SELF, ...lines, `autoscaling_group_tags = { "${TAG}" = "render:NoSchedule" }`));
  });

  test("taints that a self-managed group cannot take are one fault, even with their tag", () => {
    const taints = '«taints» = [{ key = "job", value = "render", effect = "NO_SCHEDULE" }]';
    const text = eks("~> 20.0", SELF, "min_size = 0", taints, `tags = { "${TAG}" = "render:NoSchedule" }`);
    return check({ "main.tf": text }, "misplaced-field");
  });

  test("Bottlerocket's table needs a tag too", async () => {
    const table = 'bootstrap_extra_args = "[settings.kubernetes.node-taints]\\njob = \\"render:NoSchedule\\""';
    const tags = (value: string) => `tags = { "${TAG}" = ${value} }`;
    await reported(eks("~> 20.0", SELF, 'ami_type = "BOTTLEROCKET_x86_64"', table, tags('«"encode:NoSchedule"»')));
    await silent(eks("~> 20.0", SELF, 'ami_type = "BOTTLEROCKET_x86_64"', table, tags('"render:NoSchedule"')));
  });
});

describe("a group of machines", () => {
  test.each([
    ["a node always runs", ASG.replace("min_size = 0", "min_size = 1")],
    ["nothing shows an autoscaler", ASG.replace("k8s.io/cluster-autoscaler/enabled", "team")],
    [
      "more tags are unknown",
      ASG.replace(
        "  tag {",
        '  dynamic "tag" {\n    for_each = data.external.tags.result\n    content {\n      key   = tag.key\n      value = tag.value\n    }\n  }\n  tag {',
      ),
    ],
    ["a resource adds tags", `${ASG}resource "aws_autoscaling_group_tag" "more" {}\n`],
    ["the script decides", ASG.replace(/\/etc\/eks.*/, (call) => `if [ -e /dev/nvidia0 ]; then\n    ${call}\n    fi`)],
    ["a scale set has a node", SCALE_SET.replace('"0"', '"1"')],
  ])("needs no tag if %s", (_, text) => silent(text));
});

describe("the GKE module", () => {
  const POOLS = '[{ name = "web" }, { name = "render" }]';

  test("names the pools where none is near", async () => {
    const [finding] = await reported(gke(POOLS, "«batch»"));
    expect(finding?.message).toContain('"web", "render"');
    expect(finding?.fixes).toEqual([]);
  });

  test("follows a local", () => reported(`locals {\n  pools = ${POOLS}\n}\n${gke("local.pools", "«batch»")}`));

  test.each([
    ["the pool is there", gke(POOLS, "render")],
    ["every pool gets them", gke(POOLS, "all")],
    ["the default pool gets them", gke("null", "default-node-pool")],
    ["it is a Windows pool", gke(`${POOLS}\n  windows_node_pools = [{ name = "win" }]`, "win")],
    ["the list is empty", gke(POOLS, "batch").replace(/\[{ key.*\]/, "[]")],
    ["a name is unknown", gke("[{ name = random_id.pool.hex }]", "batch")],
    [
      "a switch adds the pool",
      `variable "big" { default = false }\n${gke(`var.big ? [{ name = "batch" }] : ${POOLS}`, "batch")}`,
    ],
    ["the pools are computed", gke('[for name in ["web"] : { name = name }]', "batch")],
  ])("says nothing if %s", (_, text) => silent(text));

  test("says nothing where each environment chooses its pools", () =>
    check({
      "main.tf": `variable "pools" {}\n${gke("var.pools", "render")}`,
      "dev.tfvars": 'pools = [{ name = "web" }]\n',
      "prod.tfvars": `pools = ${POOLS}\n`,
    }));
});

describe("the Talos provider", () => {
  const PATCH = 'yamlencode({ machine = { «nodeTaints» = { job = "render:NoSchedule" } } })';
  const REGISTERS =
    'yamlencode({ machine = { kubelet = { extraArgs = { register-with-taints = "job=render:NoSchedule" } } } })';
  const configuration = (type: string, ...patches: readonly string[]) =>
    `data "talos_machine_configuration" "a" {\n  machine_type = "${type}"\n  config_patches = [${patches.join(", ")}]\n}\n`;
  const apply = (patch: string) =>
    `resource "talos_machine_configuration_apply" "a" {\n  machine_configuration_input = data.talos_machine_configuration.a.machine_configuration\n  config_patches = [${patch}]\n}\n`;

  test("gives a worker its patches, from the data source or the resource", async () => {
    const [finding] = await reported(configuration("worker", PATCH));
    expect(finding?.fixes).toHaveLength(1);
    await reported(configuration("worker") + apply(PATCH));
    const patch = "machine:\n  «nodeTaints»:\n    job: render:NoSchedule\n";
    await check({ "main.tf": configuration("worker", 'file("patch.yaml")'), "patch.yaml": patch }, RULE);
  });

  test.each([
    ["it is no worker", configuration("controlplane", PATCH)],
    ["another patch registers the taint", configuration("worker", PATCH) + apply(REGISTERS)],
    ["another patch is unknown", configuration("worker", PATCH, "data.external.patch.result.text")],
  ])("says nothing if %s", (_, text) => silent(text));
});
