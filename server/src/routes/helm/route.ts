import { basename, dirname, join, relative, sep } from "node:path";
import type { Project, Route, Subject } from "../route";
import { CHART_FILE, chartAround, isVendored } from "./chart";
import { inspectChart } from "./inspect";
import { fileOverride } from "./override";

const CHART_FILES = [CHART_FILE, "requirements.yaml", "values.yaml", "values.schema.json"];
const YAML = /\.ya?ml$/;

export const helmRoute: Route = {
  subjectsOf(file, project) {
    const assigned = YAML.test(file) ? project.settings.chartOf(file) : undefined;
    if (assigned !== undefined) return [subjectOf(assigned, project, file)];
    const folder = chartAround(file, project);
    if (folder === undefined) return undefined;
    const isOwn = isTemplate(file, folder) || (dirname(file) === folder && CHART_FILES.includes(basename(file)));
    return isOwn || isOverride(file, folder) ? [subjectOf(folder, project)] : undefined;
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
      return inspectChart(folder, overrides, project);
    },
  };
}

function isTemplate(file: string, chart: string): boolean {
  return relative(chart, file).startsWith(`templates${sep}`);
}

function isOverride(file: string, chart: string): boolean {
  const [folder, name] = [dirname(file), basename(file)];
  return (
    YAML.test(name) &&
    (folder === join(chart, "ci") || (folder === chart && name.startsWith("values") && name !== "values.yaml"))
  );
}
