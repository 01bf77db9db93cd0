import { describe, expect, test } from "vitest";
import { check, checkMarks } from "../support/check";
import { chart, checkEdit, heredoc, kubectl, lines, podLines } from "./documents";
import { block } from "./project";

const call = (source: string, ...members: readonly string[]) => ({
  "main.tf": block('module "platform"', `source = "${source}"`, "", ...members),
});
const remote = (...members: readonly string[]) => call("example/platform/kubernetes", ...members);
const eks = (...members: readonly string[]) => call("terraform-aws-modules/eks/aws", ...members);

describe("kubectl_manifest", () => {
  test("applies only its first document", () =>
    check({ "main.tf": kubectl(heredoc("---", ...podLines(), "---", ...podLines("tolerations: {key: a}"))) }));

  test("keeps the types of an encoded object", () =>
    checkEdit(
      {
        "main.tf": kubectl(
          'yamlencode({ apiVersion = "v1", kind = "Pod", spec = { tolerations = [{ key = "a", value = «1» }] } })',
        ),
      },
      "toleration-type",
      "main.tf",
      "value = 1",
      'value = "1"',
      true,
    ));

  test("says that an unknown field is dropped", async () => {
    const [finding] = await check(
      { "main.tf": kubectl(heredoc(...podLines("tolerations: [{key: a, «efect»: NoSchedule}]"))) },
      "unknown-field",
    );
    expect(finding?.message).toContain("kubectl_manifest silently drops it");
  });
});

describe("a module that is not on disk", () => {
  test("is refused a toleration that no translation makes valid", () =>
    checkEdit(
      remote('tolerations = [{ key = "a", operator = «"Equals"» }]'),
      "invalid-toleration",
      "main.tf",
      "Equals",
      "Equal",
    ));

  test.each([
    'tolerations = [{ key = "a", value = true, effect = "NoExecute", toleration_seconds = "30" }]',
    'tolerations = [{ effect = "NoSchedule", key = null, operator = "Exists" }, { effect = "NoSchedule" }]',
    'tolerations = [{ key = "a", tolerationSeconds = 5 }]',
    'tolerations = { key = "a", effect = "NoSchedule" }',
    'tolerations = ["a=b:NoSchedule"]',
    'addon = { set = [{ name = "tolerations[0].key", value = "a" }, { name = "tolerations[0].value", value = "true" }] }',
    'script = "echo tolerations: [\\n  a: b: c"',
  ])("may convert, map or complete %s", (argument) => check(remote(argument)));

  test("passes set on to Helm", () =>
    check(
      remote('addon = { set = [{ name = "tolerations[0].effect", value = «"NO_SCHEDULE"» }] }'),
      "invalid-toleration",
    ));

  test("that is known to leave set as it is lets Helm retype a value", () =>
    check(
      call("aws-ia/eks-blueprints-addons/aws", 'a = { set = [{ name = "tolerations[0].key", value = «"true"» }] }'),
      "toleration-type",
    ));

  test("reads a template with variables of its caller", () =>
    check(
      {
        ...remote('addon = { values = [templatefile("a.yaml", { v = 1 })] }'),
        "a.yaml": lines("tolerations:", "  - key: a", "    value: «${v}»"),
      },
      "toleration-type",
    ));
});

describe("a self-managed group of the EKS module", () => {
  const TAINTS = '[{ key = "a", effect = "NO_SCHEDULE" }]';

  test("takes no taints", async () => {
    const [finding] = await check(
      eks(`self_managed_node_groups = { a = { «taints» = ${TAINTS} } }`),
      "misplaced-field",
    );
    expect(finding?.message).toContain("the nodes start untainted");
    await check(eks(`self_managed_node_group_defaults = { «taints» = ${TAINTS} }`), "misplaced-field");
  });

  test("is left alone if nothing is lost", async () => {
    await check(eks("self_managed_node_groups = { a = { taints = [] } }"));
    await check(
      eks(
        `self_managed_node_groups = { a = { taints = ${TAINTS}, bootstrap_extra_args = "--register-with-taints=a:NoSchedule" } }`,
      ),
    );
    await check(remote(`self_managed_node_groups = { a = { taints = ${TAINTS} } }`));
    const shared = block("locals", `groups = { a = { taints = ${TAINTS} } }`, "flags  = local.groups.a.taints");
    await check({ ...eks("self_managed_node_groups = local.groups"), "locals.tf": shared });
  });
});

