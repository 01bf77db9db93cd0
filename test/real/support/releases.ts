// The ways in which the charts of a case are installed.
import { readFileSync } from "node:fs";
import { basename, dirname, relative, resolve, sep } from "node:path";
import { chartsBelow, filesBelow, isLibrary, readData, topCharts } from "./charts";
import { isMap, toYaml } from "./data";
import { defaultsOf, isEmpty, markedValues } from "./marked";

export const SUPPLIED = "a supplied list";

/** Each chart with its defaults, with each override, and with a list supplied wherever the default is empty. */
export function releasesIn(root: string) {
  const charts = chartsBelow(root);
  const isPartOfChart = (file: string) =>
    charts.some((chart) => /^(templates[/\\]|(Chart|requirements|values)\.yaml$)/.test(relative(chart, file)));
  const candidates = filesBelow(root).filter((file) => /^[^.].*\.ya?ml$/.test(basename(file)) && !isPartOfChart(file));

  return topCharts(root)
    .filter((chart) => !isLibrary(chart))
    .flatMap((chart) => {
      const isAnothers = (file: string) => charts.some((other) => isIn(other, file)) && !isIn(chart, file);
      const overrides = candidates
        .filter((file) => !isAnothers(file))
        .flatMap((file) => valuesIn(file, chart, root).map((values) => ({ given: relative(root, file), values })));
      const supplied = markedValues(defaultsOf(chart), isEmpty);
      return [
        { given: "its defaults", values: "" },
        ...overrides,
        ...(supplied ? [{ given: SUPPLIED, values: toYaml(supplied) }] : []),
      ].map((release) => ({ ...release, chart }));
    });
}

const isIn = (folder: string, file: string) => file.startsWith(folder + sep);

/** A file of values, or the values written in a helmfile or an Argo CD Application that names this chart. */
function valuesIn(file: string, chart: string, root: string): string[] {
  const data = readData(file);
  if (Array.isArray(data.releases)) {
    return data.releases
      .filter((release: { chart: string }) => resolve(dirname(file), release.chart) === chart)
      .flatMap(({ values = [] }) => values.filter(isMap).map(asText));
  }
  if (data.kind === undefined) return [readFileSync(file, "utf8")];
  const { path, helm } = data.spec?.source ?? {};
  const values = path !== undefined && resolve(root, path) === chart && (helm?.valuesObject ?? helm?.values);
  return values ? [asText(values)] : [];
}

const asText = (values: unknown) => (typeof values === "string" ? values : toYaml(values));
