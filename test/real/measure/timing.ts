import { topCharts } from "../support/charts";
import { run } from "../support/tools";

/** The path of the built command line, filled in by scripts/measure.mjs. */
declare const TAINTLINT_CLI: string;

/** Runs each tool once a round, in turns, as one process over all charts. Gives the median wall times. */
export async function race(root: string, rounds: number) {
  const charts = topCharts(root);
  const [ours, helms]: [number[], number[]] = [[], []];
  let summary = "";
  for (let round = 0; round < rounds; round++) {
    ours.push((await timed(process.execPath, [TAINTLINT_CLI, "check", "."], root)).seconds);
    const { seconds, output } = await timed("helm", ["lint", ...charts], root);
    helms.push(seconds);
    summary = /\d+ chart\(s\) linted.*/.exec(output)?.[0] ?? "";
    if (summary === "") throw new Error(`helm lint did not get through the charts:\n${output}`);
  }
  const [check, lint] = [median(ours), median(helms)];
  return `taintlint check ${check.toFixed(2)} s, helm lint ${lint.toFixed(2)} s, ratio ${(check / lint).toFixed(2)} (${summary})`;
}

/** Both tools exit with 1 for findings. */
async function timed(command: string, args: readonly string[], folder: string) {
  const start = performance.now();
  const { status, stdout, stderr } = await run(command, args, "", folder);
  if (status > 1) throw new Error(`${command} ended with status ${status}: ${stderr}`);
  return { seconds: (performance.now() - start) / 1000, output: stdout + stderr };
}

const median = (values: readonly number[]) => values.toSorted((a, b) => a - b)[values.length >> 1] ?? NaN;
