import { deployment } from "../support/manifests";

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
