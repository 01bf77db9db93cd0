// Which charts a values file is given to.
import { basename, dirname } from "node:path";
import type { Project } from "../../route";
import { chartAround, isOverride, YAML_FILE } from "../chart-files";
import { linksToValues } from "./search";

export function assignedChart(file: string, project: Project): string | undefined {
  return YAML_FILE.test(file) ? project.settings.chartOf(file) : undefined;
}

/** The chart that a file is for by its name and place, unless a setting or an install gives it to one. */
export function neighbourChart(file: string, project: Project): string | undefined {
  const folder = chartAround(file, project);
  if (folder === undefined) return undefined;
  if (dirname(file) === folder && basename(file) === "values.yaml") return folder;
  if (!isOverride(file, folder) || assignedChart(file, project) !== undefined) return undefined;
  return linksToValues(file, project).some((link) => link.folder !== undefined) ? undefined : folder;
}

export function isShared(file: string, project: Project): boolean {
  const named = linksToValues(file, project).map(({ chartId }) => chartId);
  const charts = [assignedChart(file, project), neighbourChart(file, project), ...named];
  return new Set(charts.filter((chart) => chart !== undefined)).size > 1;
}
