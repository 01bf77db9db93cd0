import { readdirSync, readFileSync } from "node:fs";
import { join, resolve } from "node:path";
import { expect, test } from "vitest";
import { renamableAt, rename } from "../../server/src/ide/rename/rename";
import { makeGrids } from "../../server/src/project/placement/make-grids";
import { nameOf, Project, ROOT, type Files } from "../support/project";

const FOLDER = resolve("examples/platform");

const files = Object.fromEntries(
  readdirSync(FOLDER, { recursive: true, encoding: "utf8" })
    .filter((name) => /\.(yaml|tf|tfvars)$/.test(name))
    .map((name) => [name, readFileSync(resolve(FOLDER, name), "utf8")]),
);

async function gridsOf(texts: Files) {
  const { workspace, paths } = await Project.open(texts);
  return makeGrids(workspace, paths, (span) => span);
}

test("the example platform has the four faults that its page names, and after their fixes each workload has a pool", async () => {
  const project = await Project.open(files);
  expect(project.summary().sort()).toEqual([
    "apps/log-agent.yaml:2 daemonset-gap",
    "apps/report.yaml:17 untolerated-taint",
    "charts/search/values.yaml:9 near-miss-toleration",
    "infra/billing.tf:23 near-miss-toleration",
  ]);
  const repaired = project.settled("all");
  expect((await Project.open(repaired)).summary()).toEqual([]);
  const rows = (await gridsOf(repaired)).flatMap(({ workloads }) => workloads);
  expect(rows.map(({ cells }) => cells.some(({ verdict }) => verdict === "fits"))).toEqual(Array(10).fill(true));
});

test("the report is stranded in prod alone", async () => {
  const [finding] = (await Project.open(files)).findings("apps/report.yaml");
  expect(finding?.message).toContain('in the cluster "prod".');
  const onBatch = (await gridsOf(files)).map(({ cluster, workloads }) => [cluster, workloads[2]?.cells[0]?.verdict]);
  expect(onBatch).toEqual([
    ["prod", "blocked"],
    ["staging", "fits"],
  ]);
});

test("a rename of its key reaches Terraform, Helm and YAML", async () => {
  const { workspace } = await Project.open(files);
  const start = (files["infra/prod.tfvars"] ?? "").indexOf('"dedicated"') + 1;
  const renamable = renamableAt(workspace, { file: join(ROOT, "infra/prod.tfvars"), start, end: start });
  expect((await rename(workspace, renamable!, "reserved")).map(({ file }) => nameOf(file)).sort()).toEqual([
    "apps/log-agent.yaml",
    "charts/search/values.yaml",
    "infra/prod.tfvars",
    "karpenter/pools.yaml",
  ]);
});
