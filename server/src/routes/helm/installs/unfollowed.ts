// Signs of an install that is not followed. They are guesses, and so only ever end a warning.
import { basename, parse, relative, sep } from "node:path";
import { CONFIGURATION_FILE } from "../../../terraform/modules/file-names";
import { isInside } from "../../../values/paths";
import type { Project } from "../../route";
import { fileMentionsList, sourceOf } from "../chart-files";
import { looseFiles } from "./scope-files";

/** As Skaffold, helmfile, Terraform and the generators of an ApplicationSet name charts. */
const CHART_PATH = /\b(?:chart\w*|path)(?::|[ \t]*=)[ \t]*["']?(?:\S*\/)?([\w.*-]+)/gi;

/** Whether a list may reach the chart from a file in its folder, one that is named for it, or one that names it. */
export function mayGetOtherLists(folder: string, project: Project): boolean {
  const name = basename(folder);
  const concernsChart = (file: string): boolean => {
    const text = sourceOf(file, project)?.text ?? "";
    if (/^helmCharts:/m.test(text)) return text.includes(name);
    if (!fileMentionsList(file, project)) return false;
    const steps = relative(project.root, file).split(sep);
    const isNamedForIt = isInside(folder, file) || steps.some((step) => parse(step).name === name);
    const named = chartsIn(text);
    return (isNamedForIt && !/^kind:/m.test(text)) || named.includes(name) || named.includes("*");
  };
  // Terraform's own route places such a release, with the values that it really gets.
  const givesValues = (file: string): boolean => {
    const text = sourceOf(file, project)?.text ?? "";
    return chartsIn(text).includes(name) && (/\b(values|postrender)\b/.test(text) || fileMentionsList(file, project));
  };
  const find = (): boolean =>
    looseFiles(project).some(concernsChart) || project.find(CONFIGURATION_FILE).some(givesValues);
  return project.memo(`other-lists:${folder}`, find, { comparable: true });
}

function chartsIn(text: string): string[] {
  return [...text.matchAll(CHART_PATH)].map(([, last = ""]) => last);
}
