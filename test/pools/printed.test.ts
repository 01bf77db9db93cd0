// Pools that a chart prints, or that Terraform applies.
import { describe, test } from "vitest";
import { checkRepair } from "../helm/chart";
import { check } from "../support/check";
import { lines } from "../support/manifests";
import { checkEdit, heredoc, kubectl } from "../terraform/documents";
import { block } from "../terraform/project";
import { ACK, EKSCTL, KARPENTER, KOPS, kops, object, userData } from "./documents";

const chart = (values: string, template: string) => ({
  "Chart.yaml": lines("apiVersion: v2", "name: pools", "version: 1.0.0"),
  "values.yaml": lines(values),
  "templates/pool.yaml": template,
});

describe("in a chart", () => {
  const COPIED = "  taints: {{- toYaml .Values.taints | nindent 4 }}";
  const copying = (type: string) => object(type, "spec:", COPIED);
  const unmanaged = object(EKSCTL, "nodeGroups:", "- name: a", COPIED);
  const talos = lines("machine:", COPIED.replace("taints", "nodeTaints"));
  const built = object(
    KOPS,
    "spec:",
    "  taints:",
    "    {{- range .Values.taints }}",
    "    - {{ .key }}={{ .value }}:{{ .effect }}",
    "    {{- end }}",
  );
  const joined = userData('kubelet --register-with-taints={{ join "," .Values.taints }}');

  test.each([
    ["strings", copying(KOPS), '["a:%"]'],
    ["a table", unmanaged, '{a: "b:%"}'],
    ["maps where a table would do", unmanaged, "[{key: a, effect: %}]"],
    ["Talos' table", talos, "{a: %}"],
    ["strings made of maps", built, "[{key: a, value: b, effect: %}]"],
    ["a flag made of strings", joined, '["a:NoSchedule", "b:%"]'],
  ])("%s are judged in the values", async (_, template, taints) => {
    const having = (effect: string) => chart(`taints: ${taints.replace("%", effect)}`, template);
    await check(having("NoExecute"));
    await check(chart(`taints: ${taints.startsWith("[") ? "[]" : "{}"}`, template));
    await checkRepair(having("«NO_EXECUTE»"), "invalid-taint", having("NoExecute"));
  });

  test("a cloud's spelling is wanted in the values", async () => {
    const having = (effect: string) => chart(`taints: [{key: a, effect: ${effect}}]`, copying(ACK));
    await check(chart("taints: []", copying(ACK)));
    await checkRepair(having("«NoExecute»"), "invalid-taint", having("NO_EXECUTE"));
  });

  test.each([
    [copying(KOPS), "taints: [«{key: a, effect: NoExecute}»]", 'taints: ["a:NoExecute"]'],
    [copying(KOPS), "«taints»: {a: NoExecute}", 'taints: ["a:NoExecute"]'],
    [talos, '«taints»: ["a:NoExecute"]', 'taints: {a: ":NoExecute"}'],
  ])("a wrong form is repaired in the values: %#", (template, faulty, repaired) =>
    checkRepair(chart(faulty, template), "taint-type", chart(repaired, template)),
  );

  test("a flag is judged in the template, around what is unknown", () => {
    const having = (effect: string) =>
      chart(
        "",
        userData("echo start", `kubelet --register-with-taints=team={{ .Release.Name }}:${effect},{{ .Values.more }}`),
      );
    return checkRepair(having("«NO_EXECUTE»"), "invalid-taint", having("NoExecute"));
  });

  test("Karpenter's two lists are unique together", () =>
    check(
      chart(
        "taints: [«{key: a, effect: NoSchedule}»]",
        object(
          KARPENTER,
          "spec:",
          "  template:",
          "    spec:",
          "      startupTaints: [{key: a, effect: NoSchedule}]",
          "      taints: {{ toJson .Values.taints }}",
        ),
      ),
      "duplicate-taint",
    ));
});

describe("in Terraform", () => {
  const applying = (document: string) => ({ "main.tf": kubectl(heredoc(...document.trimEnd().split("\n"))) });
  const manifest = (type: string, spec: string) => {
    const [apiVersion, kind] = type.split(" ");
    const given = `manifest = { apiVersion = "${apiVersion}", kind = "${kind}", spec = ${spec} }`;
    return { "main.tf": block('resource "kubernetes_manifest" "pool"', given) };
  };

  test.each([
    ["strings in kubectl_manifest", applying(kops('["a:«NO_EXECUTE»"]'))],
    ["user data in kubectl_manifest", applying(userData("kubelet --register-with-taints=a=${var.team}:«NO_EXECUTE»"))],
    ["strings in kubernetes_manifest", manifest(KOPS, '{ taints = ["a:«NO_EXECUTE»"] }')],
    ["a string with an unknown part", manifest(KOPS, '{ taints = ["a=${var.team}:«NO_EXECUTE»"] }')],
    [
      "a flag in kubernetes_manifest",
      manifest("example.com/v1 Class", '{ args = "--register-with-taints=a:«NO_EXECUTE» --v=2" }'),
    ],
  ])("%s", (_, files) => checkEdit(files, "invalid-taint", "main.tf", "NO_EXECUTE", "NoExecute", true));

  test.each([
    [KOPS, '{ taints = ["a=:NoSchedule", "b={{ team }}:NoSchedule"] }'],
    [ACK, '{ tags = { "k8s.io/cluster-autoscaler/node-template/taint/a" = ":NoSchedule" } }'],
  ])("an empty or unfilled part of a string is no fault in %s", (type, spec) => check(manifest(type, spec)));

  test("a cloud's spelling is wanted", () =>
    checkEdit(
      manifest(ACK, '{ taints = [{ key = "a", effect = «"NoExecute"» }] }'),
      "invalid-taint",
      "main.tf",
      "NoExecute",
      "NO_EXECUTE",
    ));
});