describe("Bottlerocket's node-taints", () => {
  const table = (...rows: readonly string[]) =>
    eks(`settings = ${heredoc("[settings.kubernetes.node-taints]", ...rows)}`);

  test.each([
    ['a = «"b:NO_EXECUTE"»', "NO_EXECUTE", "NoExecute"],
    ["\"example.com/a\" = «'NoSchedule'»", "'NoSchedule'", '":NoSchedule"'],
  ])("%s is invalid", (row, from, to) => checkEdit(table(row), "invalid-taint", "main.tf", from, to, true));

  test.each(['a = «"b:"»', 'a = «"b:c:NoSchedule"»', '«"a b"» = "b:NoSchedule"'])("%s is invalid", (row) =>
    check(table(row), "invalid-taint"),
  );

  test.each(["a = «[]»", "a = «true»", 'a = ["b:NoSchedule", «1»]', '«nvidia.gpu» = "b:NoSchedule"'])(
    "%s has the wrong type",
    (row) => check(table(row), "taint-type"),
  );

  test("one effect twice is a duplicate", () =>
    checkEdit(table('a = ["b:NoSchedule", «"b:NoSchedule"»]'), "duplicate-taint", "main.tf", ', "b:NoSchedule"', ""));

  test("what is unknown is silent, and hides nothing", () =>
    check(table('a = "${var.x}"', "${var.x}", "b = ${var.x}", 'c = «"b:Never"»', '"${var.x}" = "x"'), "invalid-taint"));

  test("is found inline, in user data and in a Karpenter node class", async () => {
    await check(eks(`settings = ${heredoc('node-taints = { a = «"b:Never"» }')}`), "invalid-taint");
    const settings = lines(
      "[settings.kubernetes]",
      "max-pods = ${pods}",
      "[settings.kubernetes.node-taints]",
      'a = «"b:Never"»',
    );
    const machine = block(
      'resource "aws_launch_template" "a"',
      'user_data = base64encode(templatefile("a.toml", { pods = var.x }))',
    );
    await check({ "main.tf": machine, "a.toml": settings }, "invalid-taint");
    const nodeClass = ["apiVersion: karpenter.k8s.aws/v1", "kind: EC2NodeClass", "spec:", "  userData: |"];
    await check(
      { "main.tf": kubectl(heredoc(...nodeClass, "    [settings.kubernetes.node-taints]", '    a = «"b:Never"»')) },
      "invalid-taint",
    );
  });

  test("is found in the call of a local module, whatever that does with it", () =>
    check(call("./nodes", `settings = ${heredoc('node-taints.a = «"b:Never"»')}`), "invalid-taint"));

  test("text that is no TOML is not checked", () =>
    checkMarks(table('a = "b:NoSchedule"', '«a = "b:NoExecute"»'), "not-checked"));
});

test("an Application that Terraform applies is judged with the local chart that it names", async () => {
  const application = (value: string) =>
    lines(
      "apiVersion: argoproj.io/v1alpha1",
      "kind: Application",
      `spec: {source: {repoURL: r, path: chart, helm: {valuesObject: {tolerations: ${value}}}}}`,
    );
  const byName = chart("tolerations:", "  - {{ toJson .Values.tolerations }}");
  const files = { "main.tf": kubectl('file("app.yaml")'), "chart/values.yaml": "tolerations: {key: b}\n" };
  await check({ ...byName, ...files, "app.yaml": application("{key: a, operator: Exists}") });
  await check({ ...byName, ...files, "app.yaml": application("{key: a, operator: «Exist»}") }, "invalid-toleration");
});
