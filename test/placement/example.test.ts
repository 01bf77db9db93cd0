import { readdirSync, readFileSync } from "node:fs";
import { resolve } from "node:path";
import { expect, test } from "vitest";
import { Project } from "../support/project";
import { verdicts } from "./platform";

const FOLDER = resolve("examples/platform");

const files = Object.fromEntries(
  readdirSync(FOLDER, { recursive: true, encoding: "utf8" })
    .filter((name) => /\.(yaml|tf)$/.test(name))
    .map((name) => [name, readFileSync(resolve(FOLDER, name), "utf8")]),
);

test("the example platform has the three faults that its page names, and after their fixes each workload has a pool", async () => {
  const project = await Project.open(files);
  expect(project.summary().sort()).toEqual([
    "apps/report.yaml:17 untolerated-taint",
    "charts/search/values.yaml:9 near-miss-toleration",
    "infra/billing.tf:23 near-miss-toleration",
  ]);
  const repaired = project.settled("all");
  expect((await Project.open(repaired)).summary()).toEqual([]);
  expect(Object.values(await verdicts(repaired))).toEqual(Array(5).fill(expect.stringContaining("fits")));
});
