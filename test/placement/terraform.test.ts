import { describe, expect, test } from "vitest";
import { checkRepair, COPIED } from "../helm/chart";
import { check } from "../support/check";
import { indented, lines } from "../support/manifests";
import { BATCH, DEDICATED, nodePool, PINNED, SELECTING, TOLERATING, verdicts, worker } from "./platform";

const RULE = "untolerated-taint";

const typed = (...spec: readonly string[]) => ({
  ...BATCH,
  "main.tf": lines(
    'resource "kubernetes_deployment_v1" "worker" {',
    "  metadata {",
    '    name = "worker"',
    "  }",
    "  spec {",
    "    template {",
    "      spec {",
    ...indented(8, spec).map((line) => line.trimEnd()),
    "      }",
    "    }",
    "  }",
    "}",
  ),
});
const BLOCK = [
  "toleration {",
  '  key      = "dedicated"',
  '  operator = "Equal"',
  '  value    = "batch"',
  '  effect   = "NoSchedule"',
  "}",
];
const SELECTOR = 'node_selector = { pool = "batch" }';
const marked = (text: string) => text.replace('pool = "batch"', "«$&»");

describe("a typed resource", () => {
  test("gets a toleration block", async () => {
    await checkRepair(typed(marked(SELECTOR)), RULE, typed(SELECTOR, ...BLOCK));
  });

  test("is pinned by its affinity", async () => {
    const blocks = [
      "affinity",
      "node_affinity",
      "required_during_scheduling_ignored_during_execution",
      "node_selector_term",
    ];
    const expression = ["«match_expressions {", 'key = "pool"', 'operator = "In"', 'values = ["batch"]', "}»"];
    await check(typed(...blocks.map((name) => `${name} {`), ...expression, ...blocks.map(() => "}")), RULE);
  });

  test("has a near miss corrected", async () => {
    await checkRepair(
      typed(...BLOCK.map((line) => line.replace('"batch"', '«"Batch"»'))),
      "near-miss-toleration",
      typed(...BLOCK),
    );
  });

  test("may be given any toleration by a collection that is unknown", async () => {
    const dynamic = [
      'dynamic "toleration" {',
      "for_each = data.x.y.all",
      "content {",
      "key = toleration.value.key",
      "}",
      "}",
    ];
    expect(await verdicts(typed(SELECTOR, ...dynamic))).toEqual({ "Deployment worker": "unknown" });
  });

  test("is in the index with no selector and no toleration", async () => {
    expect(await verdicts(typed("host_pid = true"))).toEqual({ "Deployment worker": "blocked" });
  });
});

describe("a document", () => {
  const heredoc = (text: string) =>
    `resource "kubectl_manifest" "it" {\n  yaml_body = <<-YAML\n${lines(...indented(4, [text]))}  YAML\n}\n`;

  test("in a kubectl_manifest gets its toleration there", async () => {
    await checkRepair({ ...BATCH, "main.tf": heredoc(worker(...PINNED)) }, RULE, {
      "main.tf": heredoc(worker(...SELECTING, ...TOLERATING)),
    });
  });

  test("is not applied if it follows another in one kubectl_manifest", async () => {
    const untainted = nodePool("b", "pool: batch").replace(/.*taints.*/, "      a: b");
    const later = worker(...SELECTING).replace("name: worker", "name: later");
    const body = ["", worker(...SELECTING), untainted, later].join("---\n");
    expect(await verdicts({ ...BATCH, "main.tf": heredoc(body) })).toEqual({ "Deployment worker": "blocked" });
  });

  test("may be an untainted pool", async () => {
    await check({
      ...BATCH,
      "app.yaml": worker(...SELECTING),
      "main.tf": heredoc(nodePool("b", "pool: batch").replace(/.*taints.*/, "      a: b")),
    });
  });

  test("in a template is one pool, with the values that fill it", async () => {
    const files = {
      "main.tf":
        'resource "kubectl_manifest" "it" {\n  yaml_body = templatefile("${path.module}/pool.yaml", { name = "batch" })\n}\n',
      "pool.yaml": nodePool('"${name}"', 'pool: "${name}"', DEDICATED),
      "app.yaml": worker(...PINNED),
    };
    await check(files, RULE);
    expect(await verdicts(files)).toEqual({ "Deployment worker": "blocked" });
  });

  test("in a kubernetes_manifest gets an object", async () => {
    const spec = `spec = { containers = [], ${marked('nodeSelector = { pool = "batch" }')} }`;
    await check(
      {
        ...BATCH,
        "main.tf": `resource "kubernetes_manifest" "it" {\n  manifest = { apiVersion = "batch/v1", kind = "Job", spec = { template = { ${spec} } } }\n}\n`,
      },
      RULE,
    );
  });
});

describe("a helm_release", () => {
  const chart = (values: string) => ({
    ...BATCH,
    "app/Chart.yaml": "apiVersion: v2\nname: app\nversion: 1.0.0\n",
    "app/values.yaml": values,
    "app/templates/app.yaml": worker("nodeSelector: {{ toJson .Values.nodeSelector }}", ...COPIED),
  });
  const release = (name: string, ...body: readonly string[]) => ({
    "main.tf": lines(
      'resource "helm_release" "app" {',
      '  name  = "app"',
      `  chart = "${name}"`,
      ...indented(2, body),
      "}",
    ),
  });
  const values = (...yaml: readonly string[]) => ["values = [<<-YAML", ...indented(2, yaml), "YAML", "]"];

  test("of a local chart gets the toleration in its own values", async () => {
    await checkRepair(
      { ...chart("nodeSelector: {}\ntolerations: []\n"), ...release("./app", ...values(...PINNED)) },
      RULE,
      release("./app", ...values(...SELECTING, ...TOLERATING)),
    );
  });

  test("may complete the chart's defaults", async () => {
    await check({ ...chart(lines(...SELECTING, "tolerations: []")), ...release("./app", ...values(...TOLERATING)) });
  });

  test("of a remote chart can miss a taint", async () => {
    const given = values("tolerations:", "  - key: dedicated", "    value: «Batch»");
    await check(
      { ...BATCH, ...release("remote", 'repository = "oci://example.com/charts"', ...given) },
      "near-miss-toleration",
    );
  });
});
