// The kubelet's flag and the autoscaler's tags.
import { describe, expect, test } from "vitest";
import { check, checkFix } from "../../support/check";
import { block, dynamic } from "../project";
import { call, EKS, entry, GROUP, groups, object, PLAIN_POOL, resource, tf } from "./text";

const [name, INVALID] = ["main.tf", "invalid-taint"];
const mended = (faulty: string) => faulty.replace("«NO_SCHEDULE»", "NoSchedule");
const FLAG = "--register-with-taints=team=web:«NO_SCHEDULE»";

describe("--register-with-taints", () => {
  const local = block("locals", `script = "kubelet ${FLAG}"`);

  test.each([
    resource("aws_launch_template", `user_data = base64encode("bootstrap.sh \${var.unknown} '${FLAG}'")`),
    resource("aws_launch_configuration", `user_data = <<-EOT\n  kubelet ${FLAG} \\\n    --v=2\nEOT`),
    local + resource("aws_instance", "user_data_base64 = base64gzip(local.script)"),
    local + resource("hcloud_server", "user_data = local.script"),
    local + resource("azurerm_linux_virtual_machine", "custom_data = base64encode(local.script)"),
    local + resource("google_compute_instance", "metadata = { startup-script = local.script }"),
    local + resource("oci_containerengine_node_pool", "node_metadata = { user_data = base64encode(local.script) }"),
    local + block('data "cloudinit_config" "a"', block("part", "content = local.script")),
    resource("terraform_data", block('provisioner "remote-exec"', `inline = ["kubelet ${FLAG}"]`)),
    call(
      EKS,
      "~> 20.0",
      groups("enable_bootstrap_user_data = true", `bootstrap_extra_args = "--kubelet-extra-args '${FLAG}'"`),
    ) + PLAIN_POOL,
    call(EKS, "~> 17.0", `worker_groups = [{ kubelet_extra_args = "${FLAG}" }]`) + PLAIN_POOL,
    call("acme/nodes/aws", undefined, `config = <<-EOT\n  flags:\n    - ${FLAG}\nEOT`),
    call("acme/nodes/aws", undefined, `config = yamlencode({ flags = ["${FLAG}"] })`),
    call("acme/nodes/aws", undefined, `config = "flags: ['${FLAG}']"`),
    call("acme/nodes/aws", undefined, `arguments = ["${FLAG}"]`),
  ])("%s", (faulty) => checkFix(faulty, INVALID, mended(faulty), { name }));

  test("is found in a template, and in what the template is given", async () => {
    const machine = (taints: string) =>
      resource("aws_launch_template", `user_data = base64encode(templatefile("node.sh", { taints = "${taints}" }))`);
    await check({ ...tf(machine("a:NoSchedule")), "node.sh": `kubelet ${FLAG},\${taints}\n` }, INVALID);
    const script = { "node.sh": "kubelet --register-with-taints=${taints}\n" };
    await check({ ...tf(machine("a:«NO_SCHEDULE»")), ...script }, INVALID);
    await check({ ...tf(machine("a=b:NoSchedule,«a=c:NoSchedule»")), ...script }, "duplicate-taint");
  });

  test.each([
    "--register-with-taints=${var.unknown}",
    "--register-with-taints=team=${var.unknown}:NoSchedule,${var.unknown}",
    "--register-with-taints=${var.blank}:NoSchedule",
    "--register-with-taints=$TAINTS",
  ])("%s is silent", (flag) =>
    check(tf(block('variable "blank"', 'default = ""'), resource("aws_instance", `user_data = "kubelet ${flag}"`))),
  );

  test("is no fault in a description, or in a machine that is switched off", async () => {
    const text = '"kubelet --register-with-taints=team"';
    await check(
      tf(block('variable "a"', `description = ${text}`), resource("aws_ssm_parameter", `description = ${text}`)),
    );
    await check(tf(resource("aws_instance", "count = 0", `user_data = ${text}`)));
  });
});

describe("an autoscaler tag", () => {
  const TAG = "k8s.io/cluster-autoscaler/node-template/taint";
  const [key, value] = [`"${TAG}/team"`, '"web:«NO_SCHEDULE»"'];

  test.each([
    resource("aws_autoscaling_group_tag", block("tag", `key   = ${key}`, `value = ${value}`)),
    resource("aws_autoscaling_group", block("tag", `key   = ${key}`, `value = ${value}`)),
    resource("aws_autoscaling_group", dynamic("tag", `{ ${key} = ${value} }`, "key   = tag.key", "value = tag.value")),
    resource("aws_autoscaling_group", `tags = [{ key = ${key}, value = ${value} }]`),
    resource(GROUP, `tags = { ${key} = ${value} }`),
    call(
      EKS,
      "~> 20.0",
      object("self_managed_node_groups", `web = { autoscaling_group_tags = { ${key} = ${value} } }`),
    ),
  ])("%s", (faulty) => checkFix(faulty, INVALID, mended(faulty), { name }));

  test("that repeats a node group's effect is reported where it does, with no fix", async () => {
    const tags = (effect: string) =>
      tf(
        block("locals", `taints = { a = ${entry()} }`, 'effects = { NO_SCHEDULE = "NoSchedule" }'),
        call(EKS, "~> 21.0", groups("taints = local.taints")),
        resource(
          "aws_autoscaling_group_tag",
          "for_each = local.taints",
          block("tag", `key   = "${TAG}/\${each.value.key}"`, `value = "\${each.value.value}:${effect}"`),
        ),
      );
    const [finding] = await check(tags("«${each.value.effect}»"), INVALID);
    expect(finding?.fixes).toEqual([]);
    await check(tags("${local.effects[each.value.effect]}"));
  });
});
