// Charts of any size, for the tests that count work and for the benchmark.
import { deployment, lines } from "../support/manifests";

export const times = (count: number, part: (n: number) => string) =>
  Array.from({ length: count }, (_, n) => part(n)).join("");

const HELPERS = lines(
  '{{- define "container" }}',
  "- name: app",
  "  image: {{ .image | quote }}",
  "  env:",
  times(20, (n) => `  {{- with .setting${n} }}\n    - {name: SETTING_${n}, value: {{ quote . }} }\n  {{- end }}\n`),
  "{{- end }}",
);

const workload = (name: string) =>
  lines(`{{- if .Values.${name}.enabled }}`) +
  deployment(
    "containers:",
    `  {{- include "container" .Values.${name} | nindent 8 }}`,
    `{{- with .Values.${name}.tolerations | default .Values.global.tolerations }}`,
    "tolerations:",
    "  {{- toYaml . | nindent 8 }}",
    "{{- end }}",
  ) +
  lines("{{- end }}");

const component = (n: number) =>
  lines(`c${n}:`, "  enabled: true", "  image: a", "  tolerations: []") +
  times(20, (setting) => `  # What setting ${setting} does, at some length.\n  setting${setting}: value\n`);

/** A Deployment for each of the components `c0`, `c1` and so on. Each has a switch, a list and many other settings. */
export const componentsChart = (count: number): Record<string, string> => ({
  "Chart.yaml": "apiVersion: v2\nname: app\nversion: 1.0.0\n",
  "values.yaml": `${times(count, component)}global:\n  tolerations: []\n`,
  "templates/_helpers.tpl": HELPERS,
  ...Object.fromEntries(Array.from({ length: count }, (_, n) => [`templates/c${n}.yaml`, workload(`c${n}`)])),
});

/** The files `values-0.yaml`, `values-1.yaml` and so on. */
export const overrides = (count: number, text: (n: number) => string): Record<string, string> =>
  Object.fromEntries(Array.from({ length: count }, (_, n) => [`values-${n}.yaml`, text(n)]));
