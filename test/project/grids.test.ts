import { join } from "node:path";
import { expect, test } from "vitest";
import type { Span } from "../../server/src/base/span";
import { fullName } from "../../server/src/placement/grid";
import { makeGrids } from "../../server/src/project/placement/make-grids";
import { packed } from "../support/archive";
import { lines } from "../support/manifests";
import { nodePool, workload } from "../support/grid-fixtures";
import { nameOf, Project, ROOT, type Files } from "../support/project";

const POOL = { "pool.yaml": nodePool("gpu", "gpu") };
const chartFile = (name: string, ...rest: string[]) =>
  lines("apiVersion: v2", `name: ${name}`, "version: 1.0.0", ...rest);
const chart = (name: string): Files => ({
  "Chart.yaml": chartFile(name),
  "values.yaml": "tolerations: []\n",
  "templates/app.yaml": workload(name, "tolerations: {{ toJson .Values.tolerations }}"),
});

const manifest = (object: string) => lines('resource "kubernetes_manifest" "a" {', `  manifest = ${object}`, "}");
const MODULE =
  manifest(
    '{ apiVersion = "v1", kind = "Pod", metadata = { name = "web" }, spec = { tolerations = var.tolerations } }',
  ) + lines('variable "tolerations" { default = [] }');
const call = (source: string, ...inputs: string[]) => lines('module "web" {', `  source = "${source}"`, ...inputs, "}");
const TOLERATES = '  tolerations = [{ key = "gpu", operator = "Exists" }]';

/** Each row as its name and place, and then each cell's verdict and place. */
async function rowsOf(files: Files, ...named: string[]) {
  const { workspace } = await Project.open({ ...POOL, ...files });
  const placeOf = (span: Span) => `${nameOf(span.file)}:${workspace.rangeOf(span).start.line + 1}`;
  const asked = named.length > 0 ? named.map((name) => join(ROOT, name)) : workspace.filesIn(ROOT);
  const [{ workloads }] = await makeGrids(workspace, asked, placeOf);
  return workloads.map((row) => [fullName(row), row.at, ...row.cells.flatMap(({ verdict, at }) => [verdict, at])]);
}

test("a chart has a row for each values file, else for its defaults, and that file chooses its own", async () => {
  const files = { ...chart("web"), "values-gpu.yaml": "tolerations: [{key: gpu, operator: Exists}]\n" };
  const gpu = ["web (values-gpu.yaml)", "templates/app.yaml:2", "fits", "values-gpu.yaml:1"];
  expect(await rowsOf(chart("web"))).toEqual([["web", "templates/app.yaml:2", "blocked", "pool.yaml:9"]]);
  expect(await rowsOf(files)).toEqual([gpu]);
  expect(await rowsOf(files, "values-gpu.yaml")).toEqual([gpu]);
  expect(await rowsOf({ ...files, ".taintlint.yaml": "exclude: [templates]" })).toEqual([]);
});

test("a workload in a packed chart leads to the values that it is given, or else to the chart that packs it", async () => {
  const files = {
    ".gitignore": "*.tgz",
    "app/Chart.yaml": chartFile("app", "dependencies: [{name: top, version: 1.0.0}]"),
    "app/charts/top-1.0.0.tgz": packed(chart("top")),
  };
  expect(await rowsOf({ ...files, "app/values.yaml": "top:\n  tolerations: [{operator: Exists}]\n" })).toEqual([
    ["top", "app/values.yaml:2", "fits", "app/values.yaml:2"],
  ]);
  expect(await rowsOf({ ...files, "app/values.yaml": "top:\n  tolerations: []\n" })).toEqual([
    ["top", "app/Chart.yaml:1", "blocked", "pool.yaml:9"],
  ]);
});

test("a workload in a downloaded module leads to its input", async () => {
  const record = { Key: "web", Source: "registry.terraform.io/a/web/kubernetes", Dir: ".terraform/modules/web" };
  const files = {
    ".gitignore": ".terraform",
    ".terraform/modules/modules.json": JSON.stringify({ Modules: [record] }),
    ".terraform/modules/web/main.tf": MODULE,
    "main.tf": call("a/web/kubernetes", TOLERATES),
  };
  expect(await rowsOf(files)).toEqual([["web", "main.tf:3", "fits", "main.tf:3"]]);
});

test("text outside the scope has no place", async () => {
  const repository = { "../.git/HEAD": "", ".taintlint.yaml": "", "../web/main.tf": MODULE };
  const files = { ...repository, "main.tf": call("../web", "  tolerations = []") };
  expect(await rowsOf(files)).toEqual([["web", undefined, "blocked", "pool.yaml:9"]]);
});

test.each<[string, Files, string]>([
  ["a manifest", { "a.yaml": workload("a", "nodeSelector: [") }, "a.yaml"],
  ["a template", { ...chart("a"), "templates/app.yaml": workload("a", "{{ if }}") }, "templates/app.yaml"],
  ["a chart's values", { ...chart("a"), "values.yaml": "a: [\n" }, "templates/app.yaml"],
  ["a module", { "main.tf": 'resource "kubernetes_pod_v1" "a" {\n' }, "main.tf"],
])("a syntax error in %s leaves a row that says so", async (_, files, file) => {
  const place = expect.stringContaining(`${file}:`);
  expect(await rowsOf(files)).toEqual([["(not readable)", place, "unknown", place]]);
});
