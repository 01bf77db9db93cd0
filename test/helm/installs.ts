import { below } from "../support/archive";
import { indented } from "../support/manifests";
import { chart } from "./chart";

export const [TYPE, INVALID] = ["toleration-type", "invalid-toleration"];

export const COPIES = below("charts/app", chart("tolerations: []\n"));
export const RANGES_OVER_MAP = below(
  "charts/app",
  chart("tolerations: {}\n", [
    "tolerations:",
    "{{- range $key, $value := .Values.tolerations }}",
    "- {key: {{ $key }}, value: {{ quote $value }}}",
    "{{- end }}",
  ]),
);

/** A fault to a chart that copies it, and silent by its shape. */
export const asString = (isFault: boolean) => `${isFault ? "«tolerations»" : "tolerations"}: a=b:NoSchedule`;
export const rulesIf = (isFault: boolean) => (isFault ? [TYPE] : []);

export const parameter = (name: string, value: string, ...more: readonly string[]) =>
  [`  - name: ${name}`, `    value: ${value}`, ...indented(4, more)].join("\n");
export const KEY = parameter("tolerations[0].key", "spot");
