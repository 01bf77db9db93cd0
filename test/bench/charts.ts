// `check` beside `helm lint`, each as one process over all the charts of a repository.
import { cpSync, mkdtempSync } from "node:fs";
import { tmpdir } from "node:os";
import { basename, join } from "node:path";
import { placeDependencies, topCharts } from "../real/support/charts";
import { requireTools, run } from "../real/support/tools";
import { median, millisecondsOf, printRatio } from "./report";
import { CLI } from "./server";

const ROUNDS = 3;
const FEWEST_CHARTS = 21;

export async function raceHelm(root: string) {
  requireTools("helm");
  const count = topCharts(root).length;
  if (count < FEWEST_CHARTS) return console.log(`  ${basename(root)}: not timed, with ${count} charts`);
  await race(`${basename(root)}, as checked out`, root);
  // Helm gives up early on a chart whose dependencies are missing.
  const supplied = mkdtempSync(join(tmpdir(), "charts-"));
  cpSync(root, supplied, { recursive: true, filter: (path) => basename(path) !== ".git" });
  placeDependencies(supplied);
  await race(`${basename(root)}, with dependencies`, supplied);
}

async function race(name: string, root: string) {
  const charts = topCharts(root);
  const [ours, helms]: [number[], number[]] = [[], []];
  let summary = "";
  const lint = async () => (summary = await summaryOf("helm", ["lint", ...charts], root, /\d+ chart\(s\) linted.*/));
  for (let round = 0; round < ROUNDS; round++) {
    ours.push(await millisecondsOf(() => summaryOf(process.execPath, [CLI, "check", "."], root, /^Checked \d+/m)));
    helms.push(await millisecondsOf(lint));
  }
  printRatio(`${name} (${summary})`, median(ours), median(helms), "ms", 1);
}

/** Both tools exit with 1 for findings. */
async function summaryOf(command: string, args: readonly string[], folder: string, pattern: RegExp) {
  const { status, stdout, stderr } = await run(command, args, "", folder);
  const [summary] = pattern.exec(stdout + stderr) ?? [];
  if (status > 1 || summary === undefined) throw new Error(`${command} did not get through the charts:\n${stderr}`);
  return summary;
}
