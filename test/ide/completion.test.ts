import { describe, expect, test } from "vitest";
import { applyChanges } from "../../server/src/base/span";
import { completeAt } from "../../server/src/ide/completion/complete";
import { deployment, lines, pod, tainted, tolerating } from "../support/manifests";
import type { Files } from "../support/project";
import { aksPool, charted, eksGroup, eksModule, openAt, POOLS, terraformPod, withCrlf } from "./platform";

const GPU = "gpu=a100:NoSchedule";
const READY = [GPU, "spot:NoExecute"];
const FIELDS = ["key", "operator", "value", "effect", "tolerationSeconds"];
const BLOCK_FIELDS = [...FIELDS.slice(0, -1), "toleration_seconds"];
const EFFECTS = ["NoSchedule", "PreferNoSchedule", "NoExecute"];
const CLOUD_EFFECTS = ["NO_SCHEDULE", "PREFER_NO_SCHEDULE", "NO_EXECUTE"];

const yaml = (text: string) => ({ "a.yaml": text });
const hcl = (text: string) => ({ "tf/main.tf": text });
const manifest = (list: string) =>
  hcl(
    lines(
      'resource "kubernetes_manifest" "a" {',
      "  manifest = {",
      '    apiVersion = "apps/v1"',
      '    kind = "Deployment"',
      `    spec = { template = { spec = { tolerations = ${list} } } }`,
      "  }",
      "}",
    ),
  );
const release = (...body: readonly string[]) =>
  hcl(lines('resource "helm_release" "a" {', '  chart = "remote"', ...body, "}"));
const kops = (entry: string) =>
  yaml(lines("apiVersion: kops.k8s.io/v1alpha2", "kind: InstanceGroup", "spec:", "  taints:", `  ${entry}`));
const DYNAMIC = terraformPod(
  'dynamic "toleration" {',
  "  for_each = var.allowed",
  "  content {",
  "    key    = toleration.value.key",
  "    effect = toleration.value.effect",
  "  }",
  "}",
);

async function complete(files: Files, isUnasked = false) {
  const { workspace, point, project, name } = await openAt(files);
  const before = project.text(name);
  const completion = await completeAt(workspace, point, isUnasked);
  expect(project.text(name)).toBe(before);
  const accept = (label: string) => {
    const { text, after = "" } = completion!.suggestions.find((each) => each.label === label)!.insertion;
    project.edit(name, applyChanges(before, [...completion!.repairs, { ...completion!.replaces, text: text + after }]));
    return project.text(name);
  };
  return { labels: completion?.suggestions.map(({ label }) => label) ?? [], accept, project };
}

const bothLineEnds = (files: Files) => [{ ...POOLS, ...files }, withCrlf({ ...POOLS, ...files })];

