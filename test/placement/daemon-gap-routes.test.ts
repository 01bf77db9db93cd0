// daemonset-gap and its fix, through charts, overlays and Terraform.
import { describe, expect, test } from "vitest";
import { COPIED } from "../helm/chart";
import { verifyFixes } from "../support/check";
import { indented, lines } from "../support/manifests";
import { fixed, Project, type Files } from "../support/project";
import { daemon, found, INFO, POOLS, RULE, running, WARNING } from "./daemons";
import { TOLERATING } from "./platform";

const KEPT = ["tolerations:", "  - key: other", "    operator: Exists"];
const BOTH = [...KEPT, ...TOLERATING.slice(1)];

/** Asserts where the one finding is, and gives the files that its fix changes. */
async function repaired(own: Files, place: string) {
  const files: Files = { ...POOLS, ...own };
  const project = await Project.open(files);
  expect(project.summary()).toEqual([`${place} ${RULE}`]);
  const findings = project.verifiedFindings();
  await verifyFixes(files, findings);
  return Object.fromEntries(Object.entries(fixed(files, findings[0])).filter(([name, text]) => text !== files[name]));
}

const chart = (values: string, template = daemon(...COPIED), folder = "app") => ({
  [`${folder}/Chart.yaml`]: "apiVersion: v2\nname: app\nversion: 1.0.0\n",
  [`${folder}/values.yaml`]: values,
  [`${folder}/templates/app.yaml`]: template,
});

describe("in a chart", () => {
  test("the defaults get the toleration, if there are no other values", async () => {
    expect(await repaired(chart("tolerations: []\n"), "app/templates/app.yaml:2")).toEqual({
      "app/values.yaml": lines(...TOLERATING),
    });
  });

  test("else those do, with the default entries that their list replaces", async () => {
    const files = { ...chart(lines(...KEPT)), "app/values-prod.yaml": "level: warn\n" };
    expect(await repaired(files, "app/values.yaml:2")).toEqual({
      "app/values-prod.yaml": lines("level: warn", ...BOTH),
    });
  });

  test("a list that replaces a default which tolerates everything is where the finding is", async () => {
    const files = { ...chart("tolerations: [{ operator: Exists }]\n"), "app/values-prod.yaml": lines(...KEPT) };
    expect(await repaired(files, "app/values-prod.yaml:2")).toEqual({ "app/values-prod.yaml": lines(...BOTH) });
  });

  test("the template gets it, if no value reaches the list", async () => {
    expect(await repaired(chart("", daemon()), "app/templates/app.yaml:2")).toEqual({
      "app/templates/app.yaml": daemon(...TOLERATING),
    });
  });

  test.each(["\n", "\r\n"])("above its containers, if it has actions (%j)", async (newline) => {
    const spec = [running("{{ .Values.image }}"), "{{- if .Values.onHost }}", "hostPID: true", "{{- end }}"];
    const template = (...own: readonly string[]) => daemon(...own, ...spec).replaceAll("\n", newline);
    expect(await repaired(chart("image: app\nonHost: true\n", template()), "app/templates/app.yaml:2")).toEqual({
      "app/templates/app.yaml": template(...TOLERATING),
    });
  });

  test("but not if another branch has a list", async () => {
    const template = daemon("{{- if .Values.anywhere }}", ...KEPT, "{{- end }}");
    const findings = (await Project.open({ ...POOLS, ...chart("anywhere: false\n", template) })).findings();
    expect(findings).toMatchObject([{ rule: RULE, fixes: [] }]);
  });

  test("a vendored subchart is reported at its name, and mended in its parent's values", async () => {
    const dependencies = ["dependencies:", "  - { name: app, version: 1.0.0, repository: https://example.com }"];
    const files = {
      "top/Chart.yaml": lines("apiVersion: v2", "name: top", "version: 1.0.0", ...dependencies),
      "top/values.yaml": "app:\n  level: warn\n",
      ...chart(lines(...KEPT), undefined, "top/charts/app"),
    };
    expect(await repaired(files, "top/Chart.yaml:5")).toEqual({
      "top/values.yaml": lines("app:", ...indented(2, ["level: warn", ...BOTH])),
    });
  });

  test("the values of Terraform's release get it", async () => {
    const release = lines(
      'resource "helm_release" "app" {',
      '  name   = "app"',
      '  chart  = "${path.module}/app"',
      '  values = [file("${path.module}/given.yaml")]',
      "}",
    );
    const files = { ...chart("tolerations: []\n"), "main.tf": release, "given.yaml": "level: warn\n" };
    expect(await repaired(files, "app/templates/app.yaml:2")).toEqual({
      "given.yaml": lines("level: warn", ...TOLERATING),
    });
  });

  test.each([
    ["{{ .Values.kind }}", "kind: DaemonSet", WARNING],
    ["{{ .Values.kind }}", "kind: Deployment", []],
    ['{{ .Values.kind | replace "d" "D" | replace "set" "Set" }}', "kind: daemonset", WARNING],
  ])("the kind %s and the image may come from values (%s)", async (kind, values, expected) => {
    const template = daemon(running("{{ .Values.image }}:{{ .Chart.Version }}")).replace("DaemonSet", kind);
    expect(await found({ ...POOLS, ...chart(lines(values, "image: grafana/promtail"), template) })).toEqual(expected);
  });
});

