// Most renderings leave out the lines that are far from a list. These are near one, though they do not look it.
import { expect, test } from "vitest";
import { deployment, indented, lines } from "../support/manifests";
import { Project } from "../support/project";
import { chart, COPIED, EMPTY } from "./chart";

const summary = (...parts: Parameters<typeof chart>) => new Project(chart(...parts)).summary();

test("a key whose margin a trim has taken keeps the lines around it", () => {
  const spec = [
    "{{ if .Values.tolerations -}}",
    "tolerations: {{ toYaml .Values.tolerations | nindent 8 }}",
    "{{ end -}}",
  ];
  expect(summary(EMPTY, spec)).toEqual([]);
  expect(summary("tolerations: {key: a}\n", spec)).toEqual(["values.yaml:1 toleration-type"]);
});

test.each([
  ["templates/job.yaml", "", 3],
  ["templates/app.yaml", deployment(...COPIED), 12],
])("a pod that lies deeper than any list in %s is seen to take none", (name, before, line) => {
  const job = lines("---", "apiVersion: batch/v1", "kind: CronJob", "spec:", "  jobTemplate:", "    spec:");
  const pod = lines(...indented(6, ["template:", "  spec:", "    hostPID: true"]));
  expect(summary(EMPTY, COPIED, { [name]: before + job + pod })).toEqual([`${name}:${line} missing-tolerations`]);
});

test("a helper that is read as data is run in full", () => {
  const helper = lines(
    '{{- define "pod" }}',
    "tolerations: []",
    "other:",
    "  list: {{ toJson .Values.list }}",
    "{{- end }}",
  );
  const spec = ['tolerations: {{ (include "pod" . | fromYaml).other.list | toJson }}'];
  expect(summary("list: [{key: a, effect: Never}]\n", spec, { "templates/_pod.tpl": helper })).toEqual([
    "values.yaml:1 invalid-toleration",
  ]);
});