describe("offers", () => {
  test.each<[string, Files, string[]]>([
    ["a new entry", yaml(tolerating("- ‸")), [...FIELDS, ...READY]],
    ["a half-typed name", yaml(tolerating("- ke‸")), [...FIELDS, ...READY]],
    [
      "only what is missing",
      yaml(tolerating("- key: a", "  ‸", "  value: b", "- effect: NoExecute")),
      ["operator", "effect", "tolerationSeconds"],
    ],
    [
      "the last field",
      yaml(tolerating("- key: a", "  operator: Equal", "  value: b", "  effect: NoExecute", "  to‸")),
      ["tolerationSeconds"],
    ],
    ["a name that is there", yaml(tolerating("- key: a", "  eff‸ct: NoExecute")), FIELDS.slice(1)],
    [
      "no taint that is tolerated",
      yaml(tolerating("- {key: gpu, operator: Exists}", "- ‸")),
      [...FIELDS, "spot:NoExecute"],
    ],
    ["dashes level with the name", yaml(pod("tolerations:", "- key: a", "  effect: ‸")), EFFECTS],
    ["operators", yaml(tolerating("- key: a", "  operator: Ex‸")), ["Equal", "Exists"]],
    ["the values of a key", yaml(tolerating("- key: gpu", "  value: ‸")), ["a100"]],
    ["after an emoji", yaml(pod("# 🚀", 'tolerations: [{value: "🚀", key: a, effect: ‸}]')), EFFECTS],
    ["flow style that is not closed", yaml(pod("tolerations: [{key: a, ‸", "hostPID: true")), FIELDS.slice(1)],
    ["a taint's fields", yaml(tainted("- ‸")), ["key", "value", "effect", "timeAdded"]],
    ["an unknown receiver", yaml(lines("app:", "  tolerations:", "    - key: a", "      ‸")), FIELDS.slice(1)],
    [
      "a cloud's spelling",
      yaml(
        lines(
          "apiVersion: eks.services.k8s.aws/v1alpha1",
          "kind: Nodegroup",
          "spec:",
          "  taints:",
          "  - key: a",
          "    effect: ‸",
        ),
      ),
      CLOUD_EFFECTS,
    ],
    ["a string's effect", kops("- a=b:‸"), EFFECTS],
    ["a string's value", kops('- "gpu=‸'), ["a100"]],
    ["a table's effect", yaml(lines("version: v1alpha1", "machine:", "  nodeTaints:", '    a: "b:No‸"')), EFFECTS],
    [
      "JSON",
      { "a.json": '{"apiVersion": "v1", "kind": "Pod", "spec": {"tolerations": [{"key": "a", "‸"}]}}' },
      FIELDS.slice(1),
    ],
    ["values", charted("tolerations:\n  - key: a\n    effect: ‸\n"), EFFECTS],
    ["values under any name", charted("rules:\n  - effect: ‸\n", ["tolerations: {{ toJson .Values.rules }}"]), EFFECTS],
    [
      "a template",
      charted("", ["{{- if .Values.on }}", "tolerations:", "  - key: {{ .Values.key }}", "    ‸", "{{- end }}"]),
      FIELDS.slice(1),
    ],
    ["an empty block", hcl(terraformPod("toleration {‸}")), [...BLOCK_FIELDS, ...READY]],
    ["a block", hcl(terraformPod("toleration {", '  key = "a" # value = b', "  tol‸", "}")), BLOCK_FIELDS.slice(1)],
    ["an open string", hcl(terraformPod("toleration {", '  effect = "‸', "}")), EFFECTS],
    ["an open block", hcl(terraformPod("toleration {", "  effect = ‸")), EFFECTS],
    ["a cloud's block", hcl(eksGroup('key = "a"', 'effect = "‸')), CLOUD_EFFECTS],
    ["a taint under a name", hcl(eksModule('{ one = { key = "a", ‸ } }')), ["value", "effect"]],
    ["a string in a list", hcl(aksPool('["a=b:‸"]')), EFFECTS],
    [
      "the kubelet's flag",
      hcl(
        'resource "aws_launch_template" "a" {\n  user_data = base64encode("bootstrap.sh --register-with-taints=a=b:‸")\n}\n',
      ),
      EFFECTS,
    ],
    [
      "a resource that is switched off",
      hcl(terraformPod("toleration {", '  effect = "‸"', "}").replace("{\n", "{\n  count = 0\n")),
      EFFECTS,
    ],
    ["a new block", hcl(terraformPod("tol‸")), READY],
    [
      "a typed variable",
      hcl(
        `${DYNAMIC}variable "allowed" {\n  type = list(object({ key = string, effect = string }))\n  default = [{ effect = "‸", key = "a" }]\n}\n`,
      ),
      EFFECTS,
    ],
    [
      "a heredoc",
      release("  values = [<<-EOT", "    tolerations:", "      - key: a", "        effect: ‸", "  EOT", "  ]"),
      EFFECTS,
    ],
    [
      "a set value",
      release(
        "  set {",
        '    name  = "tolerations[0].key"',
        '    value = "a"',
        "  }",
        "  set {",
        '    name  = "tolerations[0].effect"',
        '    value = "‸"',
        "  }",
      ),
      EFFECTS,
    ],
  ])("%s", async (_, files, labels) => {
    for (const each of bothLineEnds(files)) expect((await complete(each)).labels).toEqual(labels);
  });

  test("the keys in scope first, and the cluster's own only to a toleration", async () => {
    const { labels } = await complete({ ...POOLS, ...yaml(tolerating("- key: ‸")) });
    expect(labels.slice(0, 3)).toEqual(["gpu", "spot", "node.kubernetes.io/not-ready"]);
    const forTaint = await complete({ ...POOLS, ...yaml(tainted("- key: ‸")) });
    expect(forTaint.labels).toContain("nvidia.com/gpu");
    expect(forTaint.labels).not.toContain("node.kubernetes.io/not-ready");
  });

  test.each<[string, Files]>([
    ["beside the list", yaml(pod("tolerations:", "  - effect: NoExecute", "‸"))],
    [
      "in an affinity",
      yaml(pod("tolerations: [{effect: NoExecute}]", "affinity:", "  matchExpressions:", "    - key: ‸")),
    ],
    ["in a comment", yaml(tolerating("- key: a", "  # effect: ‸"))],
    [
      "in a look-alike",
      yaml(
        lines(
          "apiVersion: cluster.open-cluster-management.io/v1",
          "kind: Placement",
          "spec:",
          "  tolerations:",
          "  - ‸",
        ),
      ),
    ],
    [
      "in a policy",
      hcl(lines('data "aws_iam_policy_document" "a" {', "  statement {", '    effect = "‸"', "  }", "}")),
    ],
    ["for a reference", hcl(terraformPod("toleration {", "  effect = var.‸", "}"))],
    ["in a pod's spec", hcl(terraformPod("‸"))],
  ])("nothing %s", async (_, files) => {
    expect((await complete({ ...POOLS, ...files })).labels).toEqual([]);
  });

  test("the taints of a file that the half-typed line spoils", async () => {
    const { labels } = await complete(hcl(aksPool('["a:NoExecute"]') + terraformPod("tol‸")));
    expect(labels).toEqual(["a:NoExecute"]);
  });

  test("keys at the start of a string that goes on", async () => {
    const { accept } = await complete({ ...POOLS, ...hcl(aksPool('["g‸=b:NoSchedule"]')) });
    expect(accept("gpu")).toBe(aksPool('["gpu=b:NoSchedule"]'));
  });

  test("nothing for a space that only indents", async () => {
    expect((await complete(yaml(tolerating("- key: a", "  ‸")), true)).labels).toEqual([]);
    expect((await complete(yaml(tolerating("- effect: ‸")), true)).labels).toEqual(EFFECTS);
  });
});

