// Which words a chart could print, by its text alone.
import { join } from "node:path";
import { sourceOf, type Project } from "../project";
import { familyOf, loadChart, otherFilesOf } from "./chart";
import { CHART_FILE } from "./chart-files";

/** Whether a word of letters and digits occurs, in any case, in a chart, its dependencies or these values files. */
export function chartSays(word: string, folder: string, files: readonly string[], project: Project): boolean {
  const folders = familyOf(loadChart(folder, project)).map((chart) => chart.folder);
  const pattern = new RegExp(word, "i");
  const says = (file: string): boolean => pattern.test(sourceOf(file, project)?.text ?? "");
  const restSays = (own: string): boolean => {
    const chart = loadChart(own, project);
    return [join(own, CHART_FILE), ...chart.templates, ...otherFilesOf(chart, project)].some(says);
  };
  return (
    [...files, ...folders.map((own) => join(own, "values.yaml"))].some(says) ||
    folders.some((own) => project.memo(`says:${word}:${own}`, () => restSays(own), { comparable: true }))
  );
}
