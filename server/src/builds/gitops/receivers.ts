// Which charts some values are given to.
import { basename, dirname } from "node:path";
import type { Value } from "../../base/value";
import { chartAround, isOverride, YAML_FILE } from "../helm/chart-files";
import type { Project } from "../project";
import { inlineFieldsOf, type Install } from "./install";
import { installsIn, linksToValues } from "./search";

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

/** Whether an anchor gives some of these inline values to another chart too. */
export function isSharedInline(written: Value, { file, chartId }: Install, project: Project): boolean {
  const starts = new Set(written.kind === "map" ? written.fields.map(({ origin }) => origin.span.start) : []);
  return installsIn(file, project).some(
    (other) => other.chartId !== chartId && inlineFieldsOf(other).some(({ origin }) => starts.has(origin.span.start)),
  );
}
