import { expect } from "vitest";
import { check as checkAny } from "../support/check";
import { fixed, mapTexts, type Files } from "../support/project";
import { block } from "./project";

export const lines = (...each: readonly string[]) => `${each.join("\n")}\n`;

/** A heredoc as an argument of a top-level block. */
export const heredoc = (...body: readonly string[]) =>
  ["<<-YAML", ...body.map((line) => `  ${line}`), "YAML"].join("\n");

export const release = (...members: readonly string[]) =>
  block('resource "helm_release" "web"', 'chart = "${path.module}/chart"', "", ...members);

export const remoteRelease = (...members: readonly string[]) =>
  block('resource "helm_release" "web"', 'chart = "oci://registry.example/web"', "", ...members);

export const kubectl = (body: string) => block('resource "kubectl_manifest" "web"', `yaml_body = ${body}`);

export const podLines = (...spec: readonly string[]) => [
  "apiVersion: v1",
  "kind: Pod",
  "metadata:",
  "  name: web",
  "spec:",
  ...spec.map((line) => (line.startsWith("%") ? line : `  ${line}`)),
];

/** A chart whose Pod has these lines in its spec. */
export const chart = (...spec: readonly string[]): Files => ({
  "chart/Chart.yaml": lines("apiVersion: v2", "name: web", "version: 0.1.0"),
  "chart/values.yaml": lines("replicas: 1"),
  "chart/templates/pod.yaml": lines(
    ...podLines(
      ...(spec.length > 0
        ? spec
        : ["{{- with .Values.tolerations }}", "tolerations:", "  {{- toYaml . | nindent 4 }}", "{{- end }}"]),
    ),
  ),
});

/** Asserts the one finding, and the edit of its first fix in one file, with either line end. */
export async function checkEdit(files: Files, rule: string, name: string, from: string, to: string, safe?: boolean) {
  for (const newline of ["\n", "\r\n"]) {
    const saved = mapTexts(files, (text) => text.replaceAll("\n", newline));
    const [finding] = await checkAny(saved, rule);
    const before = files[name]?.replace(/[«»]/g, "") ?? "";
    expect(before).toContain(from);
    expect(fixed(saved, finding)[name]).toBe(before.replace(from, () => to).replaceAll("\n", newline));
    if (safe !== undefined) expect(finding?.fixes[0]?.safe).toBe(safe);
  }
}
