// Inputs of any size. Each has one faulty toleration, which is found if the input is checked.
import { gzipSync } from "node:zlib";
import { chart, EMPTY } from "../helm/chart";
import { below, tarOf } from "../support/archive";
import { lines, pod } from "../support/manifests";
import { nodePool, workload } from "../support/grid-fixtures";
import type { Files } from "../support/project";
import type { Tree } from "./tree";

export const FAULTY = "tolerations: [{key: a, effect: Never}]";

export const times = (count: number, make: (index: number) => string) =>
  Array.from({ length: count }, (_, index) => make(index));

export const nested = (depth: number, open = "[", close = "]", inner = "") =>
  open.repeat(depth) + inner + close.repeat(depth);

export const yaml = (rest: string) => ({ "a.yaml": pod(FAULTY) + rest });

export const ofSize = (bytes: number) => yaml("#".repeat(bytes - pod(FAULTY).length));

/** Each level has nine of the one before. */
export const aliases = (levels: number, first = "x") =>
  lines(`a0: &a0 ${first}`, ...times(levels, (index) => `a${index + 1}: &a${index + 1} [${`*a${index},`.repeat(9)}]`));

export const json = (other: string) => ({
  "a.json": `{"kind": "Pod", "apiVersion": "v1", "spec": {"tolerations": [{"key": "a", "effect": "Never"}]}, "a": ${other}}`,
});

/** What `text` prints is the toleration's key. */
export const template = (text: string, helpers = "", values = EMPTY) =>
  chart(values, ["tolerations:", `- key: ${text}`, "  effect: Never", "{{ if .Values.tolerations }}{{ end }}"], {
    "templates/_helpers.tpl": helpers,
  });

/** The step makes the next `$a` of the last, 60 times over. */
export const doubledInHelm = (first: string, step: string) =>
  template(`{{ $a := ${first} }}{{ range until 60 }}{{ $a = ${step} }}{{ end }}{{ toJson $a }}`);

export const defining = (body: string) => `{{ define "a" }}${body}{{ end }}`;

export const includes = (depth: number) =>
  template(
    '{{ include "0" . }}',
    times(depth, (at) => `{{ define "${at}" }}${at < depth - 1 ? `{{ include "${at + 1}" . }}` : "a"}{{ end }}`).join(
      "",
    ),
  );

/** The expression is the toleration's key. */
export const terraform = (key: string, ...rest: readonly string[]) => ({
  "main.tf": lines(
    ...rest,
    'resource "kubernetes_manifest" "a" {',
    `  manifest = { apiVersion = "v1", kind = "Pod", spec = { tolerations = [{ key = ${key}, effect = "Never" }] } }`,
    "}",
  ),
});

export const doubledInTerraform = (first: string, step: (last: string) => string) =>
  terraform(
    "local.a60",
    "locals {",
    `a0 = ${first}`,
    ...times(60, (at) => `a${at + 1} = ${step(`local.a${at}`)}`),
    "}",
  );

export const calling = (name: string, source: string) => `module "${name}" { source = "${source}" }`;

/** A root, and this many modules below one another. */
export const modules = (depth: number): Files => ({
  ...Object.fromEntries(
    times(depth, String).map((at) => [`${at}/main.tf`, `${calling("a", `../${+at + 1}`)} # tolerations\n`]),
  ),
  ...below(String(depth), terraform('"a"')),
});

export const dependingOn = (...entries: readonly string[]) =>
  lines("apiVersion: v2", "name: top", "version: 1.0.0", `dependencies: [${entries.join(", ")}]`);

/** Each chart has the next under two names. */
export function doublingCharts(levels: number): Files {
  const twice = (next: number) =>
    ["a", "b"].map((alias) => `{name: top, alias: ${alias}, repository: "file://../${next}"}`);
  const charts = times(levels, String).map((at) => [`${at}/Chart.yaml`, dependingOn(...twice(+at + 1))]);
  return { ...Object.fromEntries(charts), ...below(String(levels), template("a")) };
}

/** Placement asks what a kustomization with a patch builds on. Here that is the folders `a` and `b`. */
export const KUSTOMIZED = {
  "kustomization.yaml": "resources: [a, b, web.yaml]\npatches: [{path: a.yaml}]\n",
  "web.yaml": workload("web", "nodeSelector: {team: gpu}"),
  "pool.yaml": nodePool("gpu", "gpu"),
  ...yaml(""),
};

/** Only the packed chart's template shows that a string is wrong in its parent's values. */
export function archive(others: Files, level = 1): Tree {
  return {
    "Chart.yaml": dependingOn("{name: app}"),
    "values.yaml": "app: {tolerations: a}\n",
    "charts/app-1.0.0.tgz": gzipSync(tarOf(below("app", { ...chart(EMPTY), ...others })), { level }),
  };
}

/** With the chart's own three. */
export const archiveOfFiles = (count: number) =>
  archive(Object.fromEntries(times(count - 3, (index) => `files/${index}`).map((name) => [name, ""])));

/** Gzip streams may follow one another, so a few megabytes hold this many zeros after the chart. */
export function archiveOfZeros(megabytes: number): Tree {
  const tree = archive({});
  const zeros = Array<Buffer>(megabytes).fill(gzipSync(Buffer.alloc(2 ** 20)));
  return { ...tree, "charts/app-1.0.0.tgz": Buffer.concat([tree["charts/app-1.0.0.tgz"] as Buffer, ...zeros]) };
}
