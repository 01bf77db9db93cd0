import { join } from "node:path";
import { mentionsList } from "../../catalog/keywords";
import type { Project, Route, Subject } from "../route";
import {
  chartAround,
  isOverride,
  isOwnFile,
  isTemplate,
  isVendored,
  parentOf,
  sourceOf,
  YAML_FILE,
} from "./chart-files";
import { dependentsOf } from "./dependencies";
import { inspectChart } from "./inspect";
import { fileOverride } from "./override";
import { withPackedRefusals } from "./packed";

export const helmRoute: Route = {
  subjectsOf(file, project) {
    const assigned = YAML_FILE.test(file) ? project.settings.chartOf(file) : undefined;
    if (assigned !== undefined) return [subjectOf(assigned, project, file)];
    const folder = chartAround(file, project);
    if (folder === undefined) return undefined;
    if (isOwnFile(file, folder)) return usersOf(file, folder, project).map((chart) => subjectOf(chart, project));
    return isOverride(file, folder) ? [subjectOf(folder, project)] : undefined;
  },

  isVendored(file, project) {
    const folder = chartAround(file, project);
    return folder !== undefined && isVendored(folder, project);
  },

  comment(file, text, above, project) {
    const folder = chartAround(file, project);
    if (folder === undefined || !isTemplate(file, folder)) return undefined;
    // It trims just what the text above no longer can, so the output stays the same.
    return `{{- /* ${text} */${/(^|\s-\}\})\s*$/.test(above) ? " -" : ""}}}`;
  },
};

/**
 * A file's own chart, and those that may bring out a fault in it. A library can have hundreds of dependents, so they
 * count only for a file that mentions a list.
 */
function usersOf(file: string, folder: string, project: Project): string[] {
  const hasList = mentionsList(sourceOf(file, project)?.text ?? "");
  const users = new Set([folder]);
  for (const chart of users) {
    const parent = parentOf(chart, project);
    if (parent !== undefined) users.add(parent);
    for (const dependent of hasList ? dependentsOf(chart, project) : []) users.add(dependent);
  }
  return [...users];
}

/** `extra` is a values file that the `charts` setting gives to the chart. */
function subjectOf(folder: string, project: Project, extra?: string): Subject {
  const own = (): string[] =>
    [folder, join(folder, "ci")]
      .flatMap((each) => project.list(each).map(({ name }) => join(each, name)))
      .filter((file) => isOverride(file, folder));
  return {
    id: `chart:${folder}:${extra ?? ""}`,
    inspect() {
      const overrides = (extra === undefined ? own() : [extra]).map((file) => fileOverride(file, project));
      return withPackedRefusals(inspectChart(folder, overrides, project), folder, project);
    },
  };
}
