import { mkdtempSync, realpathSync } from "node:fs";
import { tmpdir } from "node:os";
import { join, relative, resolve } from "node:path";
import { program } from "commander";
import { topCharts } from "../support/charts";
import { mapInParallel, requireTools } from "../support/tools";
import { measureChart, type Result } from "./coverage";
import { placesIn } from "./places";
import { copyRepository } from "./repository";

program
  .name("npm run measure:charts --")
  .argument("<folder...>", "repositories of charts, which are only read")
  .action(async (folders: string[]) => {
    requireTools("helm");
    const results: Result[] = [];
    for (const folder of folders) results.push(...(await measure(resolve(folder))));
    console.log(`In all: ${summaryOf(results)}`);
    if (results.some(({ status }) => status === "differs")) process.exitCode = 1;
  })
  .parseAsync()
  .catch((error: Error) => program.error(error.message, { exitCode: 2 }));

async function measure(root: string) {
  const charts = topCharts(root).map((chart) => ({ chart: relative(root, chart), places: placesIn(chart, root) }));
  const places = charts.flatMap(({ places }) => places);
  if (places.length === 0) throw new Error(`No chart in ${root} writes tolerations.`);
  const repository = copyRepository(root, places, realpathSync(mkdtempSync(join(tmpdir(), "charts-"))));

  const withPlaces = charts.filter(({ places }) => places.length > 0);
  const results = (
    await mapInParallel(withPlaces, ({ chart, places }) => measureChart(chart, places, repository))
  ).flat();
  console.log(`${root}: ${charts.length} charts, ${summaryOf(results)}`);
  for (const { place, status, detail } of results.filter(({ status }) => status !== "equal"))
    console.log(`  ${status}: ${place.file}:${place.line}${detail ? `: ${detail}` : ""}`);
  return results;
}

function summaryOf(results: readonly Result[]) {
  const count = (wanted: Result["status"]) => results.filter(({ status }) => status === wanted).length;
  const [known, equal, differing] = [results.length - count("unknown"), count("equal"), count("differs")];
  const share = ((100 * known) / results.length).toFixed(1);
  return `${known} of ${results.length} places known (${share}%); Helm rendered ${equal + differing} of those: ${equal} equal, ${differing} not`;
}