describe("writes", () => {
  const BLOCK_STYLE = ["- key: gpu", "  operator: Equal", "  value: a100", "  effect: NoSchedule"];
  const FLOW = "{key: gpu, operator: Equal, value: a100, effect: NoSchedule}";
  const OBJECT = '{ key = "gpu", operator = "Equal", value = "a100", effect = "NoSchedule" }';
  const BLOCK = terraformPod(
    "toleration {",
    '  key      = "gpu"',
    '  operator = "Equal"',
    '  value    = "a100"',
    '  effect   = "NoSchedule"',
    "}",
  );
  const JSON_POD = '{"apiVersion": "v1", "kind": "Pod", "spec": {"tolerations": […]}}';
  const heredoc = (...text: readonly string[]) => release("  values = [<<-EOT", ...text, "  EOT", "  ]");
  const VALUES = lines("tolerations:", ...BLOCK_STYLE.map((line) => `  ${line}`));

  test.each<[string, Files, string, string]>([
    ["an entry after a dash", yaml(tolerating("- gp‸")), GPU, tolerating(...BLOCK_STYLE)],
    ["an entry after a bare dash", yaml(tolerating("-‸")), GPU, tolerating(...BLOCK_STYLE)],
    [
      "an entry with its dash",
      yaml(deployment("tolerations:", "  ‸")),
      GPU,
      deployment("tolerations:", ...BLOCK_STYLE.map((line) => `  ${line}`)),
    ],
    [
      "an entry between others",
      yaml(pod("tolerations: [{key: a} ‸{key: b}]".replace("} ", "}, "))),
      GPU,
      pod(`tolerations: [{key: a}, ${FLOW},{key: b}]`),
    ],
    ["an entry in braces", yaml(pod("tolerations: [{‸}]")), GPU, pod(`tolerations: [${FLOW}]`)],
    ["an entry in empty values", charted("tolerations: [‸]\n"), GPU, `tolerations: [${FLOW}]\n`],
    ["an entry below empty values", charted("tolerations: []\n  - ‸\n"), GPU, VALUES],
    ["a block", hcl(terraformPod("tole‸")), GPU, BLOCK],
    ["the body of a block", hcl(terraformPod("toleration {", "  ‸", "}")), GPU, BLOCK],
    ["the body of a block on one line", hcl(terraformPod("toleration {‸}")), GPU, BLOCK],
    ["an object", manifest("[‸]"), GPU, manifest(`[${OBJECT}]`)["tf/main.tf"]],
    [
      "an object, and the comma before it",
      manifest('[\n{ key = "a" }\n‸\n]'),
      GPU,
      manifest(`[\n{ key = "a" },\n${OBJECT},\n]`)["tf/main.tf"],
    ],
    [
      "the quote that closes",
      hcl(terraformPod("toleration {", '  key = "a"', '  effect = "No‸', "}")),
      "NoExecute",
      terraformPod("toleration {", '  key = "a"', '  effect = "NoExecute"', "}"),
    ],
    ["the body of a block, from its first line", hcl(terraformPod("toleration {‸", "}")), GPU, BLOCK],
    [
      "a field below the brace of its block",
      hcl(terraformPod("toleration {‸", '  operator = "Exists"', "}")),
      "key",
      terraformPod("toleration {", '  key = ""', '  operator = "Exists"', "}"),
    ],
    [
      "a field and the comma after it",
      { "a.json": JSON_POD.replace("…", '{‸ "operator": "Exists"}') },
      "key",
      JSON_POD.replace("…", '{"key": "", "operator": "Exists"}'),
    ],
    [
      "a field between quotes",
      { "a.json": JSON_POD.replace("…", '{"operator": "Exists", "k‸"}') },
      "key",
      JSON_POD.replace("…", '{"operator": "Exists", "key": ""}'),
    ],
    [
      "another name for a field",
      { "a.json": JSON_POD.replace("…", '{"k‸": "a"}') },
      "key",
      JSON_POD.replace("…", '{"key": "a"}'),
    ],
    [
      "JSON in a heredoc of JSON",
      heredoc('{"tolerations": [‸]}'),
      GPU,
      heredoc(`{"tolerations": [${FLOW.replace(/\w+/g, '"$&"')}]}`)["tf/main.tf"],
    ],
    [
      "the tabs of a heredoc's margin",
      heredoc("\ttolerations:", "\t- ‸"),
      GPU,
      heredoc("\ttolerations:", ...BLOCK_STYLE.map((line) => `\t${line}`))["tf/main.tf"],
    ],
    [
      "a space before a comment",
      yaml(tolerating("- key: a", "  effect: ‸# why")),
      "NoExecute",
      tolerating("- key: a", "  effect: NoExecute # why"),
    ],
    ["a string's part", kops("- a=b:No‸"), "NoExecute", kops("- a=b:NoExecute")["a.yaml"]],
  ])("%s", async (_, files, label, text) => {
    for (const [index, each] of bothLineEnds(files).entries()) {
      const { accept, project } = await complete(each);
      expect(accept(label)).toBe(index === 0 ? text : text.replaceAll("\n", "\r\n"));
      expect(project.findings().filter(({ severity }) => severity === "error")).toEqual([]);
    }
  });

  test("quotes around a value that YAML would retype", async () => {
    const { accept } = await complete({
      "n.yaml": tainted('- {key: a, value: "true", effect: NoSchedule}'),
      ...yaml(tolerating("- ‸")),
    });
    expect(accept("a=true:NoSchedule")).toContain('value: "true"');
  });
});
