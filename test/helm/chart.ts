import { expect } from "vitest";
import { check } from "../support/check";
import { deployment } from "../support/manifests";
import { fixed, mapTexts, unmarked, type Files } from "../support/project";

export const COPIED = [
  "{{- with .Values.tolerations }}",
  "tolerations:",
  "  {{- toYaml . | nindent 8 }}",
  "{{- end }}",
];

/** A chart with one Deployment, given the lines of its pod spec. */
export const chart = (values: string, spec: readonly string[] = COPIED, others: Record<string, string> = {}) => ({
  "Chart.yaml": "apiVersion: v2\nname: app\nversion: 1.0.0\n",
  "values.yaml": values,
  "templates/app.yaml": deployment("hostPID: true", ...spec),
  ...others,
});

export const EMPTY = "tolerations: []\n";

export const guarded = (...lines: readonly string[]) => ["{{- with .Values.tolerations }}", ...lines, "{{- end }}"];

/** Asserts a chart's one finding, with either kind of line end, and the files that its first fix changes. */
export async function checkRepair(files: Files, rule: string, repaired: Files) {
  const results = [];
  for (const newline of ["\n", "\r\n"]) {
    const saved = (some: Files) => mapTexts(some, (text) => text.replaceAll("\n", newline));
    const [finding] = await check(saved(files), rule);
    expect(fixed(saved(files), finding)).toEqual(saved(unmarked({ ...files, ...repaired })));
    results.push(finding);
  }
  return results[0];
}
