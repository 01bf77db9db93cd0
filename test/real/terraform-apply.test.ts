// Applies one case of each kind. ALL_CASES=1 applies every case, with each of its fixes.
import { afterAll, beforeAll, expect, test } from "vitest";
import { uniqueBy } from "../../server/src/base/collections";
import type { Cluster } from "./support/cluster";
import { startControlPlane } from "./support/control-plane";
import { pluginFolders } from "./support/providers";
import { resetCluster, RootModule, type Outcome } from "./support/root-module";
import { obstacleIn, repairsOf, resourcesIn, TERRAFORM_CASES, type Case, type Repair } from "./support/terraform-cases";

const RUNS_ALL = Boolean(process.env.ALL_CASES);
const FEWEST = { faulty: 6, valid: 2, repairs: 5 };

/** How applying a case may end, by its verdict. What misbehaves is dropped in silence. */
const ENDS: Readonly<Record<string, readonly Outcome["end"][]>> = {
  accepted: ["empty plan"],
  misbehaves: ["empty plan"],
  rejected: ["failed apply"],
  drifts: ["failed apply", "endless plan"],
};

// These tests store objects, so they do not share the cluster of the dry runs.
let plane: Awaited<ReturnType<typeof startControlPlane>> | undefined;
beforeAll(async () => {
  pluginFolders();
  plane = await startControlPlane();
}, 120_000);
afterAll(() => plane?.stop());

test(
  "Terraform gives each case its verdict, and an empty plan after our fix",
  { timeout: RUNS_ALL ? 7_200_000 : 900_000 },
  async () => {
    const cluster = plane?.cluster ?? expect.unreachable();
    const covered = new Set<string>();
    const ran = { faulty: new Set<string>(), valid: new Set<string>(), repairs: new Set<Repair>() };
    const passedOver: Record<string, string[]> = {};

    for (const each of TERRAFORM_CASES) {
      const passOver = (obstacle: string) => (passedOver[obstacle] ??= []).push(each.name);
      const obstacle = obstacleIn(each.files);
      if (obstacle) {
        passOver(obstacle);
        continue;
      }
      const complete = (await repairsOf(each.files)).filter(({ isComplete }) => isComplete);
      const repairs = uniqueBy(complete, ({ settled }) => JSON.stringify(settled));
      for (const repair of repairs.length > 0 ? repairs : [undefined]) {
        const kinds = kindsOf(each, repair);
        if (!RUNS_ALL && kinds.every((kind) => covered.has(kind))) continue;
        const root = new RootModule(cluster);
        root.write(each.files);
        const unmet = await root.init();
        if (unmet) {
          passOver(`${unmet} is not installed`);
          break;
        }
        for (const kind of kinds) covered.add(kind);
        await tryCase(each, repair, root, cluster);
        ran[each.verdict === "accepted" ? "valid" : "faulty"].add(each.name);
        if (repair) ran.repairs.add(repair);
      }
    }

    const unrunnable = Object.values(passedOver).flat().length;
    const lines = [
      `Of ${TERRAFORM_CASES.length} cases, ${RUNS_ALL ? "" : "at least "}${unrunnable} cannot run here. ` +
        `Applied: ${ran.faulty.size} faulty, ${ran.valid.size} valid, ${ran.repairs.size} repairs.`,
      ...(RUNS_ALL ? [] : [`Kinds: ${[...covered].sort().join("; ")}. ALL_CASES=1 applies the rest.`]),
      ...Object.entries(passedOver).map(([reason, names]) => `Not run, as ${reason}: ${names.join(", ")}`),
    ];
    console.log(lines.join("\n"));
    for (const what of ["faulty", "valid", "repairs"] as const)
      expect.soft(ran[what].size, what).toBeGreaterThanOrEqual(FEWEST[what]);
  },
);

/** What a run shows that another may not: a drift, node-taint or Helm fault in a resource, and a way to mend it. */
function kindsOf({ files, expected, verdict }: Case, repair: Repair | undefined): string[] {
  const types = resourcesIn(files).map(({ type }) => type);
  const family =
    ["helm_release", "kubernetes_node_taint"].find((type) => types.includes(type)) ??
    (types.some((type) => /^kubernetes_pod(_v1)?$/.test(type)) ? "a Pod" : undefined) ??
    (types.includes("kubernetes_manifest") ? "kubernetes_manifest" : "a pod template");
  if (verdict === "accepted") return [`no fault in ${family}`];
  const rules = expected.flatMap(({ rule = "" }) =>
    /drift|taint/.test(rule) || family === "helm_release" ? rule : [],
  );
  const isDrift = rules.some((rule) => rule.endsWith("-drift"));
  const way = repair?.title.match(/ignore_changes|computed_fields|^\w+/g)?.at(-1);
  return [...rules.map((rule) => `${rule} in ${family}`), ...(isDrift && way ? [`fix: ${way}`] : [])];
}

/** The fix is applied over what the faulty input left behind, as a user would apply it. */
async function tryCase(
  { name, verdict, said }: Case,
  repair: Repair | undefined,
  root: RootModule,
  cluster: Cluster,
): Promise<void> {
  await resetCluster(cluster);
  const before = await root.applyAndPlan();
  expect.soft(ENDS[verdict], `${name} ${verdict}:\n${before.output}`).toContain(before.end);
  // It has to fail for the reason on record, and not for one of this test's making.
  // Which of two field managers comes first is a race.
  const plain = (text: string) => text.replace(/\s+/g, " ").replace(/(?<=conflict with )"\w+"/g, "another");
  for (const phrase of verdict === "rejected" ? said.flatMap((line) => line.split(": ")) : [])
    expect.soft(plain(before.output), name).toContain(plain(phrase));
  if (!repair) return;

  const title = `${name} after "${repair.title}"`;
  // A release that failed to install keeps its name, though it is not in the state.
  if (before.end === "failed apply" && before.output.includes("with helm_release.")) await resetCluster(cluster);
  root.write(repair.settled);
  // Only a fix that raises the provider asks for the lock file to be renewed.
  if (/^Require .* provider/.test(repair.title)) expect.soft(await root.init("-upgrade"), title).toBeUndefined();
  if (repair.title.includes("a second apply")) await root.applyAndPlan();
  const after = await root.applyAndPlan();
  expect.soft(after.end, `${title}:\n${after.output}`).toBe("empty plan");
}
