// A chart's values.yaml in the editor, beside one `helm lint` of that chart, and with many other values files.
import { readFileSync, rmSync, statSync } from "node:fs";
import { basename, join } from "node:path";
import { setTimeout as pause } from "node:timers/promises";
import { pathToFileURL } from "node:url";
import { TextDocument } from "vscode-languageserver-textdocument";
import { componentsChart, overrides } from "../helm/shapes";
import { topCharts } from "../real/support/charts";
import { requireTools } from "../real/support/tools";
import { tolerating } from "../support/manifests";
import { timeLint } from "./charts";
import { costOfCheck, folderWith } from "./cost";
import { median, millisecondsOf, printFigure, printRatio } from "./report";
import { Server, SERVER } from "./server";

const EDITS = 12;
const EMPTY_LIST = /(?<=^ *tolerations: )\[\]/m;

/** Takes the chart with the largest values.yaml that has an empty list of tolerations. */
export async function raceValues(root: string) {
  requireTools("helm");
  const sizeOf = (chart: string) => statSync(join(chart, "values.yaml"), { throwIfNoEntry: false })?.size ?? 0;
  const chart = topCharts(root)
    .sort((a, b) => sizeOf(b) - sizeOf(a))
    .find((each) => sizeOf(each) > 0 && EMPTY_LIST.test(readFileSync(join(each, "values.yaml"), "utf8")));
  if (chart === undefined) return;
  const lint = median([await timeLint(chart), await timeLint(chart), await timeLint(chart)]);
  const { open, edit } = await timeEdits(chart);
  printRatio(`${basename(chart)}, opening`, open, lint, "ms", 4);
  printRatio(`${basename(chart)}, an edit`, edit, lint, "ms", 0.1);
  printFigure(`${basename(chart)}, the slowest hover in another file meanwhile`, await slowestHover(chart), "ms", 100);
}

export async function timeValuesFiles() {
  const withFiles = (count: number) =>
    folderWith({
      ...componentsChart(100),
      ...overrides(
        count,
        (n) => `c${n % 100}:\n  image: v${n}\n  tolerations:\n    - {key: k${n}, operator: Exists}\n`,
      ),
    });
  const folders = [0, 50, 500].map(withFiles) as [string, string, string];
  const [none, some, many] = folders;
  const [without, beside] = [await timeEdits(none), await timeEdits(some)];
  printRatio("An edit with 50 values files, and with none", beside.edit, without.edit, "ms", 2);
  const [alone, all] = [await costOfCheck(none), await costOfCheck(many)];
  printRatio(
    "check, for each of 500 values files and for their chart",
    (all.time - alone.time) / 500,
    alone.time,
    "ms",
    0.01,
  );
  printFigure("check with 500 values files, peak memory", all.memory, "MB", 400);
  for (const folder of folders) rmSync(folder, { recursive: true });
}

/** The first empty list becomes `{}` and back. Each timing ends when the squiggles agree with the text. */
async function timeEdits(chart: string) {
  const file = join(chart, "values.yaml");
  const written = readFileSync(file, "utf8");
  const [document, at] = [TextDocument.create(file, "", 0, written), written.search(EMPTY_LIST)];
  const range = { start: document.positionAt(at), end: document.positionAt(at + 2) };
  const server = new Server(SERVER, file);
  const squiggles = (isFaulty: boolean) =>
    server.diagnostics(
      (all) =>
        all.some((each) => each.code === "toleration-type" && each.range.start.line === range.start.line) === isFaulty,
    );
  await server.start(chart);
  const open = await millisecondsOf(() => (server.openText(written.replace(EMPTY_LIST, "{}")), squiggles(true)));
  const edits = [];
  for (let isFaulty = false; edits.length < EDITS; isFaulty = !isFaulty)
    edits.push(await millisecondsOf(() => (server.type(range, isFaulty ? "{}" : "[]"), squiggles(isFaulty))));
  await server.stop();
  return { open, edit: median(edits) };
}

async function slowestHover(chart: string) {
  const file = join(chart, "values.yaml");
  const server = new Server(SERVER, file);
  const textDocument = { uri: pathToFileURL(join(chart, "unsaved-pod.yaml")).href };
  const hover = () =>
    server.connection.sendRequest("textDocument/hover", { textDocument, position: { line: 4, character: 12 } });
  await server.start(chart);
  server.openText(tolerating("- {key: a, operator: Exists}"), textDocument.uri);
  if (!(await hover())) throw new Error("The hover has no answer.");
  let isChecked = false;
  server.openText(readFileSync(file, "utf8"));
  void server.diagnostics().then(() => (isChecked = true));
  let slowest = 0;
  while (!isChecked) {
    slowest = Math.max(slowest, await millisecondsOf(hover));
    await pause(5);
  }
  await server.stop();
  return slowest;
}
