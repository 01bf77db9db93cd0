import { dirname } from "node:path";
import { expect, inject, test } from "vitest";
import { isTerraformFile } from "../../server/src/lang/hcl/modules/module";
import { CASES } from "../support/cases";
import { Folder } from "../support/folder";
import { Project, type Files } from "../support/project";
import { placeDependencies } from "./support/charts";
import { kubectl } from "./support/cluster";
import { helmTemplate } from "./support/helm";
import { hasMark } from "./support/marked";
import { releasesIn, SUPPLIED } from "./support/releases";
import { mapInParallel } from "./support/tools";

const FEWEST_APPLIED = { manifest: 30, kustomization: 8, chart: 90 };

const TERRAFORM = "Terraform applies it";

const UNKNOWN_KIND = /^.*no matches for kind "(\w+)".*\nensure CRDs are installed first$/gm;

interface Build {
  readonly route: keyof typeof FEWEST_APPLIED;
  readonly given: string;
  readonly output?: string;
  readonly failure?: string;
}

const cluster = inject("cluster");

test("kubectl apply --dry-run=server accepts every fixed case", async () => {
  const applied = { manifest: 0, kustomization: 0, chart: 0 };
  const passedOver: Record<string, string[]> = {};
  const fixable = CASES.filter(({ isFixable }) => isFixable);

  await mapInParallel(fixable, async ({ name, files }) => {
    const passOver = (reason: string) => void (passedOver[reason] ??= []).push(name);
    if (Object.keys(files).some(isTerraformFile)) return passOver(TERRAFORM);
    const fixed = (await Project.open(files)).settled("all");
    const folder = new Folder(fixed);
    if (placeDependencies(folder.root).length > 0) return passOver("a dependency of the chart is not in the case");

    const builds = await buildsOf(fixed, folder);
    expect.soft(builds, `${name} has something to apply`).not.toEqual([]);
    for (const { route, given, output, failure } of builds) {
      const title = `${name} with ${given}`;
      expect.soft(failure, title).toBeUndefined();
      if (output === undefined) continue;
      if (route === "manifest" && !/\bkind["']?:/.test(output)) {
        passOver("a document with no kind is not for kubectl");
        continue;
      }
      const { stored, unknownKinds, refusal } = await apply(output);
      expect.soft(refusal, title).toBe("");
      if (given === SUPPLIED) expect.soft(hasMark(stored), `${title}: the list arrives`).toBe(true);
      if (stored !== "") applied[route]++;
      for (const kind of unknownKinds) passOver(`the server has no kind ${kind}`);
    }
  });

  // Another test has Terraform's cases. No tool sees the rest, so they are named.
  const reasons = Object.entries(passedOver).map(
    ([reason, names]) =>
      `\n  ${names.length} passed over: ${reason}${reason === TERRAFORM ? "" : ` (${[...new Set(names)].sort().join(", ")})`}`,
  );
  console.log(`Of ${fixable.length} fixed cases, applied: ${JSON.stringify(applied)}${reasons.sort().join("")}`);
  for (const route of ["manifest", "kustomization", "chart"] as const)
    expect.soft(applied[route], route).toBeGreaterThanOrEqual(FEWEST_APPLIED[route]);
});

/** What a user of these files would hand to kubectl. */
async function buildsOf(files: Files, folder: Folder): Promise<Build[]> {
  const builds: Build[] = [];
  for (const { chart, given, values } of releasesIn(folder.root))
    builds.push({ route: "chart", given, ...(await helmTemplate(chart, values)) });
  for (const given of Object.keys(files).filter((name) => name.endsWith("kustomization.yaml"))) {
    const { status, stdout, stderr } = await kubectl(cluster, ["kustomize", dirname(folder.path(given))]);
    builds.push({ route: "kustomization", given, ...(status === 0 ? { output: stdout } : { failure: stderr }) });
  }
  if (builds.length > 0) return builds;
  return Object.entries(files)
    .filter(([name]) => name !== ".taintlint.yaml")
    .map(([given, output]) => ({ route: "manifest", given, output }));
}

/** kubectl goes on past an object of a kind that the server lacks, so the others still get their verdict. */
async function apply(manifest: string) {
  const args = ["apply", "--dry-run=server", "--validate=strict", "--output=json", "--filename=-"];
  const { status, stdout, stderr } = await kubectl(cluster, args, manifest);
  const unknownKinds = [...stderr.matchAll(UNKNOWN_KIND)].map(([, kind]) => kind);
  const complaints = stderr.replace(UNKNOWN_KIND, "").replace(/^Warning: .*/gm, "");
  const refusal = status === 0 ? "" : complaints.trim() || (unknownKinds.length > 0 ? "" : `exit status ${status}`);
  return { stored: stdout, unknownKinds, refusal };
}
