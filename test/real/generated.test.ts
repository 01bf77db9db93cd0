// SEED and RUNS give a longer run.
import { structuredPatch } from "diff";
import { expect, inject, test } from "vitest";
import { fixed, Project, type Files } from "../support/project";
import { generateCharts, type GeneratedChart } from "./generator/charts";
import { faultOf, type Fault } from "./generator/truth";
import { mapInParallel } from "./support/tools";

const SEED = Number(process.env.SEED ?? 1);
const RUNS = Number(process.env.RUNS ?? 250);

interface Disagreement {
  /** The same for disagreements that are likely to have one cause. */
  readonly kind: string;
  readonly detail: string;
  readonly files: Files;
}

const cluster = inject("cluster");

test(
  `our verdict on ${RUNS} charts from seed ${SEED} is that of Helm and the API server, and our fixes work`,
  { timeout: RUNS * 3000 },
  async () => {
    const trials = await mapInParallel(generateCharts(SEED, RUNS), tryChart);
    const faulty = trials.filter(({ isFaulty }) => isFaulty).length;
    const repairs = trials.reduce((sum, { repairs }) => sum + repairs, 0);
    const disagreements = trials.flatMap(({ disagreements }) => disagreements);
    console.log(`${faulty} of ${RUNS} charts are faulty, and ${repairs} repairs were tried.`);

    if (disagreements.length > 0) expect.fail(reportOf(disagreements));
    expect(faulty, "faulty charts").toBeGreaterThan(RUNS / 5);
    expect(RUNS - faulty, "sound charts").toBeGreaterThan(RUNS / 5);
    expect(repairs, "repairs").toBeGreaterThan(faulty / 3);
  },
);

async function tryChart(chart: GeneratedChart) {
  const { files, slips } = chart;
  const fault = await faultOf(chart, cluster);
  const alarms = (await Project.open(files)).findings().filter(({ severity }) => severity !== "info");
  const [first] = alarms;
  const disagreements: Disagreement[] = [];
  const cause = slips.length > 1 ? "two slips" : (slips[0] ?? "no slip");
  const disagree = (kind: string, detail: string) => disagreements.push({ kind: `${kind} (${cause})`, detail, files });
  if (fault && !first) disagree(`Missed: ${summaryOf(fault)}`, fault.detail);
  if (first && !fault) disagree(`False alarm: ${first.rule}`, first.message);

  // A fix answers for one fault. Those of a second fault follow it, and if that has none the chart stays faulty.
  const repairs = new Set<string>();
  for (const finding of alarms.every(({ fixes }) => fixes.length > 0) ? alarms : []) {
    for (const { title } of finding.fixes) {
      const repaired = (await Project.open(fixed(files, finding, title))).settled("all");
      if (repairs.size === repairs.add(JSON.stringify(repaired)).size) continue;
      const left = await faultOf({ ...chart, files: repaired }, cluster);
      if (!left) continue;
      const detail = `"${title}": ${left.detail}\n${diffOf(files, repaired)}`;
      disagree(`After a fix of ${finding.rule}: ${summaryOf(left)}`, detail);
    }
  }
  return { isFaulty: fault !== undefined, repairs: repairs.size, disagreements };
}

const summaryOf = ({ given, outcome }: Fault) => `${outcome} with ${given}`;

function diffOf(before: Files, after: Files) {
  const patches = Object.keys(before).map((name) =>
    structuredPatch(name, name, before[name] ?? "", after[name] ?? "", "", "", { context: 0 }),
  );
  return patches.flatMap(({ hunks }) => hunks.flatMap(({ lines }) => lines)).join("\n");
}

/** The smallest chart of each kind. */
function reportOf(disagreements: readonly Disagreement[]) {
  const templatesOf = ({ files }: Disagreement) =>
    Object.entries(files)
      .flatMap(([name, text]) => (name.startsWith("templates/") ? `-- ${name} --\n${text}` : []))
      .join("");
  const bySize = disagreements.toSorted((a, b) => templatesOf(a).length - templatesOf(b).length);
  const sections = [...new Set(bySize.map(({ kind }) => kind))].sort().map((kind) => {
    const alike = bySize.filter((each) => each.kind === kind);
    const [smallest] = alike.map((each) => `${each.detail}\n${templatesOf(each)}`);
    return `## ${kind}: ${alike.length}\n${smallest}`;
  });
  return [`${disagreements.length} disagreements\n`, ...sections].join("\n");
}
