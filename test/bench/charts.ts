// `check` beside Helm doing the same job: one `helm lint` of all charts, and one more for each of their values files.
import { existsSync, readdirSync } from "node:fs";
import { basename, join } from "node:path";
import { isValuesFileOf } from "../../server/src/builds/helm/chart/files";
import { topCharts } from "../real/support/charts";
import { requireTools, run } from "../real/support/tools";
import { costOfCheck } from "./cost";
import { millisecondsOf, printFigure, printRatio } from "./report";

/** Below this, a ratio shows little but the start of Node. */
const LEAST_MS = 1000;

export async function raceHelm(roots: readonly string[]) {
  requireTools("helm");
  const total = { ours: 0, helm: 0 };
  for (const root of roots) {
    const charts = topCharts(root);
    if (charts.length === 0) continue;
    const withValues = charts.flatMap((chart) => valuesFilesOf(chart).map((file) => [chart, "--values", file]));
    let helm = 0;
    for (const job of [charts, ...withValues]) helm += await timeLint(...job);
    const { clock, memory, stdout } = await costOfCheck(root);
    // A refusal would be quick, and prove nothing.
    if (/Not checked: .* more than/.test(stdout)) throw new Error(`${root} passes a limit.`);
    const name = `${basename(root)}, ${charts.length} charts and ${withValues.length} values files`;
    printRatio(name, clock, helm, "ms", Number(Math.max(1, LEAST_MS / helm).toFixed(2)));
    printFigure(`${basename(root)}, peak memory`, memory, "MB", 400);
    total.ours += clock;
    total.helm += helm;
  }
  printRatio("All together", total.ours, total.helm, "ms", 0.33);
}

export const timeLint = (...args: readonly string[]) => millisecondsOf(() => run("helm", ["lint", ...args]));

function valuesFilesOf(chart: string) {
  const folders = [chart, join(chart, "ci")].filter((folder) => existsSync(folder));
  const files = folders.flatMap((folder) => readdirSync(folder).map((name) => join(folder, name)));
  return files.filter((file) => isValuesFileOf(file, chart));
}