describe("in a kustomization", () => {
  const base = (text: string) => ({ "base/app.yaml": text, "base/kustomization.yaml": "resources: [app.yaml]\n" });
  const overlay = (patch: string) => ({
    "prod/kustomization.yaml": lines(
      "resources: [../base]",
      "patches:",
      "  - path: patch.yaml",
      "    target: { kind: DaemonSet }",
    ),
    "prod/patch.yaml": patch,
  });

  test("the base gets the toleration", async () => {
    const files = { ...base(daemon()), "prod/kustomization.yaml": "resources: [../base]\n" };
    expect(await repaired(files, "base/app.yaml:2")).toEqual({ "base/app.yaml": daemon(...TOLERATING) });
  });

  test("or the patch that replaces its list", async () => {
    const files = { ...base(daemon("tolerations: [{ operator: Exists }]")), ...overlay(daemon(...KEPT)) };
    expect(await repaired(files, "prod/patch.yaml:10")).toEqual({ "prod/patch.yaml": daemon(...BOTH) });
  });

  test("or a new patch, after one that removes the list", async () => {
    const removal = "- { op: remove, path: /spec/template/spec/tolerations }\n";
    const changed = await repaired({ ...base(daemon(...TOLERATING)), ...overlay(removal) }, "base/app.yaml:2");
    expect(changed).toEqual({ "prod/kustomization.yaml": expect.stringContaining("key: dedicated") });
  });

  test("a patch may add what is missing", async () => {
    expect(await found({ ...POOLS, ...base(daemon()), ...overlay(daemon(...TOLERATING)) })).toEqual([]);
  });
});

describe("in Terraform", () => {
  const typed = (...spec: readonly string[]) => ({
    "main.tf": lines(
      'resource "kubernetes_daemon_set_v1" "app" {',
      '  metadata { name = "app" }',
      "  spec {",
      "    template {",
      "      spec {",
      ...indented(8, spec),
      "      }",
      "    }",
      "  }",
      "}",
    ),
  });
  const APP = 'container { image = "app" }';
  const CRITICAL = 'priority_class_name = "system-node-critical"';

  test("a resource gets a block", async () => {
    expect(await repaired(typed(APP), "main.tf:1")).toEqual({
      "main.tf": expect.stringMatching(/toleration \{\s+key += "dedicated"\s+operator += "Equal"\s+value += "batch"/),
    });
  });

  test.each([
    [[APP], INFO],
    [[APP, CRITICAL], WARNING],
    [['container { image = "${data.a.b.registry}/promtail:${data.a.b.tag}" }'], WARNING],
    [['container { image = "${data.a.b.prefix}promtail:3" }'], INFO],
    [[APP, CRITICAL, "volume {", '  host_path { path = "/var/lib/kubelet/device-plugins" }', "}"], []],
  ])("%j is weighed", async (spec, expected) => {
    expect(await found({ ...POOLS, ...typed(...spec) })).toEqual(expected);
  });

  test("a manifest in a string gets an entry", async () => {
    const text = (body: string) => `resource "kubectl_manifest" "app" {\n  yaml_body = <<YAML\n${body}YAML\n}\n`;
    expect(await repaired({ "main.tf": text(daemon()) }, "main.tf:4")).toEqual({
      "main.tf": text(daemon(...TOLERATING)),
    });
  });
});
